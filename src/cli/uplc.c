// `tercet aiken uplc`: evaluates, encodes, decodes and formats UPLC.
#include "cardano/uplc/flat.h"
#include "cardano/uplc/machine.h"
#include "cardano/uplc/text.h"
#include "cli/cardano.h"
#include "cli/commands.h"
#include "core/file.h"
#include "core/json.h"

#include <errno.h>

#define NAMINGS "name|named-debruijn|debruijn"

// How a program is stored in a file that is not text.
typedef struct {
    bool cbor;
    bool hex;
    const char *naming;
} Encoding;

static FlatNaming flat_naming(Encoding encoding) {
    if (!encoding.naming || strcmp(encoding.naming, "debruijn") == 0) {
        return FLAT_DE_BRUIJN;
    }
    return strcmp(encoding.naming, "name") == 0 ? FLAT_NAMED : FLAT_NAMED_DE_BRUIJN;
}

static UplcProgram load_text(Context *context, const char *path) {
    const Source *source = source_load(context, path, NO_SPAN);
    UplcProgram program = source ? uplc_parse_program(context, source) : (UplcProgram){0};
    if (!program.term) {
        context_stop(context);
    }
    return program;
}

Str cli_load_bytes(Context *context, const char *path, bool hex) {
    Str bytes = {0};
    if (!hex) {
        if (!file_read(context->arena, path, LIMIT_SOURCE_BYTES, &bytes)) {
            diagnostic_error(context, NO_SPAN, "cannot read `%s`: %s", path, strerror(errno));
            context_stop(context);
        }
        return bytes;
    }
    const Source *source = source_load(context, path, NO_SPAN);
    if (source && !str_from_hex(context->arena, str_trim(source->text), &bytes)) {
        diagnostic_error(context, NO_SPAN, "`%s` does not hold pairs of hexadecimal digits", path);
    }
    if (context->error_count > 0) {
        context_stop(context);
    }
    return bytes;
}

static const UplcCode *load_flat(Context *context, const char *path, Encoding encoding) {
    Str bytes = cli_load_bytes(context, path, encoding.hex);
    Str inside = {0};
    bool is_wrapped = uplc_script_unwrap(context->arena, bytes, &inside);
    const char *error = "it is not one CBOR byte string";
    const UplcCode *code = NULL;
    if (is_wrapped || !encoding.cbor) {
        bytes = encoding.cbor ? inside : bytes;
        code = uplc_flat_decode(context->arena, bytes, flat_naming(encoding), &error);
    }
    if (code) {
        return code;
    }
    Diagnostic *report = diagnostic_error(context, NO_SPAN, "cannot decode `%s`: %s", path, error);
    if (uplc_script_unwrap(context->arena, bytes, &inside)) {
        diagnostic_hint(report, encoding.cbor ? "it is wrapped in CBOR twice" : "try `--cbor`");
    } else if (!encoding.hex && str_from_hex(context->arena, str_trim(bytes), &inside)) {
        diagnostic_hint(report, "it is written in hexadecimal");
    }
    context_stop(context);
}

static const UplcCode *link_or_stop(Context *context, UplcProgram program) {
    const UplcCode *code = uplc_link(context, context->arena, program);
    if (!code) {
        context_stop(context);
    }
    return code;
}

static void require_whole_text(Context *context, bool is_whole) {
    if (!is_whole) {
        diagnostic_error(context, NO_SPAN, "the text would be longer than %zu MiB",
                         LIMIT_UPLC_TEXT_BYTES >> 20);
        context_stop(context);
    }
}

// What `--debug` reports: the cost of each kind of step, and of each builtin.
typedef struct {
    const UplcCode *code;
    UplcBudget steps[UPLC_TERM_KIND_COUNT];
    UplcBudget builtins[UPLC_BUILTIN_COUNT];
} Breakdown;

static void add_charge(void *data, const UplcCharge *charge) {
    Breakdown *breakdown = data;
    UplcBudget *total = charge->is_call
                            ? &breakdown->builtins[charge->builtin]
                            : &breakdown->steps[breakdown->code->origins[charge->node]->kind];
    total->cpu += charge->cost.cpu;
    total->memory += charge->cost.memory;
}

static void write_entry(JsonWriter *writer, const char *key, Str text, UplcBudget cost) {
    json_begin_object(writer);
    json_write_str(json_key(writer, key), text);
    json_write_int(json_key(writer, "cpu"), cost.cpu);
    json_write_int(json_key(writer, "mem"), cost.memory);
    json_end_object(writer);
}

