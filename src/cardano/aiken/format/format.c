// The layout of a file: its imports and declarations.
#include "cardano/aiken/format/formatter.h"

#include <inttypes.h>
#include <stdlib.h>

// ---- Imports

typedef struct {
    const AikenImport *import;
    Comments comments;
} CommentedImport;

static int compare_names(const Name *a, Span a_place, const Name *b, Span b_place) {
    int order = strcmp(a->text, b->text);
    return order ? order : (a_place.start > b_place.start) - (a_place.start < b_place.start);
}

static int compare_imports(const void *left, const void *right) {
    const AikenImport *a = ((const CommentedImport *)left)->import;
    const AikenImport *b = ((const CommentedImport *)right)->import;
    return compare_names(a->path, a->span, b->path, b->span);
}

static int compare_imported_names(const void *left, const void *right) {
    const AikenImportedName *a = left;
    const AikenImportedName *b = right;
    return compare_names(a->name.name, a->span, b->name.name, b->span);
}

static void layout_alias(Formatter *formatter, AikenWord alias) {
    pretty_text(formatter->pretty, alias.name ? " as " : "");
    aiken_layout_name(formatter, alias.name, "");
}

static void layout_import(Formatter *formatter, const AikenImport *import) {
    Pretty *pretty = formatter->pretty;
    size_t count = import->names.count;
    pretty_text(pretty, "use ");
    aiken_layout_name(formatter, import->path, "");
    if (count > 0) {
        AikenImportedName *names =
            arena_copy(pretty->arena, import->names.items, count * sizeof *names);
        qsort(names, count, sizeof *names, compare_imported_names);
        pretty_open(pretty, PRETTY_GROUP);
        for (size_t i = 0; i < count; i++) {
            aiken_layout_list_item(formatter, BRACKETS_IMPORT, i, true);
            aiken_layout_name(formatter, names[i].name.name, "");
            layout_alias(formatter, names[i].alias);
        }
        aiken_layout_end(formatter, BRACKETS_IMPORT, count, true);
        pretty_close(pretty, 1);
    }
    layout_alias(formatter, import->alias);
}

static void layout_imports(Formatter *formatter) {
    size_t count = formatter->file->imports.count;
    CommentedImport *imports = ARENA_ARRAY(formatter->pretty->arena, CommentedImport, count);
    for (size_t i = 0; i < count; i++) {
        imports[i].import = &formatter->file->imports.items[i];
        imports[i].comments = aiken_comments_take(formatter, imports[i].import->span.start);
    }
    qsort(imports, count, sizeof *imports, compare_imports);
    for (size_t i = 0; i < count; i++) {
        if (i > 0) {
            pretty_lines(formatter->pretty, 1);
        }
        int open = aiken_comments_lead(formatter, imports[i].comments);
        layout_import(formatter, imports[i].import);
        pretty_close(formatter->pretty, open);
    }
}

// ---- Types

static void layout_decorators(Formatter *formatter, AikenDecoratorList decorators) {
    Pretty *pretty = formatter->pretty;
    VEC_EACH (decorator, decorators) {
        const char *form =
            decorator->notation == AIKEN_HEXADECIMAL ? "@tag(0x%" PRIx64 ")" : "@tag(%" PRIu64 ")";
        pretty_str(pretty, decorator->is_list ? STR("@list")
                                              : str_format(pretty->arena, form, decorator->tag));
        pretty_lines(pretty, 1);
    }
}

static void layout_field(Formatter *formatter, const AikenSyntaxField *field) {
    int open = aiken_comments_lead_documented(formatter, field->span.start);
    aiken_layout_name(formatter, field->label.name, ": ");
    aiken_layout_annotation(formatter, field->annotation);
    pretty_close(formatter->pretty, open);
}

static void layout_constructor(Formatter *formatter, const AikenSyntaxConstructor *constructor) {
    Pretty *pretty = formatter->pretty;
    size_t count = constructor->fields.count;
    pretty_open(pretty, PRETTY_GROUP);
    pretty_lines(pretty, aiken_comments_skip_empty(formatter, constructor->span.start) ? 2 : 1);
    int open = aiken_comments_lead_documented(formatter, constructor->span.start);
    pretty_open(pretty, PRETTY_GROUP);
    layout_decorators(formatter, constructor->decorators);
    aiken_layout_name(formatter, constructor->name.name, "");
    Brackets brackets =
        count > 0 && constructor->fields.items[0].label.name ? BRACKETS_CURLY : BRACKETS_ROUND;
    for (size_t i = 0; i < count; i++) {
        aiken_layout_item(formatter, brackets, i);
        layout_field(formatter, &constructor->fields.items[i]);
    }
    if (count > 0) {
        aiken_layout_end(formatter, brackets, count, true);
    }
    pretty_close(pretty, open + 2);
}

