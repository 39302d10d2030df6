// FOAST: the typed tree of an operator or a program. It mirrors the Python that it came from.
//
// Names from outside the function are gone: numbers are constants, and dimensions, offsets and
// callees are held by pointer. Keyword arguments stand in the order of their parameters.
#pragma once

#include "field/front/types.h"
#include "python/ast.h"

typedef enum {
    BUILTIN_MATHS,     // `op` at each point
    BUILTIN_REDUCTION, // `op` over a local dimension
    BUILTIN_WHERE,
    BUILTIN_CONCAT_WHERE,
    BUILTIN_BROADCAST,
    BUILTIN_ASTYPE,
    BUILTIN_AS_OFFSET,
} BuiltinKind;

typedef struct {
    BuiltinKind kind;
    ScalarOp op;
    const char *name;
} FieldBuiltin;

// False if the language has no function of this name.
bool field_builtin_find(Str name, FieldBuiltin *builtin);

typedef struct {
    ScalarOp op;
    int precedence; // a higher one binds tighter; 0 if the language lacks the operator
} OperatorInfo;

enum {
    PRECEDENCE_CONDITIONAL = 1,
    PRECEDENCE_NOT,
    PRECEDENCE_COMPARISON,
    PRECEDENCE_OR,
    PRECEDENCE_XOR,
    PRECEDENCE_AND,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_UNARY,
    PRECEDENCE_POWER,
    PRECEDENCE_ATOM,
};

OperatorInfo foast_operator(PyOperator op);

typedef struct FieldDefinition FieldDefinition;
typedef struct FoastExpr FoastExpr;
typedef VEC(const FoastExpr *) FoastExprList;

typedef enum {
    FOAST_ERROR,
    FOAST_CONSTANT,    // `constant`
    FOAST_VARIABLE,    // FieldDefinition.variables[index]
    FOAST_DIMENSION,   // the one that its type names
    FOAST_TUPLE,       // of the operands; a collection if its type says so
    FOAST_STARRED,     // in a target: the variable `index` takes what is left, as a tuple
    FOAST_ELEMENT,     // operand[index], or a collection's member
    FOAST_UNARY,       // `op` operand
    FOAST_CHAIN,       // operand, then `steps`: operators of one precedence, from left to right
    FOAST_CONDITIONAL, // the operands are the condition and the two values
    FOAST_CALL,        // of `callee`, without the carry of a scan
    FOAST_BUILTIN,     // `builtin`; the type holds the target of `astype` and `broadcast`
    FOAST_SHIFT,       // operand(`shift`)
    FOAST_PICK,        // operand[local(index)]
} FoastKind;

typedef struct {
    PyOperator op;
    const FoastExpr *operand;
    const FieldType *type; // of the chain up to here
    Span span;             // likewise
} FoastStep;

typedef enum {
    SHIFT_CARTESIAN,  // (I + 1), (K - 0.5), (Ioff[1])
    SHIFT_DYNAMIC,    // (as_offset(Koff, second operand))
    SHIFT_NEIGHBOUR,  // (E2C[0])
    SHIFT_NEIGHBOURS, // (E2C)
} ShiftKind;

typedef struct {
    ShiftKind kind;
    const Dimension *source;   // the operand's
    const Dimension *target;   // the result's
    const FieldOffset *offset; // NULL for SHIFT_CARTESIAN
    int64_t amount;            // in indices of the source, or the neighbour's number
} FoastShift;

struct FoastExpr {
    FoastKind kind;
    Span span;
    const FieldType *type;
    FoastExprList operands;
    union {
        Scalar constant;
        size_t index;
        PyOperator op;
        VEC(FoastStep) steps;
        const FieldDefinition *callee;
        FieldBuiltin builtin;
        FoastShift shift;
    };
};

typedef struct FoastStatement FoastStatement;
typedef VEC(const FoastStatement *) FoastBlock;

typedef struct {
    Span span;
    const FoastExpr *condition; // NULL for the last arm, which is `else` and may be empty
    FoastBlock body;
} FoastArm;

typedef struct {
    size_t variable;
    const FieldType *type; // after the `if`; NULL if some path leaves it unassigned
} FoastMerge;

// Absent bounds are NULL.
typedef struct {
    const FoastExpr *start;
    const FoastExpr *stop;
} FoastRange;

// One field that a program's statement writes.
typedef struct {
    const FoastExpr *field; // a variable, or an element of one
    bool is_domain;         // the ranges are indices; otherwise they are a slice
    FoastRange ranges[ITIR_MAX_RANK];
} FoastOutput;

typedef enum {
    FOAST_ASSIGN, // target = value
    FOAST_RETURN, // return value
    FOAST_IF,     // `arms`, and `merges` for each variable that they assign
    FOAST_LAUNCH, // in a program: the call `value` writes its leaves to `outputs`
} FoastStatementKind;

struct FoastStatement {
    FoastStatementKind kind;
    Span span;
    const FoastExpr *target;
    const FoastExpr *value;
    VEC(FoastArm) arms;
    VEC(FoastMerge) merges;
    VEC(FoastOutput) outputs;
};

typedef enum {
    DEFINITION_FIELD_OPERATOR,
    DEFINITION_SCAN_OPERATOR,
    DEFINITION_PROGRAM,
    DEFINITION_KIND_COUNT,
} DefinitionKind;

// That of its decorator: "field_operator".
const char *definition_kind_name(DefinitionKind kind);

typedef struct {
    const Name *name;
    const FieldType *type;
    Span span;
    bool keyword_only;
} FieldParameter;

typedef VEC(FieldParameter) FieldParameterList;
typedef struct FieldValue FieldValue;

struct FieldDefinition {
    // Given by whoever found the function.
    DefinitionKind kind;
    const PyNode *function;
    Map closure; // from the node of each FieldReference to its FieldValue
    const FieldValue *axis_value, *forward_value, *init_value; // of a scan

    const PyNode *simplified;

    // Filled by field_check.
    bool is_checked;
    bool has_errors;
    const Name *name;
    Span span;                     // of the name
    FieldParameterList parameters; // these are the first variables; a scan's start with the carry
    NameList variables;
    FoastBlock body;
    const FieldType *result; // NULL for a program
    VEC(const FieldDefinition *) callees;
    const Dimension *axis;
    bool forward;
    const FoastExpr *init;
    Span mesh_use;      // a shift to neighbours, here or in a callee, if there is one
    Span scalar_output; // an `out` that makes a program uncallable, if it has one
};

// The parameters that a caller gives.
static inline FieldParameterList definition_arguments(const FieldDefinition *definition) {
    size_t skipped = definition->kind == DEFINITION_SCAN_OPERATOR;
    size_t count = definition->parameters.count - skipped;
    return (FieldParameterList){count ? definition->parameters.items + skipped : NULL, count, 0};
}

// The local dimension in the type of the operand of a reduction or a pick, or NULL.
const Dimension *foast_local_dimension(const FieldType *type);

// Writes a Python module that declares all that the definitions need, and then each of them.
// Checking that module gives the same trees again.
void foast_unparse(Context *context, const FieldDefinition *const *definitions, size_t count,
                   Buffer *out);
