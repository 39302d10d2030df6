// `tercet avm`: assembles, disassembles and runs TEAL.
#include "algorand/avm/client/scenario.h"
#include "algorand/avm/teal/address.h"
#include "cli/commands.h"
#include "core/file.h"

#include <errno.h>

static AvmTemplates parse_templates(Cli *cli, CStringList settings) {
    Arena *arena = cli->context->arena;
    AvmTemplates templates = {0};
    VEC_EACH (setting, settings) {
        const char *equals = strchr(*setting, '=');
        AvmValue *value = ARENA_NEW(arena, AvmValue);
        if (!equals || !teal_parse_value(arena, str_from(equals + 1), value)) {
            cli_usage_error(cli, "expected NAME=VALUE with a TEAL integer or bytes, found `%s`",
                            *setting);
        }
        map_put_str(arena, &templates.values, (Str){*setting, (size_t)(equals - *setting)}, value);
    }
    return templates;
}

static Status command_assemble(Cli *cli) {
    Context *context = cli->context;
    const char *output = NULL;
    CStringList settings = {0};
    bool address = false;
    const Option options[] = {
        {"output", 'o', "FILE", "write the bytecode there, rather than print it in hex",
         .text = &output},
        {"template-var", 'T', "NAME=VALUE", "a template variable's value: TMPL_FEE=1000",
         .list = &settings},
        {"address", .help = "print the program's address as a logic signature", .flag = &address},
    };
    const CommandLine line = {"tercet avm assemble [OPTIONS] FILE.teal",
                              "Turns TEAL into bytecode.",
                              options,
                              COUNT_OF(options),
                              1,
                              1};
    const char *path = cli_parse(cli, &line).items[0];
    AvmTemplates templates = parse_templates(cli, settings);
    const Source *source = source_load(context, path, NO_SPAN);
    AvmProgram program;
    Str bytecode;
    if (!source || !teal_parse(context, source, &templates, &program) ||
        !avm_encode(context, &program, &bytecode) ||
        (output && !file_write(context, output, bytecode))) {
        return STATUS_FAILED;
    }
    if (address || !output) {
        Arena *arena = context->arena;
        cli_print(address ? avm_address_format(arena, avm_program_address(arena, bytecode))
                          : str_to_hex(arena, bytecode));
        cli_print(STR("\n"));
    }
    return STATUS_OK;
}

static Status command_disassemble(Cli *cli) {
    Context *context = cli->context;
    const CommandLine line = {"tercet avm disassemble FILE",
                              "Prints bytecode, raw or in hex, as TEAL.", .min_operands = 1,
                              .max_operands = 1};
    const char *path = cli_parse(cli, &line).items[0];
    Str bytecode;
    if (!file_read(context->arena, path, LIMIT_SOURCE_BYTES, &bytecode)) {
        diagnostic_error(context, NO_SPAN, "cannot read `%s`: %s", path, strerror(errno));
        return STATUS_FAILED;
    }
    if (str_starts_with(bytecode, STR("0"))) { // which is no version
        str_from_hex(context->arena, str_trim(bytecode), &bytecode);
    }
    AvmProgram program;
    AvmDecodeError error;
    if (!avm_decode(context->arena, bytecode, &program, &error)) {
        diagnostic_error(context, NO_SPAN, "`%s` is not valid at byte %u: %s", path, error.pc,
                         error.message);
        return STATUS_FAILED;
    }
    teal_print(&program, &context->emitted);
    return STATUS_OK;
}

static Status command_run(Cli *cli) {
    bool trace = false;
    const Option options[] = {
        {"trace", .help = "show each instruction, and the stack before it", .flag = &trace},
    };
    const CommandLine line = {"tercet avm run [OPTIONS] SCENARIO.json",
                              "Deploys a contract on a ledger in memory, and calls it.",
                              options,
                              COUNT_OF(options),
                              1,
                              1};
    const Source *source = source_load(cli->context, cli_parse(cli, &line).items[0], NO_SPAN);
    if (source) {
        avm_scenario_run(cli->context, source, trace, &cli->context->emitted);
    }
    return STATUS_OK;
}

Status command_avm(Cli *cli) {
    static const Command commands[] = {
        {"assemble", "turn TEAL into bytecode", command_assemble},
        {"disassemble", "print bytecode as TEAL", command_disassemble},
        {"run", "deploy and call a contract, as a scenario file says", command_run},
    };
    return cli_dispatch(cli, "tercet avm", commands, COUNT_OF(commands));
}
