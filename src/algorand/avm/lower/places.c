// Places: variables and entries of storage, and the parts of them that items and indices name.
#include "algorand/avm/lower/lower.h"

// What is known of a SingleEvaluation after its first use.
typedef struct {
    Place place;
    const char *name; // of the variable that holds its value, once that has been read
} Evaluation;

static Place locate(Lowerer *lowerer, const AwstExpr *expr, bool only_reads);

Place place_of_values(const WType *type, IrValues values) {
    return (Place){PLACE_VALUE, type, values};
}

const WType *place_type(const Place *place) {
    return place->path.count ? step_type(VEC_LAST(place->path)) : place->root_type;
}

static Place add_step(Lowerer *lowerer, Place place, Step step) {
    Path path = {0};
    VEC_EACH (earlier, place.path) {
        VEC_PUSH(lowerer->arena, &path, *earlier);
    }
    VEC_PUSH(lowerer->arena, &path, step);
    place.path = path;
    return place;
}

static Place place_item(Lowerer *lowerer, Place place, size_t index) {
    const WType *tuple = place_type(&place);
    if (!encoding_is_tuple(tuple) || index >= tuple->items.count) {
        lower_error(lowerer, "`%s` has no such item", tuple->name);
    }
    if (tuple->kind != WTYPE_TUPLE || place.path.count || place.kind > PLACE_VARIABLE) {
        return add_step(lowerer, place, (Step){tuple, index});
    }
    if (place.kind == PLACE_VALUE) {
        place.values = tuple_item_values(lowerer, tuple, place.values, index);
    }
    place.first_leaf += tuple_item_leaf(lowerer, tuple, index);
    place.root_type = tuple->items.items[index];
    return place;
}

Place place_of_elements(Lowerer *lowerer, Place array) {
    const WType *type = place_type(&array);
    if (array.kind == PLACE_UNSHARED && array.path.count == 0) {
        return array;
    }
    if (type->kind == WTYPE_REFERENCE_ARRAY) {
        return (Place){PLACE_SLOT, type, .key = place_read(lowerer, &array).items[0]};
    }
    if (!encoding_element(type)) {
        lower_error(lowerer, "expected an array, found `%s`", type->name);
    }
    return wtype_is_arc4(type) ? array : place_of_values(type, place_read(lowerer, &array));
}

Place place_element(Lowerer *lowerer, Place elements, IrValue *index, bool is_in_bounds) {
    return add_step(lowerer, elements, (Step){place_type(&elements), 0, index, is_in_bounds});
}

static size_t item_named(const WType *tuple, const char *name) {
    size_t index = 0;
    while (index < tuple->item_names.count && strcmp(tuple->item_names.items[index], name) != 0) {
        index++;
    }
    return index < tuple->item_names.count ? index : SIZE_MAX;
}

static Evaluation *evaluation_of(Lowerer *lowerer, const AwstExpr *expr) {
    Str key = {(const char *)&expr->single_evaluation.id, sizeof(int64_t)};
    Evaluation *evaluation = map_get_str(&lowerer->frame->evaluations, key);
    if (!evaluation) {
        evaluation = ARENA_NEW(lowerer->arena, Evaluation);
        evaluation->place = place_of(lowerer, expr->single_evaluation.source);
        map_put_str(lowerer->arena, &lowerer->frame->evaluations, key, evaluation);
    }
    return evaluation;
}

IrValues lower_single_evaluation(Lowerer *lowerer, const AwstExpr *expr) {
    Evaluation *evaluation = evaluation_of(lowerer, expr);
    if (!evaluation->name) {
        IrValues values = place_read(lowerer, &evaluation->place);
        evaluation->name = local_fresh_name(lowerer);
        local_set(lowerer, evaluation->name, 0, expr->wtype, values);
    }
    return local_get(lowerer, evaluation->name, 0, expr->wtype);
}

static Place locate_evaluation(Lowerer *lowerer, const AwstExpr *expr, bool only_reads) {
    const Evaluation *evaluation = evaluation_of(lowerer, expr);
    // A value in a box may be too large to fetch.
    bool stays = evaluation->place.kind == PLACE_BOX && !evaluation->name &&
                 (expr->wtype->element || encoding_size(expr->wtype) > AVM_MAX_BYTES);
    stays |= evaluation->place.kind == PLACE_UNSHARED && evaluation->place.path.count == 0;
    return !only_reads || stays
               ? evaluation->place
               : place_of_values(expr->wtype, lower_single_evaluation(lowerer, expr));
}

