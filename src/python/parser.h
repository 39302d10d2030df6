// Parses Python 3.13. After a syntax error it goes on with the next statement.
#pragma once

#include "python/ast.h"

typedef VEC(Span) PyCommentList;

typedef struct {
    PyNode *module;         // never NULL; a statement that did not parse is a PY_INVALID
    PyCommentList comments; // each from its `#` to the end of its line, in order
    bool has_errors;
} PyFile;

PyFile py_parse_file(Context *context, const Source *source);

// The same for a piece of a file, such as a nested function, whose first line may be indented.
PyFile py_parse_excerpt(Context *context, const Source *source);

// One expression, which may run over several lines: the inside of a quoted annotation, say.
// Returns NULL after an error.
PyNode *py_parse_expression(Context *context, Span span);
