// The `algopy` library as the compiler sees it: its state for one compilation, and its names.
#pragma once

#include "algorand/awst/awst.h"

typedef struct Builder Builder;

// Make one with library_create, then set the options.
typedef struct {
    Context *context;
    Arena *arena;
    WTypeTable wtypes;
    Map pytypes;         // by their parts
    Map signature_types; // by their spelling in signatures
    int64_t evaluations; // SingleEvaluation nodes made so far

    bool validate_abi_return;
} Library;

NEVER_NULL Library *library_create(Context *context);

// Decorators and base classes. They mean something in declarations only.
typedef enum {
    MARKER_NONE,
    MARKER_SUBROUTINE,
    MARKER_LOGICSIG,
    MARKER_ABIMETHOD, // also `public`
    MARKER_BAREMETHOD,
    MARKER_CONTRACT,
    MARKER_ARC4_CONTRACT,
    MARKER_ARC4_CLIENT,
    MARKER_STRUCT,
    MARKER_ARC4_STRUCT,
    MARKER_STATE_TOTALS,
    MARKER_LOGICSIG_CLASS,
} Marker;

// The modules are "algopy", "algopy.arc4", "algopy.gtxn", "algopy.itxn", "algopy.op" and
// "builtins". Submodules are not among the names of "algopy".
bool library_has_module(const char *module);
// NULL, with nothing reported, if the module has no such name.
Builder *library_lookup(Library *library, const char *module, const char *name, Span span);
StrList library_names(Library *library, const char *module);
// MARKER_NONE for any other builder.
Marker library_marker(const Builder *builder);

// A line for each name, member and constructor, with its signature.
void library_describe(Library *library, Buffer *out);

// Reports an error, and returns poison.
NEVER_NULL PRINTF_LIKE(3, 4) Builder *library_error(Library *library, Span span, const char *format,
                                                    ...);
// Reports a mistake that only a type checker minds, under mypy's `code` for it. `# type: ignore`
// silences it, so the caller must go on to build a valid result.
NEVER_NULL PRINTF_LIKE(4, 5) Diagnostic *library_complain(Library *library, Span span,
                                                          const char *code, const char *format,
                                                          ...);
