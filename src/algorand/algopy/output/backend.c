// Hands AWST to a back end: our own, or `puya`, a separate program whose log becomes diagnostics.
#include "algorand/algopy/output/output.h"
#include "algorand/avm/output/native.h"
#include "algorand/awst/json.h"
#include "core/file.h"
#include "core/path.h"
#include "core/process.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#define INSTALL_HINT                                                                               \
    "install it with `pipx install 'puyapy==" ALGOPY_PUYA_VERSION ".*'`, on Python 3.12 or later"

typedef struct {
    AlgopyCompilation *compilation;
    const AlgopyOptions *options;
    Program *program;
    Context *context;
    Arena *arena;
    const char *puya;
    const char *scratch;
} Backend;

Str output_awst_json(const Program *program, int indent) {
    Buffer out = {.arena = program->arena};
    awst_write_json(program->context, program->roots, &(JsonWriter){&out, .indent = indent});
    buffer_add_byte(&out, '\n');
    return buffer_str(&out);
}

Str output_source_annotations(const Program *program) {
    Buffer out = {.arena = program->arena};
    JsonWriter json = {&out, .indent = 1};
    json_begin_object(&json);
    MAP_EACH (entry, program->modules_by_source) {
        const Source *source = entry->key;
        json_begin_array(json_key(&json, path_absolute(program->arena, source->path)));
        for (uint32_t line = 1; line <= source->line_count; line++) {
            json_write_str(&json, source_line(source, line));
        }
        json_end_array(&json);
    }
    json_end_object(&json);
    return buffer_str(&out);
}

static bool run_puya(Backend *backend, const char *const *arguments, ProcessResult *result) {
    CStringList command = {0};
    VEC_PUSH(backend->arena, &command, backend->puya);
    for (; *arguments; arguments++) {
        VEC_PUSH(backend->arena, &command, *arguments);
    }
    if (!process_run(backend->arena, command, result)) {
        diagnostic_error(backend->context, NO_SPAN, "cannot run `%s`: %s", backend->puya,
                         strerror(errno));
        return false;
    }
    return true;
}

// A file whose existence says that this very executable has passed the check. NULL if unknown.
static const char *version_stamp(Backend *backend) {
    const char *cache = path_user_cache(backend->arena);
    struct stat facts;
    if (!cache || stat(backend->puya, &facts) != 0) {
        return NULL;
    }
    Str identity = str_format(backend->arena, "%s %" PRId64 " %" PRId64,
                              path_absolute(backend->arena, backend->puya), (int64_t)facts.st_ctime,
                              (int64_t)facts.st_size);
    return str_format(backend->arena, "%s/tercet/puya/" ALGOPY_PUYA_VERSION "-%016" PRIx64, cache,
                      str_hash(identity))
        .data;
}

// AWST has no version of its own, and changes with most releases. Asking takes as long as a small
// compilation, so a good answer is remembered.
static bool check_version(Backend *backend) {
    const char *stamp = version_stamp(backend);
    if (stamp && file_exists(stamp)) {
        return true;
    }
    ProcessResult result;
    if (!run_puya(backend, (const char *[]){"--version", NULL}, &result)) {
        return false;
    }
    if (result.status != 0 || str_find(result.output, STR("puya " ALGOPY_PUYA_VERSION ".")) < 0) {
        Str answer = VEC_LAST(str_split(backend->arena, str_trim(result.output), '\n'));
        Diagnostic *error = diagnostic_error(backend->context, NO_SPAN,
                                             "expected puya " ALGOPY_PUYA_VERSION
                                             ", but `%s --version` says \"%.*s\"",
                                             backend->puya, STR_ARG(answer));
        diagnostic_hint(error, INSTALL_HINT);
        return false;
    }
    if (stamp) {
        file_replace(backend->arena, stamp, STR(""));
    }
    return true;
}

