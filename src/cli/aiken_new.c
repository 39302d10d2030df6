// `tercet aiken new`
#include "cardano/aiken/project/manifest.h"
#include "cli/commands.h"
#include "core/file.h"
#include "core/path.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

enum {
    FOLDER_MODE = 0777
};

static const AikenDependency standard_library = {"aiken-lang/stdlib", "v3.1.0", "github"};

static const char ignored_paths[] = "artifacts/\nbuild/\ndocs/\n";

static const char placeholder[] =
    "use cardano/assets.{PolicyId}\n"
    "use cardano/transaction.{OutputReference, Transaction}\n"
    "\n"
    "// Keep the handlers that you need. The others are `withdraw`, `publish`, `vote`\n"
    "// and `propose`, and `else` takes every purpose that has none.\n"
    "validator placeholder {\n"
    "  spend(_datum: Option<Data>, _redeemer: Data, _utxo: OutputReference, _self) {\n"
    "    todo @\"decide who may spend\"\n"
    "  }\n"
    "\n"
    "  mint(_redeemer: Data, _policy_id: PolicyId, _self: Transaction) {\n"
    "    todo @\"decide who may mint\"\n"
    "  }\n"
    "\n"
    "  else(_) {\n"
    "    fail\n"
    "  }\n"
    "}\n";

static const char readme[] =
    "Validators go in `validators/`, and the modules that they share in `lib/`.\n"
    "\n"
    "| Command | What it does |\n"
    "|---|---|\n"
    "| `tercet aiken check` | checks types and runs the tests; `-m TEXT` picks some |\n"
    "| `tercet aiken build` | writes the scripts to `plutus.json` |\n"
    "| `tercet aiken fmt` | formats the code |\n"
    "| `tercet aiken add OWNER/REPOSITORY --version TAG` | adds a dependency |\n"
    "\n"
    "Values under `[config.default]` in `aiken.toml` are constants of the module `config`.\n";

static Str manifest_text(Arena *arena, const char *name, const char *repository) {
    Buffer out = {.arena = arena};
    buffer_printf(&out, "name = \"%s\"\nversion = \"0.0.0\"\n", name);
    buffer_add_text(&out, "compiler = \"" AIKEN_LANGUAGE_VERSION "\"\nplutus = \"v3\"\n");
    buffer_add_text(&out, "license = \"Apache-2.0\"\ndescription = \"\"\n\n");
    buffer_printf(&out,
                  "[repository]\nuser = \"%.*s\"\nproject = \"%s\"\nplatform = \"github\"\n\n",
                  (int)(repository - name - 1), name, repository);
    aiken_dependency_write(&out, "dependencies", &standard_library);
    buffer_add_text(&out, "\n[config]\n");
    return buffer_str(&out);
}

static bool fill(Arena *arena, const char *folder, const char *name, bool is_library) {
    const char *repository = path_name(name);
    Str manifest = manifest_text(arena, name, repository);
    Str introduction = str_format(arena, "# %s\n\n%s", repository, readme);
    bool is_written =
        file_replace(arena, path_join(arena, folder, "aiken.toml"), manifest) &&
        file_replace(arena, path_join(arena, folder, "README.md"), introduction) &&
        file_replace(arena, path_join(arena, folder, ".gitignore"), str_from(ignored_paths)) &&
        folder_create(arena, path_join(arena, folder, "lib"), FOLDER_MODE);
    if (!is_written || is_library) {
        return is_written;
    }
    return folder_create(arena, path_join(arena, folder, "env"), FOLDER_MODE) &&
           file_replace(arena, path_join(arena, folder, "validators/placeholder.ak"),
                        str_from(placeholder));
}

Status command_aiken_new(Cli *cli) {
    Arena *arena = cli->context->arena;
    bool is_library = false;
    const Option options[] = {
        {"lib", 'l', .help = "a library, with no validators", .flag = &is_library}};
    CommandLine line = {"tercet aiken new [OPTIONS] OWNER/PROJECT",
                        "Starts a project in the new folder PROJECT.",
                        options,
                        COUNT_OF(options),
                        .min_operands = 1,
                        .max_operands = 1};
    const char *name = cli_parse(cli, &line).items[0];
    if (!aiken_is_package_name(name) ||
        name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_/")]) {
        Diagnostic *error =
            diagnostic_error(cli->context, NO_SPAN, "`%s` is no valid name for a project", name);
        diagnostic_hint(error, "write `owner/project` in lower-case letters, digits, `-` and `_`");
        return STATUS_FAILED;
    }
    const char *target = path_name(name);
    struct stat status;
    if (lstat(target, &status) == 0) {
        diagnostic_error(cli->context, NO_SPAN, "`%s` exists already", target);
        return STATUS_FAILED;
    }
    // The project appears whole or not at all.
    const char *aside = folder_create_temporary(arena, ".");
    const char *folder = aside ? path_join(arena, aside, target) : NULL;
    if (!folder || !fill(arena, folder, name, is_library) || rename(folder, target) != 0) {
        diagnostic_error(cli->context, NO_SPAN, "cannot create `%s`: %s", target, strerror(errno));
        return STATUS_FAILED;
    }
    cli_progress(cli, "Created", "%s: now `cd %s` and run `tercet aiken check`", name, target);
    return STATUS_OK;
}
