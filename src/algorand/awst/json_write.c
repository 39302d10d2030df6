// Writes AWST as JSON, driven by the tables of schema.h.
#include "algorand/awst/json.h"
#include "algorand/awst/schema.h"
#include "core/path.h"

// What every location in one file needs.
typedef struct {
    const char *path;
    uint32_t *comment_lines; // per line, how many lines of comment stand directly above it
} FileFacts;

typedef struct {
    Context *context;
    Arena *arena;
    JsonWriter *json;
    Map shared; // node or type -> its id
    Map files;  // Source -> FileFacts
} Writer;

static void write_node(Writer *writer, const AwstNode *node);
static void write_wtype(Writer *writer, const WType *type);

Str awst_base85(Arena *arena, Str bytes) {
    static const char digits[] = AWST_BASE85_DIGITS;
    Buffer out = {.arena = arena};
    for (size_t start = 0; start < bytes.length; start += 4) {
        size_t count = MIN(bytes.length - start, 4);
        uint32_t word = 0;
        for (size_t index = 0; index < 4; index++) {
            word = word << 8 | (index < count ? (uint8_t)bytes.data[start + index] : 0);
        }
        char group[5];
        for (size_t index = 5; index-- > 0; word /= 85) {
            group[index] = digits[word % 85];
        }
        buffer_add(&out, (Str){group, count + 1});
    }
    return buffer_str(&out);
}

static const FileFacts *file_facts(Writer *writer, const Source *source) {
    FileFacts *facts = map_get(&writer->files, source);
    if (facts) {
        return facts;
    }
    facts = ARENA_NEW(writer->arena, FileFacts);
    facts->path = path_absolute(writer->arena, source->path);
    facts->comment_lines = ARENA_ARRAY(writer->arena, uint32_t, source->line_count + 1);
    for (uint32_t index = 0; index < source->line_count; index++) {
        if (str_starts_with(str_trim(source_line(source, source->first_line + index)), STR("#"))) {
            facts->comment_lines[index + 1] = facts->comment_lines[index] + 1;
        }
    }
    map_put(writer->arena, &writer->files, source, facts);
    return facts;
}

static void write_location(Writer *writer, Span span) {
    JsonWriter *json = writer->json;
    json_begin_object(json);
    if (span.source) {
        const FileFacts *facts = file_facts(writer, span.source);
        Position start = source_position(span.source, span.start);
        Position end = source_position(span.source, span.end);
        uint32_t comment_lines = facts->comment_lines[start.line - span.source->first_line];
        json_write_text(json_key(json, "file"), facts->path);
        json_write_int(json_key(json, "line"), start.line);
        json_write_int(json_key(json, "end_line"), end.line);
        if (comment_lines) {
            json_write_int(json_key(json, "comment_lines"), comment_lines);
        }
        if (span.end > span.start) {
            json_write_int(json_key(json, "column"), start.byte_column);
            json_write_int(json_key(json, "end_column"), end.byte_column);
        }
    } else {
        json_write_null(json_key(json, "file"));
        json_write_int(json_key(json, "line"), 1);
    }
    json_end_object(json);
}

// Opens an object. For one that was written before, writes a reference instead and returns false.
static bool begin_shared(Writer *writer, const void *part) {
    void **slot = map_slot(writer->arena, &writer->shared, part);
    bool first = !*slot;
    if (first) {
        int64_t id = (int64_t)writer->shared.entries.count;
        *slot = arena_copy(writer->arena, &id, sizeof(id));
    }
    json_begin_object(writer->json);
    json_key(writer->json, first ? AWST_JSON_ID : AWST_JSON_REFERENCE);
    json_write_int(writer->json, *(const int64_t *)*slot);
    if (!first) {
        json_end_object(writer->json);
    }
    return first;
}

static void write_optional_int(JsonWriter *json, bool present, int64_t value) {
    if (present) {
        json_write_int(json, value);
    } else {
        json_write_null(json);
    }
}

