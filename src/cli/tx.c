// `tercet aiken tx simulate`: runs a transaction's scripts as the ledger would.
#include "cardano/ledger/blueprint.h"
#include "cardano/ledger/transaction.h"
#include "cardano/uplc/flat.h"
#include "cardano/uplc/machine.h"
#include "cli/cardano.h"
#include "cli/commands.h"

#include <unistd.h>

typedef struct {
    Cli *cli;
    const Transaction *transaction;
    int protocol;
    Map overrides; // from a script's hash to the Script that runs in its place
    Datum infos[PLUTUS_V3 + 1];
    UplcMachine *machines[PLUTUS_V3 + 1];
} Simulation;

static void add_override(Simulation *simulation, const BlueprintFile *file, const char *text) {
    Context *context = simulation->cli->context;
    StrList parts = str_split(context->arena, str_from(text), ':');
    Str hashes[2] = {0};
    for (size_t i = 0; i < COUNT_OF(hashes); i++) {
        if (parts.count != 2 || !str_from_hex(context->arena, parts.items[i], &hashes[i]) ||
            hashes[i].length != SCRIPT_HASH_SIZE) {
            diagnostic_error(context, NO_SPAN, "`%s` is not two script hashes, as FROM:TO", text);
            context_stop(context);
        }
    }
    VEC_EACH (entry, file->entries) {
        if (str_equal(entry->hash, hashes[1])) {
            map_put_str(
                context->arena, &simulation->overrides, hashes[0],
                ARENA_MAKE(context->arena, Script, file->plutus, entry->script, entry->hash));
            return;
        }
    }
    diagnostic_error(context, NO_SPAN, "no validator in `%s` has the hash %.*s", file->source->path,
                     STR_ARG(parts.items[1]));
    context_stop(context);
}

static UplcOutcome run_purpose(Simulation *simulation, const Purpose *purpose, const char *name) {
    Context *context = simulation->cli->context;
    const Script *script = map_get_str(&simulation->overrides, purpose->script->hash);
    script = script ? script : purpose->script;
    PlutusVersion plutus = (PlutusVersion)script->language;
    const char *error = NULL;
    UplcRun run = {.code = uplc_script_decode(context->arena, script->bytes, &error),
                   .budget = UPLC_TRANSACTION_BUDGET};
    if (!run.code) {
        diagnostic_error(context, NO_SPAN, "cannot decode the script of %s: %s", name, error);
        context_stop(context);
    }
    UplcConstantList arguments =
        transaction_arguments(context, simulation->transaction, purpose, plutus, simulation->infos);
    run.arguments = arguments.items;
    run.argument_count = arguments.count;
    if (!simulation->machines[plutus]) {
        simulation->machines[plutus] =
            uplc_machine_create(context->arena, (UplcTarget){plutus, simulation->protocol});
    }
    UplcOutcome outcome = uplc_evaluate(simulation->machines[plutus], context->arena, &run);
    if (outcome.error) {
        outcome.error_span = cli_find_source(context, run.code, outcome.error_node);
    } else if (plutus == PLUTUS_V3 && outcome.constant != uplc_unit()) {
        outcome.error = "a Plutus V3 script must return unit";
    }
    if (outcome.error) {
        outcome.error = str_format(context->arena, "%s failed: %s", name, outcome.error).data;
        cli_report_outcome(context, &outcome);
        context_stop(context);
    }
    return outcome;
}

static void write_outcome(JsonWriter *writer, const UplcOutcome *outcome) {
    json_begin_object(writer);
    json_write_int(json_key(writer, "mem"), outcome->cost.memory);
    json_write_int(json_key(writer, "cpu"), outcome->cost.cpu);
    json_begin_array(json_key(writer, "traces"));
    VEC_EACH (trace, outcome->traces) {
        json_write_str(writer, *trace);
    }
    json_end_array(writer);
    json_end_object(writer);
}

