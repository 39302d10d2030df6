// `tercet aiken blueprint` and `tercet aiken address`: what deployment needs from a blueprint.
#include "cardano/ledger/blueprint.h"

#include "cardano/ledger/address.h"
#include "cardano/uplc/data.h"
#include "cardano/uplc/flat.h"
#include "cli/cardano.h"
#include "cli/commands.h"
#include "core/file.h"
#include "core/path.h"

#include <stdio.h>

// The options that every command here has.
typedef struct {
    const char *input;
    const char *module;
    const char *validator;
    CStringList operands;
} Choice;

static Choice parse_choice(Cli *cli, const char *usage, const char *summary, const Option *more,
                           size_t more_count) {
    Choice choice = {0};
    VEC(Option) options = {0};
    const Option common[] = {
        {"in", 'i', "FILE", "the blueprint (default: plutus.json)", .text = &choice.input},
        {"module", 'm', "NAME", "the validator's module, if there are several",
         .text = &choice.module},
        {"validator", 'v', "NAME", "the validator, if there are several",
         .text = &choice.validator},
    };
    for (size_t i = 0; i < COUNT_OF(common) + more_count; i++) {
        VEC_PUSH(cli->context->arena, &options,
                 i < COUNT_OF(common) ? common[i] : more[i - COUNT_OF(common)]);
    }
    choice.operands =
        cli_parse(cli, &(CommandLine){usage, summary, options.items, options.count, 0, 1});
    return choice;
}

const char *cli_default_blueprint(Arena *arena) {
    const char *folder = path_absolute(arena, ".");
    while (!file_exists(path_join(arena, folder, "aiken.toml"))) {
        if (strcmp(folder, "/") == 0) {
            return "plutus.json";
        }
        folder = path_parent(arena, folder);
    }
    return path_display(arena, path_join(arena, folder, "plutus.json"));
}

// `folder` may be NULL.
static BlueprintFile *load(Context *context, const char *folder, const char *input) {
    Arena *arena = context->arena;
    if (!input) {
        input = folder ? path_join(arena, folder, "plutus.json") : cli_default_blueprint(arena);
    }
    return blueprint_file_load(context, input);
}

typedef struct {
    PlutusVersion plutus;
    const BlueprintEntry *entry;
} Chosen;

// For the commands whose operand is the project's folder.
static Chosen choose(Context *context, Choice choice, bool needs_parameters) {
    const char *folder = choice.operands.count ? choice.operands.items[0] : NULL;
    const BlueprintFile *file = load(context, folder, choice.input);
    const BlueprintEntry *entry =
        blueprint_file_choose(context, file, choice.module, choice.validator);
    size_t missing = blueprint_entry_parameter_count(entry);
    if (needs_parameters && missing > 0) {
        Span span = blueprint_file_span(file, json_get(entry->json, "parameters"));
        Diagnostic *error =
            diagnostic_error(context, span, "`%.*s` still needs %zu parameter%s",
                             STR_ARG(entry->name), missing, missing == 1 ? "" : "s");
        diagnostic_hint(error, "give each with `tercet aiken blueprint apply`");
        context_stop(context);
    }
    return (Chosen){file->plutus, entry};
}

static Status print_line(Str text) {
    cli_print(text);
    cli_print(STR("\n"));
    return STATUS_OK;
}

Status command_aiken_address(Cli *cli) {
    Context *context = cli->context;
    const char *stake = NULL;
    bool mainnet = false;
    const Option options[] = {
        {"delegated-to", 0, "ADDRESS", "a stake address to attach", .text = &stake},
        {"mainnet", 0, NULL, "for mainnet, and not a test network", .flag = &mainnet},
    };
    Choice choice = parse_choice(cli, "tercet aiken address [OPTIONS] [DIRECTORY]",
                                 "Prints a validator's address.", options, COUNT_OF(options));
    Address address = {ADDRESS_PAYMENT, mainnet};
    if (stake) {
        Address account = address_parse(context->arena, str_from(stake));
        if (account.kind != ADDRESS_REWARD) {
            diagnostic_error(context, NO_SPAN, "`%s` is not a stake address", stake);
            return STATUS_FAILED;
        }
        address.stake = account.stake;
    }
    address.payment = (Credential){true, choose(context, choice, true).entry->hash};
    return print_line(address_format(context->arena, address));
}

