// Conversions between Data and values in Aiken's own layout.
#include "cardano/aiken/air/layout.h"

AirExpr *air_bare_data(AirBuilder *builder, int64_t tag) {
    return air_constant(builder, uplc_data_record(UPLC_HEAP(builder->arena), tag, NULL, 0));
}

AirExpr *air_unary(AirBuilder *builder, UplcBuiltin builtin, AirExpr *operand, bool can_fail) {
    return air_may_fail(builder, air_builtin(builder, builtin, operand, NULL), can_fail);
}

AirExpr *air_after(AirBuilder *builder, AirExpr *effect, AirExpr *result) {
    size_t opened = air_open(builder);
    air_bind(builder, NULL, effect);
    return air_close(builder, opened, result);
}

// Aiken cancels a decoding that is at once encoded again, along with its chance to fail.
static AirExpr *wrap(AirBuilder *builder, UplcBuiltin builtin, UplcBuiltin inverse,
                     AirExpr *value) {

    return air_is_builtin(value, inverse) ? value->operands[0]
                                          : air_unary(builder, builtin, value, false);
}

static AirExpr *encode_pair(AirBuilder *builder, AirExpr *value) {
    size_t opened = air_open(builder);
    AirExpr *pair = air_name(builder, "pair", value);
    AirExpr *items = air_nil(builder, &uplc_data_list_type);
    items = air_cons(builder, air_part(builder, AIR_SHAPE_PAIR, pair, 1), items);
    items = air_cons(builder, air_part(builder, AIR_SHAPE_PAIR, pair, 0), items);
    return air_close(builder, opened, air_unary(builder, UPLC_LIST_DATA, items, false));
}

AirExpr *air_encode(AirBuilder *builder, const AirType *type, AirExpr *value) {
    switch (type->kind) {
    case AIR_TYPE_INTEGER:
        return wrap(builder, UPLC_I_DATA, UPLC_UN_I_DATA, value);
    case AIR_TYPE_BYTES:
        return wrap(builder, UPLC_B_DATA, UPLC_UN_B_DATA, value);
    case AIR_TYPE_STRING:
        return air_unary(builder, UPLC_B_DATA, air_unary(builder, UPLC_ENCODE_UTF8, value, false),
                         false);
    case AIR_TYPE_G1:
        return air_unary(builder, UPLC_B_DATA, air_unary(builder, UPLC_G1_COMPRESS, value, false),
                         false);
    case AIR_TYPE_G2:
        return air_unary(builder, UPLC_B_DATA, air_unary(builder, UPLC_G2_COMPRESS, value, false),
                         false);
    case AIR_TYPE_BOOL: {
        AirExpr *yes = air_bare_data(builder, 1);
        return air_if(builder, value, yes, air_bare_data(builder, 0));
    }
    case AIR_TYPE_UNIT:
        return air_after(builder, value, air_bare_data(builder, 0));
    case AIR_TYPE_PAIR:
        return encode_pair(builder, value);
    default:
        if (air_type_is_map(type)) {
            return wrap(builder, UPLC_MAP_DATA, UPLC_UN_MAP_DATA, value);
        }
        if (type->kind == AIR_TYPE_LIST || type->is_row) {
            return wrap(builder, UPLC_LIST_DATA, UPLC_UN_LIST_DATA, value);
        }
        return value;
    }
}

static AirExpr *decode_pair(AirBuilder *builder, AirExpr *data, bool can_fail) {
    size_t opened = air_open(builder);
    AirExpr *items =
        air_name(builder, "items", air_unary(builder, UPLC_UN_LIST_DATA, data, can_fail));
    AirExpr *pair = air_new(builder, AIR_CONSTRUCT, 2);
    pair->shape = AIR_SHAPE_PAIR;
    for (size_t i = 0; i < 2; i++) {
        AirExpr *item = air_part(builder, AIR_SHAPE_ROW, items, i);
        pair->operands[i] = air_may_fail(builder, item, can_fail);
    }
    return air_close(builder, opened, air_seal(builder, pair));
}

AirExpr *air_decode(AirBuilder *builder, const AirType *type, AirExpr *data, bool can_fail) {
    switch (type->kind) {
    case AIR_TYPE_INTEGER:
        return air_unary(builder, UPLC_UN_I_DATA, data, can_fail);
    case AIR_TYPE_BYTES:
        return air_unary(builder, UPLC_UN_B_DATA, data, can_fail);
    case AIR_TYPE_STRING:
    case AIR_TYPE_G1:
    case AIR_TYPE_G2:
        data = air_unary(builder, UPLC_UN_B_DATA, data, can_fail);
        return air_unary(builder, air_type_reader(type), data, can_fail);
    case AIR_TYPE_BOOL: {
        AirExpr *yes = air_bool(builder, true);
        AirExpr *no = air_bool(builder, false);
        AirExpr *test = air_test(builder, AIR_SHAPE_DATA, can_fail ? NULL : type, data, 1, yes, no);
        test->keys[1] = can_fail ? AIR_OTHERWISE : 0;
        return air_may_fail(builder, test, can_fail);
    }
    case AIR_TYPE_UNIT:
        return air_after(builder, data, air_unit(builder));
    case AIR_TYPE_PAIR:
        return decode_pair(builder, data, can_fail);
    default:
        if (air_type_is_map(type)) {
            return air_unary(builder, UPLC_UN_MAP_DATA, data, can_fail);
        }
        if (type->kind == AIR_TYPE_LIST || type->is_row) {
            return air_unary(builder, UPLC_UN_LIST_DATA, data, can_fail);
        }
        return data;
    }
}
