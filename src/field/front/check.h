// From a function's Python and its closure to typed FOAST. Every user error is found here.
#pragma once

#include "field/front/closure.h"

// The codes of diagnostics. `tercet.field.errors` has an exception class for each.
#define FIELD_CODE_UNSUPPORTED "unsupported-syntax"
#define FIELD_CODE_UNDEFINED "undefined-symbol"
#define FIELD_CODE_ATTRIBUTE "missing-attribute"
#define FIELD_CODE_TYPE "type"
#define FIELD_CODE_NO_ANNOTATION "missing-annotation"
#define FIELD_CODE_ANNOTATION "invalid-annotation"
#define FIELD_CODE_ARGUMENT "argument"
#define FIELD_CODE_NO_ARGUMENT "missing-argument"
#define FIELD_CODE_DOMAIN "domain"
#define FIELD_CODE_COMPILER "compiler"

// Fills in the definition, after any callee that is not checked yet. It does nothing a second time.
void field_check(Context *context, FieldTypeTable *types, FieldDefinition *definition);

// Reads the string in `wanted("...")` as Python would, into a `dtype` that can be cast to `wanted`.
bool field_number_parse(Arena *arena, Str text, DType wanted, DType *dtype, Scalar *value);