static bool find_puya(Backend *backend) {
    const char *given = backend->options->puya_path;
    backend->puya = process_find(backend->arena, given ? given : "puya");
    if (backend->puya) {
        return check_version(backend);
    }
    Diagnostic *error =
        given ? diagnostic_error(backend->context, NO_SPAN, "there is no program `%s`", given)
              : diagnostic_error(backend->context, NO_SPAN, "the back end, `puya`, is not on PATH");
    diagnostic_hint(error, INSTALL_HINT ", or name it with `--puya-path`");
    diagnostic_note(error, "`--check` and `--emit` work without it");
    return false;
}

// `--out-dir` counts from the first named path that holds the source, and keeps the folders
// between.
static const char *output_folder(Backend *backend, const Target *target) {
    Arena *arena = backend->arena;
    const char *folder = path_parent(arena, target->module->path);
    if (!backend->options->out_dir) {
        return folder;
    }
    Str below = str_format(arena, "%s/", folder);
    VEC_EACH (path, backend->options->paths) {
        const char *base = path_resolve(arena, *path);
        base = !base || folder_exists(base) ? base : path_parent(arena, base);
        if (base && str_starts_with(below, str_format(arena, "%s/", base))) {
            const char *out = path_join(arena, base, backend->options->out_dir);
            return path_absolute(arena, path_join(arena, out, below.data + strlen(base) + 1));
        }
    }
    return path_join(arena, folder, backend->options->out_dir);
}

// With a `folder`, asks for nothing but ARC-56 files, there.
static Str options_json(Backend *backend, const char *folder) {
    const AlgopyOptions *options = backend->options;
    Buffer out = {.arena = backend->arena};
    JsonWriter json = {.out = &out};
    json_begin_object(&json);
    json_begin_object(json_key(&json, "compilation_set"));
    VEC_EACH (target, backend->program->targets) {
        const char *own =
            folder ? path_join(backend->arena, folder, target->id) : output_folder(backend, target);
        if (!folder_create(backend->arena, own, 0777)) {
            diagnostic_error(backend->context, NO_SPAN, "cannot create the folder `%s`: %s",
                             path_display(backend->arena, own), strerror(errno));
        }
        json_write_text(json_key(&json, target->id), own);
    }
    json_end_object(&json);
    VEC_EACH (option, options->switches) {
        bool is_output = str_starts_with(str_from(option->name), STR("output_"));
        json_write_bool(json_key(&json, option->name), option->value && !(folder && is_output));
    }
    json_write_bool(json_key(&json, "output_arc56"), options->output_arc56 || folder);
    json_write_bool(json_key(&json, "treat_warnings_as_errors"), options->warnings_are_errors);
    json_write_bool(json_key(&json, "validate_abi_return"), options->validate_abi_return);
    json_write_int(json_key(&json, "debug_level"), options->debug_level);
    json_write_int(json_key(&json, "optimization_level"), options->optimization_level);
    json_write_int(json_key(&json, "target_avm_version"), options->avm_version);
    json_write_text(json_key(&json, "locals_coalescing_strategy"), options->coalescing_strategy);
    json_write_text(json_key(&json, "template_vars_prefix"), options->template_prefix);
    json_begin_object(json_key(&json, "cli_template_definitions"));
    VEC_EACH (value, options->template_values) {
        json_key(&json, value->name);
        if (value->is_bytes) {
            json_write_str(&json, awst_base85(backend->arena, value->bytes));
        } else {
            json_write_bigint(&json, value->number);
        }
    }
    json_end_object(&json);
    json_end_object(&json);
    return buffer_str(&out);
}

static uint32_t number_or(const Json *location, const char *key, uint32_t fallback) {
    int64_t value = 0;
    bool valid = json_integer(json_get(location, key), &value) && value >= 0 && value <= UINT32_MAX;
    return valid ? (uint32_t)value : fallback;
}

