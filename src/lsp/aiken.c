// Aiken for the server: finds a file's project, checks it, and outlines a file.
#include "lsp/aiken.h"

#include "cardano/aiken/format/format.h"
#include "core/file.h"
#include "core/path.h"

static bool has_module_at(Arena *arena, const char *root, const char *path) {
    static const char *const folders[] = {"lib/", "validators/", "env/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        Str folder = str_from(path_join(arena, root, folders[i]));
        if (str_starts_with(str_from(path), folder) && aiken_is_module_path(path + folder.length)) {
            return file_exists(path_join(arena, root, "aiken.toml"));
        }
    }
    return false;
}

static const char *own_project(Arena *arena, const char *path) {
    if (strstr(path, "/build/packages/")) {
        return NULL;
    }
    for (const char *folder = path; strcmp(folder, "/") != 0;) {
        folder = path_parent(arena, folder);
        if (has_module_at(arena, folder, path)) {
            return folder;
        }
    }
    return NULL;
}

// A dependency is read as part of the project that installed it.
static const char *project_root(Arena *arena, const char *path) {
    const char *packages = strstr(path, "/build/packages/");
    return packages ? str_copy(arena, (Str){path, (size_t)(packages - path)}).data
                    : own_project(arena, path);
}

// Before the first import, or else after the module's comment.
static Span import_place(const AikenFile *file) {
    if (file->imports.count > 0) {
        return file->imports.items[0].span;
    }
    uint32_t offset = 0;
    const Source *source = file->source;
    for (uint32_t line = 1;
         line < source->line_count && str_starts_with(source_line(source, line), STR("////"));
         line++) {
        offset = source->line_starts[line];
    }
    return (Span){source, offset, offset};
}

static void check_syntax(LspAnalysis *analysis) {
    const Str *text = map_get_str(&analysis->unsaved, str_from(analysis->path));
    analysis->source = source_create(analysis->context, analysis->path, *text);
    if (analysis->source) {
        aiken_report_slips(analysis->context,
                           aiken_parse(analysis->context, analysis->source, false));
    }
}

// The cause lies in another file, which the editor may not show.
static void explain_unchecked(LspAnalysis *analysis, const Diagnostic *cause) {
    Diagnostic *warning =
        diagnostic_warning(analysis->context, NO_SPAN, "types are not checked: %s", cause->message);
    warning->hints = cause->hints;
}

static void keep_imports_of(Arena *arena, AikenProject *project, const AikenModule *module) {
    Map needed = {0};
    map_put(arena, &needed, module, module);
    for (size_t i = 0; i < needed.entries.count; i++) {
        const AikenModule *importer = needed.entries.items[i].value;
        VEC_EACH (import, importer->syntax->imports) {
            const AikenModule *target = aiken_world_find(project->world, import);
            if (target && target->syntax) {
                map_put(arena, &needed, target, target);
            }
        }
    }
    AikenModuleList kept = {0};
    VEC_EACH (candidate, project->modules) {
        if (map_get(&needed, *candidate)) {
            VEC_PUSH(arena, &kept, *candidate);
        }
    }
    project->modules = kept;
}

static void check_project(LspAnalysis *analysis, AikenProject *project, const AikenModule *module) {
    Context *context = analysis->context;
    LspAikenState *state = ARENA_MAKE(context->arena, LspAikenState, project->world, module);
    analysis->state = state;
    analysis->source = module->syntax->source;
    if (analysis->depth == LSP_INDEX_FILE) {
        keep_imports_of(context->arena, project, module);
    }
    project->world->mentions = analysis->depth == LSP_DIAGNOSE ? NULL : &state->mentions;
    aiken_project_check(context, project);
    if (project->world->mentions && analysis->source) {
        analysis->imports = import_place(module->syntax);
        lsp_aiken_index(analysis, project);
    }
}

static void analyse(LspAnalysis *analysis) {
    Context *context = analysis->context;
    AikenProject project = {.root = project_root(context->arena, analysis->path),
                            .is_read_only = true,
                            .unsaved = analysis->unsaved};
    if (project.root) {
        aiken_project_read(context, &project);
    }
    if (project.root && context->error_count == 0) {
        aiken_project_parse(context, &project);
    }
    VEC_EACH (module, project.modules) {
        if (strcmp((*module)->path, analysis->path) == 0) {
            check_project(analysis, &project, *module);
            return;
        }
    }
    VEC_EACH (diagnostic, context->diagnostics) {
        if (project.modules.count == 0 && (*diagnostic)->severity == SEVERITY_ERROR) {
            explain_unchecked(analysis, *diagnostic);
            break;
        }
    }
    check_syntax(analysis);
}

static LspDescription describe(const LspAnalysis *analysis, const LspMention *mention) {
    return lsp_aiken_describe(analysis->context->arena, mention->subject);
}

// ---- Outline

static LspSymbolList outline_fields(Arena *arena, const AikenSyntaxConstructor *constructor) {
    LspSymbolList symbols = {0};
    VEC_EACH (field, constructor->fields) {
        VEC_PUSH(arena, &symbols, {LSP_FIELD, field->span, field->label.span});
    }
    return symbols;
}

static LspSymbolList outline_declarations(Arena *arena, AikenDeclarationList declarations) {
    static const LspKind kinds[] = {
        [AIKEN_DECLARE_FUNCTION] = LSP_FUNCTION, [AIKEN_DECLARE_CONSTANT] = LSP_CONSTANT,
        [AIKEN_DECLARE_TEST] = LSP_FUNCTION,     [AIKEN_DECLARE_BENCH] = LSP_FUNCTION,
        [AIKEN_DECLARE_HANDLER] = LSP_METHOD,    [AIKEN_DECLARE_VALIDATOR] = LSP_CLASS,
        [AIKEN_DECLARE_TYPE] = LSP_TYPE,         [AIKEN_DECLARE_ALIAS] = LSP_TYPE,
    };
    LspSymbolList symbols = {0};
    VEC_EACH (item, declarations) {
        const AikenDeclaration *declaration = *item;
        LspSymbol symbol = {kinds[declaration->kind], declaration->span, declaration->name.span,
                            outline_declarations(arena, declaration->handlers)};
        VEC_EACH (constructor, declaration->constructors) {
            LspSymbolList fields = outline_fields(arena, constructor);
            if (declaration->is_record) {
                symbol.children = fields;
            } else {
                VEC_PUSH(arena, &symbol.children,
                         {LSP_CONSTRUCTOR, constructor->span, constructor->name.span, fields});
            }
        }
        if (!declaration->is_implicit) {
            VEC_PUSH(arena, &symbols, symbol);
        }
    }
    return symbols;
}

static LspSymbolList outline(Context *context, const Source *source) {
    return outline_declarations(context->arena, aiken_parse(context, source, false)->declarations);
}

const LspLanguage lsp_aiken = {
    .name = "aiken",
    .suffix = ".ak",
    .project = own_project,
    .analyse = analyse,
    .describe = describe,
    .complete = lsp_aiken_complete,
    .outline = outline,
    .format = aiken_format_source,
};
