// Prints AWST for people: a line for each statement and declaration, without locations.
#include "algorand/awst/json.h"
#include "algorand/awst/schema.h"

#include <inttypes.h>

#define INDENT 4
// A long `elif` chain nests, and its text would otherwise grow with the square of its length.
#define MOST_INDENT 200

typedef struct {
    Context *context;
    Buffer *out;
    Map seen; // single evaluations, whose source is printed once
} Printer;

static void print_node(Printer *printer, const AwstNode *node);

static bool stands_on_a_line(const AwstNode *node) {
    return awst_node_info(node->kind)->category == AWST_CATEGORY_STATEMENT ||
           node->kind == AWST_CONTRACT_METHOD || node->kind == AWST_APP_STORAGE_DEFINITION;
}

static void print_quoted(Printer *printer, Str text) {
    json_write_str(&(JsonWriter){.out = printer->out}, text);
}

// Starts an item of a list, with its key if it has one.
static void begin_item(Printer *printer, bool is_first, const char *key) {
    buffer_printf(printer->out, "%s%s%s", is_first ? "" : ", ", key ? key : "", key ? ": " : "");
}

static void print_children(Printer *printer, AwstList children) {
    Buffer *out = printer->out;
    bool on_lines = stands_on_a_line(children.items[0]);
    int step = on_lines && out->indent < MOST_INDENT ? INDENT : 0;
    out->indent += step;
    VEC_EACH (child, children) {
        if (on_lines) {
            buffer_newline(out);
        } else {
            begin_item(printer, child == children.items, NULL);
        }
        print_node(printer, *child);
    }
    if (on_lines) {
        out->indent -= step;
        buffer_newline(out);
    }
}

#define EACH_ITEM(item, List) VEC_EACH (item, *(const List *)field)
#define IS_FIRST(item, List) ((item) == ((const List *)field)->items)

static void print_items(Printer *printer, AwstShape shape, const void *field) {
    Buffer *out = printer->out;
    switch (shape) {
    case AWST_SHAPE_CHILDREN:
        print_children(printer, *(const AwstList *)field);
        break;
    case AWST_SHAPE_NAMED_CHILDREN:
        EACH_ITEM(entry, AwstNamedList) {
            begin_item(printer, IS_FIRST(entry, AwstNamedList), entry->name);
            print_node(printer, entry->value);
        }
        break;
    case AWST_SHAPE_TXN_VALUES:
        EACH_ITEM(entry, AwstTxnValueList) {
            begin_item(printer, IS_FIRST(entry, AwstTxnValueList),
                       awst_txn_fields[entry->field].name);
            print_node(printer, entry->value);
        }
        break;
    case AWST_SHAPE_CASES:
        EACH_ITEM(entry, AwstCaseList) {
            begin_item(printer, IS_FIRST(entry, AwstCaseList), NULL);
            print_node(printer, entry->value);
            buffer_add_text(out, ": ");
            print_node(printer, entry->block);
        }
        break;
    case AWST_SHAPE_NAMED_TEXTS:
        EACH_ITEM(entry, AwstNamedTextList) {
            begin_item(printer, IS_FIRST(entry, AwstNamedTextList), entry->name);
            print_quoted(printer, str_from(entry->text));
        }
        break;
    case AWST_SHAPE_IMMEDIATES:
        EACH_ITEM(entry, AwstImmediateList) {
            begin_item(printer, IS_FIRST(entry, AwstImmediateList), NULL);
            if (entry->name) {
                buffer_add_text(out, entry->name);
            } else {
                buffer_printf(out, "%" PRId64, entry->number);
            }
        }
        break;
    case AWST_SHAPE_INTS:
        EACH_ITEM(number, AwstIntList) {
            begin_item(printer, IS_FIRST(number, AwstIntList), NULL);
            buffer_printf(out, "%" PRId64, *number);
        }
        break;
    case AWST_SHAPE_WTYPES:
        EACH_ITEM(type, WTypeList) {
            begin_item(printer, IS_FIRST(type, WTypeList), NULL);
            buffer_add_text(out, (*type)->name);
        }
        break;
    default:
        EACH_ITEM(text, CStringList) {
            begin_item(printer, IS_FIRST(text, CStringList), NULL);
            buffer_add_text(out, *text);
        }
    }
}

