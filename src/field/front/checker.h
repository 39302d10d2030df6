// What the parts of the checker, check_*.c, share.
//
// A function that finds a mistake reports it and returns a FOAST_ERROR. One that is handed such a
// node returns another in silence, so that each mistake is reported once.
#pragma once

#include "field/front/check.h"

typedef struct {
    const FieldType *type; // NULL while it has no value
    Span partly_assigned;  // the `if` that assigned it on some paths only
} VariableState;

typedef struct {
    Context *context;
    Arena *arena;
    FieldTypeTable *types;
    FieldDefinition *definition;
    Map variables;        // from a name to its VariableState
    VariableState *state; // parallel to the definition's variables
    Map callees;
    FoastExprList returned;
} Checker;

// check_expression.c

NEVER_NULL PRINTF_LIKE(4, 5) Diagnostic *check_error(Checker *checker, const char *code, Span span,
                                                     const char *format, ...);
FoastExpr *check_node(Checker *checker, FoastKind kind, Span span, const FieldType *type);
FoastExpr *check_failed(Checker *checker, Span span);
const char *check_type_text(Checker *checker, const FieldType *type);
// Labels the expression with its type.
void check_label_type(Checker *checker, Diagnostic *error, const FoastExpr *expression);
const FoastExpr *check_unsupported(Checker *checker, const PyNode *node);
// If the user probably meant a built-in function of this name, says so.
void check_hint_at_builtin(Diagnostic *error, const Name *name);

static inline bool is_failed(const FoastExpr *expression) {
    return expression->type->kind == FIELD_TYPE_ERROR;
}

static inline bool is_integer_scalar(const FieldType *type) {
    return type->kind == FIELD_TYPE_SCALAR &&
           (dtype_is_signed(type->dtype) || dtype_is_unsigned(type->dtype));
}

const FoastExpr *check_expression(Checker *checker, const PyNode *node);
// What a name or a dotted name from outside stands for. NULL for any other expression.
const FieldValue *check_outside(Checker *checker, const PyNode *node);
// Turns a value from outside into an expression. `node` is the name that it was found under.
const FoastExpr *check_value(Checker *checker, const PyNode *node, const FieldValue *value);
const FoastExpr *check_tuple(Checker *checker, Span span, FoastExprList elements,
                             const Collection *collection);
const FoastExpr *check_element(Checker *checker, Span span, const FoastExpr *tuple, size_t index);
// The test of an `if` or a ternary.
const FoastExpr *check_condition(Checker *checker, const PyNode *node);
// `what` completes "... must be an integer literal".
bool check_integer_literal(Checker *checker, const PyNode *node, const char *what, int64_t *value);
// Whether both paths of a branch may give a value of this type. Reports it if not.
bool check_can_branch(Checker *checker, Span span, const FieldType *type);

// check_operator.c

const FoastExpr *check_unary(Checker *checker, const PyNode *node);
const FoastExpr *check_binary(Checker *checker, const PyNode *node);
const FoastExpr *check_comparison(Checker *checker, const PyNode *node);
// Adds to `dims`, or reports why it cannot.
bool check_add_dimensions(Checker *checker, Span span, Dimensions *dims, const Dimensions *more);
// The type of a value of `dtype` that is computed point by point from two leaves.
const FieldType *check_promote(Checker *checker, Span span, const FieldType *a, const FieldType *b,
                               DType dtype);
// Reports operands whose dtypes differ.
bool check_same_dtype(Checker *checker, Span span, const char *operation, const FoastExpr *left,
                      const FoastExpr *right);

// check_call.c

const FoastExpr *check_call(Checker *checker, const PyNode *call);
// What a call's function stands for. NULL if it is not from outside, or after an error.
const FieldValue *check_callee(Checker *checker, const PyNode *call);
// The argument for each parameter, in order. NULL after an error.
const PyNode **check_bind(Checker *checker, const PyNode *call, FieldParameterList parameters);
const FoastExpr *check_operator_call(Checker *checker, const PyNode *call, FieldDefinition *callee);

// check_builtin.c

const FoastExpr *check_builtin(Checker *checker, const PyNode *call, FieldBuiltin builtin);
// Parameters named by a list such as "value type".
const PyNode **check_bind_names(Checker *checker, const PyNode *call, const char *names);

// check_literal.c

// `float32(0.5)`
const FoastExpr *check_typed_literal(Checker *checker, const PyNode *call, const FieldType *type);

// check_shift.c

const FoastExpr *check_shifts(Checker *checker, const PyNode *call, const FoastExpr *field);
const FoastExpr *check_pick(Checker *checker, const PyNode *subscript, const FoastExpr *field);

// check_statement.c

// Returns the error type for an annotation that is none. `blame` is the place to report.
const FieldType *check_annotation(Checker *checker, const PyNode *annotation, Span blame);
// Sets `returns` if every path through the statements ends in a `return`.
FoastBlock check_block(Checker *checker, PyNodeList statements, bool *returns);

// check_program.c

FoastBlock check_program(Checker *checker, PyNodeList statements);
