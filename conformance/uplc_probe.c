// Runs scripts for the comparisons in this folder, which ask too often to start a process each.
//
// It answers each line of its input with one line. Scripts and Data are CBOR in hexadecimal.
//
//     load PROTOCOL SCRIPT   the script's number
//     plant N SEED           the number of a copy with one wrong term, and what is wrong
//     watch N                its number of branches; from now on those reached are counted
//     run N,N,... DATA...    for each script: the verdict, cpu, mem and the branches reached
//     compared N DATA...     the operands, as Data, of the last comparisons of unequal things
//     apply N DATA...        the script with these arguments
#include "cardano/uplc/data.h"
#include "cardano/uplc/flat.h"
#include "cardano/uplc/machine.h"

#include <stdio.h>
#include <stdlib.h>

// A hundred transactions' worth, so that a dearer script is not taken for a stricter one.
#define PROBE_BUDGET ((UplcBudget){1000000000000, 1650000000})

typedef struct {
    const UplcCode *code;
    int protocol;
    bool *is_unreached; // per node, once watched: whether it starts a branch that has never run
    size_t reached;
} Script;

typedef struct {
    Context *context;
    Arena *scratch; // for one request
    UplcMachine *machines[UPLC_NEWEST_PROTOCOL + 1];
    VEC(Script) scripts;
} Probe;

static _Noreturn void give_up(const Probe *probe, const char *reason) {
    (void)fprintf(stderr, "uplc_probe: %s\n", reason);
    context_stop(probe->context);
}

static size_t number_of(Str word) {
    return strtoul(word.data, NULL, 10);
}

static Script *script_of(Probe *probe, Str word) {
    if (number_of(word) >= probe->scripts.count) {
        give_up(probe, "no script has that number");
    }
    return &probe->scripts.items[number_of(word)];
}

static Str bytes_of(const Probe *probe, Str word) {
    Str bytes = {0};
    if (!str_from_hex(probe->scratch, word, &bytes)) {
        give_up(probe, "expected hexadecimal");
    }
    return bytes;
}

static const UplcConstant *data_of(const Probe *probe, Str word) {
    const char *error = NULL;
    const UplcConstant *data = uplc_data_decode(probe->scratch, bytes_of(probe, word), &error);
    if (!data) {
        give_up(probe, error);
    }
    return data;
}

// A copy whose nodes have terms of their own.
static const UplcCode *with_terms(const Probe *probe, const UplcCode *code) {
    Arena *arena = probe->context->arena;
    return uplc_link(probe->context, arena, uplc_unlink(arena, code));
}

static void add_script(Probe *probe, const UplcCode *code, int protocol) {
    printf("%zu", probe->scripts.count);
    VEC_PUSH(probe->context->arena, &probe->scripts, (Script){code, protocol});
}

static void load(Probe *probe, StrList words) {
    Arena *arena = probe->context->arena;
    const char *error = "expected a protocol and a script";
    size_t protocol = number_of(words.items[1]);
    const UplcCode *code = words.count == 3 && protocol <= UPLC_NEWEST_PROTOCOL
                               ? uplc_script_decode(arena, bytes_of(probe, words.items[2]), &error)
                               : NULL;
    if (!code) {
        give_up(probe, error);
    }
    if (!probe->machines[protocol]) {
        probe->machines[protocol] =
            uplc_machine_create(arena, (UplcTarget){PLUTUS_V3, (int)protocol});
    }
    add_script(probe, with_terms(probe, code), (int)protocol);
}

// Of two adjacent arguments, as of ifThenElse. A delayed `error` beside a lambda fails by being
// applied, and never runs.
static void note_alternatives(Arena *arena, Map *branches, const UplcTerm *a, const UplcTerm *b) {
    const UplcTerm *pair[] = {a, b};
    for (size_t i = 0; i < COUNT_OF(pair); i++) {
        UplcTermKind kind = pair[i]->kind;
        UplcTermKind other = pair[1 - i]->kind;
        if ((kind == UPLC_LAMBDA && other == UPLC_DELAY) ||
            (kind == UPLC_DELAY && (other != UPLC_LAMBDA || pair[i]->body->kind != UPLC_ERROR))) {
            map_put(arena, branches, pair[i]->body, pair[i]);
        }
    }
}

static void note_branches(Arena *arena, Map *branches, const UplcTerm *term) {
    if (term->kind == UPLC_CASE && term->count > 1) {
        for (size_t i = 0; i < term->count; i++) {
            map_put(arena, branches, term->items[i], term);
        }
    } else if (term->kind == UPLC_CASE && term->count == 1 && term->subject->kind == UPLC_CONSTR &&
               term->items[0]->kind != UPLC_LAMBDA) {
        // A cheaper way to write an application.
        UplcTerm *const *arguments = term->subject->items;
        for (size_t i = 2; i < term->subject->count; i++) {
            note_alternatives(arena, branches, arguments[i == 2 ? 1 : i], arguments[i]);
        }
    } else if (term->kind == UPLC_APPLY && term->function->kind == UPLC_APPLY) {
        note_alternatives(arena, branches, term->function->argument, term->argument);
    }
}

