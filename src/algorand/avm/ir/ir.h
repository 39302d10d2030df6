// The back end's IR: functions of basic blocks in SSA form, over the AVM's two types of value.
//
// Blocks take parameters, and edges pass arguments to them. A pass replaces a value by setting its
// `replacement`; ir_analyse then rewrites the uses.
#pragma once

#include "algorand/avm/teal/opcodes.h"
#include "core/context.h"

#define AVM_MAX_IMMEDIATE 255

typedef enum {
#define IR_OP(constant, name, behaviour, type) constant,
#include "algorand/avm/ir/ops.def"
    IR_OP_COUNT,
} IrOp;

typedef enum {
    IR_TOTAL,   // the same operands give the same results, and it never fails
    IR_PARTIAL, // the same, but it fails for some
    IR_READ,    // reads what an effect can change, and may fail
    IR_EFFECT,
} IrBehaviour;

typedef enum {
    IR_ANY,
    IR_UINT,
    IR_BYTES,
} IrType;

typedef struct {
    const char *name;
    IrBehaviour behaviour;
    IrType type;
} IrOpInfo;

extern const IrOpInfo ir_ops[IR_OP_COUNT];

typedef enum {
    // One instruction pushes any of these four anywhere, so they belong to no block.
    IR_CONSTANT,
    IR_TEMPLATE,
    IR_ENVIRONMENT, // such as `txn Sender`: fixed for the whole run
    IR_UNDEFINED,   // of a variable that was not assigned
    IR_RESULT,
    IR_PARAMETER,
} IrValueKind;

typedef struct IrValue IrValue;
typedef struct IrInstruction IrInstruction;
typedef struct IrBlock IrBlock;
typedef struct IrFunction IrFunction;
typedef VEC(IrValue *) IrValues;
typedef VEC(IrBlock *) IrBlocks;
typedef VEC(IrInstruction *) IrInstructions;
typedef VEC(IrFunction *) IrFunctions;

// Bounds on a number, or on the length of bytes. Both are included.
typedef struct {
    uint64_t low;
    uint64_t high;
} IrRange;

struct IrValue {
    IrValueKind kind;
    IrType type;
    IrRange range;
    uint64_t number;  // of a constant
    Str bytes;        // of a constant; the TEAL of a template or an environment value
    bool is_oversize; // the content of a box, which may be too large for the stack
    const char *note; // what a constant stands for
    IrInstruction *definition;
    IrBlock *block;
    IrValue *replacement;
    uint32_t id;
    uint32_t uses;
    // For the pass in hand.
    uint32_t mark;
    int32_t count;
    void *data;
};

struct IrInstruction {
    IrOp op;
    const char *name;
    const char *immediates; // interned, or NULL
    IrFunction *callee;
    IrValues arguments;
    IrValues results;
    const char *message; // for the user, should it fail
    bool removable;      // known to have no effect and not to fail, where it stands
    Span span;
};

typedef struct {
    IrBlock *from;
    IrBlock *to;
    IrValues arguments;
} IrEdge;

typedef VEC(IrEdge *) IrEdges;

typedef enum {
    IR_OPEN,
    IR_JUMP,
    IR_BRANCH, // to the first edge if the operand is not zero, else to the second
    IR_MATCH,  // the operands are the cases, then the subject; the last edge is the default
    IR_SWITCH, // to the edge that the operand counts, or else the last
    IR_RETURN,
    IR_EXIT, // ends the program with a verdict
    IR_FAIL,
} IrEnding;

struct IrBlock {
    IrValues parameters;
    IrInstructions instructions;
    IrEnding ending;
    IrInstruction last; // the ending's operands, message and span
    IrEdges edges;

    // ir_analyse keeps these.
    IrEdges entries;
    uint32_t index; // in reverse postorder
    uint32_t mark;
    void *data; // for the pass in hand
};

typedef enum {
    IR_INLINE_AUTO,
    IR_INLINE_NEVER,
    IR_INLINE_ALWAYS,
} IrInlining;

struct IrFunction {
    const char *name;
    Span span;
    IrBlocks blocks; // the first is the entry: it takes the arguments, and no edge leads to it
    IrInlining inlining;

    // ir_order_functions keeps these.
    IrInstructions calls; // those made to it
    bool is_recursive;
    bool is_active;
    uint32_t mark;

    unsigned writes; // a set of IrStore, which includes what its callees write
    void *data;      // for the pass in hand
};

