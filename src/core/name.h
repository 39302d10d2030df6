// Interned identifiers: two names from one context, or its workers, are equal if their pointers
// are.
#pragma once

#include "core/str.h"

typedef struct Context Context;

typedef struct {
    size_t length;
    char text[]; // followed by a NUL
} Name;

typedef VEC(const Name *) NameList;

NEVER_NULL const Name *name_intern(Context *context, Str text);
NEVER_NULL const Name *name_from(Context *context, const char *text);
NEVER_NULL PRINTF_LIKE(2, 3) const Name *name_format(Context *context, const char *format, ...);

static inline Str name_str(const Name *name) {
    return (Str){name->text, name->length};
}

// False for a NULL name.
static inline bool name_is(const Name *name, const char *text) {
    return name && strcmp(name->text, text) == 0;
}

// The table behind a context. Safe to use from several threads.
typedef struct NameTable NameTable;
NameTable *name_table_create(void);
void name_table_destroy(NameTable *table);
