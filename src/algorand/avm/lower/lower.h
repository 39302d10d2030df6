// What the files that lower AWST to IR share.
//
// An expression gives one IR value for each leaf of its type: none for void, and those of its items
// for a tuple. An ARC-4 value is one string of bytes. A reference array is the number of the
// scratch slot that holds its elements.
#pragma once

#include "algorand/avm/lower/unit.h"

typedef struct Variable Variable;
typedef struct Frame Frame;

// What running some code may do, its callees included.
typedef struct {
    bool submits;
    bool writes_boxes;
    Map mutated; // the names of the variables that it changes in place
    bool is_pending;
} Summary;

typedef struct {
    Unit *unit;
    Context *context;
    Arena *arena;
    IrProgram *ir;
    const AwstNode *root;
    Map *templates;
    Map functions;        // AwstNode -> IrFunction
    Map summaries;        // AwstNode -> Summary
    Map library;          // name -> IrFunction
    Span unreserved_slot; // a use of scratch space that the program has not declared
    bool allocates_slots;
    Frame *frame;
    Span span; // of the code in hand
} Lowerer;

typedef struct {
    IrBlock *exit;
    IrBlock *next;
} LoopTargets;

// A read of an array of an inner transaction, which only the finished function can check.
typedef struct {
    IrInstruction *read;
    IrValue *position;
    IrValue *submission;
    IrValue *latest;
} InnerRead;

// The function that is being built.
struct Frame {
    Frame *outer;
    const AwstNode *node; // NULL for code of our own
    IrFunction *function;
    IrBlock *block;
    bool is_main;
    Map variables;
    VEC(struct PendingParameter) pending;
    Map labels;      // name -> IrBlock
    Map evaluations; // the id of a SingleEvaluation -> Evaluation
    size_t fresh_names;
    Map unshared; // see sharing.c
    LoopTargets loop;

    // Inner transactions.
    Map *shapes; // a variable's name -> the keys that its records have
    bool shape_grew;
    bool reads_field[TXN_FIELD_COUNT];
    uint64_t submissions;
    VEC(InnerRead) inner_reads;
};

// builder.c
_Noreturn PRINTF_LIKE(2, 3) void lower_error(Lowerer *lowerer, const char *format, ...);
_Noreturn void lower_unsupported(Lowerer *lowerer, const char *what);
IrInstruction *emit_instruction(Lowerer *lowerer, IrOp op, IrValues operands);
// For an op with one result.
IrValue *emit_value(Lowerer *lowerer, IrOp op, IrValues operands);
#define EMIT(lowerer, op, ...) emit_value((lowerer), (op), IR_VALUES((lowerer)->arena, __VA_ARGS__))
#define EMIT_EFFECT(lowerer, op, ...)                                                              \
    emit_instruction((lowerer), (op), IR_VALUES((lowerer)->arena, __VA_ARGS__))
// Names the failure of the instruction that gives `value`, and returns that.
IrValue *failing_with(IrValue *value, const char *message);
void emit_assert(Lowerer *lowerer, IrValue *condition, const char *message);
// These three work out what is constant.
IrValue *emit_add(Lowerer *lowerer, IrValue *a, IrValue *b);
IrValue *emit_plus(Lowerer *lowerer, IrValue *a, uint64_t b);
IrValue *emit_times(Lowerer *lowerer, IrValue *a, uint64_t b);
IrValue *emit_extract(Lowerer *lowerer, IrValue *bytes, uint64_t start, uint64_t length);
// The low 16 bits, as two bytes.
IrValue *emit_uint16(Lowerer *lowerer, IrValue *value);
IrValue *emit_join(Lowerer *lowerer, IrValues parts);
IrValues emit_call(Lowerer *lowerer, IrFunction *callee, IrValues arguments, WTypeList results);

static inline IrValue *number(const Lowerer *lowerer, uint64_t value) {
    return ir_uint(lowerer->ir, value);
}

