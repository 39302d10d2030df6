// Checked modules: every name resolved, every node typed. Read-only, so threads may share them.
//
// The checker has already removed the sugar:
// - A pipeline is a block that binds each stage's result and ends in the last call.
// - Captures, operators used as functions, and the rest of a block after `<-` are lambdas. So is a
//   constructor or a builtin that is not called, hence CONSTRUCT and BUILTIN are always saturated.
// - Arguments and fields stand in the order of the parameters, which is their order of evaluation.
//   A constructor pattern has one item per field.
// - A pattern in a parameter is a `let` at the start of the body.
// - A `let` of an unused variable or of `_` is gone, with its right-hand side. Any other stays.
// - A `Void` expression in the middle of a block is a `let` of the pattern `Void`.
// - `expect condition` matches `True`. A block that ends in `expect` or `trace` yields `Void`.
// - Every implicit conversion to `Data` is a TO_DATA node.
//
// Traces stay, whatever the trace level. Constants may depend on themselves through a function, and
// functions that call each other may do so at ever larger types: neither is detected here.
#pragma once

#include "cardano/aiken/types/type.h"
#include "cardano/uplc/builtin.h"

typedef struct AikenExpr AikenExpr;
typedef struct AikenPattern AikenPattern;
typedef struct AikenValue AikenValue;
typedef struct AikenValidator AikenValidator;

typedef VEC(AikenExpr *) AikenExprList;
typedef VEC(AikenPattern *) AikenPatternList;
typedef VEC(AikenValue *) AikenValueList;

typedef struct {
    const Name *name; // NULL for one that the checker made up
    const AikenType *type;
    Span span;
    uint32_t index; // below its definition's `local_count`
    bool is_used;
} AikenLocal;

typedef VEC(AikenLocal *) AikenLocalList;

typedef enum {
    AIKEN_PATTERN_ANY,  // `_`
    AIKEN_PATTERN_BIND, // a variable, or `inner as variable`
    AIKEN_PATTERN_INTEGER,
    AIKEN_PATTERN_BYTES,
    AIKEN_PATTERN_BOOL,
    AIKEN_PATTERN_VOID,
    AIKEN_PATTERN_LIST,
    AIKEN_PATTERN_TUPLE,
    AIKEN_PATTERN_PAIR,
    AIKEN_PATTERN_CONSTRUCTOR,
} AikenPatternKind;

struct AikenPattern {
    AikenPatternKind kind;
    Span span;
    const AikenType *type;
    AikenPatternList items; // LIST, TUPLE, PAIR, CONSTRUCTOR
    union {
        BigInt integer;
        Str bytes;
        bool boolean;
        AikenPattern *tail; // of a LIST: NULL, ANY or a plain BIND
        const AikenConstructor *constructor;
        struct {
            AikenLocal *local;
            AikenPattern *inner; // or NULL
        } bind;
    };
};

typedef enum {
    AIKEN_STATEMENT_LET, // its pattern cannot fail
    // If `value` is Data and `pattern->type` is not, it is first validated and converted.
    AIKEN_STATEMENT_EXPECT,
    AIKEN_STATEMENT_TRACE,
} AikenStatementKind;

typedef struct {
    AikenStatementKind kind;
    Span span;
    AikenPattern *pattern;
    AikenExpr *value;        // a trace's label, of any type that a trace accepts
    AikenExprList arguments; // of a trace: each a String, or of a type that converts to Data
    const char *comment;     // the `///` line above an `expect`, trimmed; or NULL
} AikenStatement;

typedef VEC(AikenStatement) AikenStatementList;

typedef struct {
    AikenExpr *condition;
    // With `is`, the branch is taken if `condition` converts and matches as an `expect` would.
    AikenPattern *is;
    AikenExpr *body;
} AikenBranch;

typedef struct {
    AikenPatternList patterns; // alternatives, which bind the very same locals
    AikenExpr *body;
    Span span;
} AikenClause;

typedef struct {
    AikenOperator operation; // neither AIKEN_AND nor AIKEN_OR
    AikenExpr *operand;
} AikenLink;

typedef struct {
    size_t index;
    AikenExpr *value;
} AikenFieldUpdate;

typedef enum {
    AIKEN_BUILTIN_PLAIN,
    AIKEN_BUILTIN_CONSTR_INDEX,  // `unconstr_index`: the first half of UPLC_UN_CONSTR_DATA's result
    AIKEN_BUILTIN_CONSTR_FIELDS, // `unconstr_fields`: the second half
} AikenBuiltinPart;

// A function of `aiken/builtin`. Its Aiken type may differ from UPLC's: `new_list` and `new_pairs`
// take no unit, `choose_void` takes Data, and lists and pairs hold any type.
typedef struct {
    const char *name;
    UplcBuiltin builtin;
    const char *signature;
    AikenBuiltinPart part;
} AikenBuiltin;