static void run_all(Simulation *simulation) {
    Cli *cli = simulation->cli;
    Buffer out = {.arena = cli->context->arena};
    JsonWriter writer = {.out = &out, .indent = 2};
    bool is_terminal = isatty(STDOUT_FILENO);
    json_begin_array(&writer);
    VEC_EACH (purpose, simulation->transaction->listed) {
        const char *name = purpose_name(out.arena, (*purpose)->kind, (*purpose)->index);
        cli_progress(cli, "Evaluating", "%s", name);
        UplcOutcome outcome = run_purpose(simulation, *purpose, name);
        write_outcome(&writer, &outcome);
        if (is_terminal) {
            cli_progress(cli, name, "mem=%lld cpu=%lld", (long long)outcome.cost.memory,
                         (long long)outcome.cost.cpu);
            VEC_EACH (trace, outcome.traces) {
                cli_progress(cli, "Trace", "%.*s", STR_ARG(*trace));
            }
        }
    }
    json_end_array(&writer);
    buffer_add_byte(&out, '\n');
    if (!is_terminal) {
        cli_print(buffer_str(&out));
    }
}

static const Transaction *load_transaction(Context *context, CStringList paths, bool is_raw,
                                           SlotClock clock) {
    const Item *items[3];
    for (size_t i = 0; i < COUNT_OF(items); i++) {
        const char *origin = str_format(context->arena, "`%s`", paths.items[i]).data;
        items[i] = item_parse(context, origin, cli_load_bytes(context, paths.items[i], !is_raw));
    }
    return transaction_read(context, items[0], items[1], items[2], clock);
}

static Status command_simulate(Cli *cli) {
    Context *context = cli->context;
    bool is_raw = false;
    int64_t slot_length = 1000;
    int64_t zero_time = 1596059091000;
    int64_t zero_slot = 4492800;
    int64_t protocol = UPLC_NEWEST_PROTOCOL;
    const char *blueprint = NULL;
    CStringList overrides = {0};
    const Option options[] = {
        {"cbor", 'c', NULL, "the files hold raw CBOR, and not hexadecimal", .flag = &is_raw},
        {"slot-length", 's', "MILLISECONDS", "the time between slots", .number = &slot_length},
        {"zero-time", 0, "POSIX", "the time of the zero slot", .number = &zero_time},
        {"zero-slot", 0, "SLOT", "the first slot of the Shelley era", .number = &zero_slot},
        {"protocol", 0, "N", "the protocol version (default: the newest)", .number = &protocol},
        {"blueprint", 0, "FILE", "where the overriding scripts are", .text = &blueprint},
        {"script-override", 0, "FROM:TO", "run the blueprint's script TO in place of FROM",
         .list = &overrides},
    };
    CStringList paths = cli_parse(
        cli, &(CommandLine){"tercet aiken tx simulate [OPTIONS] TRANSACTION INPUTS OUTPUTS",
                            "Runs a transaction's scripts, and prints what each costs. INPUTS and "
                            "OUTPUTS are arrays in step, of what it spends or refers to.",
                            options, COUNT_OF(options), 3, SIZE_MAX});
    // Aiken lets one `--script-override` take several values.
    for (size_t i = 3; i < paths.count; i++) {
        if (overrides.count == 0) {
            cli_usage_error(cli, "`%s` is one file too many", paths.items[i]);
        }
        VEC_PUSH(context->arena, &overrides, paths.items[i]);
    }
    if (slot_length < 0 || zero_time < 0 || zero_slot < 0) {
        cli_usage_error(cli, "times and slots cannot be negative");
    }
    Simulation simulation = {cli, .protocol = cli_check_protocol(cli, protocol, PLUTUS_V3)};
    if (overrides.count > 0) {
        const BlueprintFile *file = blueprint_file_load(
            context, blueprint ? blueprint : cli_default_blueprint(context->arena));
        VEC_EACH (text, overrides) {
            add_override(&simulation, file, *text);
        }
    }
    SlotClock clock = {(uint64_t)slot_length, (uint64_t)zero_slot, (uint64_t)zero_time};
    simulation.transaction = load_transaction(context, paths, is_raw, clock);
    cli_progress(cli, "Simulating", "%s",
                 str_to_hex(context->arena, simulation.transaction->id).data);
    run_all(&simulation);
    return STATUS_OK;
}

Status command_aiken_tx(Cli *cli) {
    static const Command commands[] = {
        {"simulate", "run a transaction's scripts", command_simulate},
    };
    return cli_dispatch(cli, "tercet aiken tx", commands, COUNT_OF(commands));
}
