// The passes of the Algorand Python compiler.
#include "algorand/algopy/body/body.h"
#include "algorand/algopy/output/output.h"
#include "algorand/awst/json.h"
#include "algorand/awst/validate.h"
#include "core/file.h"
#include "core/path.h"

static void run_nothing(Context *context, void *state) {
}

static void print_schema(Context *context, void *state, Buffer *out) {
    awst_write_json_schema(context->arena, &(JsonWriter){out, .indent = 2});
    buffer_add_byte(out, '\n');
}

static void print_library(Context *context, void *state, Buffer *out) {
    library_describe(library_create(context), out);
}

static void run_parse(Context *context, void *state) {
    AlgopyCompilation *compilation = state;
    Program *program = ARENA_MAKE(context->arena, Program, context, context->arena,
                                  library_create(context), .options = &compilation->options);
    program->library->validate_abi_return = compilation->options.validate_abi_return;
    compilation->program = program;
    program_declare_library_classes(program);
    program_read_sources(program);
}

static void run_bind(Context *context, void *state) {
    Program *program = ((AlgopyCompilation *)state)->program;
    VEC_EACH (module, program->named) {
        import_packages_of(*module);
    }
}

static void print_modules(Context *context, void *state, Buffer *out) {
    Program *program = ((AlgopyCompilation *)state)->program;
    program_order_modules(program);
    VEC_EACH (module, program->ordered) {
        if ((*module)->source) {
            buffer_line(out, "%s %s", (*module)->name->text, (*module)->source->path);
        }
    }
}

static void add_root(Program *program, Module *module, const char *id, AwstNode *root) {
    if (!root) {
        return;
    }
    VEC_PUSH(program->arena, &module->roots, root);
    if (module->is_named && root->kind != AWST_SUBROUTINE) {
        VEC_PUSH(program->arena, &program->targets, {module, id, root});
    }
}

static void build_class(Program *program, UserClass *class) {
    class_declare(class);
    if (class->kind == CLASS_CONTRACT) {
        add_root(program, class->module, class->id, contract_build(class));
    }
    if (class->kind == CLASS_CONTRACT || class->kind == CLASS_CLIENT) {
        class_check_overrides(class);
    }
}

static void build_declaration(Program *program, Symbol *symbol) {
    UserFunction *function = symbol->function;
    switch (symbol->kind) {
    case SYMBOL_PENDING:
        if (!symbol_follow(symbol)) {
            import_report_missing_name(symbol->module, symbol->name, symbol->span, false);
            symbol->kind = SYMBOL_POISON;
        }
        break;
    case SYMBOL_ALIAS:
        alias_value(symbol);
        break;
    case SYMBOL_CLASS:
        build_class(program, symbol->class);
        break;
    default:
        function_declare(function);
        add_root(program, function->module, function->id,
                 function->marker == MARKER_LOGICSIG ? logicsig_build(function)
                                                     : function_build(function));
    }
}

static bool has_syntax_errors(const Program *program) {
    MAP_EACH (entry, program->modules) {
        const Module *module = entry->value;
        if (module->kind == MODULE_SOURCE && (!module->source || module->file.has_errors)) {
            return true;
        }
    }
    return false;
}

static void run_awst(Context *context, void *state) {
    Program *program = ((AlgopyCompilation *)state)->program;
    // What did not parse may have defined anything, so further errors would be guesses.
    if (!has_syntax_errors(program)) {
        // An import inside a function adds declarations as this goes.
        for (size_t index = 0; index < program->declarations.count; index++) {
            build_declaration(program, program->declarations.items[index]);
        }
    }
    program_order_modules(program);
    VEC_EACH (module, program->ordered) {
        VEC_EACH (root, (*module)->roots) {
            VEC_PUSH(program->arena, &program->roots, *root);
        }
    }
    program_add_init_calls(program);
    ignores_apply(program);
    // `puya` makes these checks itself, if the run gets that far.
    if (program->options->check_only || program->options->native_backend || context->error_count) {
        awst_validate(context, program->roots);
    }
    diagnostics_finish(program);
    // In every build, since a mistake that got no report would be left out of the program.
    if (context->error_count == 0) {
        awst_verify(context, program->roots);
    }
}