static void watch(Probe *probe, Script *script) {
    const UplcCode *code = script->code;
    Map branches = {0};
    script->is_unreached = ARENA_ARRAY(probe->context->arena, bool, code->count);
    for (size_t i = 0; i < code->count; i++) {
        script->is_unreached[i] = map_get(&branches, code->origins[i]);
        note_branches(probe->scratch, &branches, code->origins[i]);
    }
    printf("%zu", branches.entries.count);
}

static void note_charge(void *data, const UplcCharge *charge) {
    Script *script = data;
    script->reached += script->is_unreached[charge->node];
    script->is_unreached[charge->node] = false;
}

static void swap(UplcTerm **a, UplcTerm **b) {
    UplcTerm *first = *a;
    *a = *b;
    *b = first;
}

// Makes a slip that a compiler might, if the term offers one, and says which.
static const char *spoil(Arena *arena, UplcTerm *term) {
    static const UplcBuiltin twins[][2] = {
        {UPLC_ADD_INTEGER, UPLC_SUBTRACT_INTEGER},
        {UPLC_LESS_THAN_INTEGER, UPLC_LESS_THAN_EQUALS_INTEGER},
        {UPLC_LESS_THAN_EQUALS_INTEGER, UPLC_LESS_THAN_INTEGER},
        {UPLC_EQUALS_INTEGER, UPLC_LESS_THAN_EQUALS_INTEGER},
        {UPLC_EQUALS_BYTE_STRING, UPLC_LESS_THAN_EQUALS_BYTE_STRING},
        {UPLC_LESS_THAN_BYTE_STRING, UPLC_LESS_THAN_EQUALS_BYTE_STRING},
    };
    for (size_t i = 0; term->kind == UPLC_BUILTIN && i < COUNT_OF(twins); i++) {
        if (term->builtin == twins[i][0]) {
            term->builtin = twins[i][1];
            return "a similar builtin";
        }
    }
    if (term->kind == UPLC_CONSTANT && uplc_constant_kind(term->constant) == UPLC_INTEGER) {
        BigInt next = bigint_add(arena, uplc_integer_value(term->constant), bigint_from_i64(1));
        term->constant = uplc_integer(UPLC_HEAP(arena), next);
        return "an integer off by one";
    }
    if (term->kind == UPLC_CONSTANT && uplc_constant_kind(term->constant) == UPLC_BOOL) {
        term->constant = uplc_bool(!uplc_bool_value(term->constant));
        return "a boolean negated";
    }
    if (term->kind == UPLC_CASE && term->count == 2) {
        swap(&term->items[0], &term->items[1]);
        return "branches swapped";
    }
    if (term->kind == UPLC_APPLY && term->argument->kind == UPLC_DELAY &&
        term->function->kind == UPLC_APPLY && term->function->argument->kind == UPLC_DELAY) {
        UplcTerm *other = term->function->argument;
        if (term->argument->body->kind == UPLC_ERROR) {
            term->argument = other;
            return "a check dropped";
        }
        swap(&term->argument, &term->function->argument);
        return "branches swapped";
    }
    return NULL;
}

static void plant(Probe *probe, Script script, unsigned seed) {
    Arena *arena = probe->context->arena;
    const UplcCode *copy = with_terms(probe, script.code);
    const char *slip = NULL;
    for (size_t tries = 0; !slip && tries < 100 * copy->count; tries++) {
        slip = spoil(arena, (UplcTerm *)copy->origins[(size_t)rand_r(&seed) % copy->count]);
    }
    UplcProgram spoilt = {copy->version, (UplcTerm *)copy->origins[0]};
    add_script(probe, uplc_link(probe->context, arena, spoilt), script.protocol);
    printf(" %s", slip ? slip : "nothing");
}

static UplcConstantList arguments_of(const Probe *probe, StrList words) {
    UplcConstantList arguments = {0};
    for (size_t i = 2; i < words.count; i++) {
        VEC_PUSH(probe->scratch, &arguments, data_of(probe, words.items[i]));
    }
    return arguments;
}

typedef struct {
    Arena *arena;
    StrList operands;
} Comparisons;

