// `tercet puya`: the native back end, behind the command line and the JSON-RPC service of `puya`.
#include "algorand/algopy/algopy.h"
#include "algorand/avm/output/native.h"
#include "algorand/awst/json.h"
#include "algorand/awst/validate.h"
#include "cli/commands.h"
#include "core/path.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_MESSAGE_BYTES (16 * LIMIT_SOURCE_BYTES)
#define METHOD_NOT_FOUND (-32601)
#define PARSE_ERROR (-32700)

typedef struct {
    const Json *awst;
    const Json *options; // NULL to check every program and write nothing
    const Json *annotations;
    const char *base; // that output folders count from
    NativeOptions native;
    OutputFileList files;
} Request;

static _Noreturn void refuse_option(Context *context, const Json *option, const char *expected) {
    diagnostic_error(context, NO_SPAN, "the option `%s` must be %s", option->key.data, expected);
    context_stop(context);
}

static int64_t number_option(Context *context, const Json *options, const char *name,
                             int64_t standard) {
    const Json *option = json_get(options, name);
    if (option && (!json_integer(option, &standard) || standard < 0)) {
        refuse_option(context, option, "a whole number");
    }
    return standard;
}

static void read_template_values(Context *context, const Json *values, NativeOptions *native) {
    Arena *arena = context->arena;
    for (size_t index = 0; values && values->kind == JSON_OBJECT && index < values->children.count;
         index++) {
        const Json *given = values->children.items[index];
        AvmValue *value = ARENA_MAKE(arena, AvmValue, given->kind == JSON_STRING);
        BigInt number = {0};
        if (value->is_bytes ? !awst_base85_read(arena, given->text, &value->bytes)
                            : !bigint_parse(arena, given->text, 10, &number) ||
                                  !bigint_to_u64(number, &value->integer)) {
            refuse_option(context, given, "a 64-bit number, or bytes in base 85");
        }
        map_put_str(arena, &native->template_values,
                    str_concat(arena, str_from(native->template_prefix), given->key), value);
    }
}

static void read_options(Context *context, Request *request) {
    const Json *options = request->options;
    NativeOptions *native = &request->native;
    const Json *targets = json_get(options, "compilation_set");
    if (!targets || targets->kind != JSON_OBJECT) {
        diagnostic_error(context, NO_SPAN,
                         "the options need `compilation_set`, with a folder for each id");
        context_stop(context);
    }
    VEC_EACH (target, targets->children) {
        if (!json_text(*target)) {
            refuse_option(context, *target, "a folder");
        }
        VEC_PUSH(
            context->arena, &native->targets,
            {(*target)->key.data, path_join(context->arena, request->base, json_text(*target))});
    }
    VEC_EACH (option, options->children) {
        if ((*option)->kind == JSON_BOOL &&
            !native_set_switch(native, (*option)->key.data, (*option)->boolean)) {
            diagnostic_warning(context, NO_SPAN, "the native back end has no `%s`",
                               (*option)->key.data)
                ->severity = SEVERITY_NOTE;
        }
    }
    native->optimization_level = number_option(context, options, "optimization_level", 1);
    native->debug_level = number_option(context, options, "debug_level", 1);
    native->avm_version =
        number_option(context, options, "target_avm_version", native->avm_version);
    const char *prefix = json_text(json_get(options, "template_vars_prefix"));
    native->template_prefix = prefix ? prefix : native->template_prefix;
    read_template_values(context, json_get(options, "cli_template_definitions"), native);
}

static bool has_warnings(const Context *context) {
    VEC_EACH (diagnostic, context->diagnostics) {
        if ((*diagnostic)->severity == SEVERITY_WARNING) {
            return true;
        }
    }
    return false;
}

static void compile(Context *context, void *data) {
    Request *request = data;
    request->native = (NativeOptions){.avm_version = NATIVE_DEFAULT_VERSION,
                                      .template_prefix = "TMPL_",
                                      .validate_abi_args = true,
                                      .only_checks = !request->options};
    AwstList roots = awst_read_json(context, request->awst, request->annotations);
    if (request->options) {
        read_options(context, request);
    }
    awst_validate(context, roots);
    OutputFileList files = native_compile(context, roots, &request->native);
    const Json *is_strict = json_get(request->options, "treat_warnings_as_errors");
    if (is_strict && is_strict->boolean && has_warnings(context)) {
        diagnostic_error(context, NO_SPAN, "warnings are treated as errors");
    }
    if (context->error_count == 0 && file_write_all(context, files)) {
        request->files = files;
    }
}

