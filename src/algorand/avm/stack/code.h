// Stack code: TEAL's instructions in basic blocks, before they are laid out and printed.
//
// Every value lives on the stack. A subroutine takes its arguments off it and leaves only its
// results, so it needs no frame, and scratch space is left to the user.
#pragma once

#include "algorand/avm/ir/ir.h"

typedef enum {
    LINE_OP,
    LINE_PUSH,
    LINE_CALL,
    // These move the stack by `depth`. `dup` is a dig of 0, and `swap` an uncover of 1.
    LINE_DIG,
    LINE_UNCOVER,
    LINE_COVER,
    LINE_BURY,
    LINE_POP,
} LineKind;

typedef struct CodeBlock CodeBlock;
typedef VEC(CodeBlock *) CodeBlocks;

typedef struct {
    LineKind kind;
    uint32_t depth;
    IrValue *value; // of a push
    IrOp op;
    const char *name;
    const char *immediates;
    CodeBlock *callee;
    const char *message;
    Span span;
} Line;

typedef VEC(Line) Lines;

struct CodeBlock {
    Lines lines;
    // IR_JUMP goes to the one target. A branch, a match or a switch has its targets as in the IR.
    // The other endings have none.
    IrEnding ending;
    CodeBlocks targets;
    const char *message;
    Span span;

    const IrFunction *function;
    bool is_entry;
    uint32_t loop_depth;
    uint32_t references;
    uint32_t index;
    CodeBlock *same;     // the block that stands in for this one
    CodeBlock *follower; // in the layout
    bool is_follower;
    const char *label;
};

typedef struct {
    IrProgram *program;
    Arena *arena;
    CodeBlocks blocks; // the first is where the program starts
} Code;

// select.c: moves constants into immediates, and orders each block for the stack.
void code_select(IrProgram *program, IrFunction *function, int level);

// schedule.c. Stops if a function needs more of the stack than instructions can reach.
Code code_schedule(IrProgram *program, int level);

// shuffle.c: a stack is its values, the deepest first. NULL is a slot whose value does not matter.
// Appends the lines that turn `from` into `to` unless `lines` is NULL, and gives their cost.
size_t code_shuffle(IrProgram *program, IrValues from, IrValues to, Lines *lines);
// Copies or moves the value at `position` to the top.
Line code_fetch(Arena *arena, IrValues *stack, size_t position, bool moves);

// peephole.c
void code_tidy_lines(Code *code, CodeBlock *block);
// The size of a line, given that most constants take two bytes.
size_t code_line_bytes(const Line *line);

// layout.c: removes empty and repeated blocks, and orders the rest so that most jumps go.
void code_lay_out(Code *code, int level);

// constants.c
typedef struct {
    IrValues
        pools[2]; // numbers, then bytes. A pooled value's `count` is its index; others have -1.
} Constants;

Constants code_pool_constants(Code *code, int level);

// teal.c
typedef struct {
    unsigned version;
    const char *autosalt; // the pragma's value, or NULL for none
    int level;
    bool quotes_source;
} TealOptions;

// Where an instruction of the TEAL came from.
typedef struct {
    Span span;
    const char *message;
    const char *subroutine; // if it is the first of one
} TealOrigin;

typedef struct {
    Str text;
    VEC(TealOrigin) origins; // one for each instruction
    size_t constant_blocks;  // how many of the first instructions are those
    CStringList templates;   // the variables that it uses
} Teal;

// All of the above in turn. The result lives in the context's arena.
Teal code_generate(IrProgram *program, TealOptions options);