// A block that gets all its entries before it is entered, and one that may get more later.
IrBlock *block_new(Lowerer *lowerer);
IrBlock *block_new_open(Lowerer *lowerer);
void block_enter(Lowerer *lowerer, IrBlock *block);
// Each ends the current block. Code after it is unreachable until another is entered.
IrBlock *block_end(Lowerer *lowerer, IrEnding ending, IrValues operands);
void block_jump(Lowerer *lowerer, IrBlock *target);
void block_branch(Lowerer *lowerer, IrValue *condition, IrBlock *yes, IrBlock *no);
// Jumps to the block, and enters it.
void block_continue(Lowerer *lowerer, IrBlock *block);
// Enters a block that runs if the condition holds, and gives the block that follows it.
IrBlock *block_if(Lowerer *lowerer, IrValue *condition);

// for (index = start; index < stop; index += step)
typedef struct {
    Variable *counter;
    IrValue *index;
    IrValue *step;
    IrBlock *test;
    IrBlock *exit;
} CountedLoop;

CountedLoop loop_begin(Lowerer *lowerer, IrValue *start, IrValue *stop, IrValue *step);
void loop_end(Lowerer *lowerer, CountedLoop loop);

// variables.c
void frame_begin(Lowerer *lowerer, Frame *frame, IrFunction *function);
void frame_end(Lowerer *lowerer);
Variable *variable_new(Lowerer *lowerer, IrType type);
Variable *variable_named(Lowerer *lowerer, const char *name, size_t leaf, IrType type);
IrValue *variable_get(Lowerer *lowerer, Variable *variable);
void variable_set(Lowerer *lowerer, Variable *variable, IrValue *value);
// A source variable of any type, or the part of one that starts at leaf `first`.
IrValues local_get(Lowerer *lowerer, const char *name, size_t first, const WType *type);
void local_set(Lowerer *lowerer, const char *name, size_t first, const WType *type,
               IrValues values);
// A name that no source variable has.
const char *local_fresh_name(Lowerer *lowerer);
WTypeList type_leaves(Lowerer *lowerer, const WType *type);
IrType leaf_type(const WType *leaf);
// The leaves of one item among those of its tuple.
IrValues tuple_item_values(Lowerer *lowerer, const WType *tuple, IrValues values, size_t index);
size_t tuple_item_leaf(Lowerer *lowerer, const WType *tuple, size_t index);
void values_append(Lowerer *lowerer, IrValues *values, IrValues more);

// expressions.c, operators.c, constants.c, intrinsics.c
IrValues lower_expr(Lowerer *lowerer, const AwstExpr *expr);
IrValue *lower_value(Lowerer *lowerer, const AwstExpr *expr);
void lower_condition(Lowerer *lowerer, const AwstExpr *expr, IrBlock *yes, IrBlock *no);
IrValue *lower_operator(Lowerer *lowerer, const AwstExpr *expr);
void lower_augmented_assignment(Lowerer *lowerer, const AwstStmt *statement);
IrValues lower_slice(Lowerer *lowerer, const AwstExpr *expr);
IrValues lower_literal(Lowerer *lowerer, const AwstExpr *expr);
IrValue *lower_selector(Lowerer *lowerer, Str signature);
IrValues lower_intrinsic(Lowerer *lowerer, const AwstExpr *expr);
// `txn F` or `global F`.
IrValue *emit_environment(Lowerer *lowerer, AvmOp op, const char *name);
// An op that names a field of a transaction, and gives its value.
IrValue *emit_field(Lowerer *lowerer, IrOp op, const char *name, IrValues operands);
IrValue *emit_group_reference(Lowerer *lowerer, IrValue *index, TxnType type);
// Stops unless the program's version and kind allow the op, and the field if there is one.
void lower_check_op(Lowerer *lowerer, AvmOp op, const char *field);

// statements.c, loops.c
void lower_statement(Lowerer *lowerer, const AwstStmt *statement);
void lower_assignment(Lowerer *lowerer, const AwstExpr *target, const WType *type, IrValues values);
void lower_for(Lowerer *lowerer, const AwstForInLoop *node);

