// The syntax tree of Python 3.13. Its nodes, fields and positions are those of CPython's `ast`.
//
// PY_NODES is the one definition of the nodes: it gives the kinds and structs here, and the schema
// behind the walker and the dump. A field is `node->call.func`; `if_`, `for_` and the like end in
// an underscore. Optional fields are NULL. Operator chains and `elif` nest as in CPython, however
// long they are, so passes call context_check_stack.
#pragma once

#include "core/bigint.h"
#include "core/context.h"

typedef struct PyNode PyNode;
typedef VEC(PyNode *) PyNodeList;

// X(constant, CPython's class, spelling)
#define PY_OPERATORS(X)                                                                            \
    X(PY_OP_ADD, Add, "+")                                                                         \
    X(PY_OP_SUB, Sub, "-")                                                                         \
    X(PY_OP_MULT, Mult, "*")                                                                       \
    X(PY_OP_MAT_MULT, MatMult, "@")                                                                \
    X(PY_OP_DIV, Div, "/")                                                                         \
    X(PY_OP_MOD, Mod, "%")                                                                         \
    X(PY_OP_POW, Pow, "**")                                                                        \
    X(PY_OP_LSHIFT, LShift, "<<")                                                                  \
    X(PY_OP_RSHIFT, RShift, ">>")                                                                  \
    X(PY_OP_BIT_OR, BitOr, "|")                                                                    \
    X(PY_OP_BIT_XOR, BitXor, "^")                                                                  \
    X(PY_OP_BIT_AND, BitAnd, "&")                                                                  \
    X(PY_OP_FLOOR_DIV, FloorDiv, "//")                                                             \
    X(PY_OP_AND, And, "and")                                                                       \
    X(PY_OP_OR, Or, "or")                                                                          \
    X(PY_OP_INVERT, Invert, "~")                                                                   \
    X(PY_OP_NOT, Not, "not")                                                                       \
    X(PY_OP_UADD, UAdd, "+")                                                                       \
    X(PY_OP_USUB, USub, "-")                                                                       \
    X(PY_OP_EQ, Eq, "==")                                                                          \
    X(PY_OP_NOT_EQ, NotEq, "!=")                                                                   \
    X(PY_OP_LT, Lt, "<")                                                                           \
    X(PY_OP_LT_E, LtE, "<=")                                                                       \
    X(PY_OP_GT, Gt, ">")                                                                           \
    X(PY_OP_GT_E, GtE, ">=")                                                                       \
    X(PY_OP_IS, Is, "is")                                                                          \
    X(PY_OP_IS_NOT, IsNot, "is not")                                                               \
    X(PY_OP_IN, In, "in")                                                                          \
    X(PY_OP_NOT_IN, NotIn, "not in")

typedef enum {
#define PY_DECLARE_OPERATOR(constant, Class, spelling) constant,
    PY_OPERATORS(PY_DECLARE_OPERATOR)
#undef PY_DECLARE_OPERATOR
} PyOperator;

typedef VEC(PyOperator) PyOperatorList;

typedef enum {
    PY_LOAD,
    PY_STORE,
    PY_DEL,
} PyAccess;

typedef enum {
    PY_VALUE_NONE,
    PY_VALUE_BOOL,
    PY_VALUE_INT,
    PY_VALUE_FLOAT,
    PY_VALUE_IMAGINARY,
    PY_VALUE_STRING,
    PY_VALUE_BYTES,
    PY_VALUE_ELLIPSIS,
} PyValueKind;

typedef struct {
    PyValueKind kind;
    union {
        bool boolean;
        BigInt integer;
        double real; // of a float or an imaginary number
        Str text;    // of a string (UTF-8, where lone surrogates may occur) or bytes; then a NUL
    };
} PyValue;

// The C type of each sort of field.
#define PY_TYPE_NODE PyNode *
#define PY_TYPE_NODES PyNodeList
#define PY_TYPE_NAME const Name *
#define PY_TYPE_NAMES NameList
#define PY_TYPE_INT int
#define PY_TYPE_OPERATOR PyOperator
#define PY_TYPE_OPERATORS PyOperatorList
#define PY_TYPE_ACCESS PyAccess
#define PY_TYPE_VALUE PyValue
#define PY_TYPE_SPAN Span // ours alone: where a name stands inside a larger node

