// What the library's builders share: the class of each type, and the parts that several use.
#pragma once

#include "algorand/algopy/builders/expr.h"
#include "algorand/algopy/builders/signature.h"

// The AVM's limit on a value's length.
#define MOST_VALUE_BYTES 4096
#define ADDRESS_BYTES 32
// ARC-4 puts a length before a string or a dynamic array.
#define ARC4_LENGTH_BYTES 2

// A type's behaviour. One class serves a generic type and all its applications.
struct PyClass {
    BuilderActions actions; // of its values
    Member constructor;
    const Member *type_members;
    // Calls the type, where no signature can say how.
    Builder *(*construct)(Library *, const PyType *type, ArgumentList, Span);

    // The kind of literal that converts to it, if any, and the conversion of one such constant.
    PyTypeKind literal;
    Builder *(*from_literal)(Library *, const PyType *type, Builder *literal);
    bool bytes_backed;
};

struct BooleanOperands {
    Builder *left;
    AwstBooleanOperator op;
    Builder *right;
};

extern const PyClass class_opaque, class_none, class_bool, class_uint64, class_biguint;
extern const PyClass class_on_complete_action, class_transaction_type, class_op_up_fee_source;
extern const PyClass class_bytes, class_fixed_bytes, class_string;
extern const PyClass class_account, class_asset, class_application;
extern const PyClass class_tuple, class_named_tuple, class_struct, class_arc4_struct;
extern const PyClass class_array, class_immutable_array, class_reference_array;
extern const PyClass class_fixed_array, class_immutable_fixed_array;
extern const PyClass class_arc4_bool, class_arc4_string, class_arc4_tuple;
extern const PyClass class_arc4_uint, class_arc4_big_uint, class_arc4_ufixed;
extern const PyClass class_arc4_dynamic_array, class_arc4_dynamic_bytes;
extern const PyClass class_arc4_static_array, class_arc4_address;
extern const PyClass class_global_state, class_global_map, class_local_state, class_local_map;
extern const PyClass class_box, class_box_ref, class_box_map;
extern const PyClass class_group_transaction, class_inner_result, class_abi_call_result;
extern const PyClass class_abi_call_fields;
extern const PyClass class_iterator;

// pytypes.c

// The unapplied type of a kind that takes arguments.
const PyType *pytype_generic(PyTypeKind kind);
// An array or storage type. `length` is for the fixed arrays, and `key` for the maps.
const PyType *pytype_container(Library *library, PyTypeKind kind, const PyType *key,
                               const PyType *item, int64_t length, Span span);
// FixedBytes or an ARC-4 integer, of a valid size.
const PyType *pytype_sized(Library *library, PyTypeKind kind, int64_t size);
// The one type of this name and class, made from `type` at first use.
const PyType *pytype_intern(Library *library, PyType type);
// An arc4.Tuple too.
bool pytype_is_any_tuple(const PyType *type);
// Whether its encodings differ in length. A BigUInt is encoded in 64 bytes.
bool wtype_varies_in_size(const WType *wtype);
bool pytype_is_array(const PyType *type);
// A fixed or static array.
bool pytype_is_fixed_array(const PyType *type);

// builder.c

// `self` with its `expr` set, or poison.
Builder *builder_value(Library *library, Builder *self);
Builder *builder_of_test(Library *library, AwstExpr *test);
// The error for testing the truth of a value that is always `value`.
Builder *builder_fixed_truth(Library *library, Builder *self, bool value, Span span);
// A `truth` action for the values that Python takes as true.
Builder *truth_always(Library *library, Builder *self, bool negate, Span span);
// The comparison with a type's zero that gives a value's truth.
static inline AwstComparison truth_comparison(bool negate) {
    return negate ? AWST_EQ : AWST_NE;
}
static inline bool is_equality(AwstComparison op) {
    return op == AWST_EQ || op == AWST_NE;
}
// An operand as a value of `type`, converting a literal. NULL if it is of another type.
AwstExpr *operand_as(Library *library, Builder *operand, const PyType *type);
// As builder_compare, but NULL where neither operand takes the other.
Builder *builder_try_compare(Library *library, Builder *left, AwstComparison op, Builder *right,
                             Span span);
const char *operator_spelling(BinaryOperator op);
// The error for a member that `self` lacks, with the nearest name from `table` or its fields.
Builder *report_no_member(Library *library, Builder *self, const Member *table, const char *name,
                          Span span);

// literal.c and choice.c

// The value of an int literal, or of a bool one as 0 or 1.
bool literal_number(const Builder *builder, BigInt *value);
bool literal_is_true(const Builder *constant);
// Whether it is a constant on which `not`, `and` and `or` are worked out now.
bool literal_folds(const Builder *builder);
// A literal as a constant of `type`, which has `bits` bits.
Builder *literal_to_integer(Library *library, const PyType *type, Builder *literal, int64_t bits);
// `a if condition else b`, for two literals of one type.
Builder *choice_create(Library *library, AwstExpr *condition, Builder *a, Builder *b, Span span);
// `convert` applied to a constant, or to each constant that a choice may be.
typedef Builder *LiteralConversion(Library *library, const PyType *type, Builder *literal);
Builder *choice_convert(Library *library, const PyType *type, Builder *literal,
                        LiteralConversion *convert);
