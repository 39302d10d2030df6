// The schema of Python's nodes, and what follows from it: creation, copying, walking and the dump.
#include "python/ast.h"

#include "core/json.h"

typedef enum {
    SORT_END,
    SORT_NODE,
    SORT_NODES,
    SORT_NAME,
    SORT_NAMES,
    SORT_INT,
    SORT_OPERATOR,
    SORT_OPERATORS,
    SORT_ACCESS,
    SORT_VALUE,
    SORT_SPAN,
} Sort;

typedef struct {
    Sort sort;
    const char *name;
    size_t offset;
} Field;

typedef struct {
    const char *name;
    size_t size;
    Field fields[8]; // up to the first SORT_END
} Schema;

#define HEADER_SIZE offsetof(PyNode, module)

static const Schema schemas[] = {
#define FIELD(member, sort, name) {SORT_##sort, #name, offsetof(PyNode, member.name)},
#define NODE(kind, Class, member, fields)                                                          \
    [kind] = {#Class, HEADER_SIZE + sizeof(((PyNode *)0)->member), {fields}},
#define EMPTY(kind, Class) [kind] = {#Class, HEADER_SIZE},
    PY_NODES(NODE, NODE, EMPTY, FIELD)
#undef FIELD
#undef NODE
#undef EMPTY
};

static const struct {
    const char *name;
    const char *spelling;
} operators[] = {
#define OPERATOR(constant, Class, spelling) [constant] = {#Class, spelling},
    PY_OPERATORS(OPERATOR)
#undef OPERATOR
};

static void *field_address(const PyNode *node, const Field *field) {
    return (char *)node + field->offset;
}

PyNode *py_node_create(Arena *arena, PyKind kind, Span span) {
    PyNode *node = arena_alloc(arena, schemas[kind].size);
    node->kind = kind;
    node->span = span;
    return node;
}

#define UNSHARE(arena, list)                                                                       \
    do {                                                                                           \
        (list)->items =                                                                            \
            arena_copy((arena), (list)->items, (list)->count * sizeof(*(list)->items));            \
        (list)->capacity = (list)->count;                                                          \
    } while (0)

PyNode *py_node_copy(Arena *arena, const PyNode *node) {
    PyNode *copy = arena_copy(arena, node, schemas[node->kind].size);
    for (const Field *field = schemas[node->kind].fields; field->sort; field++) {
        void *address = field_address(copy, field);
        if (field->sort == SORT_NODES) {
            UNSHARE(arena, (PyNodeList *)address);
        } else if (field->sort == SORT_NAMES) {
            UNSHARE(arena, (NameList *)address);
        } else if (field->sort == SORT_OPERATORS) {
            UNSHARE(arena, (PyOperatorList *)address);
        }
    }
    return copy;
}

void py_node_each_child(PyNode *node, void (*visit)(PyNode **child, void *data), void *data) {
    for (const Field *field = schemas[node->kind].fields; field->sort; field++) {
        PyNodeList children = {0};
        if (field->sort == SORT_NODE) {
            children = (PyNodeList){field_address(node, field), 1};
        } else if (field->sort == SORT_NODES) {
            children = *(PyNodeList *)field_address(node, field);
        }
        VEC_EACH (child, children) {
            if (*child) {
                visit(child, data);
            }
        }
    }
}

const char *py_kind_name(PyKind kind) {
    return schemas[kind].name;
}

const char *py_kind_description(PyKind kind) {
    static const char *const descriptions[COUNT_OF(schemas)] = {
        [PY_MODULE] = "a module",
        [PY_FUNCTION_DEF] = "a function definition",
        [PY_ASYNC_FUNCTION_DEF] = "an `async` function",
        [PY_CLASS_DEF] = "a class definition",
        [PY_RETURN] = "a `return` statement",
        [PY_DELETE] = "a `del` statement",
        [PY_ASSIGN] = "an assignment",
        [PY_TYPE_ALIAS] = "a `type` statement",
        [PY_AUG_ASSIGN] = "an augmented assignment",
        [PY_ANN_ASSIGN] = "an annotated assignment",
        [PY_FOR] = "a `for` loop",
        [PY_ASYNC_FOR] = "an `async for` loop",
        [PY_WHILE] = "a `while` loop",
        [PY_IF] = "an `if` statement",
        [PY_WITH] = "a `with` statement",
        [PY_ASYNC_WITH] = "an `async with` statement",
        [PY_MATCH] = "a `match` statement",
        [PY_RAISE] = "a `raise` statement",
        [PY_TRY] = "a `try` statement",
        [PY_TRY_STAR] = "a `try` statement",
        [PY_ASSERT] = "an `assert` statement",
        [PY_IMPORT] = "an import",
        [PY_IMPORT_FROM] = "an import",
        [PY_GLOBAL] = "a `global` statement",
        [PY_NONLOCAL] = "a `nonlocal` statement",
        [PY_EXPR] = "an expression statement",
        [PY_PASS] = "a `pass` statement",
        [PY_BREAK] = "a `break` statement",
        [PY_CONTINUE] = "a `continue` statement",
        [PY_INVALID] = "an invalid statement",
        [PY_BOOL_OP] = "an `and` or `or` expression",
        [PY_NAMED_EXPR] = "a `:=` expression",
        [PY_BIN_OP] = "a binary operation",
        [PY_UNARY_OP] = "a unary operation",
        [PY_LAMBDA] = "a lambda",
        [PY_IF_EXP] = "a conditional expression",
        [PY_DICT] = "a dictionary",
        [PY_SET] = "a set",
        [PY_LIST_COMP] = "a list comprehension",
        [PY_SET_COMP] = "a set comprehension",
        [PY_GENERATOR_EXP] = "a generator expression",
        [PY_DICT_COMP] = "a dictionary comprehension",
        [PY_AWAIT] = "an `await` expression",
        [PY_YIELD] = "a `yield` expression",
        [PY_YIELD_FROM] = "a `yield from` expression",
        [PY_COMPARE] = "a comparison",
        [PY_CALL] = "a call",
        [PY_FORMATTED_VALUE] = "an f-string field",
        [PY_JOINED_STR] = "an f-string",
        [PY_CONSTANT] = "a literal",
        [PY_ATTRIBUTE] = "an attribute",
        [PY_SUBSCRIPT] = "a subscript",
        [PY_STARRED] = "a starred expression",
        [PY_NAME] = "a name",
        [PY_LIST] = "a list",
        [PY_TUPLE] = "a tuple",
        [PY_SLICE] = "a slice",
        [PY_MATCH_VALUE] = "a value pattern",
        [PY_MATCH_SINGLETON] = "a `None`, `True` or `False` pattern",
        [PY_MATCH_SEQUENCE] = "a sequence pattern",
        [PY_MATCH_MAPPING] = "a mapping pattern",
        [PY_MATCH_CLASS] = "a class pattern",
        [PY_MATCH_STAR] = "a starred pattern",
        [PY_MATCH_AS] = "a capture pattern",
        [PY_MATCH_OR] = "an alternative of patterns",
        [PY_COMPREHENSION] = "a `for` clause",
        [PY_EXCEPT_HANDLER] = "an `except` clause",
        [PY_ARGUMENTS] = "a parameter list",
        [PY_ARG] = "a parameter",
        [PY_KEYWORD] = "a keyword argument",
        [PY_ALIAS] = "an imported name",
        [PY_WITH_ITEM] = "a `with` item",
        [PY_MATCH_CASE] = "a `case` clause",
        [PY_TYPE_VAR] = "a type parameter",
        [PY_PARAM_SPEC] = "a `**` type parameter",
        [PY_TYPE_VAR_TUPLE] = "a `*` type parameter",
    };
    return descriptions[kind];
}

const char *py_operator_spelling(PyOperator op) {
    return operators[op].spelling;
}

// Values that JSON lacks are objects of one member: {"bytes": "00ff"}.
static void dump_tagged(JsonWriter *writer, const char *tag, Str text) {
    json_begin_object(writer);
    json_write_str(json_key(writer, tag), text);
    json_end_object(writer);
}

static void dump_value(JsonWriter *writer, const PyValue *value) {
    Arena *arena = writer->out->arena;
    switch (value->kind) {
    case PY_VALUE_NONE:
        json_write_null(writer);
        break;
    case PY_VALUE_BOOL:
        json_write_bool(writer, value->boolean);
        break;
    case PY_VALUE_INT:
        json_write_bigint(writer, value->integer);
        break;
    case PY_VALUE_FLOAT:
        dump_tagged(writer, "float", str_from_double(arena, value->real));
        break;
    case PY_VALUE_IMAGINARY:
        dump_tagged(writer, "imaginary", str_from_double(arena, value->real));
        break;
    case PY_VALUE_STRING:
        json_write_str(writer, value->text);
        break;
    case PY_VALUE_BYTES:
        dump_tagged(writer, "bytes", str_to_hex(arena, value->text));
        break;
    case PY_VALUE_ELLIPSIS:
        dump_tagged(writer, "ellipsis", STR("..."));
        break;
    }
}

static void dump_node(Context *context, JsonWriter *writer, const PyNode *node);

static void dump_list(Context *context, JsonWriter *writer, Sort sort, const void *address) {
    json_begin_array(writer);
    if (sort == SORT_NODES) {
        VEC_EACH (child, *(const PyNodeList *)address) {
            dump_node(context, writer, *child);
        }
    } else if (sort == SORT_NAMES) {
        VEC_EACH (name, *(const NameList *)address) {
            json_write_text(writer, (*name)->text);
        }
    } else {
        VEC_EACH (op, *(const PyOperatorList *)address) {
            json_write_text(writer, operators[*op].name);
        }
    }
    json_end_array(writer);
}

static void dump_field(Context *context, JsonWriter *writer, Sort sort, const void *address) {
    static const char *const accesses[] = {
        [PY_LOAD] = "Load", [PY_STORE] = "Store", [PY_DEL] = "Del"};
    switch (sort) {
    case SORT_NODE:
        dump_node(context, writer, *(PyNode *const *)address);
        break;
    case SORT_NAME: {
        const Name *name = *(const Name *const *)address;
        json_write_text(writer, name ? name->text : NULL);
        break;
    }
    case SORT_INT:
        json_write_int(writer, *(const int *)address);
        break;
    case SORT_OPERATOR:
        json_write_text(writer, operators[*(const PyOperator *)address].name);
        break;
    case SORT_ACCESS:
        json_write_text(writer, accesses[*(const PyAccess *)address]);
        break;
    case SORT_VALUE:
        dump_value(writer, address);
        break;
    default:
        dump_list(context, writer, sort, address);
        break;
    }
}

// Every node of ours has a span, but CPython gives these none.
static bool has_position(PyKind kind) {
    return kind != PY_MODULE && kind != PY_COMPREHENSION && kind != PY_ARGUMENTS &&
           kind != PY_WITH_ITEM && kind != PY_MATCH_CASE;
}

static void dump_node(Context *context, JsonWriter *writer, const PyNode *node) {
    if (!node) {
        json_write_null(writer);
        return;
    }
    context_check_stack(context, node->span);
    json_begin_object(writer);
    json_write_text(json_key(writer, "_type"), py_kind_name(node->kind));
    if (has_position(node->kind) && node->span.source) {
        Position start = source_position(node->span.source, node->span.start);
        Position end = source_position(node->span.source, node->span.end);
        json_write_int(json_key(writer, "lineno"), start.line);
        json_write_int(json_key(writer, "col_offset"), start.byte_column);
        json_write_int(json_key(writer, "end_lineno"), end.line);
        json_write_int(json_key(writer, "end_col_offset"), end.byte_column);
    }
    for (const Field *field = schemas[node->kind].fields; field->sort; field++) {
        if (field->sort != SORT_SPAN) {
            dump_field(context, json_key(writer, field->name), field->sort,
                       field_address(node, field));
        }
    }
    json_end_object(writer);
}

void py_dump(Context *context, const PyNode *node, Buffer *out) {
    JsonWriter writer = {.out = out, .ascii = true};
    dump_node(context, &writer, node);
    buffer_add_byte(out, '\n');
}