static void layout_type(Formatter *formatter, const AikenDeclaration *type) {
    Pretty *pretty = formatter->pretty;
    pretty_open(pretty, PRETTY_GROUP);
    aiken_layout_name(formatter, type->name.name, "");
    for (size_t i = 0; i < type->type_parameters.count; i++) {
        aiken_layout_item(formatter, BRACKETS_ANGLE, i);
        aiken_layout_name(formatter, type->type_parameters.items[i].name, "");
    }
    if (type->type_parameters.count > 0) {
        aiken_layout_end(formatter, BRACKETS_ANGLE, type->type_parameters.count, true);
    }
    pretty_close(pretty, 1);
    pretty_text(pretty, type->kind == AIKEN_DECLARE_ALIAS ? " =" : " {");
    pretty_open(pretty, PRETTY_NEST);
    if (type->kind == AIKEN_DECLARE_ALIAS) {
        pretty_lines(pretty, 1);
        aiken_layout_annotation(formatter, type->annotation);
        pretty_close(pretty, 1);
        return;
    }
    VEC_EACH (constructor, type->constructors) {
        if (!type->is_record || constructor->fields.count == 0) {
            layout_constructor(formatter, constructor);
            continue;
        }
        VEC_EACH (field, constructor->fields) {
            pretty_lines(pretty, 1);
            layout_field(formatter, field);
            pretty_text(pretty, ",");
        }
    }
    pretty_close(pretty, 1);
    pretty_lines(pretty, 1);
    pretty_text(pretty, "}");
}

// ---- Functions

static bool is_plain_bool(const AikenAnnotation *annotation) {
    return annotation->kind == AIKEN_ANNOTATION_NAMED && name_is(annotation->name.name, "Bool") &&
           !annotation->module.name && annotation->arguments.count == 0;
}

// The caller has opened a group, which ends with the signature.
static void layout_function(Formatter *formatter, const AikenDeclaration *function) {
    static const char *const expectations[] = {"", " fail", " fail once"};
    Pretty *pretty = formatter->pretty;
    const AikenAnnotation *result = function->annotation;
    aiken_layout_name(formatter, function->name.name, "");
    aiken_layout_parameters(formatter, function->parameters);
    pretty_text(pretty,
                function->kind == AIKEN_DECLARE_TEST ? expectations[function->expectation] : "");
    if (result && (function->kind != AIKEN_DECLARE_HANDLER || !is_plain_bool(result))) {
        pretty_text(pretty, " -> ");
        aiken_layout_annotation(formatter, result);
    }
    pretty_close(pretty, 1);
    pretty_text(pretty, " {");
    pretty_open(pretty, PRETTY_GROUP);
    pretty_open(pretty, PRETTY_NEST);
    pretty_lines(pretty, 1);
    aiken_layout_body(formatter, function->body);
    aiken_comments_trail(formatter, function->span.end - 1, 1);
    pretty_close(pretty, 2);
    pretty_lines(pretty, 1);
    pretty_text(pretty, "}");
}

// An `else` that only fails is left out where nothing can reach it.
static bool is_needless(const AikenDeclaration *validator, const AikenDeclaration *handler) {
    return validator->handlers.count > AIKEN_PURPOSE_COUNT &&
           handler == VEC_LAST(validator->handlers) && handler->body->kind == AIKEN_SYNTAX_FAIL &&
           !handler->body->operand && handler->parameters.count == 1 &&
           handler->parameters.items[0].pattern->kind == AIKEN_SYNTAX_PATTERN_DISCARD;
}

static void layout_validator(Formatter *formatter, const AikenDeclaration *validator) {
    Pretty *pretty = formatter->pretty;
    aiken_layout_name(formatter, validator->name.name, "");
    if (validator->parameters.count > 0) {
        aiken_layout_parameters(formatter, validator->parameters);
    }
    pretty_text(pretty, " {");
    pretty_open(pretty, PRETTY_NEST);
    VEC_EACH (handler, validator->handlers) {
        if (!is_needless(validator, *handler)) {
            pretty_lines(pretty, handler == validator->handlers.items ? 1 : 2);
            int open = aiken_comments_lead_documented(formatter, (*handler)->span.start);
            pretty_open(pretty, PRETTY_GROUP);
            layout_function(formatter, *handler);
            pretty_close(pretty, open);
        }
    }
    aiken_comments_trail(formatter, validator->span.end - 1, 2);
    pretty_close(pretty, 1);
    pretty_lines(pretty, 1);
    pretty_text(pretty, "}");
}

static void layout_constant(Formatter *formatter, const AikenDeclaration *constant) {
    Pretty *pretty = formatter->pretty;
    pretty_open(pretty, PRETTY_NEST);
    aiken_layout_name(formatter, constant->name.name, constant->annotation ? ": " : "");
    if (constant->annotation) {
        aiken_layout_annotation(formatter, constant->annotation);
    }
    pretty_text(pretty, " =");
    pretty_break(pretty, "", " ");
    aiken_layout_expression(formatter, constant->body);
    pretty_close(pretty, 1);
}