static void print_awst(Context *context, void *state, Buffer *out) {
    awst_print(context, ((AlgopyCompilation *)state)->program->roots, out);
}

static void print_awst_json(Context *context, void *state, Buffer *out) {
    buffer_add(out, output_awst_json(((AlgopyCompilation *)state)->program, 0));
}

static void add_dump(AlgopyCompilation *compilation, OutputFileList *files, const char *name,
                     Str content) {
    Arena *arena = compilation->program->arena;
    const char *folder = compilation->options.out_dir;
    const char *path = path_join(arena, folder ? folder : ".", name);
    VEC_PUSH(arena, files, {path, content});
    VEC_PUSH(arena, &compilation->log, str_format(arena, "Writing %s", path).data);
}

static void run_dumps(Context *context, void *state) {
    AlgopyCompilation *compilation = state;
    const AlgopyOptions *options = &compilation->options;
    if (options->check_only || context->emit) {
        return;
    }
    OutputFileList files = {0};
    if (options->output_awst) {
        Buffer text = {.arena = context->arena};
        print_awst(context, state, &text);
        add_dump(compilation, &files, "module.awst", buffer_str(&text));
    }
    if (options->output_awst_json) {
        add_dump(compilation, &files, "module.awst.json",
                 output_awst_json(compilation->program, 0));
    }
    if (options->output_source_annotations) {
        add_dump(compilation, &files, "module.source.json",
                 output_source_annotations(compilation->program));
    }
    file_write_all(context, files);
}

static void run_backend(Context *context, void *state) {
    AlgopyCompilation *compilation = state;
    if (!compilation->options.check_only) {
        backend_run(compilation);
    }
}

static const Pass passes[] = {
    {"awst-schema", run_nothing, .print = print_schema},
    {"library", run_nothing, .print = print_library},
    {"parse", .run = run_parse},
    {"modules", run_bind, print_modules, .tolerates_errors = true},
    {"awst", run_awst, print_awst, .tolerates_errors = true},
    {"awst-json", run_dumps, .print = print_awst_json},
    {"backend", .run = run_backend},
};

const Pipeline algopy_pipeline = {passes, COUNT_OF(passes)};

static bool parse_template_number(Arena *arena, Str text, BigInt *number) {
    int base = str_starts_with(text, STR("0b")) ? 2 : str_starts_with(text, STR("0o")) ? 8 : 10;
    uint64_t value = 0;
    return bigint_parse(arena, str_slice(text, base == 10 ? 0 : 2, text.length), base, number) &&
           bigint_to_u64(*number, &value);
}

bool algopy_parse_template_value(Arena *arena, Str text, TemplateValue *value) {
    ptrdiff_t equals = str_find(text, STR("="));
    if (equals <= 0) {
        return false;
    }
    *value = (TemplateValue){.name = str_copy(arena, str_slice(text, 0, (size_t)equals)).data};
    text = str_trim(str_slice(text, (size_t)equals + 1, text.length));
    bool is_quoted = text.length >= 2 && (text.data[0] == '"' || text.data[0] == '\'') &&
                     text.data[text.length - 1] == text.data[0];
    value->is_bytes = is_quoted || str_starts_with(text, STR("0x"));
    if (is_quoted) {
        value->bytes = str_slice(text, 1, text.length - 1);
        return true;
    }
    if (value->is_bytes) {
        return str_from_hex(arena, str_slice(text, 2, text.length), &value->bytes);
    }
    value->number = bigint_from_i64(str_is(text, "True"));
    return str_is(text, "True") || str_is(text, "False") ||
           parse_template_number(arena, text, &value->number);
}