static void note_comparison(void *data, const UplcCharge *charge) {
    Comparisons *comparisons = data;
    Arena *arena = comparisons->arena;
    UplcBuiltin builtin = charge->builtin;
    bool on_integers = builtin >= UPLC_EQUALS_INTEGER && builtin <= UPLC_LESS_THAN_EQUALS_INTEGER;
    bool on_bytes =
        builtin >= UPLC_EQUALS_BYTE_STRING && builtin <= UPLC_LESS_THAN_EQUALS_BYTE_STRING;
    if (!charge->is_call || !(on_integers || on_bytes || builtin == UPLC_EQUALS_DATA) ||
        uplc_constant_equal(arena, charge->arguments[0], charge->arguments[1])) {
        return;
    }
    for (size_t i = 0; i < 2; i++) {
        const UplcConstant *operand = charge->arguments[i];
        if (builtin != UPLC_EQUALS_DATA) {
            operand = uplc_data_wrap(UPLC_HEAP(arena),
                                     on_bytes ? UPLC_DATA_BYTES : UPLC_DATA_INTEGER, operand);
        }
        Buffer cbor = {.arena = arena};
        uplc_data_encode(arena, operand, &cbor);
        VEC_PUSH(arena, &comparisons->operands, buffer_str(&cbor));
    }
}

static void list_comparisons(Probe *probe, StrList words) {
    enum {
        MOST_OPERANDS = 24
    };
    const Script *script = script_of(probe, words.items[1]);
    UplcConstantList arguments = arguments_of(probe, words);
    Comparisons comparisons = {probe->scratch};
    UplcRun request = {script->code,
                       arguments.items,
                       arguments.count,
                       UPLC_TRANSACTION_BUDGET,
                       .observer = note_comparison,
                       .observer_data = &comparisons};
    uplc_evaluate(probe->machines[script->protocol], probe->scratch, &request);
    size_t count = comparisons.operands.count;
    for (size_t i = count - MIN(count, (size_t)MOST_OPERANDS); i < count; i++) {
        printf("%s ", str_to_hex(probe->scratch, comparisons.operands.items[i]).data);
    }
}

static void run(Probe *probe, StrList words) {
    UplcConstantList arguments = arguments_of(probe, words);
    StrList numbers = str_split(probe->scratch, words.items[1], ',');
    VEC_EACH (number, numbers) {
        Script *script = script_of(probe, *number);
        UplcRun request = {script->code,
                           arguments.items,
                           arguments.count,
                           PROBE_BUDGET,
                           .observer = script->is_unreached ? note_charge : NULL,
                           .observer_data = script};
        UplcOutcome outcome =
            uplc_evaluate(probe->machines[script->protocol], probe->scratch, &request);
        const char *verdict = outcome.constant == uplc_unit() ? "accepted" : "rejected";
        printf("%s %lld %lld %zu ", outcome.status > UPLC_FAILED ? "unknown" : verdict,
               (long long)outcome.cost.cpu, (long long)outcome.cost.memory, script->reached);
    }
}

static void apply(Probe *probe, StrList words) {
    Arena *arena = probe->scratch;
    const UplcCode *code = script_of(probe, words.items[1])->code;
    for (size_t i = 2; code && i < words.count; i++) {
        const UplcConstant *data = data_of(probe, words.items[i]);
        code = uplc_code_apply(probe->context, arena, code, data, bytes_of(probe, words.items[i]));
    }
    Str flat = {0};
    if (!code || !uplc_flat_encode(probe->context, arena, code, FLAT_DE_BRUIJN, &flat)) {
        give_up(probe, "cannot encode the script");
    }
    printf("%s", str_to_hex(arena, uplc_script_wrap(arena, flat)).data);
}

static void answer(Probe *probe, StrList words) {
    Str verb = words.count >= 2 ? words.items[0] : STR("");
    if (str_is(verb, "load")) {
        load(probe, words);
    } else if (str_is(verb, "plant") && words.count == 3) {
        plant(probe, *script_of(probe, words.items[1]), (unsigned)number_of(words.items[2]));
    } else if (str_is(verb, "watch")) {
        watch(probe, script_of(probe, words.items[1]));
    } else if (str_is(verb, "run")) {
        run(probe, words);
    } else if (str_is(verb, "compared")) {
        list_comparisons(probe, words);
    } else if (str_is(verb, "apply")) {
        apply(probe, words);
    } else {
        give_up(probe, "unknown request");
    }
}

static void serve(Context *context, void *data) {
    Probe probe = {context, arena_create_child(context->arena)};
    char **line = data;
    size_t capacity = 0;
    while (getline(line, &capacity, stdin) > 0) {
        arena_reset(probe.scratch);
        answer(&probe, str_split(probe.scratch, str_trim(str_from(*line)), ' '));
        (void)putchar('\n');
        (void)fflush(stdout);
    }
}

int main(void) {
    Context *context = context_create();
    char *line = NULL;
    bool finished = context && context_protect(context, serve, (void *)&line);
    free(line);
    context_destroy(context);
    return finished ? 0 : 1;
}