// functions.c
IrFunction *lower_function(Lowerer *lowerer, const AwstNode *node, bool is_main);
// Gives the declared results, then the new values of the parameters that it changes in place.
IrValues lower_invoke(Lowerer *lowerer, const AwstNode *callee, IrValues arguments);
IrValues lower_subroutine_call(Lowerer *lowerer, const AwstExpr *call);
void lower_return(Lowerer *lowerer, IrValues values);
// Tells the caller's side of a parameter that it has been changed in place, or bound anew.
void parameter_note_change(Lowerer *lowerer, const char *name, bool is_in_place);

// summary.c
const Summary *summary_of_function(Lowerer *lowerer, const AwstNode *function);
Summary summary_of_code(Lowerer *lowerer, const AwstNode *function, const AwstNode *code);
bool summary_mutates(const Summary *summary, const AwstNode *parameter);
// The position of the parameter that each argument of a call is for. Stops at a mismatch.
size_t *summary_match_arguments(Lowerer *lowerer, const AwstNode *callee, const AwstExpr *call);

// sharing.c
Map sharing_find_unshared(Lowerer *lowerer, Routine routine);
bool sharing_is_unshared(const Lowerer *lowerer, const AwstExpr *expr);
// Whether the expression gives a reference array that nothing refers to yet.
bool sharing_makes_array(const AwstExpr *expr);

// codec.c
IrValue *codec_encode(Lowerer *lowerer, IrValues values, const WType *from, const WType *to);
IrValues codec_decode(Lowerer *lowerer, IrValue *bytes, const WType *from, const WType *to);
// The tuple `to`, from the leaves of the tuple `from`.
IrValue *codec_encode_items(Lowerer *lowerer, IrValues values, const WType *from, const WType *to);
// How a box or a key holds a value. Global and local state keep numbers as they are.
IrValue *codec_to_stored(Lowerer *lowerer, IrValues values, const WType *type, bool keeps_numbers);
IrValues codec_from_stored(Lowerer *lowerer, IrValue *stored, const WType *type,
                           bool keeps_numbers);
IrValue *codec_to_bit(Lowerer *lowerer, IrValue *value, const WType *type);
IrValue *codec_from_bit(Lowerer *lowerer, IrValue *bit, const WType *type);
// The bytes that `count` elements take, unless they are dynamic.
IrValue *codec_payload_size(Lowerer *lowerer, IrValue *count, const WType *element);

// check.c: fails at run time unless the bytes are the encoding of a value of the type.
void codec_check(Lowerer *lowerer, IrValue *bytes, const WType *type);

// parts.c: an encoded value, on the stack or in a box, and the way to a part of it.
typedef struct {
    IrValue *bytes;
    IrValue *box;
    const char *message; // for a box that is missing
} Store;

typedef struct {
    const WType *container;
    size_t item;    // of a tuple
    IrValue *index; // of an array
    bool is_in_bounds;
} Step;

typedef VEC(Step) Path;

const WType *step_type(Step step);
IrValues part_read(Lowerer *lowerer, Store store, Path path);
// These change a box, or else `store->bytes`.
void part_write(Lowerer *lowerer, Store *store, Path path, IrValues values);
void part_append(Lowerer *lowerer, Store *store, Path path, const WType *array, IrValue *count,
                 IrValue *elements);
IrValues part_pop(Lowerer *lowerer, Store *store, Path path, const WType *array);
IrValue *part_length(Lowerer *lowerer, Store store, Path path, const WType *array);
// Adds `change`, modulo 2^16, to each offset from `start` up to `end`.
void part_shift_heads(Lowerer *lowerer, Store *store, IrValue *start, IrValue *end,
                      IrValue *change);

// places.c: what can be assigned to, with its operands already evaluated.
typedef enum {
    PLACE_VALUE,
    PLACE_VARIABLE,
    PLACE_GLOBAL,
    PLACE_LOCAL,
    PLACE_BOX,
    PLACE_SLOT,
    PLACE_UNSHARED, // a variable that holds the elements of a reference array
} PlaceKind;