static void write_scalar(Writer *writer, const AwstFieldInfo *info, const void *field) {
    JsonWriter *json = writer->json;
    const Str *text = field;
    const AwstOptionalInt *optional = field;
    switch (info->shape) {
    case AWST_SHAPE_BOOL:
        json_write_bool(json, *(const bool *)field);
        break;
    case AWST_SHAPE_OPTIONAL_BOOL: {
        static const char *const spellings[] = {"null", "false", "true"};
        json_write_raw(json, str_from(spellings[*(const AwstOptionalBool *)field]));
        break;
    }
    case AWST_SHAPE_INT:
    case AWST_SHAPE_LENGTH: {
        int64_t value = *(const int64_t *)field;
        write_optional_int(json, info->shape == AWST_SHAPE_INT || value != WTYPE_ANY_LENGTH, value);
        break;
    }
    case AWST_SHAPE_OPTIONAL_INT:
        write_optional_int(json, optional->present, optional->value);
        break;
    case AWST_SHAPE_TXN_TYPE:
        write_optional_int(json, *(const TxnType *)field != TXN_TYPE_ANY, *(const TxnType *)field);
        break;
    case AWST_SHAPE_BIG_INT:
        json_write_bigint(json, *(const BigInt *)field);
        break;
    case AWST_SHAPE_ENUM:
        json_write_text(json, awst_enumeration_value(info->detail, *(const unsigned *)field));
        break;
    case AWST_SHAPE_BYTES:
        json_write_str(json, awst_base85(writer->arena, *text));
        break;
    case AWST_SHAPE_STRING:
    case AWST_SHAPE_OPTIONAL_STRING:
        if (text->data || info->shape == AWST_SHAPE_STRING) {
            json_write_str(json, *text);
        } else {
            json_write_null(json);
        }
        break;
    default:
        json_write_text(json, *(const char *const *)field);
    }
}

static void write_array(Writer *writer, AwstShape shape, const void *field) {
    JsonWriter *json = writer->json;
    json_begin_array(json);
    switch (shape) {
    case AWST_SHAPE_INTS:
        VEC_EACH (number, *(const AwstIntList *)field) {
            json_write_int(json, *number);
        }
        break;
    case AWST_SHAPE_IMMEDIATES:
        VEC_EACH (immediate, *(const AwstImmediateList *)field) {
            if (immediate->name) {
                json_write_text(json, immediate->name);
            } else {
                json_write_int(json, immediate->number);
            }
        }
        break;
    case AWST_SHAPE_WTYPES:
        VEC_EACH (type, *(const WTypeList *)field) {
            write_wtype(writer, *type);
        }
        break;
    case AWST_SHAPE_CHILDREN:
        VEC_EACH (child, *(const AwstList *)field) {
            write_node(writer, *child);
        }
        break;
    case AWST_SHAPE_CASES:
        VEC_EACH (entry, *(const AwstCaseList *)field) {
            json_begin_array(json);
            write_node(writer, entry->value);
            write_node(writer, entry->block);
            json_end_array(json);
        }
        break;
    default:
        VEC_EACH (text, *(const CStringList *)field) {
            json_write_text(json, *text);
        }
    }
    json_end_array(json);
}

static void write_mapping(Writer *writer, AwstShape shape, const void *field) {
    JsonWriter *json = writer->json;
    json_begin_object(json);
    if (shape == AWST_SHAPE_NAMED_TEXTS) {
        VEC_EACH (entry, *(const AwstNamedTextList *)field) {
            json_write_text(json_key(json, entry->name), entry->text);
        }
    } else if (shape == AWST_SHAPE_NAMED_CHILDREN) {
        VEC_EACH (entry, *(const AwstNamedList *)field) {
            json_key(json, entry->name);
            write_node(writer, entry->value);
        }
    } else {
        VEC_EACH (entry, *(const AwstTxnValueList *)field) {
            json_key(json, awst_txn_fields[entry->field].name);
            write_node(writer, entry->value);
        }
    }
    json_end_object(json);
}

static void write_struct_fields(Writer *writer, const WType *type) {
    JsonWriter *json = writer->json;
    json_begin_array(json);
    for (size_t index = 0; index < type->items.count; index++) {
        json_begin_object(json);
        json_write_text(json_key(json, "name"), type->item_names.items[index]);
        json_key(json, "wtype");
        write_wtype(writer, type->items.items[index]);
        bool described = index < type->item_descriptions.count;
        json_write_text(json_key(json, "description"),
                        described ? type->item_descriptions.items[index] : NULL);
        json_end_object(json);
    }
    json_end_array(json);
}

