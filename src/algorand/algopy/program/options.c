// The keyword options of decorators and classes, whose values are known at compile time.
#include "algorand/algopy/body/body.h"

#include <inttypes.h>

#define SLOT_COUNT 256

static void refuse_value(Scope *scope, const Builder *value, const char *expected) {
    if (!builder_is_poison(value)) {
        library_error(scope->library, value->span, "expected %s, found %s", expected,
                      builder_describe(scope->library, value));
    }
}

static bool read_int(Scope *scope, const PyNode *node, int64_t *number) {
    Builder *value = expression_build(scope, node);
    BigInt integer;
    bool flag = false;
    if (builder_bool_value(value, &flag)) {
        *number = flag;
        return true;
    }
    if (!builder_int_value(value, &integer)) {
        refuse_value(scope, value, "a constant `int`");
        return false;
    }
    if (!bigint_to_i64(integer, number)) {
        library_error(scope->library, node->span, "this number is too large");
        return false;
    }
    return true;
}

static void option_int(Scope *scope, const PyNode *keyword, AwstOptionalInt *value) {
    value->present = read_int(scope, keyword->keyword.value, &value->value);
}

void option_bool(Scope *scope, const PyNode *keyword, AwstOptionalBool *value) {
    Builder *given = expression_build(scope, keyword->keyword.value);
    bool flag = false;
    if (builder_bool_value(given, &flag)) {
        *value = flag ? AWST_TRUE : AWST_FALSE;
    } else {
        refuse_value(scope, given, "`True` or `False`");
    }
}

void option_text(Scope *scope, const PyNode *keyword, const char **value) {
    Builder *given = expression_build(scope, keyword->keyword.value);
    Str text;
    if (!builder_str_value(given, &text)) {
        refuse_value(scope, given, "a constant `str`");
    } else if (text.length && memchr(text.data, '\0', text.length)) {
        library_error(scope->library, given->span, "a name cannot hold a NUL character");
    } else {
        *value = str_copy(scope->program->arena, text).data;
    }
}

static int find_word(const char *word, const char *const *words) {
    for (int index = 0; words[index]; index++) {
        if (strcmp(word, words[index]) == 0) {
            return index;
        }
    }
    return -1;
}

static void advise(Diagnostic *error, const char *word, const char *const *words) {
    Suggestion suggestion = {.wrong = str_from(word)};
    StrList all = {0};
    for (; *words; words++) {
        suggestion_offer(&suggestion, str_from(*words));
        VEC_PUSH(error->arena, &all, str_from(*words));
    }
    if (!diagnostic_suggest(error, &suggestion)) {
        diagnostic_hint(error, "expected one of `%s`",
                        str_join(error->arena, all, STR("`, `")).data);
    }
}

int option_choice(Scope *scope, const PyNode *keyword, const char *const *choices) {
    const char *text = NULL;
    option_text(scope, keyword, &text);
    int index = text ? find_word(text, choices) : -1;
    if (text && index < 0) {
        advise(diagnostic_error(scope->program->context, keyword->keyword.value->span,
                                "`%s` cannot be \"%s\"", keyword->keyword.arg->text, text),
               text, choices);
    }
    return index;
}

void option_validate_encoding(Scope *scope, const PyNode *keyword, AwstOptionalBool *value) {
    int index = option_choice(scope, keyword, (const char *[]){"unsafe_disabled", "args", NULL});
    if (index >= 0) {
        *value = index ? AWST_TRUE : AWST_FALSE;
    }
}

int option_find(Scope *scope, const PyNode *keyword, const char *owner, const char *const *names) {
    const char *name = keyword->keyword.arg ? keyword->keyword.arg->text : "**";
    int index = find_word(name, names);
    if (index < 0) {
        advise(diagnostic_error(scope->program->context, keyword->span, "%s has no option `%s`",
                                owner, name),
               name, names);
    }
    return index;
}

static bool calls_library(Scope *scope, const PyNode *node, const char *name) {
    Symbol *callee = node->kind == PY_CALL ? module_peek(scope->module, node->call.func) : NULL;
    while (callee && callee->kind == SYMBOL_ALIAS && alias_value(callee)) {
        callee = module_peek(callee->module, callee->node);
    }
    return callee && callee->kind == SYMBOL_LIBRARY && name_is(callee->name, name);
}