static void layout_declaration(Formatter *formatter, const AikenDeclaration *declaration) {
    Pretty *pretty = formatter->pretty;
    AikenDeclarationKind kind = declaration->kind;
    bool is_function =
        kind == AIKEN_DECLARE_FUNCTION || kind == AIKEN_DECLARE_TEST || kind == AIKEN_DECLARE_BENCH;
    int open = aiken_comments_lead_documented(formatter, declaration->span.start);
    pretty_open(pretty, PRETTY_GROUP);
    if (is_function) {
        pretty_open(pretty, PRETTY_GROUP);
    }
    layout_decorators(formatter, declaration->decorators);
    pretty_text(pretty, declaration->is_public ? "pub " : "");
    pretty_text(pretty, declaration->is_opaque ? "opaque " : "");
    pretty_text(pretty, aiken_declaration_keyword(kind));
    pretty_text(pretty, " ");
    if (is_function) {
        layout_function(formatter, declaration);
    } else if (kind == AIKEN_DECLARE_VALIDATOR) {
        layout_validator(formatter, declaration);
    } else if (kind == AIKEN_DECLARE_CONSTANT) {
        layout_constant(formatter, declaration);
    } else {
        layout_type(formatter, declaration);
    }
    pretty_close(pretty, open + 1);
}

// Returns the gap that belongs before whatever follows.
static int layout_comment_lines(Formatter *formatter, AikenCommentList comments, size_t first,
                                const char *slashes, int gap) {
    for (size_t i = first; i < comments.count; i++, gap = 1) {
        if (gap > 0) {
            pretty_lines(formatter->pretty, gap);
        }
        pretty_text(formatter->pretty, slashes);
        pretty_str(formatter->pretty, span_text(comments.items[i]));
    }
    return gap;
}

static void layout_file(Formatter *formatter) {
    const AikenFile *file = formatter->file;
    int gap = 2 * layout_comment_lines(formatter, file->module_comments, 0, "////", 0);
    if (file->imports.count > 0) {
        if (gap > 0) {
            pretty_lines(formatter->pretty, gap);
        }
        layout_imports(formatter);
        gap = 2;
    }
    VEC_EACH (declaration, file->declarations) {
        if (gap > 0) {
            pretty_lines(formatter->pretty, gap);
        }
        layout_declaration(formatter, *declaration);
        gap = 2;
    }
    gap = file->imports.count + file->declarations.count > 0 ? 1 : gap;
    gap = layout_comment_lines(formatter, file->doc_comments, formatter->doc_comment, "///", gap);
    bool has_comments = formatter->comment < file->comments.count;
    aiken_comments_trail(formatter, UINT32_MAX, gap);
    pretty_lines(formatter->pretty, has_comments ? 1 : MAX(gap, 1));
}

static Formatter formatter_create(Context *context, const AikenFile *file) {
    static const AikenFile no_comments = {0};
    Arena *arena = arena_create_child(context->arena);
    return (Formatter){.context = context,
                       .pretty = ARENA_MAKE(arena, Pretty, .arena = arena, .indent = 2),
                       .file = file ? file : &no_comments};
}

static Str formatter_finish(Formatter *formatter, int width) {
    Buffer out = {.arena = formatter->context->arena};
    pretty_print(formatter->pretty, width, &out);
    arena_destroy(formatter->pretty->arena);
    return buffer_str(&out);
}

static size_t count_comments(const AikenFile *file) {
    return file->comments.count + file->module_comments.count;
}

bool aiken_format_source(Context *context, const Source *source, Str *formatted) {
    const AikenFile *file = aiken_parse(context, source, false);
    // The layout of a slip would scatter what the user meant.
    if (file->has_errors || aiken_report_slips(context, file)) {
        return false;
    }
    Formatter formatter = formatter_create(context, file);
    layout_file(&formatter);
    *formatted = formatter_finish(&formatter, AIKEN_FORMAT_WIDTH);
    if (str_equal(*formatted, source->text)) {
        return true;
    }
    // The text replaces the user's own, so it is read back first.
    size_t diagnostic_count = context->diagnostics.count;
    const Source *result = source_create(context, source->path, *formatted);
    const AikenFile *again = result ? aiken_parse(context, result, false) : NULL;
    if (again && !again->has_errors && count_comments(again) == count_comments(file)) {
        return true;
    }
    diagnostic_truncate(context, diagnostic_count);
    diagnostic_error(context, NO_SPAN,
                     "`%s` is left as it is, since its layout would change its meaning",
                     source->path);
    return false;
}

Str aiken_format_expression(Context *context, const AikenSyntax *expression, int width) {
    Formatter formatter = formatter_create(context, NULL);
    aiken_layout_expression(&formatter, expression);
    return formatter_finish(&formatter, width);
}
