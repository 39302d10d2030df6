// Inner transactions: the fields that will be submitted, and the results.
//
// Both are records that exist only at compile time: sets of IR values by key, where a missing key
// means zero. A variable that holds records is one SSA variable for each key that any of them has.
#include "algorand/avm/lower/lower.h"

#include <inttypes.h>

#define MAX_GROUP_SIZE 16
// The position of a result that `itxn` reads, which is shorter than `gitxn`.
#define LAST_IN_GROUP MAX_GROUP_SIZE

// Pseudo-fields.
enum {
    FIELD_PRESENT = TXN_FIELD_COUNT, // whether the fields have a transaction at this distance
    FIELD_POSITION,                  // of a result in its group
    FIELD_SUBMISSION,                // which submission in the function a result is of
};

typedef struct {
    uint8_t distance; // an ABI call brings its transaction arguments, which come before it
    uint8_t field;
    uint8_t slot; // 0 for the number of values, then one for each. A result has only slot 1.
} Key;

typedef struct {
    Key key;
    IrValue *value;
} Entry;

typedef VEC(Entry) Record;

bool inner_is_record(const WType *type) {
    return type->kind >= WTYPE_INNER_TRANSACTION && type->kind <= WTYPE_ABI_CALL_FIELDS;
}

IrValue *inner_new_record(Lowerer *lowerer) {
    IrValue *value = ir_value(lowerer->ir, IR_UNDEFINED, IR_ANY);
    value->data = ARENA_NEW(lowerer->arena, Record);
    return value;
}

static Record *record_of(Lowerer *lowerer, const IrValue *value) {
    if (value->kind != IR_UNDEFINED || !value->data) {
        lower_error(lowerer,
                    "an inner transaction cannot be passed to or returned from a subroutine");
    }
    return value->data;
}

static size_t key_number(Key key) {
    return (size_t)key.distance << 16 | (size_t)key.field << 8 | key.slot;
}

static Entry *find(const Record *record, Key key) {
    VEC_EACH (entry, *record) {
        if (key_number(entry->key) == key_number(key)) {
            return entry;
        }
    }
    return NULL;
}

static IrValue *get(Lowerer *lowerer, const Record *record, Key key) {
    const Entry *entry = find(record, key);
    return entry ? entry->value : number(lowerer, 0);
}

static void put(Lowerer *lowerer, Record *record, Key key, IrValue *value) {
    Entry *entry = find(record, key);
    if (entry) {
        entry->value = value;
    } else {
        VEC_PUSH(lowerer->arena, record, {key, value});
    }
}

typedef struct {
    Record keys;
    const Frame *user; // the attempt at lowering in which it was last used
    const char *name;
} Shape;

static Shape *shape_of(Lowerer *lowerer, const char *name, size_t leaf) {
    Str full = str_format(lowerer->arena, "%s%%%zu", name, leaf);
    void **slot = map_slot_str(lowerer->arena, lowerer->frame->shapes, full);
    if (!*slot) {
        *slot = ARENA_MAKE(lowerer->arena, Shape, .name = full.data);
    }
    return *slot;
}

static Variable *key_variable(Lowerer *lowerer, const Shape *shape, Key key) {
    bool is_number = key.slot == 0 || key.field >= TXN_FIELD_COUNT;
    return variable_named(lowerer, shape->name, key_number(key), is_number ? IR_UINT : IR_ANY);
}

IrValue *inner_variable_get(Lowerer *lowerer, const char *name, size_t leaf) {
    Shape *shape = shape_of(lowerer, name, leaf);
    shape->user = lowerer->frame;
    IrValue *record = inner_new_record(lowerer);
    VEC_EACH (entry, shape->keys) {
        put(lowerer, record->data, entry->key,
            variable_get(lowerer, key_variable(lowerer, shape, entry->key)));
    }
    return record;
}

void inner_variable_set(Lowerer *lowerer, const char *name, size_t leaf, IrValue *value) {
    Shape *shape = shape_of(lowerer, name, leaf);
    const Record *record = record_of(lowerer, value);
    VEC_EACH (entry, *record) {
        if (!find(&shape->keys, entry->key)) {
            VEC_PUSH(lowerer->arena, &shape->keys, *entry);
            lowerer->frame->shape_grew |= shape->user != NULL;
        }
    }
    shape->user = lowerer->frame;
    VEC_EACH (entry, shape->keys) {
        variable_set(lowerer, key_variable(lowerer, shape, entry->key),
                     get(lowerer, record, entry->key));
    }
}