static void write_log_entry(JsonWriter *json, const char *level, const char *message, Span span) {
    json_begin_object(json);
    json_write_text(json_key(json, "level"), level);
    if (span.source) {
        Position start = source_position(span.source, span.start);
        Position end = source_position(span.source, span.end);
        json_begin_object(json_key(json, "location"));
        json_write_text(json_key(json, "file"), span.source->path);
        json_write_int(json_key(json, "line"), start.line);
        json_write_int(json_key(json, "end_line"), end.line);
        json_write_int(json_key(json, "column"), start.byte_column);
        json_write_int(json_key(json, "end_column"), end.byte_column);
        json_end_object(json);
    } else {
        json_write_null(json_key(json, "location"));
    }
    json_write_text(json_key(json, "message"), message);
    json_end_object(json);
}

// With `json` NULL, prints one entry to a line.
static void write_log(Context *context, OutputFileList files, JsonWriter *json) {
    static const char *const levels[] = {"error", "warning", "info", "critical"};
    size_t count = context->diagnostics.count;
    for (size_t index = 0; index < count + files.count; index++) {
        Buffer line = {.arena = context->arena};
        JsonWriter *out = json ? json : &(JsonWriter){&line};
        if (index < count) {
            const Diagnostic *entry = context->diagnostics.items[index];
            write_log_entry(out, levels[entry->severity], entry->message, entry->span);
        } else {
            Str message = str_format(context->arena, "Writing %s", files.items[index - count].path);
            write_log_entry(out, "info", message.data, NO_SPAN);
        }
        if (!json) {
            buffer_add_byte(&line, '\n');
            cli_print(buffer_str(&line));
        }
    }
}

static void write_result(Context *context, const Json *message, bool compiles, JsonWriter *json) {
    const Json *parameters = json_get(message, "params");
    const char *base = json_text(json_get(parameters, "base_path"));
    const Json *options = json_get(parameters, "options");
    Request request = {json_get(parameters, "awst"),
                       !compiles ? NULL
                       : options ? options
                                 : message,
                       json_get(parameters, "source_annotations"), base ? base : "."};
    context_protect(context, compile, &request);
    json_begin_object(json_key(json, "result"));
    json_begin_array(json_key(json, "logs"));
    write_log(context, request.files, json);
    json_end_array(json);
    if (compiles) {
        json_begin_object(json_key(json, "arc56"));
        VEC_EACH (target, request.native.targets) {
            if (target->arc56.length) {
                json_write_raw(json_key(json, target->id), target->arc56);
            }
        }
        json_end_object(json);
    }
    json_end_object(json);
}

// The body of the next message, or false at the end of the input.
static bool read_message(Arena *arena, Str *body) {
    char header[256];
    size_t length = 0;
    while (fgets(header, sizeof(header), stdin) && str_trim(str_from(header)).length) {
        if (str_starts_with(str_from(header), STR("Content-Length:"))) {
            length = strtoull(header + strlen("Content-Length:"), NULL, 10);
        }
    }
    if (length == 0 || length > MAX_MESSAGE_BYTES) {
        return false;
    }
    char *bytes = arena_alloc_raw(arena, length);
    *body = (Str){bytes, length};
    return fread(bytes, 1, length, stdin) == length;
}