// The characters of a constant str, or the numbers in constant bytes. False for anything else.
bool literal_items(Library *library, const Builder *self, BuilderList *items);
// A constant index. False after reporting that it is none.
bool literal_position(Library *library, const Builder *index, int64_t *position);
// A constant end of a slice, brought within `length` as in Python. An absent one leaves `position`.
bool slice_bound(Library *library, const Builder *bound, int64_t length, bool backwards,
                 int64_t *position);

// type.c

// The constructor of a type whose one argument, if given, is a literal or a value of the type.
Builder *build_argument_or_zero(Call *call);

// uint64.c and biguint.c

// A UInt64, a bool or a literal, as a uint64. NULL for any other.
AwstExpr *uint64_operand(Library *library, Builder *operand);
Builder *uint64_truth(Library *library, Builder *self, bool negate, Span span);
// A constant with TEAL's name for it.
AwstExpr *on_completion_constant(Library *library, AwstOnCompletion action, Span span);
AwstExpr *transaction_type_constant(Library *library, TxnType type, Span span);
// Also for ARC-4's numbers.
Builder *biguint_truth(Library *library, Builder *self, bool negate, Span span);
// The op `itob`, as a BigUInt.
AwstExpr *biguint_from_uint64(Library *library, AwstExpr *value);

// bytes.c and bytes_backed.c

// Takes a str too, as UTF-8.
LiteralConversion bytes_from_literal;
Builder *bytes_operation(Library *library, const PyType *type, AwstExpr *left, BinaryOperator op,
                         AwstExpr *right, Span span);
// `target op= value`
AwstStmt *bytes_update(Library *library, Builder *target, BinaryOperator op, AwstExpr *value,
                       Span span);
Builder *bytes_substring_test(Library *library, AwstExpr *part, AwstExpr *whole, Span span);
Builder *bytes_truth(Library *library, Builder *self, bool negate, Span span);
// A `compare` action: equality with a value of the same type.
Builder *compare_as_bytes(Library *library, Builder *self, AwstComparison op, Builder *other,
                          Span span);
// Any value as `log` and `app_args` write it.
Builder *builder_to_bytes(Library *library, Builder *self);
// The value that an ABI method returned, from the log entry that holds it.
AwstExpr *value_from_log(Library *library, const WType *wtype, AwstExpr *log, Span span);
// `bytes` as a `wtype`, after asserting the test.
AwstExpr *bytes_checked_cast(Library *library, const WType *wtype, AwstExpr *bytes, AwstExpr *test,
                             const char *comment);
Builder *build_from_log(Call *call);
Builder *build_from_bytes(Call *call);
Builder *build_validate(Call *call);

// clang-format off
#define MEMBER_BYTES {"bytes -> Bytes", build_cast}
#define MEMBER_VALIDATE {"validate() -> None", build_validate}
#define MEMBER_COPY {"copy() -> Self", build_copy}
#define MEMBER_FROM_BYTES {"from_bytes(value: Bytes | bytes, /) -> Self", build_from_bytes}
// clang-format on
#define MEMBERS_ENCODED MEMBER_BYTES, MEMBER_VALIDATE
// `from_bytes` alone, and with `from_log`.
extern const Member convertible_type_members[];
extern const Member encoded_type_members[];

// string.c

// A str literal as a constant of `type`, which adds `prefix_bytes` bytes to the text.
Builder *literal_to_string(Library *library, const PyType *type, Builder *literal,
                           size_t prefix_bytes);

// tuple.c

// The items of a tuple as written, `(a, b)`, or NULL for any other builder.
const BuilderList *tuple_display_items(const Builder *builder);
Builder *tuple_index(Library *library, Builder *self, Builder *index, Span span);
// The type of one of its items that all the others fit, or NULL.
const PyType *tuple_common_type(const PyType *tuple);
// The keys and values of a dictionary as written, or NULL for any other builder.
const BuilderList *dict_display_entries(const Builder *builder);

// record.c

Builder *record_member(Library *library, Builder *self, const char *name, Span span);
Builder *record_construct(Library *library, const PyType *type, ArgumentList arguments, Span span);

// sequence.c and array.c

// The `index` action of bytes and arrays: a negative literal counts from the end.
Builder *sequence_index(Library *library, Builder *self, Builder *index, Span span);
AwstExpr *sequence_length(Library *library, AwstExpr *sequence, Span span);
// The items of a tuple or a fixed array, which is evaluated once. False for anything else.
bool sequence_static_items(Library *library, Builder *sequence, BuilderList *items);
const PyType *sequence_iterate(Library *library, Builder *self, AwstExpr **sequence);
Builder *build_length(Call *call);
Builder *build_reversed(Call *call);
Builder *build_to_native(Call *call);

// clang-format off
#define MEMBER_LENGTH {"length -> UInt64", build_length}
#define MEMBER_TO_NATIVE {"to_native(element_type: type, /)", build_to_native}
// clang-format on
#define MEMBERS_STATIC_ARRAY MEMBER_LENGTH, MEMBER_COPY, MEMBER_TO_NATIVE, MEMBERS_ENCODED

// storage.c

// Whether it is `self.x` for a member that holds a plain value.
bool storage_is_field(const Builder *builder);
