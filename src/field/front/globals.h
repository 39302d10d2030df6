// The module-level names of unparsed FOAST. Each is chosen, and declared, at its first use.
#pragma once

#include "field/front/foast.h"

typedef struct {
    Context *context;
    Map taken; // every variable of every function, and each name chosen so far
    Map names; // from what is named to its Name
    Buffer imports;
    Buffer declarations;
    Buffer classes;
    VEC(const FieldDefinition *) definitions; // each after its callees
} Globals;

// Collects the definitions and all that they call.
Globals globals_create(Context *context, const FieldDefinition *const *definitions, size_t count);

const char *globals_definition(Globals *globals, const FieldDefinition *definition);
// Something that `tercet.field` exports.
const char *globals_import(Globals *globals, const char *name);
const char *globals_dimension(Globals *globals, const Dimension *dimension);
const char *globals_offset(Globals *globals, const FieldOffset *offset);
// The annotation of a type that has one. That of a collection is also its constructor.
const char *globals_type(Globals *globals, const FieldType *type);

// Writes the imports and declarations.
void globals_print(Globals *globals, Buffer *out);