static void reserve_slots(Scope *scope, Span span, const int64_t range[3], bool slots[SLOT_COUNT]) {
    int64_t start = range[0], stop = range[1], step = range[2];
    if (step == 0) {
        library_error(scope->library, span, "the step of a range cannot be 0");
        return;
    }
    if (step > 0 ? start >= stop : start <= stop) {
        library_error(scope->library, span, "this range holds no slots");
        return;
    }
    for (int64_t slot = start; step > 0 ? slot < stop : slot > stop;) {
        if (slot < 0 || slot >= SLOT_COUNT) {
            library_error(scope->library, span, "expected a slot from 0 to 255, found %" PRId64,
                          slot);
            return;
        }
        slots[slot] = true;
        if (__builtin_add_overflow(slot, step, &slot)) {
            return;
        }
    }
}

static void read_slot_item(Scope *scope, const PyNode *node, bool slots[SLOT_COUNT]) {
    int64_t range[3] = {0, 0, 1};
    if (!calls_library(scope, node, "urange")) {
        if (read_int(scope, node, &range[0])) {
            range[1] = MIN(range[0], INT64_MAX - 1) + 1;
            reserve_slots(scope, node->span, range, slots);
        }
        return;
    }
    PyNodeList bounds = node->call.args;
    if (bounds.count < 1 || bounds.count > 3 || node->call.keywords.count) {
        library_error(scope->library, node->span, "`urange` takes 1 to 3 arguments, by position");
        return;
    }
    for (size_t index = 0; index < bounds.count; index++) {
        if (!read_int(scope, bounds.items[index], &range[bounds.count == 1 ? 1 : index])) {
            return;
        }
    }
    reserve_slots(scope, node->span, range, slots);
}

static void read_scratch_slots(Scope *scope, const PyNode *node, bool slots[SLOT_COUNT]) {
    if (node->kind == PY_TUPLE || node->kind == PY_LIST) {
        VEC_EACH (item, node->kind == PY_LIST ? node->list.elts : node->tuple.elts) {
            read_slot_item(scope, *item, slots);
        }
        return;
    }
    if (node->kind != PY_CALL) {
        library_complain(scope->library, node->span, "arg-type",
                         "expected a `urange`, or a tuple or list of slots and ranges");
    }
    read_slot_item(scope, node, slots);
}

static AwstNode *read_state_totals(Scope *scope, const PyNode *node) {
    static const char *const names[] = {"global_uints", "local_uints", "global_bytes",
                                        "local_bytes", NULL};
    AwstNode *totals = awst_create(scope->program->arena, AWST_STATE_TOTALS, node->span, NULL);
    AwstStateTotals *fields = &totals->state_totals;
    AwstOptionalInt *targets[] = {&fields->global_uints, &fields->local_uints,
                                  &fields->global_bytes, &fields->local_bytes};
    if (!calls_library(scope, node, "StateTotals") || node->call.args.count) {
        library_error(scope->library, node->span, "expected `StateTotals(...)`, with keywords");
        return totals;
    }
    VEC_EACH (keyword, node->call.keywords) {
        int index = option_find(scope, *keyword, "`StateTotals`", names);
        if (index >= 0) {
            option_int(scope, *keyword, targets[index]);
        }
    }
    return totals;
}

void options_read_program(Scope *scope, PyNodeList keywords, bool is_contract,
                          ProgramOptions *options) {
    enum {
        NAME,
        SCRATCH_SLOTS,
        AVM_VERSION,
        AUTOSALT,
        OWN
    };
    const char *own = is_contract ? "state_totals" : "validate_encoding";
    const char *names[] = {"name", "scratch_slots", "avm_version", "autosalt", own, NULL};
    VEC_EACH (item, keywords) {
        const PyNode *keyword = *item;
        switch (option_find(scope, keyword, is_contract ? "a contract" : "`@logicsig`", names)) {
        case NAME:
            option_text(scope, keyword, &options->name);
            break;
        case SCRATCH_SLOTS:
            read_scratch_slots(scope, keyword->keyword.value, options->scratch_slots);
            break;
        case AVM_VERSION:
            option_int(scope, keyword, &options->avm_version);
            if (options->avm_version.present &&
                (options->avm_version.value < 10 || options->avm_version.value > 13)) {
                library_error(scope->library, keyword->keyword.value->span,
                              "expected an AVM version from 10 to 13");
            }
            break;
        case AUTOSALT:
            option_bool(scope, keyword, &options->autosalt);
            break;
        case OWN:
            if (is_contract) {
                options->state_totals = read_state_totals(scope, keyword->keyword.value);
            } else {
                option_validate_encoding(scope, keyword, &options->validate_encoding);
            }
            break;
        default:
            break;
        }
    }
}

AwstIntList options_reserved_slots(Arena *arena, const bool slots[SLOT_COUNT]) {
    AwstIntList reserved = {0};
    for (int64_t slot = 0; slot < SLOT_COUNT; slot++) {
        if (slots[slot]) {
            VEC_PUSH(arena, &reserved, slot);
        }
    }
    return reserved;
}