void inner_set_field(Lowerer *lowerer, IrValue *value, AwstTxnField field, IrValues values) {
    const AwstTxnFieldInfo *info = &awst_txn_fields[field];
    if (values.count >= UINT8_MAX || (info->most_values == 1 && values.count != 1)) {
        lower_error(lowerer, "`%s` cannot take %zu values", info->name, values.count);
    }
    lower_check_op(lowerer, AVM_ITXN_FIELD, info->name);
    Record *record = record_of(lowerer, value);
    put(lowerer, record, (Key){0, FIELD_PRESENT}, number(lowerer, 1));
    put(lowerer, record, (Key){0, (uint8_t)field}, number(lowerer, values.count));
    for (size_t index = 0; index < values.count; index++) {
        put(lowerer, record, (Key){0, (uint8_t)field, (uint8_t)(index + 1)}, values.items[index]);
    }
}

static size_t group_size(const Record *record) {
    size_t size = 1;
    VEC_EACH (entry, *record) {
        size = MAX(size, (size_t)entry->key.distance + 1);
    }
    return size;
}

void inner_prepend(Lowerer *lowerer, IrValue *value, const IrValue *earlier) {
    Record *record = record_of(lowerer, value);
    size_t size = group_size(record);
    const Record *added = record_of(lowerer, earlier);
    if (size + group_size(added) > MAX_GROUP_SIZE) {
        lower_error(lowerer, "a group may have at most %d transactions", MAX_GROUP_SIZE);
    }
    VEC_EACH (entry, *added) {
        Key key = entry->key;
        key.distance += size;
        put(lowerer, record, key, entry->value);
    }
}

static void set_fields(Lowerer *lowerer, IrValue *record, AwstTxnValueList fields) {
    VEC_EACH (field, fields) {
        inner_set_field(lowerer, record, field->field, lower_expr(lowerer, field->value));
    }
}

// Whether setting it would change nothing in a new transaction.
static bool is_default(AwstTxnField field, const IrValue *value) {
    if (field == TXN_ApprovalProgramPages || field == TXN_ClearStateProgramPages) {
        return ir_is_bytes(value) && value->bytes.length == 0;
    }
    bool is_allocation = field >= TXN_GlobalNumUint && field <= TXN_ExtraProgramPages;
    return ir_is(value, 0) && (is_allocation || field == TXN_OnCompletion || field == TXN_Amount ||
                               field == TXN_AssetAmount);
}

static void stage_field(Lowerer *lowerer, const Record *record, Key key, IrValue *count) {
    IrBlock *after = block_new(lowerer);
    for (key.slot = 1; find(record, key); key.slot++) {
        IrBlock *next = block_new(lowerer);
        block_branch(lowerer,
                     ir_is_number(count) ? number(lowerer, count->number >= key.slot)
                                         : EMIT(lowerer, IR_GE, count, number(lowerer, key.slot)),
                     next, after);
        block_enter(lowerer, next);
        IrValue *value = get(lowerer, record, key);
        if (!is_default(key.field, value)) {
            EMIT_EFFECT(lowerer, IR_INNER_SET, value)->immediates = awst_txn_fields[key.field].name;
        }
    }
    block_continue(lowerer, after);
}

// `starts` holds whether the next transaction is the first of its group.
static void stage(Lowerer *lowerer, const Record *record, Variable *starts) {
    for (size_t distance = group_size(record); distance-- > 0;) {
        IrBlock *after = block_if(
            lowerer, distance ? get(lowerer, record, (Key){(uint8_t)distance, FIELD_PRESENT})
                              : number(lowerer, 1));
        IrBlock *next = block_if(lowerer, variable_get(lowerer, starts));
        IrBlock *fields = block_new(lowerer);
        emit_instruction(lowerer, IR_INNER_BEGIN, (IrValues){0});
        block_jump(lowerer, fields);
        block_enter(lowerer, next);
        emit_instruction(lowerer, IR_INNER_NEXT, (IrValues){0});
        block_continue(lowerer, fields);
        variable_set(lowerer, starts, number(lowerer, 0));
        // The value that was worked out last is on top of the stack.
        for (size_t index = record->count; index-- > 0;) {
            Entry entry = record->items[index];
            if (entry.key.distance == distance && !entry.key.slot &&
                entry.key.field < TXN_FIELD_COUNT) {
                stage_field(lowerer, record, entry.key, entry.value);
            }
        }
        block_continue(lowerer, after);
    }
}