static void write_breakdown(Buffer *out, const Breakdown *breakdown) {
    static const struct {
        const char *name;
        UplcTermKind kind;
    } steps[] = {
        {"Constant", UPLC_CONSTANT}, {"Var", UPLC_VARIABLE},  {"Lambda", UPLC_LAMBDA},
        {"Apply", UPLC_APPLY},       {"Delay", UPLC_DELAY},   {"Force", UPLC_FORCE},
        {"Builtin", UPLC_BUILTIN},   {"Constr", UPLC_CONSTR}, {"Case", UPLC_CASE},
    };
    buffer_add_text(out, "---------------DEBUG------------------\n");
    JsonWriter writer = {.out = out, .indent = 2};
    json_begin_array(&writer);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (breakdown->steps[steps[i].kind].cpu > 0) {
            write_entry(&writer, "step", str_from(steps[i].name), breakdown->steps[steps[i].kind]);
        }
    }
    for (size_t i = 0; i < UPLC_BUILTIN_COUNT; i++) {
        if (breakdown->builtins[i].cpu > 0) {
            write_entry(&writer, "fun", str_from(uplc_builtins[i].name), breakdown->builtins[i]);
        }
    }
    json_end_array(&writer);
    buffer_add_byte(out, '\n');
}

void cli_report_outcome(Context *context, const UplcOutcome *outcome) {
    Diagnostic *error = diagnostic_error(context, outcome->error_span, "%s", outcome->error);
    diagnostic_note(error, "cpu: %lld", (long long)outcome->cost.cpu);
    diagnostic_note(error, "memory: %lld", (long long)outcome->cost.memory);
    VEC_EACH (trace, outcome->traces) {
        diagnostic_note(error, "trace: %.*s", STR_ARG(*trace));
    }
}

static Status evaluate(Context *context, UplcTarget target, UplcRun run, UplcNames names,
                       bool debug) {
    Arena *arena = context->arena;
    Breakdown breakdown = {.code = run.code};
    run.observer = debug ? add_charge : NULL;
    run.observer_data = &breakdown;
    UplcOutcome outcome = uplc_evaluate(uplc_machine_create(arena, target), arena, &run);
    if (outcome.status != UPLC_SUCCEEDED) {
        cli_report_outcome(context, &outcome);
        return STATUS_FAILED;
    }
    Buffer result = {.arena = arena};
    require_whole_text(context, uplc_print_term(arena, outcome.term, names, &result));
    Buffer out = {.arena = arena};
    write_entry(&(JsonWriter){.out = &out, .indent = 2}, "result", buffer_str(&result),
                outcome.cost);
    buffer_add_byte(&out, '\n');
    if (debug) {
        write_breakdown(&out, &breakdown);
    }
    cli_print(buffer_str(&out));
    return STATUS_OK;
}

static UplcTerm *apply_arguments(Context *context, UplcTerm *term, CStringList operands) {
    for (size_t i = 1; i < operands.count; i++) {
        const char *name = str_format(context->arena, "<argument %zu>", i).data;
        const Source *source = source_create(context, name, str_from(operands.items[i]));
        UplcTerm *argument = source ? uplc_parse_term(context, source) : NULL;
        if (!argument) {
            context_stop(context);
        }
        term = uplc_apply(context->arena, argument->span, term, argument);
    }
    return term;
}

int cli_check_protocol(Cli *cli, int64_t protocol, PlutusVersion plutus) {
    int oldest = uplc_builtin_protocol(UPLC_ADD_INTEGER, plutus);
    if (protocol < oldest || protocol > UPLC_NEWEST_PROTOCOL) {
        cli_usage_error(cli, "Plutus V%d runs under protocols %d to %d", (int)plutus, oldest,
                        UPLC_NEWEST_PROTOCOL);
    }
    return (int)protocol;
}

static Status command_eval(Cli *cli) {
    bool flat = false;
    bool cbor = false;
    bool debug = false;
    bool unlimited = false;
    const char *plutus = "v3";
    int64_t protocol = UPLC_NEWEST_PROTOCOL;
    const Option options[] = {
        {"flat", 'f', NULL, "the file holds flat bytes", .flag = &flat},
        {"cbor", 'c', NULL, "the file holds flat in CBOR, in hexadecimal", .flag = &cbor},
        {"debug", 'd', NULL, "also print the cost of each step and builtin", .flag = &debug},
        {"protocol", 0, "N", "the protocol version (default: the newest)", .number = &protocol},
        {"plutus-version", 0, "VERSION", "the ledger language (default: v3)", .text = &plutus,
         .choices = "v1|v2|v3"},
        {"unlimited", 0, NULL, "go past the budget of a transaction", .flag = &unlimited},
    };
    CStringList operands = cli_parse(
        cli, &(CommandLine){"tercet aiken uplc eval [OPTIONS] SCRIPT [ARGUMENT]...",
                            "Evaluates a UPLC program, applied to the terms that follow it.",
                            options, COUNT_OF(options), 1, SIZE_MAX});
    PlutusVersion version = (PlutusVersion)(plutus[1] - '0');
    UplcTarget target = {version, cli_check_protocol(cli, protocol, version)};
    Context *context = cli->context;
    const char *path = operands.items[0];
    UplcProgram program =
        flat || cbor ? uplc_unlink(context->arena, load_flat(context, path, (Encoding){cbor, cbor}))
                     : load_text(context, path);
    program.term = apply_arguments(context, program.term, operands);
    UplcRun run = {.code = link_or_stop(context, program), .wants_term = true};
    run.budget = unlimited ? UPLC_UNLIMITED_BUDGET : UPLC_TRANSACTION_BUDGET;
    UplcNames names = flat || cbor ? UPLC_NAMES_NUMBERED : UPLC_NAMES_AS_GIVEN;
    return evaluate(context, target, run, names, debug);
}

