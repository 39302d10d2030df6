// `tercet aiken add` and `tercet aiken packages`
#include "cardano/aiken/project/packages.h"
#include "cli/commands.h"
#include "core/file.h"
#include "core/path.h"

#include <errno.h>

static Status set_dependency(Cli *cli, const char *usage, const char *summary, bool may_replace) {
    Context *context = cli->context;
    AikenDependency dependency = {.source = "github"};
    const Option options[] = {
        {"version", 0, "VERSION", "a tag, a branch or a commit", .text = &dependency.version},
        {"overwrite", .flag = &may_replace},
    };
    CommandLine line = {
        usage, summary, options, COUNT_OF(options), .min_operands = 1, .max_operands = 1};
    dependency.name = cli_parse(cli, &line).items[0];
    if (!aiken_is_package_name(dependency.name)) {
        cli_usage_error(cli, "a package is named `owner/repository`, such as `aiken-lang/fuzz`");
    }
    if (!dependency.version || !aiken_is_package_version(dependency.version)) {
        cli_usage_error(cli, "`--version` must name a tag, a branch or a commit");
    }
    AikenManifest manifest;
    if (!aiken_manifest_read(context, ".", &manifest)) {
        return STATUS_FAILED;
    }
    const AikenDependency *existing = aiken_manifest_find(&manifest, dependency.name);
    if (existing && !may_replace) {
        Diagnostic *error = diagnostic_error(context, existing->span,
                                             "`%s` is a dependency already", dependency.name);
        diagnostic_hint(error, "change its version with `tercet aiken packages upgrade`");
    } else if (aiken_manifest_set_dependency(context, &manifest, &dependency)) {
        cli_progress(cli, existing ? "Changed" : "Added", "%s %s", dependency.name,
                     dependency.version);
        // The next build then fetches the branch as it is now.
        if (existing && strcmp(existing->version, dependency.version) == 0) {
            folder_remove(aiken_package_folder(context->arena, ".", &dependency));
        }
    }
    return STATUS_OK;
}

Status command_aiken_add(Cli *cli) {
    return set_dependency(cli, "tercet aiken add --version VERSION PACKAGE",
                          "Adds a dependency to aiken.toml.", false);
}

static Status upgrade(Cli *cli) {
    return set_dependency(
        cli, "tercet aiken packages upgrade --version VERSION PACKAGE",
        "Sets a dependency's version. With its present one, a branch is fetched anew.", true);
}

static Status clear_cache(Cli *cli) {
    Arena *arena = cli->context->arena;
    cli_parse(cli,
              &(CommandLine){.usage = "tercet aiken packages clear-cache",
                             .summary = "Removes the downloaded archives, which Aiken shares."});
    const char *cache = aiken_package_cache(arena);
    CStringList names = {0};
    if (cache && folder_list(arena, cache, &names)) {
        cli_progress(cli, "Clearing", "%s", cache);
    }
    VEC_EACH (name, names) {
        cli_progress(cli, "Removing", "%s", *name);
        if (!folder_remove(path_join(arena, cache, *name))) {
            diagnostic_error(cli->context, NO_SPAN, "cannot remove `%s`: %s", *name,
                             strerror(errno));
        }
    }
    return STATUS_OK;
}

Status command_aiken_packages(Cli *cli) {
    static const Command commands[] = {
        {"add", "add a dependency", command_aiken_add},
        {"upgrade", "change a dependency's version", upgrade},
        {"clear-cache", "remove the downloaded archives", clear_cache},
    };
    return cli_dispatch(cli, "tercet aiken packages", commands, COUNT_OF(commands));
}
