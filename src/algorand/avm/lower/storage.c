// Global state, local state and boxes.
#include "algorand/avm/lower/lower.h"

typedef struct {
    IrValue *stored;
    IrValue *exists;
} Entry;

static bool keeps_numbers(const Place *place) {
    return place->kind != PLACE_BOX;
}

static IrValue *add_flag(Lowerer *l, IrInstruction *instruction) {
    IrValue *flag = ir_add_result(l->ir, instruction, IR_UINT);
    flag->range.high = 1;
    return flag;
}

static Entry fetch(Lowerer *l, const Place *place) {
    IrValue *own = number(l, 0);
    IrInstruction *read =
        place->kind == PLACE_GLOBAL  ? EMIT_EFFECT(l, IR_GLOBAL_GET, own, place->key)
        : place->kind == PLACE_LOCAL ? EMIT_EFFECT(l, IR_LOCAL_GET, place->account, own, place->key)
                                     : EMIT_EFFECT(l, IR_BOX_GET, place->key);
    // A program may always read its own global state.
    read->removable = place->kind == PLACE_GLOBAL;
    IrValue *stored =
        ir_add_result(l->ir, read, keeps_numbers(place) ? leaf_type(place->root_type) : IR_BYTES);
    stored->is_oversize =
        place->kind == PLACE_BOX && encoding_size(place->root_type) > AVM_MAX_BYTES;
    if (stored->is_oversize) {
        stored->range.high = UINT64_MAX;
    }
    return (Entry){stored, add_flag(l, read)};
}

IrValues storage_read(Lowerer *l, const Place *place) {
    Entry entry = fetch(l, place);
    emit_assert(l, entry.exists, place->message ? place->message : "state exists");
    return codec_from_stored(l, entry.stored, place->root_type, keeps_numbers(place));
}

static bool has_one_stored_size(const WType *type) {
    return type->kind != WTYPE_BIGUINT && encoding_size(type) >= 0;
}

void storage_write(Lowerer *l, const Place *place, IrValues values) {
    IrValue *stored = codec_to_stored(l, values, place->root_type, keeps_numbers(place));
    if (place->kind == PLACE_GLOBAL) {
        EMIT_EFFECT(l, IR_GLOBAL_PUT, place->key, stored);
    } else if (place->kind == PLACE_LOCAL) {
        EMIT_EFFECT(l, IR_LOCAL_PUT, place->account, place->key, stored);
    } else {
        if (!has_one_stored_size(place->root_type)) {
            EMIT(l, IR_BOX_DELETE, place->key);
        }
        EMIT_EFFECT(l, IR_BOX_PUT, place->key, stored);
    }
}

static Place entry_place(Lowerer *l, const AwstExpr *field) {
    Place place = place_of(l, field);
    if (place.kind < PLACE_GLOBAL || place.kind > PLACE_BOX || place.path.count) {
        lower_error(l, "expected an entry of storage");
    }
    return place;
}

// A tuple is decoded only if it is there. Otherwise the result is `fallback`, if there is one.
static IrValues decode_if_present(Lowerer *l, const Place *place, Entry entry, IrValues fallback) {
    const WType *type = place->root_type;
    if (type->kind != WTYPE_TUPLE) {
        IrValues values = codec_from_stored(l, entry.stored, type, keeps_numbers(place));
        return fallback.count ? IR_VALUES(l->arena, EMIT(l, IR_SELECT, fallback.items[0],
                                                         values.items[0], entry.exists))
                              : values;
    }
    const char *name = local_fresh_name(l);
    local_set(l, name, 0, type,
              fallback.count ? fallback : local_get(l, local_fresh_name(l), 0, type));
    IrBlock *after = block_if(l, entry.exists);
    local_set(l, name, 0, type, codec_from_stored(l, entry.stored, type, keeps_numbers(place)));
    block_continue(l, after);
    return local_get(l, name, 0, type);
}

static IrValue *exists(Lowerer *l, const Place *place) {
    if (place->kind != PLACE_BOX) {
        return fetch(l, place).exists;
    }
    return add_flag(l, EMIT(l, IR_BOX_LENGTH, place->key)->definition);
}

static IrValues delete_entry(Lowerer *l, const Place *place, const WType *result) {
    bool reports = result->kind != WTYPE_VOID;
    IrValue *existed = NULL;
    if (place->kind == PLACE_BOX) {
        existed = EMIT(l, IR_BOX_DELETE, place->key);
        existed->range.high = 1;
    } else {
        existed = reports ? exists(l, place) : NULL;
        emit_instruction(l, place->kind == PLACE_GLOBAL ? IR_GLOBAL_DELETE : IR_LOCAL_DELETE,
                         place->kind == PLACE_GLOBAL
                             ? IR_VALUES(l->arena, place->key)
                             : IR_VALUES(l->arena, place->account, place->key));
    }
    return ir_values(l->arena, &existed, reports);
}

static IrValue *prefixed_key(Lowerer *l, const AwstMapPrefixedKeyExpression *node) {
    IrValue *prefix = lower_value(l, node->prefix);
    IrValue *key = codec_to_stored(l, lower_expr(l, node->key), node->key->wtype, false);
    return EMIT(l, IR_CONCAT, prefix, key);
}

IrValues lower_storage(Lowerer *l, const AwstExpr *expr) {
    switch (expr->kind) {
    case AWST_MAP_PREFIXED_KEY:
        return IR_VALUES(l->arena, prefixed_key(l, &expr->map_prefixed_key));
    case AWST_STATE_GET: {
        Place place = entry_place(l, expr->state_get.field);
        IrValues fallback = lower_expr(l, expr->state_get.fallback);
        return decode_if_present(l, &place, fetch(l, &place), fallback);
    }
    case AWST_STATE_GET_EX: {
        Place place = entry_place(l, expr->state_get_ex.field);
        Entry entry = fetch(l, &place);
        IrValues values = decode_if_present(l, &place, entry, (IrValues){0});
        VEC_PUSH(l->arena, &values, entry.exists);
        return values;
    }
    case AWST_STATE_EXISTS: {
        Place place = entry_place(l, expr->state_exists.field);
        return IR_VALUES(l->arena, exists(l, &place));
    }
    default: {
        Place place = entry_place(l, expr->state_delete.field);
        return delete_entry(l, &place, expr->wtype);
    }
    }
}
