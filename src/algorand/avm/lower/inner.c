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

IrValue *inner_new_record(Lowerer *l) {
    IrValue *value = ir_value(l->ir, IR_UNDEFINED, IR_ANY);
    value->data = ARENA_NEW(l->arena, Record);
    return value;
}

static Record *record_of(Lowerer *l, const IrValue *value) {
    if (value->kind != IR_UNDEFINED || !value->data) {
        lower_error(l, "an inner transaction cannot be passed to or returned from a subroutine");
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

static IrValue *get(Lowerer *l, const Record *record, Key key) {
    const Entry *entry = find(record, key);
    return entry ? entry->value : number(l, 0);
}

static void put(Lowerer *l, Record *record, Key key, IrValue *value) {
    Entry *entry = find(record, key);
    if (entry) {
        entry->value = value;
    } else {
        VEC_PUSH(l->arena, record, {key, value});
    }
}

typedef struct {
    Record keys;
    const Frame *user; // the attempt at lowering in which it was last used
    const char *name;
} Shape;

static Shape *shape_of(Lowerer *l, const char *name, size_t leaf) {
    Str full = str_format(l->arena, "%s%%%zu", name, leaf);
    void **slot = map_slot_str(l->arena, l->frame->shapes, full);
    if (!*slot) {
        *slot = ARENA_MAKE(l->arena, Shape, .name = full.data);
    }
    return *slot;
}

static Variable *key_variable(Lowerer *l, const Shape *shape, Key key) {
    bool is_number = key.slot == 0 || key.field >= TXN_FIELD_COUNT;
    return variable_named(l, shape->name, key_number(key), is_number ? IR_UINT : IR_ANY);
}

IrValue *inner_variable_get(Lowerer *l, const char *name, size_t leaf) {
    Shape *shape = shape_of(l, name, leaf);
    shape->user = l->frame;
    IrValue *record = inner_new_record(l);
    VEC_EACH (entry, shape->keys) {
        put(l, record->data, entry->key, variable_get(l, key_variable(l, shape, entry->key)));
    }
    return record;
}

void inner_variable_set(Lowerer *l, const char *name, size_t leaf, IrValue *value) {
    Shape *shape = shape_of(l, name, leaf);
    const Record *record = record_of(l, value);
    VEC_EACH (entry, *record) {
        if (!find(&shape->keys, entry->key)) {
            VEC_PUSH(l->arena, &shape->keys, *entry);
            l->frame->shape_grew |= shape->user != NULL;
        }
    }
    shape->user = l->frame;
    VEC_EACH (entry, shape->keys) {
        variable_set(l, key_variable(l, shape, entry->key), get(l, record, entry->key));
    }
}

void inner_set_field(Lowerer *l, IrValue *value, AwstTxnField field, IrValues values) {
    const AwstTxnFieldInfo *info = &awst_txn_fields[field];
    if (values.count >= UINT8_MAX || (info->most_values == 1 && values.count != 1)) {
        lower_error(l, "`%s` cannot take %zu values", info->name, values.count);
    }
    lower_check_op(l, AVM_ITXN_FIELD, info->name);
    Record *record = record_of(l, value);
    put(l, record, (Key){0, FIELD_PRESENT}, number(l, 1));
    put(l, record, (Key){0, (uint8_t)field}, number(l, values.count));
    for (size_t index = 0; index < values.count; index++) {
        put(l, record, (Key){0, (uint8_t)field, (uint8_t)(index + 1)}, values.items[index]);
    }
}

static size_t group_size(const Record *record) {
    size_t size = 1;
    VEC_EACH (entry, *record) {
        size = MAX(size, (size_t)entry->key.distance + 1);
    }
    return size;
}

void inner_prepend(Lowerer *l, IrValue *value, const IrValue *earlier) {
    Record *record = record_of(l, value);
    size_t size = group_size(record);
    const Record *added = record_of(l, earlier);
    if (size + group_size(added) > MAX_GROUP_SIZE) {
        lower_error(l, "a group may have at most %d transactions", MAX_GROUP_SIZE);
    }
    VEC_EACH (entry, *added) {
        Key key = entry->key;
        key.distance += size;
        put(l, record, key, entry->value);
    }
}

static void set_fields(Lowerer *l, IrValue *record, AwstTxnValueList fields) {
    VEC_EACH (field, fields) {
        inner_set_field(l, record, field->field, lower_expr(l, field->value));
    }
}

static void stage_field(Lowerer *l, const Record *record, Key key, IrValue *count) {
    IrBlock *after = block_new(l);
    for (key.slot = 1; find(record, key); key.slot++) {
        IrBlock *next = block_new(l);
        block_branch(l, ir_is_number(count) ? number(l, count->number >= key.slot)
                                            : EMIT(l, IR_GE, count, number(l, key.slot)),
                     next, after);
        block_enter(l, next);
        EMIT_EFFECT(l, IR_INNER_SET, get(l, record, key))->immediates = awst_txn_fields[key.field].name;
    }
    block_continue(l, after);
}

// `starts` holds whether the next transaction is the first of its group.
static void stage(Lowerer *l, const Record *record, Variable *starts) {
    for (size_t distance = group_size(record); distance-- > 0;) {
        IrBlock *after = block_if(
            l, distance ? get(l, record, (Key){(uint8_t)distance, FIELD_PRESENT}) : number(l, 1));
        IrBlock *next = block_if(l, variable_get(l, starts));
        IrBlock *fields = block_new(l);
        emit_instruction(l, IR_INNER_BEGIN, (IrValues){0});
        block_jump(l, fields);
        block_enter(l, next);
        emit_instruction(l, IR_INNER_NEXT, (IrValues){0});
        block_continue(l, fields);
        variable_set(l, starts, number(l, 0));
        // The value that was worked out last is on top of the stack.
        for (size_t index = record->count; index-- > 0;) {
            Entry entry = record->items[index];
            if (entry.key.distance == distance && !entry.key.slot && entry.key.field < TXN_FIELD_COUNT) {
                stage_field(l, record, entry.key, entry.value);
            }
        }
        block_continue(l, after);
    }
}

static IrValues stage_all(Lowerer *l, AwstList itxns, const AwstExpr *starts_group) {
    IrValues records = {0};
    VEC_EACH (itxn, itxns) {
        values_append(l, &records, lower_expr(l, *itxn));
    }
    Variable *starts = variable_new(l, IR_UINT);
    variable_set(l, starts, starts_group ? lower_value(l, starts_group) : number(l, 1));
    VEC_EACH (record, records) {
        stage(l, record_of(l, *record), starts);
    }
    return records;
}

static Variable *latest_submission(Lowerer *l) {
    return variable_named(l, "%submission", 0, IR_UINT);
}

void inner_note_submission(Lowerer *l) {
    variable_set(l, latest_submission(l), number(l, ++l->frame->submissions));
}

static void name_read(Lowerer *l, IrInstruction *read, uint64_t position, const char *suffix) {
    bool is_last = position == LAST_IN_GROUP;
    read->name = str_format(l->arena, "%sitxn%s", is_last ? "" : "g", suffix).data;
    if (!is_last) {
        read->immediates = str_format(l->arena, "%" PRIu64 " %s", position, read->immediates).data;
    }
}

// Reads at once each field that the function asks any result for. Unused reads are dropped later.
static IrValue *read_result(Lowerer *l, uint64_t position) {
    IrValue *result = inner_new_record(l);
    put(l, result->data, (Key){0, FIELD_POSITION}, number(l, position));
    put(l, result->data, (Key){0, FIELD_SUBMISSION}, number(l, l->frame->submissions));
    for (size_t field = 0; field < TXN_FIELD_COUNT; field++) {
        if (l->frame->reads_field[field] && awst_txn_fields[field].most_values == 1) {
            IrValue *value = emit_field(l, IR_OTHER, awst_txn_fields[field].name, (IrValues){0});
            name_read(l, value->definition, position, "");
            value->definition->removable = true;
            put(l, result->data, (Key){0, (uint8_t)field, 1}, value);
        }
    }
    return result;
}

static IrValues submit(Lowerer *l, AwstList itxns) {
    IrValues records = stage_all(l, itxns, NULL);
    emit_instruction(l, IR_INNER_SUBMIT, (IrValues){0});
    inner_note_submission(l);
    IrValues results = {0};
    uint64_t end = 0;
    for (size_t index = 0; index < records.count; index++) {
        const Record *record = record_of(l, records.items[index]);
        bool is_last = index + 1 == records.count;
        for (size_t distance = 1; !is_last && distance < group_size(record); distance++) {
            if (!ir_is(get(l, record, (Key){(uint8_t)distance, FIELD_PRESENT}), 1)) {
                lower_unsupported(l, "a group whose size depends on the way that a program took");
            }
        }
        end += group_size(record);
        if (end > MAX_GROUP_SIZE) {
            lower_error(l, "a group may have at most %d transactions", MAX_GROUP_SIZE);
        }
        VEC_PUSH(l->arena, &results, read_result(l, is_last ? LAST_IN_GROUP : end - 1));
    }
    return results;
}

static IrValue *only_record(Lowerer *l, IrValues values) {
    if (values.count != 1) {
        lower_error(l, "expected an inner transaction");
    }
    return values.items[0];
}

static IrValue *read_field(Lowerer *l, const AwstInnerTransactionField *node) {
    const Record *record = record_of(l, only_record(l, lower_expr(l, node->itxn)));
    const char *name = awst_txn_fields[node->field].name;
    lower_check_op(l, node->array_index ? AVM_ITXNAS : AVM_ITXN, name);
    if (!node->array_index) {
        return get(l, record, (Key){0, (uint8_t)node->field, 1});
    }
    IrValue *value = emit_field(l, IR_OTHER, name, IR_VALUES(l->arena, lower_value(l, node->array_index)));
    InnerRead read = {value->definition, get(l, record, (Key){0, FIELD_POSITION})};
    read.submission = get(l, record, (Key){0, FIELD_SUBMISSION});
    read.latest = variable_get(l, latest_submission(l));
    VEC_PUSH(l->arena, &l->frame->inner_reads, read);
    return value;
}

IrValues lower_inner(Lowerer *l, const AwstExpr *expr) {
    switch (expr->kind) {
    case AWST_CREATE_INNER_TRANSACTION: {
        IrValue *record = inner_new_record(l);
        set_fields(l, record, expr->create_inner_transaction.fields);
        return IR_VALUES(l->arena, record);
    }
    case AWST_UPDATE_INNER_TRANSACTION: {
        Place place = place_of(l, expr->update_inner_transaction.itxn);
        IrValue *record = only_record(l, place_read(l, &place));
        set_fields(l, record, expr->update_inner_transaction.fields);
        place_write(l, &place, IR_VALUES(l->arena, record));
        return (IrValues){0};
    }
    case AWST_STAGE_INNER_TRANSACTIONS:
        stage_all(l, expr->stage_inner_transactions.itxns, expr->stage_inner_transactions.start_new_group);
        return (IrValues){0};
    case AWST_SUBMIT_INNER_TRANSACTION:
        return submit(l, expr->submit_inner_transaction.itxns);
    default:
        return IR_VALUES(l->arena, read_field(l, &expr->inner_transaction_field));
    }
}

typedef struct {
    Lowerer *l;
    Map seen;
} Search;

static void find_reads(AwstNode **slot, void *data) {
    Search *search = data;
    AwstNode *node = *slot;
    context_check_stack(search->l->context, node->span);
    if (node->kind == AWST_SINGLE_EVALUATION) {
        if (map_get(&search->seen, node)) {
            return;
        }
        map_put(search->l->arena, &search->seen, node, node);
    } else if (node->kind == AWST_INNER_TRANSACTION_FIELD) {
        search->l->frame->reads_field[node->inner_transaction_field.field] = true;
    }
    awst_each_child(node, find_reads, search);
}

void inner_begin_function(Lowerer *l, const AwstNode *body) {
    MAP_EACH (entry, *l->frame->shapes) {
        ((Shape *)entry->value)->user = NULL;
    }
    find_reads((AwstNode **)&body, &(Search){l});
}

// Whether two values are equal on every way to their use. `assumed` is for those met in loops.
static bool always_equal(Lowerer *l, IrValue *a, IrValue *b, Map *assumed) {
    a = ir_resolve(a);
    b = ir_resolve(b);
    if (a == b || a->kind == IR_UNDEFINED || map_get(assumed, a) == b) {
        return true;
    }
    if (a->kind != IR_PARAMETER || b->kind != IR_PARAMETER || a->block != b->block) {
        return false;
    }
    context_check_stack(l->context, l->span);
    map_put(l->arena, assumed, a, b);
    size_t positions[2] = {0};
    for (size_t index = 0; index < a->block->parameters.count; index++) {
        positions[0] = a->block->parameters.items[index] == a ? index : positions[0];
        positions[1] = a->block->parameters.items[index] == b ? index : positions[1];
    }
    VEC_EACH (edge, a->block->entries) {
        IrValue **arguments = (*edge)->arguments.items;
        if (!always_equal(l, arguments[positions[0]], arguments[positions[1]], assumed)) {
            return false;
        }
    }
    return true;
}

// The AVM keeps only the latest group, and an array cannot be read ahead of time.
void inner_end_function(Lowerer *l, Frame *frame) {
    VEC_EACH (read, frame->inner_reads) {
        const IrValue *position = ir_resolve(read->position);
        if (!read->read->results.items[0]->block) {
            continue; // unreachable
        }
        if (!ir_is_number(position) || !always_equal(l, read->submission, read->latest, &(Map){0})) {
            l->span = read->read->span;
            lower_error(l, "this array can only be read straight after its transaction is submitted");
        }
        name_read(l, read->read, position->number, "as");
    }
}