static void print_number(Buffer *out, AwstOptionalInt number) {
    if (number.present) {
        buffer_printf(out, "%" PRId64, number.value);
    }
}

// Prints nothing for what is absent or empty.
static void print_value(Printer *printer, const AwstFieldInfo *info, const void *field) {
    Buffer *out = printer->out;
    switch (info->shape) {
    case AWST_SHAPE_BOOL:
        buffer_add_text(out, *(const bool *)field ? "true" : "false");
        break;
    case AWST_SHAPE_OPTIONAL_BOOL:
        buffer_add_text(out,
                        (const char *[]){"", "false", "true"}[*(const AwstOptionalBool *)field]);
        break;
    case AWST_SHAPE_INT:
        print_number(out, (AwstOptionalInt){true, *(const int64_t *)field});
        break;
    case AWST_SHAPE_OPTIONAL_INT:
        print_number(out, *(const AwstOptionalInt *)field);
        break;
    case AWST_SHAPE_BIG_INT:
        buffer_add(out, bigint_format(printer->context->arena, *(const BigInt *)field, 10));
        break;
    case AWST_SHAPE_ENUM:
        buffer_add_text(out, awst_enumeration_value(info->detail, *(const unsigned *)field));
        break;
    case AWST_SHAPE_TEXT:
    case AWST_SHAPE_OPTIONAL_TEXT:
        if (*(const char *const *)field) {
            print_quoted(printer, str_from(*(const char *const *)field));
        }
        break;
    case AWST_SHAPE_STRING:
    case AWST_SHAPE_OPTIONAL_STRING:
        if (((const Str *)field)->data) {
            print_quoted(printer, *(const Str *)field);
        }
        break;
    case AWST_SHAPE_BYTES:
        buffer_add_text(out, "0x");
        buffer_add_hex(out, *(const Str *)field);
        break;
    case AWST_SHAPE_WTYPE:
    case AWST_SHAPE_OPTIONAL_WTYPE:
        buffer_add_text(out,
                        *(const WType *const *)field ? (*(const WType *const *)field)->name : "");
        break;
    case AWST_SHAPE_CHILD:
    case AWST_SHAPE_OPTIONAL_CHILD:
        print_node(printer, *(const AwstNode *const *)field);
        break;
    case AWST_SHAPE_BOUND:
        print_node(printer, ((const AwstBound *)field)->expr);
        print_number(out, ((const AwstBound *)field)->constant);
        break;
    default: {
        // All lists have one layout, whatever their items.
        AwstList list;
        memcpy(&list, field, sizeof(list));
        if (list.count) {
            buffer_add_byte(out, '[');
            print_items(printer, info->shape, field);
            buffer_add_byte(out, ']');
        }
    }
    }
}

static void print_node(Printer *printer, const AwstNode *node) {
    if (!node) {
        return;
    }
    context_check_stack(printer->context, node->span);
    Buffer *out = printer->out;
    const AwstClassInfo *info = awst_node_info(node->kind);
    if (node->kind == AWST_SINGLE_EVALUATION) {
        if (map_get(&printer->seen, node)) {
            buffer_printf(out, "%s(_id=%" PRId64 ")", info->name, node->single_evaluation.id);
            return;
        }
        map_put(printer->context->arena, &printer->seen, node, node);
    }
    bool is_typed = info->category == AWST_CATEGORY_TYPED_EXPRESSION;
    buffer_printf(out, is_typed ? "%s<%s>(" : "%s%s(", info->name,
                  is_typed ? node->wtype->name : "");
    size_t opening = out->length;
    for (const AwstFieldInfo *field = info->fields; field->key; field++) {
        size_t before = out->length;
        buffer_printf(out, "%s%s=", before == opening ? "" : ", ", field->key);
        size_t after_key = out->length;
        print_value(printer, field, (const char *)node + field->offset);
        out->length = out->length == after_key ? before : out->length;
    }
    buffer_add_byte(out, ')');
}

void awst_print(Context *context, AwstList roots, Buffer *out) {
    Printer printer = {context, .out = out};
    VEC_EACH (root, roots) {
        print_node(&printer, *root);
        buffer_add_byte(out, '\n');
    }
}
