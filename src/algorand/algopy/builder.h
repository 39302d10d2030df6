// Builders: what expressions evaluate to while a function is turned into AWST.
//
// A builder stands for a value, or for something with no node of its own: a type, a bound method,
// a literal not yet typed. The visitor asks for actions through the builder_* functions, and knows
// no library type. Builders see spans and other builders, never syntax.
//
// No function here returns NULL unless it says so. After an error the result is poison, and any
// action that involves poison gives poison in silence. Builders never change once made.
#pragma once

#include "algorand/algopy/pytypes.h"

typedef VEC(Builder *) BuilderList;

typedef struct {
    const char *name; // NULL if positional
    Builder *value;
} Argument;

typedef VEC(Argument) ArgumentList;

typedef enum {
    OPERATOR_ADD = AWST_ADD,
    OPERATOR_SUB = AWST_SUB,
    OPERATOR_MULT = AWST_MULT,
    OPERATOR_FLOOR_DIV = AWST_FLOOR_DIV,
    OPERATOR_MOD = AWST_MOD,
    OPERATOR_POW = AWST_POW,
    OPERATOR_LSHIFT = AWST_LSHIFT,
    OPERATOR_RSHIFT = AWST_RSHIFT,
    OPERATOR_BIT_OR = AWST_BIT_OR,
    OPERATOR_BIT_XOR = AWST_BIT_XOR,
    OPERATOR_BIT_AND = AWST_BIT_AND,
    OPERATOR_DIV,
    OPERATOR_MAT_MULT,
} BinaryOperator;

// `not` is builder_truth, negated.
typedef enum {
    OPERATOR_PLUS,
    OPERATOR_MINUS,
    OPERATOR_INVERT,
} UnaryOperator;

// Absent parts are NULL.
typedef struct {
    Builder *begin;
    Builder *end;
    Builder *step;
} Slice;

// A method that the ARC-4 router reaches, as its callers see it.
typedef struct {
    const char *name;       // in Python
    const char *contract;   // the id of the contract it was reached through; NULL for a client's
    const AwstNode *config; // an ARC4ABIMethodConfig or an ARC4BareMethodConfig
    PyTypeList parameters;
    const PyType *result;
} AbiMethod;

typedef VEC(const AbiMethod *) AbiMethodList;

// What a builder for a declaration of the user's refers to. It has at most one of the three.
typedef struct {
    const AbiMethod *method;
    const char *logicsig;  // its id
    const char *contract;  // its id
    AbiMethodList methods; // of the contract, inherited and synthetic ones too
} Referent;

typedef struct Member Member;
typedef struct BooleanOperands BooleanOperands;

// An empty slot gives the standard error. No slot is called with poison.
typedef struct {
    const char *noun;      // for messages, where there is no type: "a function"
    const Member *members; // library members; see builders/signature.h

    // NULL if there is no such member. It is asked before `members` is searched.
    Builder *(*member)(Library *, Builder *self, const char *name, Span);
    Builder *(*call)(Library *, Builder *self, ArgumentList, Span);
    Builder *(*index)(Library *, Builder *self, Builder *index, Span);
    Builder *(*slice)(Library *, Builder *self, Slice, Span);
    Builder *(*contains)(Library *, Builder *self, Builder *item, Span);
    Builder *(*truth)(Library *, Builder *self, bool negate, Span);
    // Returns the type of the items.
    const PyType *(*iterate)(Library *, Builder *self, AwstExpr **sequence);

    // These four return NULL for an operator or operand that they do not take. `compare` is then
    // asked of the other operand, and so is `binary`, with `reflected` set.
    Builder *(*unary)(Library *, Builder *self, UnaryOperator, Span);
    Builder *(*compare)(Library *, Builder *self, AwstComparison, Builder *other, Span);
    Builder *(*binary)(Library *, Builder *self, BinaryOperator, Builder *other, bool reflected,
                       Span);
    AwstStmt *(*augment)(Library *, Builder *self, BinaryOperator, Builder *other, Span);

    // For a builder whose `expr` is NULL. It may report an error and return builder_resolve of
    // that.
    AwstExpr *(*resolve)(Library *, Builder *self);
    Builder *(*evaluate_once)(Library *, Builder *self);
    Referent (*referent)(Library *, Builder *self);
} BuilderActions;

struct Builder {
    const BuilderActions *actions;
    const PyType *type; // NULL for what is not a value: a type, a function, a module
    Span span;
    AwstExpr *expr;   // of a value that has its node already
    const void *data; // whatever else its actions need
    // Set on `a and b` and `a or b`, whose truth is that of their operands.
    const BooleanOperands *operands;
};

// Making builders.

Builder *builder_create(Library *library, const BuilderActions *actions, const void *data,
                        Span span);