static Place locate_root(Lowerer *lowerer, const AwstExpr *expr) {
    Place place = {.root_type = expr->wtype};
    switch (expr->kind) {
    case AWST_VAR:
        place.kind = sharing_is_unshared(lowerer, expr) ? PLACE_UNSHARED : PLACE_VARIABLE;
        place.name = expr->var.name;
        break;
    case AWST_APP_STATE:
        place.kind = PLACE_GLOBAL;
        place.key = lower_value(lowerer, expr->app_state.key);
        place.message = expr->app_state.exists_assertion_message;
        break;
    case AWST_APP_ACCOUNT_STATE:
        place.kind = PLACE_LOCAL;
        place.account = lower_value(lowerer, expr->app_account_state.account);
        place.key = lower_value(lowerer, expr->app_account_state.key);
        place.message = expr->app_account_state.exists_assertion_message;
        break;
    case AWST_BOX_VALUE:
        place.kind = PLACE_BOX;
        place.key = lower_value(lowerer, expr->box_value.key);
        place.message = expr->box_value.exists_assertion_message;
        break;
    default:
        place.values = lower_expr(lowerer, expr);
    }
    return place;
}

static Place locate_part(Lowerer *lowerer, const AwstExpr *expr, bool only_reads) {
    switch (expr->kind) {
    case AWST_FIELD:
        return place_item(lowerer, locate(lowerer, expr->field.base, only_reads),
                          item_named(expr->field.base->wtype, expr->field.name));
    case AWST_TUPLE_ITEM: {
        int64_t index = expr->tuple_item.index;
        index += index < 0 ? (int64_t)expr->tuple_item.base->wtype->items.count : 0;
        return place_item(lowerer, locate(lowerer, expr->tuple_item.base, only_reads),
                          (size_t)index);
    }
    case AWST_INDEX: {
        Place elements = place_of_elements(lowerer, locate(lowerer, expr->index.base, only_reads));
        return place_element(lowerer, elements, lower_value(lowerer, expr->index.index), false);
    }
    case AWST_SINGLE_EVALUATION:
        return locate_evaluation(lowerer, expr, only_reads);
    default: {
        Place place = locate_root(lowerer, expr);
        if (only_reads && place.kind != PLACE_VALUE && place.kind < PLACE_BOX) {
            return place_of_values(expr->wtype, place_read(lowerer, &place));
        }
        return place;
    }
    }
}

static Place locate(Lowerer *lowerer, const AwstExpr *expr, bool only_reads) {
    context_check_stack(lowerer->context, expr->span);
    Span outer = lowerer->span;
    lowerer->span = expr->span.source ? expr->span : outer;
    Place place = locate_part(lowerer, expr, only_reads);
    lowerer->span = outer;
    return place;
}

Place place_of(Lowerer *lowerer, const AwstExpr *expr) {
    return locate(lowerer, expr, false);
}

Place place_to_read(Lowerer *lowerer, const AwstExpr *expr) {
    return locate(lowerer, expr, true);
}

static IrValues read_root(Lowerer *lowerer, const Place *place) {
    switch (place->kind) {
    case PLACE_VALUE:
        return place->values;
    case PLACE_VARIABLE:
        return local_get(lowerer, place->name, place->first_leaf, place->root_type);
    case PLACE_UNSHARED:
        return local_get(lowerer, place->name, 0, &wtype_bytes);
    case PLACE_SLOT:
        return IR_VALUES(
            lowerer->arena,
            ir_add_result(lowerer->ir, EMIT_EFFECT(lowerer, IR_LOAD, place->key), IR_BYTES));
    default:
        return storage_read(lowerer, place);
    }
}

static void write_root(Lowerer *lowerer, const Place *place, IrValues values) {
    if (place->kind == PLACE_VARIABLE) {
        local_set(lowerer, place->name, place->first_leaf, place->root_type, values);
        parameter_note_change(lowerer, place->name, true);
    } else if (place->kind == PLACE_UNSHARED) {
        local_set(lowerer, place->name, 0, &wtype_bytes, values);
    } else if (place->kind == PLACE_SLOT) {
        EMIT_EFFECT(lowerer, IR_STORE, place->key, values.items[0]);
    } else if (place->kind != PLACE_VALUE) {
        storage_write(lowerer, place, values);
    }
}

// The root, as the bytes that hold it.
static Place as_bytes(const Place *place) {
    Place root = *place;
    root.root_type = &wtype_bytes;
    return root;
}

Store place_open(Lowerer *lowerer, const Place *place) {
    if (place->kind == PLACE_BOX) {
        return (Store){.box = place->key, .message = place->message};
    }
    Place root = as_bytes(place);
    return (Store){read_root(lowerer, &root).items[0]};
}

void place_close(Lowerer *lowerer, const Place *place, Store store) {
    if (!store.box) {
        Place root = as_bytes(place);
        write_root(lowerer, &root, IR_VALUES(lowerer->arena, store.bytes));
    }
}

IrValues place_read(Lowerer *lowerer, const Place *place) {
    return place->path.count ? part_read(lowerer, place_open(lowerer, place), place->path)
                             : read_root(lowerer, place);
}

void place_write(Lowerer *lowerer, const Place *place, IrValues values) {
    if (place->path.count == 0) {
        write_root(lowerer, place, values);
        return;
    }
    Store store = place_open(lowerer, place);
    part_write(lowerer, &store, place->path, values);
    place_close(lowerer, place, store);
}