typedef enum {
    IR_STORE_GLOBAL = 1,
    IR_STORE_LOCAL = 2,
    IR_STORE_BOX = 4,
    IR_STORE_SCRATCH = 8,
    IR_STORE_ALL = 15,
} IrStore;

typedef struct {
    Context *context;
    Arena *arena;
    IrFunction *main;
    IrFunctions functions; // callees before callers
    Map numbers;
    Map byte_strings;
    Map named_values;
    uint32_t value_count;
    uint32_t mark;
    bool folds_any_size; // whether to work out constants that are larger than their code
} IrProgram;

// Values. Those that belong to no block are interned.
IrValue *ir_uint(IrProgram *program, uint64_t number);
IrValue *ir_bytes(IrProgram *program, Str bytes);
IrValue *ir_named(IrProgram *program, IrValueKind kind, IrType type, Str text);
IrValue *ir_value(IrProgram *program, IrValueKind kind, IrType type);
IrValue *ir_add_parameter(IrProgram *program, IrBlock *block, IrType type);
IrValue *ir_add_result(IrProgram *program, IrInstruction *instruction, IrType type);
IrValues ir_values(Arena *arena, IrValue *const *values, size_t count);
#define IR_VALUES(arena, ...)                                                                      \
    ir_values((arena), (IrValue *[]){__VA_ARGS__},                                                 \
              sizeof((IrValue *[]){__VA_ARGS__}) / sizeof(IrValue *))

static inline IrValue *ir_resolve(IrValue *value) {
    while (value->replacement) {
        value = value->replacement;
    }
    return value;
}

static inline bool ir_is_free(const IrValue *value) {
    return value->kind < IR_RESULT;
}

static inline bool ir_is_number(const IrValue *value) {
    return value->kind == IR_CONSTANT && value->type == IR_UINT;
}

static inline bool ir_is_bytes(const IrValue *value) {
    return value->kind == IR_CONSTANT && value->type == IR_BYTES;
}

static inline bool ir_is(const IrValue *value, uint64_t number) {
    return ir_is_number(value) && value->number == number;
}

// The instruction that gives the value, if it is an `op`.
static inline IrInstruction *ir_made_by(const IrValue *value, IrOp op) {
    return value->definition && value->definition->op == op ? value->definition : NULL;
}

static inline IrValue *ir_argument(const IrInstruction *instruction, size_t index) {
    return ir_resolve(instruction->arguments.items[index]);
}

static inline bool ir_is_comparison(IrOp op) {
    return op >= IR_EQ && op <= IR_BIG_GE;
}

// The op that gives the same result with its two operands exchanged, or IR_OTHER.
IrOp ir_op_mirrored(IrOp op);
IrOp ir_op_negated(IrOp comparison);
IrOp ir_op_named(const char *name);
// The set of IrStore that it may change.
unsigned ir_writes(const IrInstruction *instruction);

// Instructions and blocks.
IrInstruction *ir_instruction(IrProgram *program, IrOp op, IrValues arguments, Span span);
void ir_set_op(IrInstruction *instruction, IrOp op);
void ir_append(IrProgram *program, IrBlock *block, IrInstruction *instruction);
IrFunction *ir_function(IrProgram *program, const char *name, Span span);
IrBlock *ir_block(IrProgram *program);
IrEdge *ir_add_edge(IrProgram *program, IrBlock *from, IrBlock *to);
// Makes `edge`, one of its own, the block's only way out.
void ir_keep_edge(IrBlock *block, IrEdge *edge);

// Drops unreachable blocks, puts the rest in reverse postorder, applies replacements, and counts
// uses and entries.
void ir_analyse(IrProgram *program, IrFunction *function);
// Lists the functions that the main one reaches, and the calls to each.
void ir_order_functions(IrProgram *program);
// Removes parameters that always get the same value. False if there were none.
bool ir_prune_parameters(IrProgram *program, IrFunction *function);

// The result of an instruction on constants, or NULL if it fails or is not known.
IrValue *ir_fold(IrProgram *program, const IrInstruction *instruction);

// Level 0 only removes what cannot run and what is certainly unused.
void ir_optimise(IrProgram *program, int level);
// Calls context_bug if the program is not well formed.
void ir_verify(IrProgram *program);
void ir_print(const IrProgram *program, Buffer *out);
// A value that belongs to no block, as TEAL spells it.
void ir_print_literal(const IrValue *value, Buffer *out);