static Status command_hash(Cli *cli) {
    Choice choice =
        parse_choice(cli, "tercet aiken blueprint hash|policy [OPTIONS] [DIRECTORY]",
                     "Prints a validator's hash, which is also its policy ID.", NULL, 0);
    Str hash = choose(cli->context, choice, true).entry->hash;
    return print_line(str_to_hex(cli->context->arena, hash));
}

static Status command_convert(Cli *cli) {
    Arena *arena = cli->context->arena;
    const char *format = NULL;
    const Option options[] = {
        {"to", 0, "FORMAT", "the format to write", .text = &format, .choices = "cardano-cli"},
    };
    Choice choice =
        parse_choice(cli, "tercet aiken blueprint convert [OPTIONS] [DIRECTORY]",
                     "Prints a validator as another tool wants it.", options, COUNT_OF(options));
    Chosen chosen = choose(cli->context, choice, false);
    Buffer out = {.arena = arena};
    JsonWriter writer = {.out = &out, .indent = 2};
    json_begin_object(&writer);
    json_write_str(json_key(&writer, "type"),
                   str_format(arena, "PlutusScriptV%d", (int)chosen.plutus));
    // Aiken's own words, so that the file is the same whichever tool converts it.
    json_write_text(json_key(&writer, "description"), "Generated by Aiken");
    json_write_str(json_key(&writer, "cborHex"),
                   str_to_hex(arena, uplc_script_wrap(arena, chosen.entry->script)));
    json_end_object(&writer);
    return print_line(buffer_str(&out));
}

static Str prompt(void *data, const char *question) {
    Context *context = data;
    (void)fprintf(stderr, "%s: ", question);
    Buffer line = {.arena = context->arena};
    int character = getchar();
    if (character == EOF) {
        (void)fputc('\n', stderr);
        diagnostic_error(context, NO_SPAN, "the input ended before the parameter was complete");
        context_stop(context);
    }
    for (; character != EOF && character != '\n'; character = getchar()) {
        buffer_add_byte(&line, character);
    }
    return str_trim(buffer_str(&line));
}

static Str parameter_cbor(Context *context, Choice choice, const BlueprintFile *file,
                          const BlueprintEntry *entry) {
    const Json *parameter = blueprint_entry_parameter(context, file, entry);
    if (choice.operands.count == 0) {
        Buffer cbor = {.arena = context->arena};
        Datum value = schema_ask(context, file, json_get(parameter, "schema"),
                                 json_text(json_get(parameter, "title")), prompt, context);
        uplc_data_encode(context->arena, value, &cbor);
        return buffer_str(&cbor);
    }
    Str cbor = {0};
    if (!str_from_hex(context->arena, str_from(choice.operands.items[0]), &cbor)) {
        diagnostic_error(context, NO_SPAN, "the parameter must be CBOR in hexadecimal");
        context_stop(context);
    }
    return cbor;
}

static Status command_apply(Cli *cli) {
    Context *context = cli->context;
    const char *output = NULL;
    const Option options[] = {
        {"out", 'o', "FILE", "where to write the blueprint (default: print it)", .text = &output},
    };
    Choice choice = parse_choice(
        cli, "tercet aiken blueprint apply [OPTIONS] [CBOR]",
        "Applies a validator's next parameter: Data as CBOR in hexadecimal, or else asked for.",
        options, COUNT_OF(options));
    BlueprintFile *file = load(context, NULL, choice.input);
    const BlueprintEntry *entry =
        blueprint_file_choose(context, file, choice.module, choice.validator);
    Str cbor = parameter_cbor(context, choice, file, entry);
    cli_progress(cli, "Applying", "%s", str_to_hex(context->arena, cbor).data);
    blueprint_file_apply(context, file, entry, item_parse(context, "the parameter", cbor));
    Buffer out = {.arena = context->arena};
    json_write_tree(&(JsonWriter){.out = &out, .indent = 2}, file->json);
    if (output) {
        return file_write(context, output, buffer_str(&out)) ? STATUS_OK : STATUS_FAILED;
    }
    return print_line(str_format(context->arena, "\n%s\n", buffer_str(&out).data));
}

Status command_aiken_blueprint(Cli *cli) {
    static const Command commands[] = {
        {"address", "print a validator's address", command_aiken_address},
        {"policy", "print a validator's policy ID", command_hash},
        {"hash", "print a validator's hash", command_hash},
        {"apply", "apply a parameter to a validator", command_apply},
        {"convert", "print a validator for cardano-cli", command_convert},
    };
    return cli_dispatch(cli, "tercet aiken blueprint", commands, COUNT_OF(commands));
}
