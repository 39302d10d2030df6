// Algorand Python for the server: tells its files from other Python, checks one, and outlines one.
#include "lsp/algopy.h"

#include <ctype.h>

static bool line_imports(Str line, const char *package) {
    static const char *const keywords[] = {"import ", "from "};
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (str_starts_with(line, str_from(keywords[i]))) {
            Str rest = str_trim(str_slice(line, strlen(keywords[i]), line.length));
            size_t length = strlen(package);
            return str_starts_with(rest, str_from(package)) &&
                   (rest.length == length ||
                    (!isalnum((unsigned char)rest.data[length]) && rest.data[length] != '_'));
        }
    }
    return false;
}

// Tests import `algopy` too, but are ordinary Python. The text need not parse.
static bool accepts(Arena *arena, Str text) {
    size_t mark = str_starts_with(text, STR("\xef\xbb\xbf")) ? 3 : 0;
    StrList lines = str_split(arena, str_slice(text, mark, text.length), '\n');
    bool uses_algopy = false;
    VEC_EACH (line, lines) {
        if (line_imports(*line, "algopy_testing") || line_imports(*line, "pytest")) {
            return false;
        }
        uses_algopy |= line_imports(*line, "algopy");
    }
    return uses_algopy;
}

// Before the first import of `algopy`, which follows any docstring and `__future__` import.
static Span import_place(const Module *module) {
    VEC_EACH (statement, module->file.module->module.body) {
        if (line_imports(span_text((*statement)->span), "algopy")) {
            return (*statement)->span;
        }
    }
    return NO_SPAN;
}

static void analyse(LspAnalysis *analysis) {
    Arena *arena = analysis->context->arena;
    LspAlgopyState *state = ARENA_MAKE(arena, LspAlgopyState, analysis, arena);
    AlgopyCompilation *compilation = ARENA_NEW(arena, AlgopyCompilation);
    compilation->options = (AlgopyOptions){
        .check_only = true,
        .validate_abi_return = true,
        .template_prefix = "TMPL_",
        .unsaved = analysis->unsaved,
        .observe = analysis->depth == LSP_DIAGNOSE ? NULL : lsp_algopy_observe,
        .observer_data = state,
    };
    VEC_PUSH(arena, &compilation->options.paths, analysis->path);
    pipeline_run(analysis->context, algopy_pipeline, compilation);
    state->program = compilation->program;
    analysis->state = state;
    const Module *module = state->program->named.count ? state->program->named.items[0] : NULL;
    analysis->source = module ? module->source : NULL;
    if (module && module->source && compilation->options.observe) {
        analysis->imports = import_place(module);
        // Working out names may report more, which is no fault of the program.
        size_t count = analysis->context->diagnostics.count;
        lsp_algopy_index(state);
        diagnostic_truncate(analysis->context, count);
    }
}

static LspDescription describe(const LspAnalysis *analysis, const LspMention *mention) {
    return ((const LspAlgopyMeaning *)mention->subject)->description;
}

// Its open brackets closed, and then perhaps the colon of a compound statement.
static StrList endings(Arena *arena, Str line) {
    static const char opening[] = "([{";
    static const char closing[] = ")]}";
    VEC(char) open = {0};
    for (size_t i = 0; i < line.length; i++) {
        const char *bracket = line.data[i] ? strchr(opening, line.data[i]) : NULL;
        if (bracket) {
            VEC_PUSH(arena, &open, closing[bracket - opening]);
        } else if (open.count > 0 && line.data[i] == VEC_LAST(open)) {
            open.count--;
        }
    }
    Buffer closers = {.arena = arena};
    while (open.count > 0) {
        buffer_add_byte(&closers, VEC_POP(&open));
    }
    static const char *const tails[] = {"", ":", ": pass"};
    StrList texts = {0};
    for (size_t i = 0; i < COUNT_OF(tails); i++) {
        VEC_PUSH(arena, &texts, str_concat(arena, buffer_str(&closers), str_from(tails[i])));
    }
    return texts;
}

// ---- Outline

static LspSymbolList outline_body(Context *context, PyNodeList body, bool in_class) {
    Arena *arena = context->arena;
    LspSymbolList symbols = {0};
    VEC_EACH (item, body) {
        const PyNode *node = *item;
        const PyNode *target = node->kind == PY_ASSIGN       ? node->assign.targets.items[0]
                               : node->kind == PY_ANN_ASSIGN ? node->ann_assign.target
                                                             : NULL;
        if (target && target->kind == PY_NAME) {
            VEC_PUSH(arena, &symbols,
                     {in_class ? LSP_FIELD : LSP_CONSTANT, node->span, target->span});
        } else if (node->kind == PY_TYPE_ALIAS) {
            VEC_PUSH(arena, &symbols, {LSP_TYPE, node->span, node->type_alias.name->span});
        } else if (node->kind == PY_FUNCTION_DEF) {
            VEC_PUSH(
                arena, &symbols,
                {in_class ? LSP_METHOD : LSP_FUNCTION, node->span, node->function_def.name_span});
        } else if (node->kind == PY_CLASS_DEF) {
            VEC_PUSH(arena, &symbols,
                     {LSP_CLASS, node->span, node->class_def.name_span,
                      outline_body(context, node->class_def.body, true)});
        }
    }
    return symbols;
}

static LspSymbolList outline(Context *context, const Source *source) {
    return outline_body(context, py_parse_file(context, source).module->module.body, false);
}

const LspLanguage lsp_algopy = {
    .name = "python",
    .suffix = ".py",
    .resolves_links = true,
    .accepts = accepts,
    .analyse = analyse,
    .describe = describe,
    .complete = lsp_algopy_complete,
    .endings = endings,
    .outline = outline,
};
