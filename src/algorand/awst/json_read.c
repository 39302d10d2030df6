// Reads AWST from JSON, driven by the tables of schema.h.
#include "algorand/awst/json_read.h"

static AwstNode *read_node(AwstReader *reader, const JsonPlace *place, const char *expected);
static const WType *read_wtype(AwstReader *reader, const JsonPlace *place);

static size_t count_of(AwstReader *reader, const JsonPlace *place, JsonKind kind) {
    if (!place->value) {
        return 0;
    }
    awst_reader_expect(reader, place, kind);
    return place->value->children.count;
}

static void read_case(AwstReader *reader, const JsonPlace *pair, AwstCaseList *cases) {
    if (count_of(reader, pair, JSON_ARRAY) != 2) {
        awst_reader_fail(reader, pair, "expected a value and a block");
    }
    JsonPlace first = awst_reader_child(reader, pair, 0);
    JsonPlace second = awst_reader_child(reader, pair, 1);
    AwstCase entry = {read_node(reader, &first, "Expression")};
    entry.block = read_node(reader, &second, "Block");
    VEC_PUSH(reader->arena, cases, entry);
}

static void read_struct_field(AwstReader *reader, const JsonPlace *place, WType *type) {
    JsonPlace name = awst_reader_member(reader, place, "name");
    JsonPlace wtype = awst_reader_member(reader, place, "wtype");
    VEC_PUSH(reader->arena, &type->item_names, awst_read_text(reader, &name));
    VEC_PUSH(reader->arena, &type->items, read_wtype(reader, &wtype));
    VEC_PUSH(reader->arena, &type->item_descriptions,
             json_text(json_get(place->value, "description")));
}

static void read_element(AwstReader *reader, const JsonPlace *place, const AwstFieldInfo *info,
                         void *owner) {
    Arena *arena = reader->arena;
    void *field = (char *)owner + info->offset;
    switch (info->shape) {
    case AWST_SHAPE_INTS:
        VEC_PUSH(arena, (AwstIntList *)field, awst_read_int(reader, place));
        break;
    case AWST_SHAPE_IMMEDIATES: {
        // A large integer may come as a string, and no name starts with a digit.
        const char *name = json_text(place->value);
        name = name && (name[0] < '0' || name[0] > '9') ? name : NULL;
        VEC_PUSH(arena, (AwstImmediateList *)field,
                 {name, name ? 0 : awst_read_int(reader, place)});
        break;
    }
    case AWST_SHAPE_WTYPES:
        VEC_PUSH(arena, (WTypeList *)field, read_wtype(reader, place));
        break;
    case AWST_SHAPE_CHILDREN:
        VEC_PUSH(arena, (AwstList *)field, read_node(reader, place, info->detail));
        break;
    case AWST_SHAPE_CASES:
        read_case(reader, place, field);
        break;
    case AWST_SHAPE_STRUCT_FIELDS:
        read_struct_field(reader, place, owner);
        break;
    case AWST_SHAPE_NAMED_TEXTS:
        VEC_PUSH(arena, (AwstNamedTextList *)field, {place->key, awst_read_text(reader, place)});
        break;
    case AWST_SHAPE_NAMED_CHILDREN:
        VEC_PUSH(arena, (AwstNamedList *)field,
                 {place->key, read_node(reader, place, info->detail)});
        break;
    case AWST_SHAPE_TXN_VALUES: {
        unsigned key = awst_read_enumeration(reader, place, "TxnField", str_from(place->key));
        VEC_PUSH(arena, (AwstTxnValueList *)field, {key, read_node(reader, place, info->detail)});
        break;
    }
    default:
        VEC_PUSH(arena, (CStringList *)field, awst_read_text(reader, place));
    }
}

static void read_collection(AwstReader *reader, const JsonPlace *place, const AwstFieldInfo *info,
                            void *owner, JsonKind kind) {
    for (size_t index = 0, count = count_of(reader, place, kind); index < count; index++) {
        JsonPlace element = awst_reader_child(reader, place, index);
        if (!element.key || strcmp(element.key, AWST_JSON_ID) != 0) {
            read_element(reader, &element, info, owner);
        }
    }
}

