// AWST, the tree that front ends hand to the back end. nodes.def lists the nodes.
//
//     AwstExpr *call = AWST_NEW(arena, IntrinsicCall, span, &wtype_bytes, .op_code = "itob",
//                               .stack_args = AWST_LIST(arena, operand));
//     if (call->kind == AWST_INTRINSIC_CALL) { use(call->intrinsic_call.op_code); }
//
// Every expression carries its type, even where the JSON leaves it to be derived. A node that is
// reached twice is evaluated twice, unless it is a SingleEvaluation.
#pragma once

#include "algorand/awst/wtypes.h"
#include "core/bigint.h"

// Names for the reader's benefit: all are one struct, so that one walker serves.
typedef struct AwstNode AwstNode;
typedef AwstNode AwstExpr;
typedef AwstNode AwstStmt;
typedef VEC(AwstNode *) AwstList;

// clang-format off
// Each enumeration is X(constant, its spelling in JSON).
#define AWST_VALUES_BytesEncoding(X) \
    X(AWST_ENCODING_UNKNOWN, "unknown") X(AWST_ENCODING_BASE16, "base16") \
    X(AWST_ENCODING_BASE32, "base32") X(AWST_ENCODING_BASE64, "base64") X(AWST_ENCODING_UTF8, "utf8")
#define AWST_VALUES_Comparison(X) \
    X(AWST_EQ, "==") X(AWST_NE, "!=") X(AWST_LT, "<") X(AWST_LE, "<=") X(AWST_GT, ">") X(AWST_GE, ">=")
#define AWST_VALUES_UnaryOperator(X) X(AWST_BIT_INVERT, "~")
#define AWST_VALUES_PostfixOperator(X) X(AWST_INCREMENT, "++") X(AWST_DECREMENT, "--")
#define AWST_VALUES_BinaryOperator(X) \
    X(AWST_ADD, "+") X(AWST_SUB, "-") X(AWST_MULT, "*") X(AWST_FLOOR_DIV, "//") X(AWST_MOD, "%") \
    X(AWST_POW, "**") X(AWST_LSHIFT, "<<") X(AWST_RSHIFT, ">>") X(AWST_BIT_OR, "|") \
    X(AWST_BIT_XOR, "^") X(AWST_BIT_AND, "&")
#define AWST_VALUES_BooleanOperator(X) X(AWST_AND, "and") X(AWST_OR, "or")
#define AWST_VALUES_LibFunction(X) \
    X(AWST_ENSURE_BUDGET, "ensure_budget") X(AWST_IS_SUBSTRING, "is_substring")
#define AWST_VALUES_ResourceEncoding(X) \
    X(AWST_RESOURCE_VALUE, "value") X(AWST_RESOURCE_INDEX, "index")

#define AWST_ENUMERATIONS(E) \
    E(BytesEncoding) E(Comparison) E(UnaryOperator) E(PostfixOperator) E(BinaryOperator) \
    E(BooleanOperator) E(LibFunction) E(ResourceEncoding)

// AwstBytesEncoding, AwstComparison and so on.
#define AWST_DECLARE_VALUE(constant, spelling) constant,
#define AWST_DECLARE_ENUMERATION(Name) typedef enum { AWST_VALUES_##Name(AWST_DECLARE_VALUE) } Awst##Name;
AWST_ENUMERATIONS(AWST_DECLARE_ENUMERATION)
// clang-format on

// TXN_Sender, TXN_Fee and so on, spelt as in TEAL.
typedef enum {
#define TXN_FIELD(Name, type, most, settable) TXN_##Name,
#include "algorand/awst/txn_fields.def"
    TXN_FIELD_COUNT,
} AwstTxnField;

typedef struct {
    const char *name;
    const WType *wtype;
    int most_values; // more than 1 for an array
    bool settable;   // in an inner transaction
} AwstTxnFieldInfo;

extern const AwstTxnFieldInfo awst_txn_fields[TXN_FIELD_COUNT];

// These three are numbers in JSON.
typedef enum {
    AWST_NO_OP,
    AWST_OPT_IN,
    AWST_CLOSE_OUT,
    AWST_CLEAR_STATE,
    AWST_UPDATE_APPLICATION,
    AWST_DELETE_APPLICATION,
} AwstOnCompletion;

typedef enum {
    AWST_CREATE_ALLOW = 1,
    AWST_CREATE_REQUIRE,
    AWST_CREATE_DISALLOW,
} AwstCreate;

typedef enum {
    AWST_STORAGE_GLOBAL = 1,
    AWST_STORAGE_LOCAL,
    AWST_STORAGE_BOX,
} AwstStorageKind;

typedef enum {
    AWST_UNSET,
    AWST_FALSE,
    AWST_TRUE,
} AwstOptionalBool;

typedef struct {
    bool present;
    int64_t value;
} AwstOptionalInt;

// A name, or else a number.
typedef struct {
    const char *name;
    int64_t number;
} AwstImmediate;

// An end of a slice: an expression, or else a number that may count from the end, or else absent.
typedef struct {
    AwstExpr *expr;
    AwstOptionalInt constant;
} AwstBound;

typedef struct {
    const char *name;
    AwstNode *value;
} AwstNamed;

