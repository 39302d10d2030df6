// Global state, local state and boxes.
#include "algorand/avm/lower/lower.h"

typedef struct {
    IrValue *stored;
    IrValue *exists;
} Entry;

static bool keeps_numbers(const Place *place) {
    return place->kind != PLACE_BOX;
}

static IrValue *add_flag(Lowerer *lowerer, IrInstruction *instruction) {
    IrValue *flag = ir_add_result(lowerer->ir, instruction, IR_UINT);
    flag->range.high = 1;
    return flag;
}

static Entry fetch(Lowerer *lowerer, const Place *place) {
    IrValue *own = number(lowerer, 0);
    IrInstruction *read = place->kind == PLACE_GLOBAL
                              ? EMIT_EFFECT(lowerer, IR_GLOBAL_GET, own, place->key)
                          : place->kind == PLACE_LOCAL
                              ? EMIT_EFFECT(lowerer, IR_LOCAL_GET, place->account, own, place->key)
                              : EMIT_EFFECT(lowerer, IR_BOX_GET, place->key);
    // A program may always read its own global state.
    read->removable = place->kind == PLACE_GLOBAL;
    IrValue *stored = ir_add_result(lowerer->ir, read,
                                    keeps_numbers(place) ? leaf_type(place->root_type) : IR_BYTES);
    int64_t size = encoding_size(place->root_type);
    stored->is_oversize =
        place->kind == PLACE_BOX &&
        (size > AVM_MAX_BYTES || (size < 0 && place->root_type->kind == WTYPE_BYTES));
    if (stored->is_oversize) {
        stored->range.high = UINT64_MAX;
    }
    return (Entry){stored, add_flag(lowerer, read)};
}

IrValues storage_read(Lowerer *lowerer, const Place *place) {
    Entry entry = fetch(lowerer, place);
    emit_assert(lowerer, entry.exists, place->message ? place->message : "state exists");
    return codec_from_stored(lowerer, entry.stored, place->root_type, keeps_numbers(place));
}

static bool has_one_stored_size(const WType *type) {
    return type->kind != WTYPE_BIGUINT && encoding_size(type) >= 0;
}

void storage_write(Lowerer *lowerer, const Place *place, IrValues values) {
    IrValue *stored = codec_to_stored(lowerer, values, place->root_type, keeps_numbers(place));
    if (place->kind == PLACE_GLOBAL) {
        EMIT_EFFECT(lowerer, IR_GLOBAL_PUT, place->key, stored);
    } else if (place->kind == PLACE_LOCAL) {
        EMIT_EFFECT(lowerer, IR_LOCAL_PUT, place->account, place->key, stored);
    } else {
        if (!has_one_stored_size(place->root_type)) {
            EMIT(lowerer, IR_BOX_DELETE, place->key);
        }
        EMIT_EFFECT(lowerer, IR_BOX_PUT, place->key, stored);
    }
}

static Place entry_place(Lowerer *lowerer, const AwstExpr *field) {
    Place place = place_of(lowerer, field);
    if (place.kind < PLACE_GLOBAL || place.kind > PLACE_BOX || place.path.count) {
        lower_error(lowerer, "expected an entry of storage");
    }
    return place;
}

// A tuple is decoded only if it is there. Otherwise the result is `fallback`, if there is one.
static IrValues decode_if_present(Lowerer *lowerer, const Place *place, Entry entry,
                                  IrValues fallback) {
    const WType *type = place->root_type;
    if (type->kind != WTYPE_TUPLE) {
        IrValues values = codec_from_stored(lowerer, entry.stored, type, keeps_numbers(place));
        return fallback.count
                   ? IR_VALUES(lowerer->arena, EMIT(lowerer, IR_SELECT, fallback.items[0],
                                                    values.items[0], entry.exists))
                   : values;
    }
    const char *name = local_fresh_name(lowerer);
    local_set(lowerer, name, 0, type,
              fallback.count ? fallback : local_get(lowerer, local_fresh_name(lowerer), 0, type));
    IrBlock *after = block_if(lowerer, entry.exists);
    local_set(lowerer, name, 0, type,
              codec_from_stored(lowerer, entry.stored, type, keeps_numbers(place)));
    block_continue(lowerer, after);
    return local_get(lowerer, name, 0, type);
}

static IrValue *exists(Lowerer *lowerer, const Place *place) {
    if (place->kind != PLACE_BOX) {
        return fetch(lowerer, place).exists;
    }
    return add_flag(lowerer, EMIT(lowerer, IR_BOX_LENGTH, place->key)->definition);
}

static IrValues delete_entry(Lowerer *lowerer, const Place *place, const WType *result) {
    bool reports = result->kind != WTYPE_VOID;
    IrValue *existed = NULL;
    if (place->kind == PLACE_BOX) {
        existed = EMIT(lowerer, IR_BOX_DELETE, place->key);
        existed->range.high = 1;
    } else {
        existed = reports ? exists(lowerer, place) : NULL;
        emit_instruction(lowerer, place->kind == PLACE_GLOBAL ? IR_GLOBAL_DELETE : IR_LOCAL_DELETE,
                         place->kind == PLACE_GLOBAL
                             ? IR_VALUES(lowerer->arena, place->key)
                             : IR_VALUES(lowerer->arena, place->account, place->key));
    }
    return ir_values(lowerer->arena, &existed, reports);
}

static IrValue *prefixed_key(Lowerer *lowerer, const AwstMapPrefixedKeyExpression *node) {
    IrValue *prefix = lower_value(lowerer, node->prefix);
    IrValue *key =
        codec_to_stored(lowerer, lower_expr(lowerer, node->key), node->key->wtype, false);
    return EMIT(lowerer, IR_CONCAT, prefix, key);
}

IrValues lower_storage(Lowerer *lowerer, const AwstExpr *expr) {
    switch (expr->kind) {
    case AWST_MAP_PREFIXED_KEY:
        return IR_VALUES(lowerer->arena, prefixed_key(lowerer, &expr->map_prefixed_key));
    case AWST_STATE_GET: {
        Place place = entry_place(lowerer, expr->state_get.field);
        IrValues fallback = lower_expr(lowerer, expr->state_get.fallback);
        return decode_if_present(lowerer, &place, fetch(lowerer, &place), fallback);
    }
    case AWST_STATE_GET_EX: {
        Place place = entry_place(lowerer, expr->state_get_ex.field);
        Entry entry = fetch(lowerer, &place);
        IrValues values = decode_if_present(lowerer, &place, entry, (IrValues){0});
        VEC_PUSH(lowerer->arena, &values, entry.exists);
        return values;
    }
    case AWST_STATE_EXISTS: {
        Place place = entry_place(lowerer, expr->state_exists.field);
        return IR_VALUES(lowerer->arena, exists(lowerer, &place));
    }
    default: {
        Place place = entry_place(lowerer, expr->state_delete.field);
        return delete_entry(lowerer, &place, expr->wtype);
    }
    }
}
