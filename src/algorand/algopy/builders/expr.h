// Short ways to make the AWST nodes that many builders need.
#pragma once

#include "algorand/algopy/library.h"

AwstExpr *expr_integer(Library *library, Span span, const WType *wtype, BigInt value);
AwstExpr *expr_uint64(Library *library, Span span, int64_t value);
AwstExpr *expr_bool(Library *library, Span span, bool value);
AwstExpr *expr_bytes(Library *library, Span span, const WType *wtype, Str value,
                     AwstBytesEncoding encoding);
// False unless it is an integer constant, perhaps cast, that fits.
bool expr_constant_value(const AwstExpr *expr, int64_t *value);

// Casts of casts and of constant bytes are folded.
AwstExpr *expr_cast(Library *library, Span span, const WType *wtype, AwstExpr *expr);
AwstExpr *expr_copy(Library *library, Span span, AwstExpr *expr);
AwstExpr *expr_encode(Library *library, Span span, const WType *wtype, AwstExpr *expr);

// `immediate` may be NULL.
AwstExpr *expr_op(Library *library, Span span, const WType *wtype, const char *op,
                  const char *immediate, AwstList operands);
#define EXPR_OP(library, span, wtype, op, ...)                                                     \
    expr_op((library), (span), (wtype), (op), NULL, AWST_LIST((library)->arena, __VA_ARGS__))
// The op `extract`, where a length of 0 means the rest.
AwstExpr *expr_extract(Library *library, Span span, AwstExpr *bytes, int64_t start, int64_t length);
AwstExpr *expr_len(Library *library, Span span, AwstExpr *bytes);
// Reports a type that has no fixed size.
AwstExpr *expr_size_of(Library *library, Span span, const WType *wtype);
AwstExpr *expr_subtract(Library *library, Span span, AwstExpr *left, AwstExpr *right);

AwstExpr *expr_compare_numbers(Library *library, Span span, AwstExpr *left, AwstComparison op,
                               AwstExpr *right);
AwstExpr *expr_compare_bytes(Library *library, Span span, AwstExpr *left, AwstComparison op,
                             AwstExpr *right);
AwstExpr *expr_not(Library *library, Span span, AwstExpr *expr);
AwstExpr *expr_conditional(Library *library, Span span, const WType *wtype, AwstExpr *condition,
                           AwstExpr *if_true, AwstExpr *if_false);
// The first of a pair, after asserting the second.
AwstExpr *expr_checked(Library *library, Span span, AwstExpr *pair, const char *comment);

AwstExpr *expr_tuple(Library *library, Span span, AwstList items);
// The type (value, bool).
const WType *wtype_maybe(Library *library, const WType *value);
AwstStmt *expr_statement(Library *library, AwstExpr *expr);

// Whether it is a value in global or local state, or in a box.
bool expr_is_storage(const AwstExpr *expr);

// An expression that may be used many times, and is evaluated at the first.
AwstExpr *expr_once(Library *library, AwstExpr *expr);
// The same for a place, such as `self.boxes[f()].items`, which must stay one that can be assigned
// to: only the keys and indices on the way to it are evaluated once.
AwstExpr *expr_pin_place(Library *library, AwstExpr *place);
// A place to write to. `items[-1]` reads `items` once for two uses, but a write must reach `items`
// itself.
AwstExpr *expr_reopen_place(Library *library, AwstExpr *place);
