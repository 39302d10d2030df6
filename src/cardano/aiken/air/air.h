// AIR: the one tree between Aiken's typed syntax and UPLC.
//
// Evaluation is strict and runs from left to right. Every node keeps its subtrees in `operands`,
// so a pass names only the kinds that it cares about. docs/internals/aiken-back.md says which kinds
// exist between which passes.
#pragma once

#include "cardano/aiken/air/type.h"
#include "cardano/uplc/term.h"
#include "core/context.h"

typedef enum {
    AIR_VARIABLE,
    AIR_CONSTANT,  // with a type, `constant` is the value as Data
    AIR_LAMBDA,    // operands: the body
    AIR_CALL,      // operands: the function, then its arguments
    AIR_BUILTIN,   // operands: all of its arguments
    AIR_CONSTRUCT, // operands: the fields of variant `key`
    AIR_FIELD,     // operands: a value that is known to be of variant `key`
    AIR_SWITCH,    // operands: the subject, then one arm per key
    AIR_BLOCK,     // operands: statements, then the result
    AIR_GUARD,     // a statement; operands: the subject, and what fails unless it has `key`
    AIR_FAIL,
    AIR_OPAQUE, // its operand, about which the optimiser may assume nothing

    // Until `link`.
    AIR_GLOBAL,

    // Until `layout`.
    AIR_ENCODE, // a value of `type` as Data
    AIR_DECODE, // Data as a value of `type`, which it is trusted to be
    AIR_EQUAL,
    AIR_UPDATE, // operands: the first fields of a record, then a variable that has the others

    // After `unpack`: a statement whose variable stands for all the fields of its operand.
    AIR_UNPACK,
} AirKind;

// How a value with variants exists at run time.
typedef enum {
    AIR_UNDECIDED, // until `layout`; keys are then indices into the type's variants
    AIR_SHAPE_BOOL,
    AIR_SHAPE_INTEGER,   // keys are values; with a type, the value is one of that type's tags
    AIR_SHAPE_LIST,      // a builtin list
    AIR_SHAPE_PAIR,      // a builtin pair
    AIR_SHAPE_NATIVE,    // UPLC's `constr`
    AIR_SHAPE_DATA_KIND, // any Data; keys are UplcDataKind
    AIR_SHAPE_DATA,      // until `expand`: a Data constructor; keys are tags
    AIR_SHAPE_ROW,       // until `expand`: a builtin list of a fixed length
    AIR_SHAPE_UNPACKED,  // after `unpack`: a variable that stands for all the fields of a value
} AirShape;

// The key of a switch's last arm, when that arm takes all that the others leave.
#define AIR_OTHERWISE INT64_MIN

enum {
    AIR_FAILS = 1,
    AIR_LOOPS = 2,
    AIR_TRACES = 4,
    AIR_ANY_EFFECT = AIR_FAILS | AIR_LOOPS | AIR_TRACES,
    AIR_ABORTS = 8, // it never returns
};

typedef struct AirExpr AirExpr;
typedef struct AirVariable AirVariable;
typedef struct AirFunction AirFunction;

struct AirExpr {
    uint8_t kind;        // of AirKind
    uint8_t shape;       // of AirShape
    uint8_t effects;     // kept by air_seal
    bool can_fail : 1;   // a builtin, field or switch whose operand may be unfit for it
    bool is_join : 1;    // a lambda that runs at most once each time that it is made
    bool is_check : 1;   // a lambda that always ends, says nothing, and whose result is never read
    bool is_barrier : 1; // no earlier binding is deferred past this statement, or into this switch
    bool is_outer_barrier : 1; // the same, for bindings from outside the clause or the function
    uint32_t count;
    Span span;
    const AirType *type;
    union {
        AirVariable *variable;
        const UplcConstant *constant;
        UplcBuiltin builtin;
        AirFunction *function;
        struct {
            int64_t key;
            uint32_t field;
            uint32_t arity; // of the variant
        };
        struct {
            // A block's: one per statement, NULL where the value is unused. A lambda's: its
            // parameters, then its own name or NULL. After `unpack`, a switch's: one per arm.
            AirVariable **variables;
            union {
                int64_t *keys;
                size_t parameter_count;
            };
        };
    };
    AirExpr *operands[];
};

typedef VEC(AirExpr *) AirExprList;

// Each is bound once. All but its first fields are scratch space for the pass that is running.
struct AirVariable {
    UplcBinder binder;
    AirExpr *use;         // the one node that stands for all its uses
    uint8_t call_effects; // of calling it
    bool is_own_use;      // `link` keeps its binding even to another variable, as one use of that
    bool is_captured;     // it is used under a lambda that its binding lies outside
    uint32_t depth;       // of lambdas around its binding
    uint32_t uses;
    uint32_t index;
    AirExpr *replacement;
    AirExpr *value;
    void *notes;
};

typedef struct {
    AirVariable *variable;
    AirExpr *value;
} AirStatement;

// Makes nodes. Statements wait on a stack until their block is closed.
typedef struct {
    Context *context;
    Arena *arena;
    Span span;               // given to new nodes
    uint8_t unknown_effects; // of calling a function that is not known
    VEC(AirStatement) statements;
} AirBuilder;

AirVariable *air_variable(AirBuilder *builder, const char *name);

// The caller fills in the operands, and then seals it.
AirExpr *air_new(AirBuilder *builder, AirKind kind, size_t count);
// The same node, with room for `count` operands.
AirExpr *air_like(AirBuilder *builder, const AirExpr *model, size_t count);
// Works out a node's effects from those of its operands, and returns it.
AirExpr *air_seal(const AirBuilder *builder, AirExpr *expr);