typedef struct {
    const char *name;
    const char *text;
} AwstNamedText;

typedef struct {
    AwstTxnField field;
    AwstExpr *value;
} AwstTxnValue;

typedef struct {
    AwstExpr *value;
    AwstStmt *block;
} AwstCase;

typedef VEC(AwstImmediate) AwstImmediateList;
typedef VEC(AwstNamed) AwstNamedList;
typedef VEC(AwstNamedText) AwstNamedTextList;
typedef VEC(AwstTxnValue) AwstTxnValueList;
typedef VEC(AwstCase) AwstCaseList;
typedef VEC(int64_t) AwstIntList;

// The C type of each shape of field. An optional pointer, or the data of an optional string, is
// NULL when absent.
#define AWST_TYPE_BOOL(detail) bool
#define AWST_TYPE_OPTIONAL_BOOL(detail) AwstOptionalBool
#define AWST_TYPE_INT(detail) int64_t
#define AWST_TYPE_OPTIONAL_INT(detail) AwstOptionalInt
#define AWST_TYPE_INTS(detail) AwstIntList
#define AWST_TYPE_BIG_INT(detail) BigInt
#define AWST_TYPE_ENUM(detail) Awst##detail
#define AWST_TYPE_TEXT(detail) const char *
#define AWST_TYPE_OPTIONAL_TEXT(detail) const char *
#define AWST_TYPE_TEXTS(detail) CStringList
#define AWST_TYPE_NAMED_TEXTS(detail) AwstNamedTextList
#define AWST_TYPE_STRING(detail) Str
#define AWST_TYPE_OPTIONAL_STRING(detail) Str
#define AWST_TYPE_BYTES(detail) Str
#define AWST_TYPE_IMMEDIATES(detail) AwstImmediateList
#define AWST_TYPE_WTYPE(detail) const WType *
#define AWST_TYPE_OPTIONAL_WTYPE(detail) const WType *
#define AWST_TYPE_WTYPES(detail) WTypeList
#define AWST_TYPE_CHILD(detail) AwstNode *
#define AWST_TYPE_OPTIONAL_CHILD(detail) AwstNode *
#define AWST_TYPE_CHILDREN(detail) AwstList
#define AWST_TYPE_NAMED_CHILDREN(detail) AwstNamedList
#define AWST_TYPE_TXN_VALUES(detail) AwstTxnValueList
#define AWST_TYPE_CASES(detail) AwstCaseList
#define AWST_TYPE_BOUND(detail) AwstBound

typedef enum {
#define NODE(kind, ...) kind,
#define EMPTY(kind, ...) kind,
#include "algorand/awst/nodes.def"
    AWST_KIND_COUNT,
} AwstKind;

// The fields of each node: AwstIntrinsicCall and so on.
#define NODE(kind, Name, member, category, fields)                                                 \
    typedef struct {                                                                               \
        fields                                                                                     \
    } Awst##Name;
#define EMPTY(...)
#define FIELD(shape, member, detail) AWST_TYPE_##shape(detail) member;
#define KEYED(shape, member, key, detail) AWST_TYPE_##shape(detail) member;
#include "algorand/awst/nodes.def"

// A node is only as large as its kind needs, so never copy the struct.
struct AwstNode {
    AwstKind kind;
    Span span;
    const WType *wtype; // of an expression; otherwise NULL
    union {
#define NODE(kind, Name, member, category, fields) Awst##Name member;
#define EMPTY(...)
#include "algorand/awst/nodes.def"
    };
};

// With all fields zero. This is also the way to make a node that has none.
NEVER_NULL AwstNode *awst_create(Arena *arena, AwstKind kind, Span span, const WType *wtype);
// A shallow copy, which shares the original's lists.
NEVER_NULL AwstNode *awst_clone(Arena *arena, const AwstNode *node);

#define NODE(kind, Name, member, category, fields)                                                 \
    static inline AwstNode *awst_new_##Name(Arena *arena, Span span, const WType *wtype,           \
                                            Awst##Name values) {                                   \
        AwstNode *node = awst_create(arena, kind, span, wtype);                                    \
        node->member = values;                                                                     \
        return node;                                                                               \
    }
#define EMPTY(...)
#include "algorand/awst/nodes.def"

#define AWST_NEW(arena, Name, span, wtype, ...)                                                    \
    awst_new_##Name((arena), (span), (wtype), (Awst##Name){__VA_ARGS__})

AwstList awst_list(Arena *arena, AwstNode *const *nodes, size_t count);
#define AWST_LIST(arena, ...)                                                                      \
    awst_list((arena), (AwstNode *[]){__VA_ARGS__},                                                \
              sizeof((AwstNode *[]){__VA_ARGS__}) / sizeof(AwstNode *))

// Calls `visit` on each child that is present, in the order of the fields. It may replace the
// child. A shared SingleEvaluation is reached from each of its uses.
void awst_each_child(AwstNode *node, void (*visit)(AwstNode **child, void *data), void *data);

// As in JSON: "IntrinsicCall".
const char *awst_kind_name(AwstKind kind);
// For people to read. No program reads it back.
void awst_print(Context *context, AwstList roots, Buffer *out);