static IrValues stage_all(Lowerer *lowerer, AwstList itxns, const AwstExpr *starts_group) {
    IrValues records = {0};
    VEC_EACH (itxn, itxns) {
        values_append(lowerer, &records, lower_expr(lowerer, *itxn));
    }
    Variable *starts = variable_new(lowerer, IR_UINT);
    variable_set(lowerer, starts,
                 starts_group ? lower_value(lowerer, starts_group) : number(lowerer, 1));
    VEC_EACH (record, records) {
        stage(lowerer, record_of(lowerer, *record), starts);
    }
    return records;
}

static Variable *latest_submission(Lowerer *lowerer) {
    return variable_named(lowerer, "%submission", 0, IR_UINT);
}

void inner_note_submission(Lowerer *lowerer) {
    variable_set(lowerer, latest_submission(lowerer),
                 number(lowerer, ++lowerer->frame->submissions));
}

static void name_read(Lowerer *lowerer, IrInstruction *read, uint64_t position,
                      const char *suffix) {
    bool is_last = position == LAST_IN_GROUP;
    read->name = str_format(lowerer->arena, "%sitxn%s", is_last ? "" : "g", suffix).data;
    if (!is_last) {
        read->immediates =
            str_format(lowerer->arena, "%" PRIu64 " %s", position, read->immediates).data;
    }
}

// Reads at once each field that the function asks any result for. Unused reads are dropped later.
static IrValue *read_result(Lowerer *lowerer, uint64_t position) {
    IrValue *result = inner_new_record(lowerer);
    put(lowerer, result->data, (Key){0, FIELD_POSITION}, number(lowerer, position));
    put(lowerer, result->data, (Key){0, FIELD_SUBMISSION},
        number(lowerer, lowerer->frame->submissions));
    for (size_t field = 0; field < TXN_FIELD_COUNT; field++) {
        if (lowerer->frame->reads_field[field] && awst_txn_fields[field].most_values == 1) {
            IrValue *value =
                emit_field(lowerer, IR_OTHER, awst_txn_fields[field].name, (IrValues){0});
            name_read(lowerer, value->definition, position, "");
            value->definition->removable = true;
            put(lowerer, result->data, (Key){0, (uint8_t)field, 1}, value);
        }
    }
    return result;
}

static IrValues submit(Lowerer *lowerer, AwstList itxns) {
    IrValues records = stage_all(lowerer, itxns, NULL);
    emit_instruction(lowerer, IR_INNER_SUBMIT, (IrValues){0});
    inner_note_submission(lowerer);
    IrValues results = {0};
    uint64_t end = 0;
    for (size_t index = 0; index < records.count; index++) {
        const Record *record = record_of(lowerer, records.items[index]);
        bool is_last = index + 1 == records.count;
        for (size_t distance = 1; !is_last && distance < group_size(record); distance++) {
            if (!ir_is(get(lowerer, record, (Key){(uint8_t)distance, FIELD_PRESENT}), 1)) {
                lower_unsupported(lowerer,
                                  "a group whose size depends on the way that a program took");
            }
        }
        end += group_size(record);
        if (end > MAX_GROUP_SIZE) {
            lower_error(lowerer, "a group may have at most %d transactions", MAX_GROUP_SIZE);
        }
        VEC_PUSH(lowerer->arena, &results, read_result(lowerer, is_last ? LAST_IN_GROUP : end - 1));
    }
    return results;
}

static IrValue *only_record(Lowerer *lowerer, IrValues values) {
    if (values.count != 1) {
        lower_error(lowerer, "expected an inner transaction");
    }
    return values.items[0];
}

static IrValue *read_field(Lowerer *lowerer, const AwstInnerTransactionField *node) {
    const Record *record =
        record_of(lowerer, only_record(lowerer, lower_expr(lowerer, node->itxn)));
    const char *name = awst_txn_fields[node->field].name;
    lower_check_op(lowerer, node->array_index ? AVM_ITXNAS : AVM_ITXN, name);
    if (!node->array_index) {
        return get(lowerer, record, (Key){0, (uint8_t)node->field, 1});
    }
    IrValue *value = emit_field(lowerer, IR_OTHER, name,
                                IR_VALUES(lowerer->arena, lower_value(lowerer, node->array_index)));
    InnerRead read = {value->definition, get(lowerer, record, (Key){0, FIELD_POSITION})};
    read.submission = get(lowerer, record, (Key){0, FIELD_SUBMISSION});
    read.latest = variable_get(lowerer, latest_submission(lowerer));
    VEC_PUSH(lowerer->arena, &lowerer->frame->inner_reads, read);
    return value;
}

