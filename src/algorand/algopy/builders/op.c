// Members that run one op of the AVM.
#include "algorand/algopy/builders/op.h"

// An immediate that is a number takes one byte.
static bool immediate_byte(const Builder *argument, int64_t *value) {
    BigInt number;
    return builder_int_value(argument, &number) && bigint_to_i64(number, value) && *value >= 0 &&
           *value <= UINT8_MAX;
}

Builder *build_op(Call *call) {
    Arena *arena = call->library->arena;
    AwstExpr *expr = AWST_NEW(arena, IntrinsicCall, call->span, call->result->wtype,
                              .op_code = call->member->op);
    AwstIntrinsicCall *op = &expr->intrinsic_call;
    if (call->self && call->self->expr) {
        VEC_PUSH(arena, &op->stack_args, call->self->expr);
    }
    for (size_t i = 0; i < call->arguments.count; i++) {
        const Builder *argument = call->values[i];
        AwstImmediate immediate = {0};
        if (!call->self && call->written.items[i].value->type == &pytype_bool &&
            argument->type != &pytype_bool) {
            return library_error(call->library, argument->span,
                                 "this op takes a number here, not a `bool`");
        }
        if (argument->expr) {
            VEC_PUSH(arena, &op->stack_args, argument->expr);
            continue;
        }
        if (argument->type->kind == PYTYPE_OP_OPTION) {
            immediate.name = argument->data;
        } else if (!immediate_byte(argument, &immediate.number)) {
            return library_error(call->library, argument->span,
                                 "expected one constant from 0 to %d", UINT8_MAX);
        }
        VEC_PUSH(arena, &op->immediates, immediate);
    }
    if (call->member->immediate) {
        VEC_PUSH(arena, &op->immediates, (AwstImmediate){.name = call->member->immediate});
    }
    return call_result(call, expr);
}

Builder *build_checked_op(Call *call, const char *op, AwstList operands, const char *comment) {
    Library *library = call->library;
    AwstExpr *pair = expr_op(library, call->span, wtype_maybe(library, call->result->wtype), op,
                             call->member->immediate, operands);
    return call_result(call, expr_checked(library, call->span, pair, comment));
}

// With two small literals this is the op `extract`, for which a length of 0 means the rest.
Builder *build_extract(Call *call) {
    int64_t start = 0;
    int64_t length = 0;
    if (immediate_byte(call->written.items[1].value, &start) &&
        immediate_byte(call->written.items[2].value, &length)) {
        return call_result(
            call, expr_extract(call->library, call->span, call->values[0]->expr, start, length));
    }
    return build_op(call);
}

Builder *build_err(Call *call) {
    const char *message = call_text(call, 0);
    return call_result(call,
                       AWST_NEW(call->library->arena, AssertExpression, call->span, &wtype_void,
                                .error_message = message ? str_from(message) : (Str){0},
                                .is_explicit = true));
}

Builder *build_option(Call *call) {
    Builder *option =
        builder_create(call->library, &class_opaque.actions, call->member->immediate, call->span);
    option->type = call->type;
    return option;
}
