// The library's API as data. Each function, method, property and constructor is one Member, whose
// signature checks the call before `build` sees it. The signatures state facts from the
// `algorand-python` 4.0 stubs, in a notation close to Python's:
//
//     "length -> UInt64"                                 a property
//     "get(key: Key, *, default: Item) -> Item"          `/`, `*` and `*rest` are as in Python
//     "create(*, size?: UInt64 | int) -> bool"           `?` marks an optional parameter
//     "Payment(*, receiver!: Account | str) -> Self"     `!` one that only a type checker requires
//
// A type is a name from `algopy`, or `Self`, `Item` or `Key` (the receiver's type and its parts),
// `tuple[...]`, `tuple` (any), `type` (any type's name) or `object` (anything). A literal must be
// listed, and becomes a constant of the first other type listed that takes it. A constructor's own
// type comes first for that.
#pragma once

#include "algorand/algopy/builder.h"

typedef struct {
    Library *library;
    const Member *member;
    Builder *self;        // the receiver: a value, a type, or NULL for a function
    const PyType *type;   // what `Self` stands for
    const PyType *result; // NULL if the signature gives none
    Span span;

    // One per parameter, NULL if left out. A value has its `expr`, unless it was taken as an
    // `object` or a `tuple`, or is a literal.
    Builder **values;
    BuilderList rest;       // those of `*rest`
    ArgumentList arguments; // all but `rest`, in the order written, with their parameters' names
    ArgumentList written;   // untouched
} Call;

// Tables of these end with a zeroed one.
struct Member {
    const char *signature;
    Builder *(*build)(Call *call);
    // For `build`, where one function serves many members.
    const char *op;
    const char *immediate;
    int tag;
};

Str member_name(const Member *member);
// NULL if the table, which may itself be NULL, has no such member.
const Member *member_find(const Member *table, const char *name);
// A property's value, or a function bound to `self`.
Builder *member_get(Library *library, const Member *member, Builder *self, Span span);
Builder *member_call(Library *library, const Member *member, Builder *self, ArgumentList arguments,
                     Span span);

// Checks one value against a type as a signature writes it, and converts a literal. `self` is the
// receiver's type, or NULL.
Builder *signature_check(Library *library, Builder *value, const char *type, const PyType *self);

// A value of the call's result type.
Builder *call_result(const Call *call, AwstExpr *expr);
// The argument of an optional `str` parameter, or NULL.
const char *call_text(const Call *call, size_t index);

// Members that run the op `op`, with `immediate` if there is one. A receiver that is a value is
// the first operand, and the arguments follow.
Builder *build_op(Call *call);
// Runs an op that gives a value and whether it exists, and asserts that it does.
Builder *build_checked_op(Call *call, const char *op, AwstList operands, const char *comment);
// The receiver, reinterpreted as the result type.
Builder *build_cast(Call *call);
// The receiver, decoded from ARC-4 to the result type.
Builder *build_decode(Call *call);
Builder *build_copy(Call *call);