// `owner` is the node or the type.
static void read_field(AwstReader *reader, const JsonPlace *object, const AwstFieldInfo *info,
                       void *owner) {
    JsonPlace place = awst_reader_member(reader, object, info->key);
    void *field = (char *)owner + info->offset;
    bool is_absent = awst_reader_is_absent(&place);
    switch (info->shape) {
    case AWST_SHAPE_CHILD:
    case AWST_SHAPE_OPTIONAL_CHILD:
        *(AwstNode **)field = is_absent && info->shape != AWST_SHAPE_CHILD
                                  ? NULL
                                  : read_node(reader, &place, info->detail);
        break;
    case AWST_SHAPE_WTYPE:
    case AWST_SHAPE_OPTIONAL_WTYPE:
        *(const WType **)field =
            is_absent && info->shape != AWST_SHAPE_WTYPE ? NULL : read_wtype(reader, &place);
        break;
    case AWST_SHAPE_RESULT_TYPE:
        *(const WType **)field = is_absent ? &wtype_void : read_wtype(reader, &place);
        break;
    case AWST_SHAPE_BOUND:
        if (!is_absent && place.value->kind == JSON_OBJECT) {
            ((AwstBound *)field)->expr = read_node(reader, &place, info->detail);
        } else if (!is_absent) {
            ((AwstBound *)field)->constant = (AwstOptionalInt){true, awst_read_int(reader, &place)};
        }
        break;
    case AWST_SHAPE_ITEM_NAMES:
        ((WType *)owner)->named = !is_absent;
        if (!is_absent) {
            read_collection(reader, &place, info, owner, JSON_ARRAY);
        }
        break;
    case AWST_SHAPE_INTS:
    case AWST_SHAPE_TEXTS:
    case AWST_SHAPE_IMMEDIATES:
    case AWST_SHAPE_WTYPES:
    case AWST_SHAPE_CHILDREN:
    case AWST_SHAPE_CASES:
    case AWST_SHAPE_STRUCT_FIELDS:
        read_collection(reader, &place, info, owner, JSON_ARRAY);
        break;
    case AWST_SHAPE_NAMED_TEXTS:
    case AWST_SHAPE_NAMED_CHILDREN:
    case AWST_SHAPE_TXN_VALUES:
        read_collection(reader, &place, info, owner, JSON_OBJECT);
        break;
    default:
        awst_read_scalar(reader, &place, info, field);
    }
}

// What has been made of this object before, or NULL. `built` is the map for nodes or for types.
static void *begin_object(AwstReader *reader, const JsonPlace *place, Map *built) {
    context_check_stack(reader->context, NO_SPAN);
    awst_reader_expect(reader, place, JSON_OBJECT);
    void **slot = map_slot(reader->arena, built, place->value);
    void *earlier = *slot;
    if (earlier == place->value) {
        awst_reader_fail(reader, place, "this refers to something that contains it");
    }
    *slot = earlier ? earlier : (void *)place->value;
    return earlier;
}

static const WType *plain_type(AwstReader *reader, const JsonPlace *place) {
#define LIST_PLAIN(kind, variable, name) &(variable),
    static const WType *const types[] = {&wtype_bytes, WTYPE_PLAIN_TYPES(LIST_PLAIN)};
    JsonPlace member = awst_reader_member(reader, place, "name");
    const char *name = awst_read_text(reader, &member);
    for (size_t index = 0; index < COUNT_OF(types); index++) {
        if (strcmp(types[index]->name, name) == 0) {
            return types[index];
        }
    }
    awst_reader_fail(reader, &member, "there is no type `%s`", name);
}

static bool is_well_formed(const WType *type) {
    bool is_number = type->kind == WTYPE_ARC4_UINT || type->kind == WTYPE_ARC4_UFIXED;
    bool holds_encoded = wtype_is_arc4(type);
    bool fits = !is_number || (type->bits > 0 && type->bits <= 512 && type->bits % 8 == 0 &&
                               type->decimals >= 0 && type->decimals <= 160);
    VEC_EACH (item, type->items) {
        fits = fits && (!holds_encoded || wtype_is_persistable(*item));
    }
    return fits && type->length >= (type->kind == WTYPE_BYTES ? WTYPE_ANY_LENGTH : 0) &&
           (!holds_encoded || !type->element || wtype_is_persistable(type->element)) &&
           (!type->named || (type->name && type->item_names.count == type->items.count));
}

static const WType *read_wtype(AwstReader *reader, const JsonPlace *place) {
    const WType *earlier = begin_object(reader, place, &reader->built_types);
    if (earlier) {
        return earlier;
    }
    JsonPlace member = awst_reader_member(reader, place, "_type");
    const char *name = awst_read_text(reader, &member);
    WType type = {WTYPE_VOID};
    while (strcmp(awst_wtype_info(type.kind)->name, name) != 0) {
        if (type.kind++ == WTYPE_ARC4_STRUCT) {
            awst_reader_fail(reader, &member, "`%s` is no class of type", name);
        }
    }
    for (const AwstFieldInfo *field = awst_wtype_info(type.kind)->fields; field->key; field++) {
        if (type.kind == WTYPE_ARC4_STRUCT || strcmp(field->key, "name") != 0) {
            read_field(reader, place, field, &type);
        }
    }
    type.name = json_text(json_get(place->value, "name"));
    type.txn_type = type.kind == WTYPE_ABI_CALL_FIELDS ? TXN_TYPE_APPL : type.txn_type;
    if (!is_well_formed(&type)) {
        awst_reader_fail(reader, place, "this is no valid `%s`", name);
    }
    const WType *result =
        type.kind < WTYPE_BYTES ? plain_type(reader, place) : wtype_intern(&reader->types, type);
    map_put(reader->arena, &reader->built_types, place->value, result);
    return result;
}