// `direction` is the option that names the form of variables.
static const char *parse_encoding(Cli *cli, const char *usage, const char *summary,
                                  const char *direction, Encoding *encoding) {
    const Option options[] = {
        {direction, 0, "FORM", "how variables are written (default: debruijn)",
         .text = &encoding->naming, .choices = NAMINGS},
        {"cbor", 'c', NULL, "the flat bytes are wrapped in CBOR", .flag = &encoding->cbor},
        {"hex", 0, NULL, "the bytes are written in hexadecimal", .flag = &encoding->hex},
    };
    return cli_parse(cli, &(CommandLine){usage, summary, options, COUNT_OF(options), 1, 1})
        .items[0];
}

static Status command_encode(Cli *cli) {
    Context *context = cli->context;
    Encoding encoding = {0};
    const char *path = parse_encoding(cli, "tercet aiken uplc encode [OPTIONS] FILE",
                                      "Encodes UPLC text as flat.", "to", &encoding);
    const UplcCode *code = link_or_stop(context, load_text(context, path));
    Str bytes = {0};
    if (!uplc_flat_encode(context, context->arena, code, flat_naming(encoding), &bytes)) {
        return STATUS_FAILED;
    }
    bytes = encoding.cbor ? uplc_script_wrap(context->arena, bytes) : bytes;
    cli_print(encoding.hex ? str_to_hex(context->arena, bytes) : bytes);
    return STATUS_OK;
}

static Str program_text(Context *context, UplcProgram program, UplcNames names) {
    Buffer out = {.arena = context->arena};
    require_whole_text(context, uplc_print_program(context->arena, program, names, &out));
    return buffer_str(&out);
}

static Status command_decode(Cli *cli) {
    Context *context = cli->context;
    Encoding encoding = {0};
    const char *path = parse_encoding(cli, "tercet aiken uplc decode [OPTIONS] FILE",
                                      "Decodes flat to UPLC text.", "from", &encoding);
    UplcProgram program = uplc_unlink(context->arena, load_flat(context, path, encoding));
    bool has_names = flat_naming(encoding) != FLAT_DE_BRUIJN;
    cli_print(
        program_text(context, program, has_names ? UPLC_NAMES_AS_GIVEN : UPLC_NAMES_NUMBERED));
    cli_print(STR("\n"));
    return STATUS_OK;
}

static Status command_format(Cli *cli) {
    Context *context = cli->context;
    bool print = false;
    const Option options[] = {
        {"print", 'p', NULL, "print the result, and leave the file alone", .flag = &print},
    };
    const char *path =
        cli_parse(cli, &(CommandLine){"tercet aiken uplc fmt [OPTIONS] FILE",
                                      "Formats a UPLC program.", options, COUNT_OF(options), 1, 1})
            .items[0];
    UplcProgram program = load_text(context, path);
    Str text = program_text(context, program, UPLC_NAMES_AS_GIVEN);
    if (print) {
        cli_print(text);
        cli_print(STR("\n"));
        return STATUS_OK;
    }
    if (program.first_comment.source) {
        Diagnostic *error = diagnostic_error(context, program.first_comment,
                                             "formatting would remove this file's comments");
        diagnostic_hint(error, "`--print` prints the program without them");
        return STATUS_FAILED;
    }
    return file_write(context, path, text) ? STATUS_OK : STATUS_FAILED;
}

Status command_aiken_uplc(Cli *cli) {
    static const Command commands[] = {
        {"eval", "evaluate a program", command_eval},
        {"encode", "encode a program as flat", command_encode},
        {"decode", "decode flat to text", command_decode},
        {"fmt", "format a program", command_format},
    };
    return cli_dispatch(cli, "tercet aiken uplc", commands, COUNT_OF(commands));
}
