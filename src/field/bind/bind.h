// Finds the operators and programs of a file, and their closures, without running Python.
//
// It follows imports, and understands the statements that usually stand around operators:
// dimensions, offsets, type aliases, constants, enums, NamedTuples and dataclasses. Any other value
// is an error only where an operator needs it.
#pragma once

#include "field/front/passes.h"

typedef struct Binder Binder;

// Imports are looked for in `roots`, after the folders that Python would search for the file.
Binder *binder_create(Context *context, FieldTypeTable *types, CStringList roots);

// In the order of the file, with those inside functions and classes. They are not checked yet.
FieldDefinitionList binder_read_file(Binder *binder, const char *path);