static bool is_a(AwstKind kind, const char *expected) {
    static const char *const categories[] = {[AWST_CATEGORY_EXPRESSION] = "Expression",
                                             [AWST_CATEGORY_TYPED_EXPRESSION] = "Expression",
                                             [AWST_CATEGORY_STATEMENT] = "Statement",
                                             [AWST_CATEGORY_ROOT] = "Root",
                                             [AWST_CATEGORY_SIGNATURE] = "Signature",
                                             [AWST_CATEGORY_METHOD_CONFIG] = "MethodConfig",
                                             [AWST_CATEGORY_LOCATED_RECORD] = "",
                                             [AWST_CATEGORY_RECORD] = "",
                                             [AWST_CATEGORY_CALL_TARGET] = "CallTarget",
                                             [AWST_CATEGORY_DEFAULT_SOURCE] = "DefaultSource"};
    const AwstClassInfo *info = awst_node_info(kind);
    return strcmp(info->name, expected) == 0 || strcmp(categories[info->category], expected) == 0;
}

// `_type` may be left out where only one kind fits.
static AwstKind read_kind(AwstReader *reader, const JsonPlace *place, const char *expected) {
    const char *name = json_text(json_get(place->value, "_type"));
    const AwstKind *kind = map_get_str(&reader->kinds, str_from(name ? name : expected));
    if (!kind || !is_a(*kind, expected)) {
        awst_reader_fail(reader, place, "expected a node of the class `%s`, found `%s`", expected,
                         name ? name : "an object with no _type");
    }
    return *kind;
}

// Front ends spell the id as they like. All nodes with one id are one node here.
static AwstNode *read_single_evaluation(AwstReader *reader, const JsonPlace *place,
                                        AwstNode *node) {
    const Json *id = json_get(place->value, "_id");
    AwstNode *earlier = id ? map_get_str(&reader->evaluations, id->text) : NULL;
    if (earlier) {
        return earlier;
    }
    JsonPlace source = awst_reader_member(reader, place, "source");
    node->single_evaluation.source = read_node(reader, &source, "Expression");
    node->single_evaluation.id = ++reader->evaluation_count;
    if (id) {
        map_put_str(reader->arena, &reader->evaluations, id->text, node);
    }
    return node;
}

static AwstNode *build_node(AwstReader *reader, const JsonPlace *place, AwstKind kind) {
    const AwstClassInfo *info = awst_node_info(kind);
    JsonPlace location = awst_reader_member(reader, place, "source_location");
    AwstNode *node = awst_create(reader->arena, kind, awst_read_location(reader, &location), NULL);
    if (kind == AWST_SUBROUTINE || kind == AWST_CONTRACT_METHOD) {
        reader->evaluations = (Map){0}; // an id need only be unique within its function
    }
    if (kind == AWST_SINGLE_EVALUATION) {
        node = read_single_evaluation(reader, place, node);
    }
    for (const AwstFieldInfo *field = info->fields; field->key && kind != AWST_SINGLE_EVALUATION;
         field++) {
        read_field(reader, place, field, node);
    }
    if (info->category > AWST_CATEGORY_TYPED_EXPRESSION) {
        return node;
    }
    JsonPlace type = awst_reader_member(reader, place, "wtype");
    bool is_given =
        info->category == AWST_CATEGORY_TYPED_EXPRESSION && !awst_reader_is_absent(&type);
    node->wtype = is_given ? read_wtype(reader, &type) : awst_derive_type(&reader->types, node);
    if (!node->wtype) {
        awst_reader_fail(reader, place, "this `%s` has no `wtype`, and its parts give none",
                         info->name);
    }
    return node;
}

static AwstNode *read_node(AwstReader *reader, const JsonPlace *place, const char *expected) {
    AwstNode *node = begin_object(reader, place, &reader->built_nodes);
    AwstKind kind = read_kind(reader, place, expected);
    if (!node) {
        node = build_node(reader, place, kind);
        map_put(reader->arena, &reader->built_nodes, place->value, node);
    }
    if (!is_a(node->kind, expected)) {
        awst_reader_fail(reader, place, "expected a node of the class `%s`", expected);
    }
    return node;
}

AwstList awst_read_json(Context *context, const Json *roots, const Json *annotations) {
    AwstReader reader = {context, context->arena, annotations, .types = {.arena = context->arena}};
    for (AwstKind kind = 0; kind < AWST_KIND_COUNT; kind++) {
        map_put_str(reader.arena, &reader.kinds, str_from(awst_kind_name(kind)),
                    ARENA_MAKE(reader.arena, AwstKind, kind));
    }
    JsonPlace place = {roots};
    awst_reader_expect(&reader, &place, JSON_ARRAY);
    awst_reader_survey(&reader, roots);
    AwstList list = {0};
    read_collection(&reader, &place, &(AwstFieldInfo){"", AWST_SHAPE_CHILDREN, 0, "Root"}, &list,
                    JSON_ARRAY);
    return list;
}
