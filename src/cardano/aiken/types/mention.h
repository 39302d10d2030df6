// What each name in the source was found to mean. The checker keeps these for editors.
//
// A body that is checked twice is mentioned twice. Only the later mentions have settled types.
#pragma once

#include "cardano/aiken/types/tree.h"

typedef enum {
    AIKEN_MENTION_BINDING, // where a local is declared
    AIKEN_MENTION_LOCAL,
    AIKEN_MENTION_VALUE,
    AIKEN_MENTION_TYPE,
    AIKEN_MENTION_CONSTRUCTOR,
    AIKEN_MENTION_FIELD,
    AIKEN_MENTION_LABEL, // of a function's parameter
    AIKEN_MENTION_MODULE,
    AIKEN_MENTION_UNKNOWN_VARIABLE,
    AIKEN_MENTION_UNKNOWN_FIELD,
} AikenMentionKind;

typedef struct {
    AikenMentionKind kind;
    Span span; // of the one word
    union {
        const AikenLocal *local; // BINDING, LOCAL
        const AikenValue *value; // VALUE, LABEL
        const AikenTypeDefinition *type;
        const AikenConstructor *constructor; // CONSTRUCTOR, FIELD; UNKNOWN_FIELD, or NULL
        const AikenModule *module;
        const AikenLocalList *in_scope; // UNKNOWN_VARIABLE: the innermost first
    };
    size_t index; // of a FIELD or a LABEL
} AikenMention;

typedef VEC(AikenMention) AikenMentionList;