Builder *builder_poison(Library *library, Span span);
// It takes the expression's span.
Builder *builder_of_expr(Library *library, const PyType *type, AwstExpr *expr);
Builder *builder_of_type(Library *library, const PyType *type, Span span);
Builder *builder_of_int(Library *library, BigInt value, Span span);
Builder *builder_of_bool(Library *library, bool value, Span span);
Builder *builder_of_str(Library *library, Str value, Span span);
Builder *builder_of_bytes(Library *library, Str value, Span span);
// Also the type None, in an annotation.
Builder *builder_of_none(Library *library, Span span);
Builder *builder_of_tuple(Library *library, BuilderList items, Span span);
// Keys and values alternate. Only `template_vars=` takes one.
Builder *builder_of_dict(Library *library, BuilderList entries, Span span);
// The same builder as seen from another place, such as a use of a module's constant.
Builder *builder_at(Library *library, const Builder *builder, Span span);

// Asking what a builder is.

bool builder_is_poison(const Builder *builder);
// For messages: "`UInt64`", "the type `Bytes`", "a function".
const char *builder_describe(Library *library, const Builder *builder);
// The type that it names, or NULL. Poison names &pytype_poison.
const PyType *builder_named_type(const Builder *builder);
// False unless it is a literal of that type. An `a if c else b` of literals is none.
bool builder_int_value(const Builder *builder, BigInt *value);
bool builder_bool_value(const Builder *builder, bool *value);
bool builder_str_value(const Builder *builder, Str *value);
bool builder_bytes_value(const Builder *builder, Str *value);
// Whether it is a literal of any of those four types.
bool builder_is_constant(const Builder *builder);
// Zeroed for most.
Referent builder_referent(Library *library, Builder *builder);

// Actions. `span` covers the whole expression or statement.

Builder *builder_member(Library *library, Builder *self, const char *name, Span span);
Builder *builder_call(Library *library, Builder *self, ArgumentList arguments, Span span);
// Several indices come as one tuple. On a type, this is pytype_apply.
Builder *builder_index(Library *library, Builder *self, Builder *index, Span span);
Builder *builder_slice(Library *library, Builder *self, Slice slice, Span span);
Builder *builder_contains(Library *library, Builder *container, Builder *item, Span span);
// `not in`
Builder *builder_lacks(Library *library, Builder *container, Builder *item, Span span);
Builder *builder_truth(Library *library, Builder *self, bool negate, Span span);
Builder *builder_unary(Library *library, UnaryOperator op, Builder *self, Span span);
Builder *builder_compare(Library *library, Builder *left, AwstComparison op, Builder *right,
                         Span span);
Builder *builder_binary(Library *library, Builder *left, BinaryOperator op, Builder *right,
                        Span span);
// `and` and `or`. puyapy groups a chain from the right.
Builder *builder_boolean(Library *library, Builder *left, AwstBooleanOperator op, Builder *right,
                         Span span);
// Takes the truth of `condition` itself.
Builder *builder_conditional(Library *library, Builder *condition, Builder *if_true,
                             Builder *if_false, Span span);
// Returns the type of the items, and sets the sequence of a ForInLoop.
const PyType *builder_iterate(Library *library, Builder *self, AwstExpr **sequence);
AwstStmt *builder_augment(Library *library, Builder *target, BinaryOperator op, Builder *value,
                          Span span);
AwstStmt *builder_delete(Library *library, Builder *target, Span span);

// The node of a value. After an error, a placeholder.
AwstExpr *builder_resolve(Library *library, Builder *self);
// The same for the left of an assignment. It refuses a place that cannot be changed.
AwstExpr *builder_resolve_target(Library *library, Builder *self);
// A builder that may be used many times, and is evaluated at the first.
Builder *builder_evaluate_once(Library *library, Builder *self);
// A literal as a constant of `type`, or an error. Anything else comes back as it is.
Builder *builder_convert_literal(Library *library, Builder *self, const PyType *type);
// `self` if it fits `type`, or an error that names both. It converts no literal.
Builder *builder_expect(Library *library, Builder *self, const PyType *type);
// The items of a value for which pytype_is_tuple holds. The tuple is evaluated once.
BuilderList builder_tuple_items(Library *library, Builder *self);

// Matching a call's arguments with parameters.

typedef struct {
    const char *name;
    bool optional;
    bool positional_only;
    bool keyword_only;
    bool variadic; // takes the remaining positional arguments
} Parameter;

typedef VEC(Parameter) ParameterList;

// For each argument, the index of its parameter. NULL after reporting those that are missing,
// unknown, doubled or too many.
size_t *builder_match_arguments(Library *library, const char *callee, ParameterList parameters,
                                ArgumentList arguments, Span span);

// Contract members that live in storage.

// Whether `value` is a direct call such as `GlobalState(...)` or `Box(...)`.
bool storage_is_declaration(const Builder *value);
// The AppStorageDefinition that `self.<name> = value` makes, or NULL after an error. `*initialise`
// is the statement that stores the initial value, or NULL.
AwstNode *storage_define_proxy(Library *library, Builder *value, const char *name, Span span,
                               AwstStmt **initialise);
// The same for a member that holds a plain value, in global state.
AwstNode *storage_define_field(Library *library, const PyType *type, const char *name, Span span);
// `self.<name>`, for either. `type` is the proxy's or the value's.
Builder *storage_member(Library *library, const PyType *type, const AwstNode *definition,
                        Span span);