// `owner` is the node or the type.
static void write_field(Writer *writer, const AwstFieldInfo *info, const void *owner) {
    const void *field = (const char *)owner + info->offset;
    // puya cannot read `void` back here, and takes it as the default.
    if (info->shape == AWST_SHAPE_RESULT_TYPE && *(const WType *const *)field == &wtype_void) {
        return;
    }
    JsonWriter *json = json_key(writer->json, info->key);
    switch (info->shape) {
    case AWST_SHAPE_CHILD:
    case AWST_SHAPE_OPTIONAL_CHILD:
        write_node(writer, *(const AwstNode *const *)field);
        break;
    case AWST_SHAPE_WTYPE:
    case AWST_SHAPE_OPTIONAL_WTYPE:
    case AWST_SHAPE_RESULT_TYPE:
        write_wtype(writer, *(const WType *const *)field);
        break;
    case AWST_SHAPE_BOUND: {
        const AwstBound *bound = field;
        if (bound->expr) {
            write_node(writer, bound->expr);
        } else {
            write_optional_int(json, bound->constant.present, bound->constant.value);
        }
        break;
    }
    case AWST_SHAPE_LOCATION:
        if (((const Span *)field)->source) {
            write_location(writer, *(const Span *)field);
        } else {
            json_write_null(json);
        }
        break;
    case AWST_SHAPE_ITEM_NAMES:
        if (((const WType *)owner)->named) {
            write_array(writer, AWST_SHAPE_TEXTS, field);
        } else {
            json_write_null(json);
        }
        break;
    case AWST_SHAPE_STRUCT_FIELDS:
        write_struct_fields(writer, owner);
        break;
    case AWST_SHAPE_INTS:
    case AWST_SHAPE_TEXTS:
    case AWST_SHAPE_IMMEDIATES:
    case AWST_SHAPE_WTYPES:
    case AWST_SHAPE_CHILDREN:
    case AWST_SHAPE_CASES:
        write_array(writer, info->shape, field);
        break;
    case AWST_SHAPE_NAMED_TEXTS:
    case AWST_SHAPE_NAMED_CHILDREN:
    case AWST_SHAPE_TXN_VALUES:
        write_mapping(writer, info->shape, field);
        break;
    default:
        write_scalar(writer, info, field);
    }
}

static void write_wtype(Writer *writer, const WType *type) {
    if (!type) {
        json_write_null(writer->json);
        return;
    }
    context_check_stack(writer->context, type->span);
    if (!begin_shared(writer, type)) {
        return;
    }
    const AwstClassInfo *info = awst_wtype_info(type->kind);
    json_write_text(json_key(writer->json, "_type"), info->name);
    for (const AwstFieldInfo *field = info->fields; field->key; field++) {
        write_field(writer, field, type);
    }
    json_end_object(writer->json);
}

static void write_node(Writer *writer, const AwstNode *node) {
    JsonWriter *json = writer->json;
    if (!node) {
        json_write_null(json);
        return;
    }
    context_check_stack(writer->context, node->span);
    if (node->kind != AWST_SINGLE_EVALUATION && node->kind != AWST_CONTRACT_METHOD) {
        json_begin_object(json);
    } else if (!begin_shared(writer, node)) {
        return;
    }
    const AwstClassInfo *info = awst_node_info(node->kind);
    json_write_text(json_key(json, "_type"), info->name);
    if (awst_category_is_located(info->category)) {
        json_key(json, "source_location");
        write_location(writer, node->span);
    }
    if (info->category == AWST_CATEGORY_TYPED_EXPRESSION) {
        json_key(json, "wtype");
        write_wtype(writer, node->wtype);
    }
    for (const AwstFieldInfo *field = info->fields; field->key; field++) {
        write_field(writer, field, node);
    }
    json_end_object(json);
}

void awst_write_json(Context *context, AwstList roots, JsonWriter *json) {
    Writer writer = {context, arena_create_child(context->arena), .json = json};
    write_array(&writer, AWST_SHAPE_CHILDREN, &roots);
    arena_destroy(writer.arena);
}
