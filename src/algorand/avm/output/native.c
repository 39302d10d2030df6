// Takes each target through the back end, and names the files that come of it.
#include "algorand/avm/output/native.h"

#include "algorand/avm/output/output.h"
#include "core/path.h"

#define OLDEST_TARGET 10
#define FIRST_SALTED_VERSION 13

typedef struct {
    Unit unit; // first, so that `embed` finds the rest
    NativeOptions *options;
    Arena *arena;
    Map compiled; // root -> Compiled
    OutputFileList files;
    Map paths;
} Native;

bool native_set_switch(NativeOptions *options, const char *name, bool value) {
    const struct {
        const char *name;
        bool *target;
    } switches[] = {
        {"validate_abi_args", &options->validate_abi_args},
        {"output_teal", &options->output_teal},
        {"output_bytecode", &options->output_bytecode},
        {"output_source_map", &options->output_source_map},
        {"output_arc32", &options->output_arc32},
        {"output_arc56", &options->output_arc56},
        {"output_ssa_ir", &options->output_ssa_ir},
        {"output_destructured_ir", &options->output_destructured_ir},
    };
    for (size_t index = 0; index < COUNT_OF(switches); index++) {
        if (strcmp(name, switches[index].name) == 0) {
            *switches[index].target = value;
            return true;
        }
    }
    return !value || !str_starts_with(str_from(name), STR("output_"));
}

// A logic signature is salted unless it says otherwise, and a contract only if it asks.
static const char *autosalt_pragma(const AwstNode *root, unsigned version) {
    bool salts = root->kind == AWST_CONTRACT ? root->contract.autosalt == AWST_TRUE
                                             : root->logic_signature.autosalt != AWST_FALSE;
    return salts ? "true" : version >= FIRST_SALTED_VERSION ? "false" : NULL;
}

// Gives the first template variable that has no value, or NULL. Stops at one of the wrong type.
static const char *check_templates(Native *native, const Compiled *compiled,
                                   const CompiledProgram *program, const Map *values, Span span) {
    const char *missing = NULL;
    VEC_EACH (name, program->teal.templates) {
        const AvmValue *value = map_get_str(values, str_from(*name));
        bool is_number = encoding_is_number(map_get_str(&compiled->templates, str_from(*name)));
        missing = missing || value ? missing : *name;
        if (value && value->is_bytes == is_number) {
            diagnostic_error(native->unit.context, span, "the template variable `%s` must be %s",
                             *name, is_number ? "a number" : "bytes");
            context_stop(native->unit.context);
        }
    }
    return missing;
}

static _Noreturn void stop_without_value(Native *native, const char *name, Span span) {
    Diagnostic *error = diagnostic_error(native->unit.context, span,
                                         "the template variable `%s` has no value", name);
    diagnostic_note(error, "bytecode needs a value for each");
    context_stop(native->unit.context);
}

static Str assemble(Native *native, const CompiledProgram *program, Map values,
                    AvmProgram *parsed) {
    Context *context = native->unit.context;
    const Source *source = source_create(context, "generated TEAL", program->teal.text);
    AvmTemplates templates = {values, .zero_by_default = true};
    Str bytecode = {0};
    if (!source || !teal_parse(context, source, &templates, parsed) ||
        !avm_encode(context, parsed, &bytecode)) {
        context_stop(context);
    }
    CONTEXT_ASSERT(context, parsed->instructions.count >= program->teal.origins.count);
    return bytecode;
}

static Str print_ir(Native *native, const IrProgram *ir) {
    Buffer out = {.arena = native->arena};
    ir_print(ir, &out);
    return buffer_str(&out);
}

static void compile_program(Native *native, Compiled *compiled, const AwstNode *entry) {
    const NativeOptions *options = native->options;
    CompiledProgram *program = &compiled->programs[compiled->program_count++];
    Arena *scratch = arena_create_child(native->arena);
    IrProgram *ir =
        lower_program(&native->unit, scratch, compiled->root, entry, &compiled->templates);
    if (options->output_ssa_ir) {
        ir_order_functions(ir);
        program->ir[0] = print_ir(native, ir);
    }
    ir_optimise(ir, (int)options->optimization_level);
    ir_verify(ir);
    if (options->output_destructured_ir) {
        program->ir[1] = print_ir(native, ir);
    }
    unsigned version = unit_version(&native->unit, compiled->root);
    program->teal = code_generate(
        ir, (TealOptions){version, autosalt_pragma(compiled->root, version),
                          (int)options->optimization_level, options->debug_level > 0});
    arena_destroy(scratch);
}

static void compile_root(Native *native, Compiled *compiled) {
    const AwstNode *root = compiled->root;
    unsigned version = unit_version(&native->unit, root);
    if (version < OLDEST_TARGET || version > AVM_NEWEST_VERSION) {
        diagnostic_error(native->unit.context, root->span,
                         "the AVM's version must be from %d to %d", OLDEST_TARGET,
                         AVM_NEWEST_VERSION);
        context_stop(native->unit.context);
    }
    if (root->kind == AWST_CONTRACT) {
        compile_program(native, compiled, root->contract.approval_program);
        compile_program(native, compiled, root->contract.clear_program);
    } else {
        compile_program(native, compiled, root->logic_signature.program);
    }
}

// Stops, with nothing more to report, if the root has failed before.
static Compiled *compiled_root(Native *native, const AwstNode *root, Span span) {
    Compiled *compiled = map_get(&native->compiled, root);
    if (!compiled) {
        compiled = ARENA_MAKE(native->arena, Compiled, root, .is_active = true);
        map_put(native->arena, &native->compiled, root, compiled);
        compile_root(native, compiled);
        compiled->is_active = false;
    } else if (compiled->is_active) {
        if (!compiled->has_failed) {
            diagnostic_error(native->unit.context, span, "`%s` would contain its own code",
                             unit_root_id(root));
        }
        context_stop(native->unit.context);
    }
    return compiled;
}

