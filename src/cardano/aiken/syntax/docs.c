// Gives each `///` comment to the next thing that can carry one.
//
// Blueprints show these texts, so the carriers are exactly Aiken's. A handler is none of them: the
// comment above it describes its first parameter.
#include "cardano/aiken/syntax/parser.h"

typedef struct {
    Arena *arena;
    AikenCommentList comments;
    size_t next;
} Cursor;

static const char *take_doc(Cursor *cursor, Span carrier) {
    size_t first = cursor->next;
    Buffer text = {.arena = cursor->arena};
    while (cursor->next < cursor->comments.count &&
           cursor->comments.items[cursor->next].start <= carrier.start) {
        buffer_add_text(&text, cursor->next > first ? "\n" : "");
        buffer_add(&text, span_text(cursor->comments.items[cursor->next++]));
    }
    return cursor->next > first ? buffer_str(&text).data : NULL;
}

static void document_parts(Cursor *cursor, AikenDeclaration *declaration) {
    if (declaration->kind == AIKEN_DECLARE_TEST || declaration->kind == AIKEN_DECLARE_BENCH) {
        return;
    }
    VEC_EACH (parameter, declaration->parameters) {
        parameter->doc = take_doc(cursor, parameter->span);
    }
    VEC_EACH (handler, declaration->handlers) {
        document_parts(cursor, *handler);
    }
    VEC_EACH (constructor, declaration->constructors) {
        constructor->doc = take_doc(cursor, constructor->span);
        VEC_EACH (field, constructor->fields) {
            field->doc = take_doc(cursor, field->span);
        }
    }
}

void aiken_attach_docs(Arena *arena, AikenFile *file) {
    Cursor cursor = {arena, file->doc_comments, 0};
    if (file->imports.count > 0) {
        take_doc(&cursor, VEC_LAST(file->imports).span);
    }
    VEC_EACH (declaration, file->declarations) {
        (*declaration)->doc = take_doc(&cursor, (*declaration)->span);
        document_parts(&cursor, *declaration);
    }
}