typedef struct {
    PlaceKind kind;
    const WType *root_type;
    IrValues values;
    const char *name;
    size_t first_leaf;
    IrValue *key; // or the slot
    IrValue *account;
    const char *message;
    Path path;
} Place;

Place place_of(Lowerer *lowerer, const AwstExpr *expr);
// For reading only: all but a box or a slot is fetched at once.
Place place_to_read(Lowerer *lowerer, const AwstExpr *expr);
Place place_of_values(const WType *type, IrValues values);
// The place that holds the elements of an array: for a reference array, its slot.
Place place_of_elements(Lowerer *lowerer, Place array);
Place place_element(Lowerer *lowerer, Place elements, IrValue *index, bool is_in_bounds);
const WType *place_type(const Place *place);
IrValues place_read(Lowerer *lowerer, const Place *place);
// Counts as a change in place, which a caller sees in what it passed.
void place_write(Lowerer *lowerer, const Place *place, IrValues values);
// The whole of what holds the place, and the way back.
Store place_open(Lowerer *lowerer, const Place *place);
void place_close(Lowerer *lowerer, const Place *place, Store store);
IrValues lower_single_evaluation(Lowerer *lowerer, const AwstExpr *expr);

// storage.c
IrValues storage_read(Lowerer *lowerer, const Place *place);
void storage_write(Lowerer *lowerer, const Place *place, IrValues values);
IrValues lower_storage(Lowerer *lowerer, const AwstExpr *expr);

// arrays.c
IrValues lower_array(Lowerer *lowerer, const AwstExpr *expr);
IrValue *array_length(Lowerer *lowerer, const Place *elements);
IrValue *array_without_last(Lowerer *lowerer, IrValue *array, const WType *type);
// For an expression that makes a reference array: its elements, not yet in a slot.
IrValue *lower_elements(Lowerer *lowerer, const AwstExpr *expr);
IrValue *array_in_slot(Lowerer *lowerer, IrValue *elements);
IrValues lower_copy(Lowerer *lowerer, IrValues values, const WType *type);

// library.c: routines that a program gets a copy of if it needs them. `signature` has a letter for
// each parameter, as in AvmOpcode, then a colon and one for the result if there is one.
typedef IrValue *RoutineBody(Lowerer *lowerer, IrValue **parameters, const WType *type);
IrValue *emit_routine(Lowerer *lowerer, const char *name, const char *signature, RoutineBody *body,
                      const WType *type, IrValues arguments);
IrValues lower_library_call(Lowerer *lowerer, const AwstExpr *expr);
IrValue *library_new_slot(Lowerer *lowerer);

// inner.c, abi_call.c. The one leaf of an inner transaction, or of its fields, is a record that
// exists only at compile time.
bool inner_is_record(const WType *type);
IrValue *inner_variable_get(Lowerer *lowerer, const char *name, size_t leaf);
void inner_variable_set(Lowerer *lowerer, const char *name, size_t leaf, IrValue *value);
IrValue *inner_new_record(Lowerer *lowerer);
void inner_set_field(Lowerer *lowerer, IrValue *value, AwstTxnField field, IrValues values);
// Puts the transactions of `earlier` before those of `value`.
void inner_prepend(Lowerer *lowerer, IrValue *value, const IrValue *earlier);
IrValues lower_inner(Lowerer *lowerer, const AwstExpr *expr);
IrValue *lower_abi_call(Lowerer *lowerer, const AwstExpr *expr);
void inner_begin_function(Lowerer *lowerer, const AwstNode *body);
void inner_note_submission(Lowerer *lowerer);
void inner_end_function(Lowerer *lowerer, Frame *frame);

// router.c. With `decides`, the program's verdict is the router's, so it may fail rather than
// give false.
IrValue *lower_router(Lowerer *lowerer, bool decides);
// The arguments of a logic signature.
IrValues lower_signature_arguments(Lowerer *lowerer, AwstList parameters);