// clang-format off
#define PY_FUNCTION_FIELDS(F, m) F(m, NAME, name) F(m, NODE, args) F(m, NODES, body) \
    F(m, NODES, decorator_list) F(m, NODE, returns) F(m, NODES, type_params) F(m, SPAN, name_span)
#define PY_FOR_FIELDS(F, m) F(m, NODE, target) F(m, NODE, iter) F(m, NODES, body) F(m, NODES, orelse)
#define PY_TRY_FIELDS(F, m) F(m, NODES, body) F(m, NODES, handlers) F(m, NODES, orelse) F(m, NODES, finalbody)

// N(kind, CPython's class, member, fields) has fields, S(kind, class, member, fields) shares the
// member of an earlier node, and E(kind, class) is empty. A field is F(member, sort, name).
#define PY_NODES(N, S, E, F) \
    N(PY_MODULE, Module, module, F(module, NODES, body)) \
    /* Statements */ \
    N(PY_FUNCTION_DEF, FunctionDef, function_def, PY_FUNCTION_FIELDS(F, function_def)) \
    S(PY_ASYNC_FUNCTION_DEF, AsyncFunctionDef, function_def, PY_FUNCTION_FIELDS(F, function_def)) \
    N(PY_CLASS_DEF, ClassDef, class_def, F(class_def, NAME, name) F(class_def, NODES, bases) \
        F(class_def, NODES, keywords) F(class_def, NODES, body) F(class_def, NODES, decorator_list) \
        F(class_def, NODES, type_params) F(class_def, SPAN, name_span)) \
    N(PY_RETURN, Return, return_, F(return_, NODE, value)) \
    N(PY_DELETE, Delete, delete_, F(delete_, NODES, targets)) \
    N(PY_ASSIGN, Assign, assign, F(assign, NODES, targets) F(assign, NODE, value)) \
    N(PY_TYPE_ALIAS, TypeAlias, type_alias, F(type_alias, NODE, name) \
        F(type_alias, NODES, type_params) F(type_alias, NODE, value)) \
    N(PY_AUG_ASSIGN, AugAssign, aug_assign, F(aug_assign, NODE, target) F(aug_assign, OPERATOR, op) \
        F(aug_assign, NODE, value)) \
    N(PY_ANN_ASSIGN, AnnAssign, ann_assign, F(ann_assign, NODE, target) \
        F(ann_assign, NODE, annotation) F(ann_assign, NODE, value) F(ann_assign, INT, simple)) \
    N(PY_FOR, For, for_, PY_FOR_FIELDS(F, for_)) \
    S(PY_ASYNC_FOR, AsyncFor, for_, PY_FOR_FIELDS(F, for_)) \
    N(PY_WHILE, While, while_, F(while_, NODE, test) F(while_, NODES, body) F(while_, NODES, orelse)) \
    N(PY_IF, If, if_, F(if_, NODE, test) F(if_, NODES, body) F(if_, NODES, orelse)) \
    N(PY_WITH, With, with, F(with, NODES, items) F(with, NODES, body)) \
    S(PY_ASYNC_WITH, AsyncWith, with, F(with, NODES, items) F(with, NODES, body)) \
    N(PY_MATCH, Match, match, F(match, NODE, subject) F(match, NODES, cases)) \
    N(PY_RAISE, Raise, raise, F(raise, NODE, exc) F(raise, NODE, cause)) \
    N(PY_TRY, Try, try_, PY_TRY_FIELDS(F, try_)) \
    S(PY_TRY_STAR, TryStar, try_, PY_TRY_FIELDS(F, try_)) \
    N(PY_ASSERT, Assert, assert_, F(assert_, NODE, test) F(assert_, NODE, msg)) \
    N(PY_IMPORT, Import, import, F(import, NODES, names)) \
    N(PY_IMPORT_FROM, ImportFrom, import_from, F(import_from, NAME, module) \
        F(import_from, NODES, names) F(import_from, INT, level) F(import_from, SPAN, module_span)) \
    N(PY_GLOBAL, Global, global, F(global, NAMES, names)) \
    S(PY_NONLOCAL, Nonlocal, global, F(global, NAMES, names)) \
    N(PY_EXPR, Expr, expr, F(expr, NODE, value)) \
    E(PY_PASS, Pass) \
    E(PY_BREAK, Break) \
    E(PY_CONTINUE, Continue) \
    /* Ours alone: a statement that did not parse, for which an error was reported */ \
    E(PY_INVALID, Invalid) \
    /* Expressions */ \
    N(PY_BOOL_OP, BoolOp, bool_op, F(bool_op, OPERATOR, op) F(bool_op, NODES, values)) \
    N(PY_NAMED_EXPR, NamedExpr, named_expr, F(named_expr, NODE, target) F(named_expr, NODE, value)) \
    N(PY_BIN_OP, BinOp, bin_op, F(bin_op, NODE, left) F(bin_op, OPERATOR, op) F(bin_op, NODE, right)) \
    N(PY_UNARY_OP, UnaryOp, unary_op, F(unary_op, OPERATOR, op) F(unary_op, NODE, operand)) \
    N(PY_LAMBDA, Lambda, lambda, F(lambda, NODE, args) F(lambda, NODE, body)) \
    N(PY_IF_EXP, IfExp, if_exp, F(if_exp, NODE, test) F(if_exp, NODE, body) F(if_exp, NODE, orelse)) \
    N(PY_DICT, Dict, dict, F(dict, NODES, keys) /* NULL for `**` */ F(dict, NODES, values)) \
    N(PY_SET, Set, set, F(set, NODES, elts)) \
    N(PY_LIST_COMP, ListComp, comp, F(comp, NODE, elt) F(comp, NODES, generators)) \
    S(PY_SET_COMP, SetComp, comp, F(comp, NODE, elt) F(comp, NODES, generators)) \
    S(PY_GENERATOR_EXP, GeneratorExp, comp, F(comp, NODE, elt) F(comp, NODES, generators)) \
    N(PY_DICT_COMP, DictComp, dict_comp, F(dict_comp, NODE, key) F(dict_comp, NODE, value) \
        F(dict_comp, NODES, generators)) \
    N(PY_AWAIT, Await, await, F(await, NODE, value)) \
    N(PY_YIELD, Yield, yield, F(yield, NODE, value)) \
    S(PY_YIELD_FROM, YieldFrom, yield, F(yield, NODE, value)) \
    N(PY_COMPARE, Compare, compare, F(compare, NODE, left) F(compare, OPERATORS, ops) \
        F(compare, NODES, comparators)) \
    N(PY_CALL, Call, call, F(call, NODE, func) F(call, NODES, args) F(call, NODES, keywords)) \
    N(PY_FORMATTED_VALUE, FormattedValue, formatted_value, F(formatted_value, NODE, value) \
        F(formatted_value, INT, conversion) /* a letter or -1 */ F(formatted_value, NODE, format_spec)) \
    N(PY_JOINED_STR, JoinedStr, joined_str, F(joined_str, NODES, values)) \
    N(PY_CONSTANT, Constant, constant, F(constant, VALUE, value) F(constant, NAME, kind) /* "u" */) \
    N(PY_ATTRIBUTE, Attribute, attribute, F(attribute, NODE, value) F(attribute, NAME, attr) \
        F(attribute, ACCESS, ctx) F(attribute, SPAN, attr_span)) \
    N(PY_SUBSCRIPT, Subscript, subscript, F(subscript, NODE, value) F(subscript, NODE, slice) \
        F(subscript, ACCESS, ctx)) \
    N(PY_STARRED, Starred, starred, F(starred, NODE, value) F(starred, ACCESS, ctx)) \
    N(PY_NAME, Name, name, F(name, NAME, id) F(name, ACCESS, ctx)) \
    N(PY_LIST, List, list, F(list, NODES, elts) F(list, ACCESS, ctx)) \
    N(PY_TUPLE, Tuple, tuple, F(tuple, NODES, elts) F(tuple, ACCESS, ctx)) \
    N(PY_SLICE, Slice, slice, F(slice, NODE, lower) F(slice, NODE, upper) F(slice, NODE, step)) \
    /* Patterns */ \
    N(PY_MATCH_VALUE, MatchValue, match_value, F(match_value, NODE, value)) \
    N(PY_MATCH_SINGLETON, MatchSingleton, match_singleton, F(match_singleton, VALUE, value)) \
    N(PY_MATCH_SEQUENCE, MatchSequence, match_sequence, F(match_sequence, NODES, patterns)) \
    N(PY_MATCH_MAPPING, MatchMapping, match_mapping, F(match_mapping, NODES, keys) \
        F(match_mapping, NODES, patterns) F(match_mapping, NAME, rest)) \
    N(PY_MATCH_CLASS, MatchClass, match_class, F(match_class, NODE, cls) F(match_class, NODES, patterns) \
        F(match_class, NAMES, kwd_attrs) F(match_class, NODES, kwd_patterns)) \
    N(PY_MATCH_STAR, MatchStar, match_star, F(match_star, NAME, name)) \
    N(PY_MATCH_AS, MatchAs, match_as, F(match_as, NODE, pattern) F(match_as, NAME, name)) \
    N(PY_MATCH_OR, MatchOr, match_or, F(match_or, NODES, patterns)) \
    /* Parts of other nodes */ \
    N(PY_COMPREHENSION, comprehension, comprehension, F(comprehension, NODE, target) \
        F(comprehension, NODE, iter) F(comprehension, NODES, ifs) F(comprehension, INT, is_async)) \
    N(PY_EXCEPT_HANDLER, ExceptHandler, except_handler, F(except_handler, NODE, type) \
        F(except_handler, NAME, name) F(except_handler, NODES, body)) \
    N(PY_ARGUMENTS, arguments, arguments, F(arguments, NODES, posonlyargs) F(arguments, NODES, args) \
        F(arguments, NODE, vararg) F(arguments, NODES, kwonlyargs) \
        F(arguments, NODES, kw_defaults) /* one per kwonlyarg, or NULL */ F(arguments, NODE, kwarg) \
        F(arguments, NODES, defaults) /* of the last positional ones */) \
    N(PY_ARG, arg, arg, F(arg, NAME, arg) F(arg, NODE, annotation)) \
    N(PY_KEYWORD, keyword, keyword, F(keyword, NAME, arg) /* NULL for `**` */ F(keyword, NODE, value)) \
    N(PY_ALIAS, alias, alias, F(alias, NAME, name) F(alias, NAME, asname)) \
    N(PY_WITH_ITEM, withitem, with_item, F(with_item, NODE, context_expr) \
        F(with_item, NODE, optional_vars)) \
    N(PY_MATCH_CASE, match_case, match_case, F(match_case, NODE, pattern) F(match_case, NODE, guard) \
        F(match_case, NODES, body)) \
    N(PY_TYPE_VAR, TypeVar, type_var, F(type_var, NAME, name) F(type_var, NODE, bound) \
        F(type_var, NODE, default_value)) \
    N(PY_PARAM_SPEC, ParamSpec, param_spec, F(param_spec, NAME, name) F(param_spec, NODE, default_value)) \
    S(PY_TYPE_VAR_TUPLE, TypeVarTuple, param_spec, F(param_spec, NAME, name) \
        F(param_spec, NODE, default_value))