static void serve_one(Context *context, void *data) {
    bool *goes_on = data;
    Str body = {0};
    if (!read_message(context->arena, &body)) {
        return;
    }
    const Json *message = json_parse(context->arena, body, &(JsonError){0});
    const char *method = json_text(json_get(message, "method"));
    const Json *id = json_get(message, "id");
    Str name = str_from(method ? method : "");
    *goes_on = !str_is(name, "shutdown") && !str_is(name, "exit");
    if (message && !id) {
        return;
    }
    Buffer out = {.arena = context->arena};
    JsonWriter json = {&out};
    json_begin_object(&json);
    json_write_text(json_key(&json, "jsonrpc"), "2.0");
    json_write_tree(json_key(&json, "id"), id ? id : &(Json){JSON_NULL});
    if (str_is(name, "compile") || str_is(name, "analyse")) {
        write_result(context, message, str_is(name, "compile"), &json);
    } else if (!*goes_on) {
        json_write_null(json_key(&json, "result"));
    } else {
        json_begin_object(json_key(&json, "error"));
        json_write_int(json_key(&json, "code"), message ? METHOD_NOT_FOUND : PARSE_ERROR);
        json_write_text(json_key(&json, "message"),
                        message ? "no such method" : "this is not JSON");
        json_end_object(&json);
    }
    json_end_object(&json);
    cli_print(str_format(context->arena, "Content-Length: %zu\r\n\r\n", out.length));
    cli_print(buffer_str(&out));
    *goes_on &= fflush(stdout) == 0;
}

// Each request has a context of its own, so that a long session does not grow.
static Status serve(void) {
    for (bool goes_on = true; goes_on;) {
        goes_on = false;
        Context *context = context_create();
        bool is_sound = context && context_protect_deep(context, serve_one, &goes_on);
        if (context) {
            context_destroy(context);
        }
        if (!is_sound) {
            return STATUS_BUG;
        }
    }
    return STATUS_OK;
}

static const Json *load_json(Context *context, const char *path) {
    const Source *source = source_load(context, path, NO_SPAN);
    const Json *json = source ? json_parse_source(context, source) : NULL;
    if (!json) {
        context_stop(context);
    }
    return json;
}

typedef struct {
    const char *awst;
    const char *options;
    const char *annotations;
    Request request;
} Invocation;

static void compile_files(Context *context, void *data) {
    Invocation *invocation = data;
    Request *request = &invocation->request;
    request->awst = load_json(context, invocation->awst);
    request->options = load_json(context, invocation->options);
    request->annotations =
        invocation->annotations ? load_json(context, invocation->annotations) : NULL;
    compile(context, request);
}

Status command_puya(Cli *cli) {
    Invocation invocation = {.request = {.base = "."}};
    const char *level = "info";
    const char *format = "default";
    bool version = false;
    const Option options[] = {
        {"awst", 0, "PATH", "the AWST to compile, as JSON", .text = &invocation.awst},
        {"options", 0, "PATH", "what to compile and write, as JSON", .text = &invocation.options},
        {"source-annotations", 0, "PATH", "the lines of each source file, as JSON",
         .text = &invocation.annotations},
        {"log-level", 0, "LEVEL", "above info, the files written are not listed", .text = &level,
         .choices = "notset|debug|info|warning|error|critical"},
        {"log-format", 0, "FORMAT", "json writes one entry to a line", .text = &format,
         .choices = "default|json"},
        {"version", .help = "print the version of puya that this stands in for", .flag = &version},
    };
    CStringList operands =
        cli_parse(cli, &(CommandLine){"tercet puya --awst PATH --options PATH | serve",
                                      "Compiles AWST with the native back end.", options,
                                      COUNT_OF(options), 0, 1});
    if (version) {
        cli_print(STR("puya " ALGOPY_PUYA_VERSION ".0 (Tercet)\n"));
        return STATUS_OK;
    }
    if (operands.count && strcmp(operands.items[0], "serve") == 0) {
        return serve();
    }
    if (operands.count || !invocation.awst || !invocation.options) {
        cli_usage_error(cli, "give `--awst` and `--options`, or else `serve`");
    }
    context_protect(cli->context, compile_files, &invocation);
    OutputFileList files =
        strstr("warning error critical", level) ? (OutputFileList){0} : invocation.request.files;
    if (strcmp(format, "json") == 0) {
        write_log(cli->context, files, NULL);
        cli->diagnostics_printed = cli->context->diagnostics.count;
        return STATUS_OK;
    }
    VEC_EACH (file, files) {
        cli_progress(cli, "Writing", "%s", file->path);
    }
    return STATUS_OK;
}