static Span location_span(Backend *backend, const Json *location) {
    const char *file = json_text(json_get(location, "file"));
    if (!file) {
        return NO_SPAN;
    }
    file = path_absolute(backend->arena, file);
    MAP_EACH (entry, backend->program->modules_by_source) {
        const Source *source = entry->key;
        if (strcmp(path_absolute(backend->arena, source->path), file) == 0) {
            uint32_t line = number_or(location, "line", 1);
            uint32_t start = source_offset(source, line, number_or(location, "column", 0));
            uint32_t end = source_offset(source, number_or(location, "end_line", line),
                                         number_or(location, "end_column", UINT32_MAX / 2));
            return (Span){source, start, MAX(start, end)};
        }
    }
    return NO_SPAN;
}

// False if the line is no entry of the log.
static bool report_log_line(Backend *backend, Str line) {
    JsonError problem;
    const Json *entry = json_parse(backend->arena, line, &problem);
    const char *level = json_text(json_get(entry, "level"));
    const char *message = json_text(json_get(entry, "message"));
    if (!level || !message) {
        return false;
    }
    Context *context = backend->context;
    Span span = location_span(backend, json_get(entry, "location"));
    if (strcmp(level, "critical") == 0) {
        Diagnostic *error = diagnostic_error(context, span, "the back end broke down: %s", message);
        diagnostic_note(error,
                        "if puyapy compiles this program, the fault is Tercet's: please report it");
    } else if (strcmp(level, "error") == 0) {
        diagnostic_error(context, span, "%s", message);
    } else if (strcmp(level, "warning") == 0) {
        diagnostic_warning(context, span, "%s", message);
    } else if (span.source && strcmp(level, "info") == 0) {
        diagnostic_warning(context, span, "%s", message)->severity = SEVERITY_NOTE;
    } else {
        VEC_PUSH(backend->arena, &backend->compilation->log, message);
    }
    return true;
}

static const char *write_input(Backend *backend, const char *name, Str content) {
    const char *path = path_join(backend->arena, backend->scratch, name);
    file_write(backend->context, path, content);
    return path;
}

static bool compile(Backend *backend, const char *folder) {
    Context *context = backend->context;
    const char *awst = write_input(backend, "awst.json", output_awst_json(backend->program, 0));
    const char *sources =
        write_input(backend, "sources.json", output_source_annotations(backend->program));
    const char *options = write_input(backend, "options.json", options_json(backend, folder));
    const char *level = folder ? "error" : backend->options->log_level;
    const char *arguments[] = {
        "--awst", awst,           "--options", options,       "--source-annotations",
        sources,  "--log-format", "json",      "--log-level", level,
        NULL};
    ProcessResult result;
    if (context->error_count || !run_puya(backend, arguments, &result)) {
        return false;
    }
    Str last_words = STR("it gave no reason");
    StrList lines = str_split(backend->arena, str_trim(result.output), '\n');
    VEC_EACH (line, lines) {
        if (!report_log_line(backend, *line) && line->length) {
            last_words = *line;
        }
    }
    if (result.status != 0 && context->error_count == 0) {
        diagnostic_error(context, NO_SPAN, "`%s` failed with status %d: %.*s", backend->puya,
                         result.status, STR_ARG(last_words));
    }
    return context->error_count == 0;
}

static bool has_router(const Backend *backend, const AwstNode *root) {
    if (root->kind != AWST_CONTRACT) {
        return false;
    }
    VEC_EACH (base, root->contract.method_resolution_order) {
        if (*base == backend->program->arc4_contract_class->id) {
            return true;
        }
    }
    return false;
}