// The rest give sealed nodes. Unused operands are NULL.
AirExpr *air_make(AirBuilder *builder, AirKind kind, const AirType *type, AirExpr *first,
                  AirExpr *second);
AirExpr *air_constant(AirBuilder *builder, const UplcConstant *constant);
AirExpr *air_integer(AirBuilder *builder, int64_t value);
AirExpr *air_bool(AirBuilder *builder, bool value);
AirExpr *air_unit(AirBuilder *builder);
AirExpr *air_string(AirBuilder *builder, Str text);
AirExpr *air_nil(AirBuilder *builder, const UplcType *list_type);
AirExpr *air_fail(AirBuilder *builder);

bool air_builtin_can_fail(UplcBuiltin builtin);
AirExpr *air_builtin(AirBuilder *builder, UplcBuiltin builtin, AirExpr *first, AirExpr *second);
// Says whether the operand of a builtin or a field may be unfit for it.
AirExpr *air_may_fail(const AirBuilder *builder, AirExpr *expr, bool can_fail);

AirExpr *air_call(AirBuilder *builder, AirExpr *function, AirExpr *const *arguments, size_t count);
// Copies the parameters. `self` is its name within its own body, or NULL.
AirExpr *air_lambda(AirBuilder *builder, AirVariable *const *parameters, size_t count,
                    AirVariable *self, AirExpr *body);

// On builtin lists and pairs.
AirExpr *air_cons(AirBuilder *builder, AirExpr *head, AirExpr *tail);
AirExpr *air_part(AirBuilder *builder, AirShape shape, AirExpr *whole, size_t field);
// Before `layout`.
AirExpr *air_field(AirBuilder *builder, const AirType *type, AirExpr *whole, size_t variant,
                   size_t field);

// The caller fills in the arms and their keys, and then seals it.
AirExpr *air_switch(AirBuilder *builder, AirShape shape, const AirType *type, AirExpr *subject,
                    size_t arm_count);
// A switch that tells one key from all others.
AirExpr *air_test(AirBuilder *builder, AirShape shape, const AirType *type, AirExpr *subject,
                  int64_t key, AirExpr *then, AirExpr *otherwise);
AirExpr *air_if(AirBuilder *builder, AirExpr *condition, AirExpr *then, AirExpr *otherwise);
AirExpr *air_not(AirBuilder *builder, AirExpr *condition);
AirExpr *air_guard(AirBuilder *builder, AirShape shape, const AirType *type, AirExpr *subject,
                   int64_t key, AirExpr *otherwise);

// Fails unless 0 <= number < limit. It indexes a byte string, which is cheaper than any test.
AirExpr *air_check_below(AirBuilder *builder, AirExpr *number, size_t limit);

static inline size_t air_open(const AirBuilder *builder) {
    return builder->statements.count;
}

// `variable` may be NULL.
void air_bind(AirBuilder *builder, AirVariable *variable, AirExpr *value);
// `value` itself if it is an atom, else a new variable that is bound to it.
AirExpr *air_name(AirBuilder *builder, const char *name, AirExpr *value);
// A block of the statements since `opened`, or just `result` if there are none.
AirExpr *air_close(AirBuilder *builder, size_t opened, AirExpr *result);

// It takes one step to evaluate, so it is used in place however often it is needed.
static inline bool air_is_atom(const AirExpr *expr) {
    return expr->kind == AIR_VARIABLE || expr->kind == AIR_CONSTANT ||
           (expr->kind == AIR_CONSTRUCT && expr->count == 0);
}

static inline bool air_can_only_fail(const AirExpr *expr) {
    return !(expr->effects & (AIR_LOOPS | AIR_TRACES));
}

static inline bool air_is_builtin(const AirExpr *expr, UplcBuiltin builtin) {
    return expr && expr->kind == AIR_BUILTIN && expr->builtin == builtin;
}

static inline bool air_is_unit(const AirExpr *expr) {
    return expr->kind == AIR_CONSTANT && uplc_constant_kind(expr->constant) == UPLC_UNIT;
}

static inline AirExpr *air_last(const AirExpr *expr) {
    return expr->operands[expr->count - 1];
}

static inline AirVariable *air_self(const AirExpr *lambda) {
    return lambda->variables[lambda->parameter_count];
}

// A recursive function, written where it is called.
static inline bool air_is_loop(const AirExpr *expr) {
    return expr->kind == AIR_CALL && expr->operands[0]->kind == AIR_LAMBDA &&
           air_self(expr->operands[0]);
}

// Equal constants hash alike. It looks only at the start of a large one.
uint64_t air_constant_hash(const UplcConstant *constant);

static inline uint64_t air_hash_mix(uint64_t hash, uint64_t more) {
    return ((hash << 5 | hash >> 59) ^ more) * UINT64_C(0x9e3779b97f4a7c15);
}

// False for a constant that does not fit the shape, which can happen only in dead code.
bool air_constant_key(const UplcConstant *constant, AirShape shape, int64_t *key);
// The index of the arm that a switch takes for `key`.
size_t air_arm_for(const AirExpr *choice, int64_t key);

void air_print(Context *context, const AirExpr *expr, Buffer *out);
// Reports a bug if a variable is used outside its scope, or a statement stands elsewhere than in a
// block.
void air_verify(Context *context, const AirExpr *expr);