IrValues lower_inner(Lowerer *lowerer, const AwstExpr *expr) {
    switch (expr->kind) {
    case AWST_CREATE_INNER_TRANSACTION: {
        IrValue *record = inner_new_record(lowerer);
        set_fields(lowerer, record, expr->create_inner_transaction.fields);
        return IR_VALUES(lowerer->arena, record);
    }
    case AWST_UPDATE_INNER_TRANSACTION: {
        Place place = place_of(lowerer, expr->update_inner_transaction.itxn);
        IrValue *record = only_record(lowerer, place_read(lowerer, &place));
        set_fields(lowerer, record, expr->update_inner_transaction.fields);
        place_write(lowerer, &place, IR_VALUES(lowerer->arena, record));
        return (IrValues){0};
    }
    case AWST_STAGE_INNER_TRANSACTIONS:
        stage_all(lowerer, expr->stage_inner_transactions.itxns,
                  expr->stage_inner_transactions.start_new_group);
        return (IrValues){0};
    case AWST_SUBMIT_INNER_TRANSACTION:
        return submit(lowerer, expr->submit_inner_transaction.itxns);
    default:
        return IR_VALUES(lowerer->arena, read_field(lowerer, &expr->inner_transaction_field));
    }
}

typedef struct {
    Lowerer *lowerer;
    Map seen;
} Search;

static void find_reads(AwstNode **slot, void *data) {
    Search *search = data;
    AwstNode *node = *slot;
    context_check_stack(search->lowerer->context, node->span);
    if (node->kind == AWST_SINGLE_EVALUATION) {
        if (map_get(&search->seen, node)) {
            return;
        }
        map_put(search->lowerer->arena, &search->seen, node, node);
    } else if (node->kind == AWST_INNER_TRANSACTION_FIELD) {
        search->lowerer->frame->reads_field[node->inner_transaction_field.field] = true;
    }
    awst_each_child(node, find_reads, search);
}

void inner_begin_function(Lowerer *lowerer, const AwstNode *body) {
    MAP_EACH (entry, *lowerer->frame->shapes) {
        ((Shape *)entry->value)->user = NULL;
    }
    find_reads((AwstNode **)&body, &(Search){lowerer});
}

// Whether two values are equal on every way to their use. `assumed` is for those met in loops.
static bool always_equal(Lowerer *lowerer, IrValue *a, IrValue *b, Map *assumed) {
    a = ir_resolve(a);
    b = ir_resolve(b);
    if (a == b || a->kind == IR_UNDEFINED || map_get(assumed, a) == b) {
        return true;
    }
    if (a->kind != IR_PARAMETER || b->kind != IR_PARAMETER || a->block != b->block) {
        return false;
    }
    context_check_stack(lowerer->context, lowerer->span);
    map_put(lowerer->arena, assumed, a, b);
    size_t positions[2] = {0};
    for (size_t index = 0; index < a->block->parameters.count; index++) {
        positions[0] = a->block->parameters.items[index] == a ? index : positions[0];
        positions[1] = a->block->parameters.items[index] == b ? index : positions[1];
    }
    VEC_EACH (edge, a->block->entries) {
        IrValue **arguments = (*edge)->arguments.items;
        if (!always_equal(lowerer, arguments[positions[0]], arguments[positions[1]], assumed)) {
            return false;
        }
    }
    return true;
}

// The AVM keeps only the latest group, and an array cannot be read ahead of time.
void inner_end_function(Lowerer *lowerer, Frame *frame) {
    VEC_EACH (read, frame->inner_reads) {
        const IrValue *position = ir_resolve(read->position);
        if (!read->read->results.items[0]->block) {
            continue; // unreachable
        }
        if (!ir_is_number(position) ||
            !always_equal(lowerer, read->submission, read->latest, &(Map){0})) {
            lowerer->span = read->read->span;
            lower_error(lowerer,
                        "this array can only be read straight after its transaction is submitted");
        }
        name_read(lowerer, read->read, position->number, "as");
    }
}