// Clients are made from ARC-56. If the user wants none written, a second run puts it aside.
static void write_clients(Backend *backend) {
    Arena *arena = backend->arena;
    const char *aside = backend->options->output_arc56 ? NULL : backend->scratch;
    if (aside && !compile(backend, aside)) {
        return;
    }
    OutputFileList clients = {0};
    VEC_EACH (target, backend->program->targets) {
        if (!has_router(backend, target->node)) {
            continue;
        }
        const char *name = target->node->contract.name;
        const char *folder = output_folder(backend, target);
        const char *from = aside ? path_join(arena, aside, target->id) : folder;
        Source *source = source_load(
            backend->context, str_format(arena, "%s/%s.arc56.json", from, name).data, NO_SPAN);
        const Json *specification = source ? json_parse_source(backend->context, source) : NULL;
        if (specification) {
            const char *path =
                str_format(arena, "%s/client_%s.py", folder, client_identifier(arena, name)).data;
            VEC_PUSH(arena, &clients, {path, client_generate(arena, specification)});
            VEC_PUSH(arena, &backend->compilation->log,
                     str_format(arena, "Writing %s", path_display(arena, path)).data);
        }
    }
    file_write_all(backend->context, clients);
}

static NativeOptions native_options(Backend *backend) {
    const AlgopyOptions *options = backend->options;
    Arena *arena = backend->arena;
    NativeOptions native = {.optimization_level = options->optimization_level,
                            .debug_level = options->debug_level,
                            .avm_version = options->avm_version,
                            .template_prefix = options->template_prefix,
                            .output_arc56 = options->output_arc56};
    VEC_EACH (option, options->switches) {
        if (!native_set_switch(&native, option->name, option->value)) {
            diagnostic_warning(backend->context, NO_SPAN, "the native back end has no `%s`",
                               option->name);
        }
    }
    VEC_EACH (given, options->template_values) {
        AvmValue *value = ARENA_MAKE(arena, AvmValue, given->is_bytes, .bytes = given->bytes);
        bigint_to_u64(given->number, &value->integer);
        Str name = str_format(arena, "%s%s", options->template_prefix, given->name);
        map_put_str(arena, &native.template_values, name, value);
    }
    VEC_EACH (target, backend->program->targets) {
        VEC_PUSH(arena, &native.targets, {target->id, output_folder(backend, target)});
    }
    return native;
}

static void compile_natively(Backend *backend) {
    Arena *arena = backend->arena;
    Context *context = backend->context;
    size_t earlier = context->diagnostics.count;
    NativeOptions options = native_options(backend);
    OutputFileList files = native_compile(context, backend->program->roots, &options);
    if (backend->options->warnings_are_errors && context->diagnostics.count > earlier &&
        !context->error_count) {
        diagnostic_error(context, NO_SPAN, "warnings are treated as errors");
    }
    VEC_EACH (target, options.targets) {
        const Json *specification = backend->options->output_client && target->arc56.length
                                        ? json_parse(arena, target->arc56, &(JsonError){0})
                                        : NULL;
        if (specification) {
            const char *name = client_identifier(arena, json_text(json_get(specification, "name")));
            const char *path = str_format(arena, "%s/client_%s.py", target->folder, name).data;
            VEC_PUSH(arena, &files, {path, client_generate(arena, specification)});
        }
    }
    if (context->error_count || !file_write_all(context, files)) {
        return;
    }
    VEC_EACH (file, files) {
        VEC_PUSH(arena, &backend->compilation->log,
                 str_format(arena, "Writing %s", path_display(arena, file->path)).data);
    }
}

void backend_run(AlgopyCompilation *compilation) {
    Program *program = compilation->program;
    Backend backend = {compilation, &compilation->options, program, program->context,
                       .arena = program->arena};
    if (compilation->options.native_backend) {
        compile_natively(&backend);
        return;
    }
    if (!find_puya(&backend)) {
        return;
    }
    backend.scratch = folder_create_temporary(backend.arena, NULL);
    if (!backend.scratch) {
        diagnostic_error(backend.context, NO_SPAN, "cannot create a temporary folder: %s",
                         strerror(errno));
    } else if (compile(&backend, NULL) && compilation->options.output_client) {
        write_clients(&backend);
    }
}
