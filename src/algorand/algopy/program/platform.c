// Tests of `sys.version_info` and `sys.platform` in a module's `if`, which a type checker decides
// without running anything. The answers are those of Python 3.12 on Linux, on every machine.
#include "algorand/algopy/body/body.h"

static const int64_t version[] = {3, 12};
#define PLATFORM "linux"

static bool is_sys(Module *module, const PyNode *node, const char *member) {
    if (node->kind != PY_ATTRIBUTE || !name_is(node->attribute.attr, member)) {
        return false;
    }
    const Symbol *base = module_peek(module, node->attribute.value);
    return base && base->kind == SYMBOL_MODULE && name_is(base->module->name, "sys");
}

static Builder *written_constant(Module *module, const PyNode *node) {
    return node->kind == PY_CONSTANT ? constant_evaluate(module, node)
                                     : builder_of_none(module->program->library, node->span);
}

// An absent `node` leaves `value`.
static bool written_number(Module *module, const PyNode *node, int64_t *value) {
    BigInt number;
    return !node || (builder_int_value(written_constant(module, node), &number) &&
                     bigint_to_i64(number, value));
}

// The part of the version that `node` picks: from `begin` up to `end`.
static bool version_part(Module *module, const PyNode *node, int64_t *begin, int64_t *end) {
    *begin = 0;
    *end = COUNT_OF(version);
    if (node->kind != PY_SUBSCRIPT) {
        return is_sys(module, node, "version_info");
    }
    const PyNode *index = node->subscript.slice;
    if (!is_sys(module, node->subscript.value, "version_info")) {
        return false;
    }
    if (index->kind != PY_SLICE) {
        bool valid = written_number(module, index, begin) && *begin < *end;
        *end = valid ? *begin + 1 : 0;
        return valid;
    }
    return !index->slice.step && written_number(module, index->slice.lower, begin) &&
           written_number(module, index->slice.upper, end) && *end <= (int64_t)COUNT_OF(version);
}

// How `left`, which asks about the system, is ordered against `right`.
static bool system_order(Module *module, const PyNode *left, PyNode *right, int *order) {
    Str text;
    if (is_sys(module, left, "platform") &&
        builder_str_value(written_constant(module, right), &text)) {
        *order = str_compare(STR(PLATFORM), text);
        return true;
    }
    int64_t at = 0;
    int64_t end = 0;
    if (!version_part(module, left, &at, &end)) {
        return false;
    }
    PyNodeList items = right->kind == PY_TUPLE ? right->tuple.elts : (PyNodeList){&right, 1};
    *order = 0;
    VEC_EACH (item, items) {
        int64_t number = 0;
        if (at >= end || !written_number(module, *item, &number)) {
            return false;
        }
        *order = *order ? *order : (version[at] > number) - (version[at] < number);
        at++;
    }
    *order = *order ? *order : at < end;
    return true;
}

static bool decide_comparison(Module *module, const PyNode *test, bool *holds) {
    int order = 0;
    if (test->compare.ops.count != 1) {
        return false;
    }
    PyNode *left = test->compare.left;
    PyNode *right = test->compare.comparators.items[0];
    if (system_order(module, right, left, &order)) {
        order = -order;
    } else if (!system_order(module, left, right, &order)) {
        return false;
    }
    const bool results[] = {[PY_OP_EQ] = order == 0,
                            [PY_OP_NOT_EQ] = order != 0,
                            [PY_OP_LT] = order<0, [PY_OP_LT_E] = order <= 0, [PY_OP_GT] = order> 0,
                            [PY_OP_GT_E] = order >= 0};
    size_t op = test->compare.ops.items[0];
    *holds = op < COUNT_OF(results) && results[op];
    return op < COUNT_OF(results);
}

static bool decide_prefix(Module *module, const PyNode *call, bool *holds) {
    const PyNode *callee = call->call.func;
    Str prefix;
    if (callee->kind != PY_ATTRIBUTE || !name_is(callee->attribute.attr, "startswith") ||
        !is_sys(module, callee->attribute.value, "platform") || call->call.args.count != 1 ||
        !builder_str_value(written_constant(module, call->call.args.items[0]), &prefix)) {
        return false;
    }
    *holds = str_starts_with(STR(PLATFORM), prefix);
    return true;
}

bool platform_decide(Module *module, const PyNode *test, bool *holds) {
    context_check_stack(module->program->context, test->span);
    switch (test->kind) {
    case PY_COMPARE:
        return decide_comparison(module, test, holds);
    case PY_CALL:
        return decide_prefix(module, test, holds);
    case PY_UNARY_OP:
        if (test->unary_op.op != PY_OP_NOT ||
            !platform_decide(module, test->unary_op.operand, holds)) {
            return false;
        }
        *holds = !*holds;
        return true;
    case PY_BOOL_OP:
        VEC_EACH (operand, test->bool_op.values) {
            if (!platform_decide(module, *operand, holds)) {
                return false;
            }
            if (*holds == (test->bool_op.op == PY_OP_OR)) {
                break;
            }
        }
        return true;
    default:
        return false;
    }
}