typedef enum {
    AIKEN_EXPR_ERROR, // only after a reported error
    AIKEN_EXPR_INTEGER,
    AIKEN_EXPR_BYTES,
    AIKEN_EXPR_STRING,
    AIKEN_EXPR_POINT, // compressed, on the curve that its type names
    AIKEN_EXPR_BOOL,
    AIKEN_EXPR_VOID,
    AIKEN_EXPR_LOCAL,
    AIKEN_EXPR_GLOBAL, // a function or a constant
    AIKEN_EXPR_LAMBDA,
    AIKEN_EXPR_CALL,
    AIKEN_EXPR_BUILTIN,
    AIKEN_EXPR_CONSTRUCT,
    AIKEN_EXPR_LIST,
    AIKEN_EXPR_TUPLE,
    AIKEN_EXPR_PAIR,
    AIKEN_EXPR_FIELD, // of a record, a tuple or a pair
    AIKEN_EXPR_UPDATE,
    AIKEN_EXPR_TO_DATA, // its operand may turn out to be Data already
    AIKEN_EXPR_NOT,
    AIKEN_EXPR_NEGATE,
    AIKEN_EXPR_CHAIN, // from left to right: ((first op a) op b)
    AIKEN_EXPR_AND,   // `&&` and `and`, with two items or more
    AIKEN_EXPR_OR,
    AIKEN_EXPR_IF,
    AIKEN_EXPR_WHEN, // exhaustive, with no redundant clause but for `0` beside `-0`
    AIKEN_EXPR_BLOCK,
    AIKEN_EXPR_QUESTION, // `operand?`
    AIKEN_EXPR_FAIL,     // `fail` and `todo`; with a message, a block traces it first
    // A `let` or `expect` as an operand. As in Aiken, it passes the check and has no translation.
    AIKEN_EXPR_ASSIGNMENT,
} AikenExprKind;

struct AikenExpr {
    AikenExprKind kind;
    Span span;
    const AikenType *type;
    union {
        BigInt integer;
        Str bytes; // BYTES, STRING, POINT
        bool boolean;
        AikenLocal *local;
        AikenExpr *operand;  // TO_DATA, NOT, NEGATE
        AikenExprList items; // TUPLE, PAIR, AND, OR
        struct {
            const AikenValue *value;
            // One for each of the value's `type_parameters`.
            const AikenType *const *type_arguments;
        } global;
        struct {
            AikenLocalList parameters;
            AikenExpr *body;
        } lambda;
        struct {
            union {
                AikenExpr *callee;                   // CALL
                const AikenBuiltin *builtin;         // BUILTIN
                const AikenConstructor *constructor; // CONSTRUCT
            };
            AikenExprList arguments;
        } call;
        struct {
            AikenExprList items;
            AikenExpr *tail; // or NULL
        } list;
        struct {
            AikenExpr *owner;
            size_t index;
        } field;
        struct {
            AikenExpr *base;
            VEC(AikenFieldUpdate) fields; // as written
        } update;
        struct {
            AikenExpr *first;
            VEC(AikenLink) links;
        } chain;
        struct {
            VEC(AikenBranch) branches;
            AikenExpr *otherwise;
        } conditional;
        struct {
            AikenExpr *subject;
            VEC(AikenClause) clauses;
        } when;
        struct {
            AikenStatementList statements;
            AikenExpr *result;
        } block;
        struct {
            AikenExpr *operand;
            // The trace is aiken_format_expression of this, then " ? False".
            const AikenSyntax *syntax;
        } question;
    };
};

typedef struct {
    const Name *label; // "1st_arg" and so on for a pattern; a discard keeps its underscore
    AikenLocal *local; // every parameter has one
    Span span;
    const char *doc;
} AikenParameter;

// A function, constant, test, benchmark or handler.
struct AikenValue {
    AikenDeclarationKind kind;
    const Name *name; // a handler's is "validator.spend"; its purpose is `syntax->name`
    const AikenModule *module;
    const AikenDeclaration *syntax; // NULL for a builtin
    const AikenType *type;
    // The generics in `type`. The body's types hold no others: what nothing constrains is Data.
    AikenTypeList type_parameters;
    VEC(AikenParameter) parameters; // a handler's start with those of its validator
    AikenExpr *body;
    AikenExpr *via; // the fuzzer or sampler of the one parameter; its locals are counted too
    uint32_t local_count;
    AikenExpectation expectation;
    const AikenValidator *validator; // of a handler
    const AikenBuiltin *builtin;     // never behind a GLOBAL
    Span span;                       // of its head
    const char *doc;
    bool is_public;
};

struct AikenValidator {
    const Name *name;
    const AikenModule *module;
    size_t parameter_count;
    AikenValueList handlers; // as written, without `else`
    AikenValue *fallback;    // `else`, which fails if it was left out (`syntax->is_implicit`)
    Span span;
    const char *doc;
};

typedef enum {
    AIKEN_MODULE_LIBRARY,
    AIKEN_MODULE_VALIDATOR,
    AIKEN_MODULE_ENV,
    AIKEN_MODULE_CONFIG,
    AIKEN_MODULE_PRELUDE, // `aiken` and `aiken/builtin`
} AikenModuleKind;

struct AikenModule {
    const Name *name; // aiken/collection/list
    AikenModuleKind kind;
    const char *package; // aiken-lang/stdlib
    bool is_own;         // of the project itself, not of a dependency
    const char *path;
    const AikenFile *syntax;

    // In source order.
    VEC(AikenTypeDefinition *) types;
    AikenValueList values; // of every kind
    VEC(AikenValidator *) validators;

    // By name, public or not.
    Map types_by_name;
    Map values_by_name;
    Map constructors_by_name;
    bool is_checked;
};

typedef VEC(AikenModule *) AikenModuleList;

// As S-expressions, for `--emit`.
void aiken_module_dump(Context *context, const AikenModule *module, Buffer *out);