// clang-format on

#define PY_SKIP(...)

typedef enum {
#define PY_DECLARE_KIND(kind, ...) kind,
    PY_NODES(PY_DECLARE_KIND, PY_DECLARE_KIND, PY_DECLARE_KIND, PY_SKIP)
#undef PY_DECLARE_KIND
} PyKind;

// A node is only as large as its kind needs: make it with py_node_create, and never copy the
// struct.
struct PyNode {
    PyKind kind;
    bool parenthesised; // written inside parentheses that its span leaves out
    Span span;
    union {
#define PY_DECLARE_FIELD(member, sort, name) PY_TYPE_##sort name;
#define PY_DECLARE_MEMBER(kind, Class, member, fields)                                             \
    struct {                                                                                       \
        fields                                                                                     \
    } member;
        PY_NODES(PY_DECLARE_MEMBER, PY_SKIP, PY_SKIP, PY_DECLARE_FIELD)
#undef PY_DECLARE_MEMBER
#undef PY_DECLARE_FIELD
    };
};

// With all fields zero.
NEVER_NULL PyNode *py_node_create(Arena *arena, PyKind kind, Span span);
// A shallow copy, whose lists are its own.
NEVER_NULL PyNode *py_node_copy(Arena *arena, const PyNode *node);

// Calls `visit` on each child that is present, in the order of the fields. It may replace the
// child.
void py_node_each_child(PyNode *node, void (*visit)(PyNode **child, void *data), void *data);

// CPython's class: "BinOp".
const char *py_kind_name(PyKind kind);
// For messages: "a list comprehension", "a `while` loop".
const char *py_kind_description(PyKind kind);
const char *py_operator_spelling(PyOperator op);

// As JSON, with each node's class under "_type" and CPython's four position attributes.
void py_dump(Context *context, const PyNode *node, Buffer *out);
