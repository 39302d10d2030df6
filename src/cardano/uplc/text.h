// UPLC as text.
#pragma once

#include "cardano/uplc/term.h"
#include "core/context.h"

// Both report the first syntax error, and then give a NULL term. A free variable is no error here.
UplcProgram uplc_parse_program(Context *context, const Source *source);
UplcTerm *uplc_parse_term(Context *context, const Source *source);

typedef enum {
    UPLC_NAMES_AS_GIVEN,
    UPLC_NAMES_NUMBERED, // `name_0`, `name_1`, ...: right even where binders share a name
} UplcNames;

// In Aiken's layout, 80 columns wide, with no final line feed.
// False if the text was cut off at LIMIT_UPLC_TEXT_BYTES, as for a constant.
bool uplc_print_program(Arena *scratch, UplcProgram program, UplcNames names, Buffer *out);
bool uplc_print_term(Arena *scratch, const UplcTerm *term, UplcNames names, Buffer *out);

// `integer`, or `list`.
const char *uplc_type_name(UplcTypeKind kind);
// On one line: `(list integer)`, and `[1, 2]` or `Constr 0 [I 1]`.
void uplc_print_type(const UplcType *type, Buffer *out);
bool uplc_print_constant(Arena *scratch, const UplcConstant *constant, Buffer *out);