static EmbeddedCode embed(Unit *unit, const AwstNode *root, Map given, Span span) {
    Native *native = (Native *)unit;
    const Compiled *compiled = compiled_root(native, root, span);
    Map values = map_copy(native->arena, &native->options->template_values);
    MAP_EACH (entry, given) {
        map_put_str(native->arena, &values, map_entry_str(entry), entry->value);
    }
    Str code[2] = {0};
    for (size_t index = 0; index < compiled->program_count; index++) {
        const char *missing =
            check_templates(native, compiled, &compiled->programs[index], &values, span);
        if (missing) {
            stop_without_value(native, missing, span);
        }
        code[index] = assemble(native, &compiled->programs[index], values, &(AvmProgram){0});
    }
    return (EmbeddedCode){code[0], code[1]};
}

static void add_file(Native *native, const AwstNode *root, const char *stem, const char *suffix,
                     Str content) {
    Str path = str_format(native->arena, "%s%s", stem, suffix);
    const AwstNode *other = map_get_str(&native->paths, path);
    if (other) {
        Diagnostic *error = diagnostic_error(native->unit.context, root->span,
                                             "two programs would be written to `%s`", path.data);
        diagnostic_label(error, other->span, "this is the other");
        context_stop(native->unit.context);
    }
    map_put_str(native->arena, &native->paths, path, root);
    VEC_PUSH(native->arena, &native->files, {path.data, content});
}

static void add_program(Native *native, Compiled *compiled, size_t index, const char *stem) {
    const NativeOptions *options = native->options;
    const AwstNode *root = compiled->root;
    CompiledProgram *program = &compiled->programs[index];
    const char *missing =
        check_templates(native, compiled, program, &options->template_values, root->span);
    if (missing && options->output_bytecode) {
        stop_without_value(native, missing, root->span);
    }
    program->is_complete = !missing;
    program->bytecode = assemble(native, program, options->template_values, &program->instructions);
    const struct {
        bool is_wanted;
        const char *suffix;
        Str content;
    } files[] = {
        {options->output_teal, ".teal", program->teal.text},
        {options->output_bytecode, ".bin", program->bytecode},
        {options->output_ssa_ir, ".ssa.ir", program->ir[0]},
        {options->output_destructured_ir, ".optimised.ir", program->ir[1]},
    };
    for (size_t file = 0; file < COUNT_OF(files); file++) {
        if (files[file].is_wanted) {
            add_file(native, root, stem, files[file].suffix, files[file].content);
        }
    }
    if (options->output_source_map) {
        add_file(native, root, stem, ".puya.map",
                 output_source_map(native->arena, program, path_parent(native->arena, stem)));
    }
}

typedef struct {
    Native *native;
    NativeTarget *target;
} Job;

static void add_target(Context *context, void *data) {
    Native *native = ((Job *)data)->native;
    NativeTarget *target = ((Job *)data)->target;
    const AwstNode *root = map_get_str(&native->unit.roots, str_from(target->id));
    if (!root || root->kind == AWST_SUBROUTINE) {
        diagnostic_error(context, NO_SPAN, "there is no contract or logic signature `%s`",
                         target->id);
        return;
    }
    const char *name =
        root->kind == AWST_CONTRACT ? root->contract.name : root->logic_signature.short_name;
    if (!*name || strchr(name, '/')) {
        diagnostic_error(context, root->span, "`%s` cannot name a file", name);
        return;
    }
    Compiled *compiled = compiled_root(native, root, root->span);
    const char *stem = path_join(native->arena, target->folder, name);
    if (root->kind != AWST_CONTRACT) {
        add_program(native, compiled, 0, stem);
        return;
    }
    add_program(native, compiled, 0, str_format(native->arena, "%s.approval", stem).data);
    add_program(native, compiled, 1, str_format(native->arena, "%s.clear", stem).data);
    if (unit_routed_methods(native->arena, &root->contract).count == 0) {
        return;
    }
    target->arc56 = output_arc56(&native->unit, compiled, &native->options->template_values);
    if (native->options->output_arc56) {
        add_file(native, root, stem, ".arc56.json", target->arc56);
    }
    if (native->options->output_arc32) {
        add_file(native, root, stem, ".arc32.json", output_arc32(&native->unit, compiled));
    }
}

OutputFileList native_compile(Context *context, AwstList roots, NativeOptions *options) {
    Native native = {
        .unit = {context, .types = {.arena = context->arena},
                 .default_version = options->avm_version,
                 .validates_arguments = options->validate_abi_args,
                 .template_prefix = options->template_prefix, .embed = embed},
        .options = options,
        .arena = context->arena,
    };
    unit_add_roots(&native.unit, roots);
    VEC_EACH (root, roots) {
        unit_validate(&native.unit, *root);
        if (options->only_checks && (*root)->kind != AWST_SUBROUTINE) {
            VEC_PUSH(context->arena, &options->targets, {unit_root_id(*root), "."});
        }
    }
    if (context->error_count) {
        return native.files;
    }
    // An error abandons one target, so that a run reports those of the others too.
    VEC_EACH (target, options->targets) {
        if (!context_protect(context, add_target, &(Job){&native, target})) {
            MAP_EACH (entry, native.compiled) {
                ((Compiled *)entry->value)->has_failed = ((Compiled *)entry->value)->is_active;
            }
        }
    }
    return native.files;
}
