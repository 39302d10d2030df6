// Removes from a function's Python what would only complicate the checker.
#pragma once

#include "python/ast.h"

// Returns a function without docstrings, `pass` or `...`, in which each assignment has one target.
// It shares its expressions with the original, which is left as it was.
const PyNode *field_simplify(Context *context, const PyNode *function);
