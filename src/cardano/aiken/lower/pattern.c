// Lowers patterns: one alone to guards, and the clauses of a `when` to a decision tree.
#include "cardano/aiken/lower/lowering.h"

typedef enum {
    PATTERN_ANY,
    PATTERN_VARIANT,
    PATTERN_LITERAL, // an integer or a byte string
} PatternKind;

// A pattern in terms of AIR's types, where a list is two variants and wrappers are gone.
typedef struct Pattern Pattern;

struct Pattern {
    PatternKind kind;
    const AirType *type;
    size_t variant;
    Pattern **fields;
    const UplcConstant *literal;
    VEC(const AikenLocal *) locals; // bound to the whole value
};

static Pattern *new_variant(Arena *arena, const AirType *type, size_t variant) {
    Pattern *pattern = ARENA_MAKE(arena, Pattern, PATTERN_VARIANT, type, .variant = variant);
    pattern->fields = ARENA_ARRAY(arena, Pattern *, type->variants[variant].arity);
    return pattern;
}

static Pattern *convert(AikenLowering *lowering, const AikenPattern *source);

static Pattern *convert_list(AikenLowering *lowering, const AikenPattern *source,
                             const AirType *type) {
    Arena *arena = lowering->builder.arena;
    Pattern *rest =
        source->tail ? convert(lowering, source->tail) : new_variant(arena, type, AIR_NIL);
    for (size_t i = source->items.count; i-- > 0;) {
        Pattern *cell = new_variant(arena, type, AIR_CONS);
        cell->fields[AIR_HEAD] = convert(lowering, source->items.items[i]);
        cell->fields[AIR_TAIL] = rest;
        rest = cell;
    }
    return rest;
}

static Pattern *convert(AikenLowering *lowering, const AikenPattern *source) {
    Arena *arena = lowering->builder.arena;
    context_check_stack(lowering->builder.context, source->span);
    const AirType *type = air_lower_type(lowering, source->type);
    size_t variant = 0;
    switch (source->kind) {
    case AIKEN_PATTERN_ANY:
    case AIKEN_PATTERN_VOID:
        return ARENA_MAKE(arena, Pattern, PATTERN_ANY, .type = type);
    case AIKEN_PATTERN_BIND: {
        Pattern *inner = source->bind.inner ? convert(lowering, source->bind.inner)
                                            : ARENA_MAKE(arena, Pattern, PATTERN_ANY, .type = type);
        VEC_PUSH(arena, &inner->locals, source->bind.local);
        return inner;
    }
    case AIKEN_PATTERN_INTEGER:
    case AIKEN_PATTERN_BYTES: {
        const UplcConstant *literal = source->kind == AIKEN_PATTERN_BYTES
                                          ? uplc_bytes(UPLC_HEAP(arena), source->bytes)
                                          : uplc_integer(UPLC_HEAP(arena), source->integer);
        return ARENA_MAKE(arena, Pattern, PATTERN_LITERAL, type, .literal = literal);
    }
    case AIKEN_PATTERN_BOOL:
        return new_variant(arena, type, source->boolean);
    case AIKEN_PATTERN_LIST:
        return convert_list(lowering, source, type);
    case AIKEN_PATTERN_CONSTRUCTOR:
        if (source->constructor->owner->is_transparent) {
            return convert(lowering, source->items.items[0]);
        }
        variant = source->constructor->index;
        break;
    case AIKEN_PATTERN_TUPLE:
    case AIKEN_PATTERN_PAIR:
        break;
    }
    Pattern *pattern = new_variant(arena, type, variant);
    for (size_t i = 0; i < source->items.count; i++) {
        pattern->fields[i] = convert(lowering, source->items.items[i]);
    }
    return pattern;
}

static size_t arity_of(const Pattern *pattern) {
    return pattern->kind == PATTERN_VARIANT ? pattern->type->variants[pattern->variant].arity : 0;
}

static bool is_discard(const Pattern *pattern) {
    return pattern->kind == PATTERN_ANY && pattern->locals.count == 0;
}

static AirExpr *equals_literal(AirBuilder *builder, const Pattern *pattern, AirExpr *value) {
    AirExpr *literal = air_constant(builder, pattern->literal);
    return air_make(builder, AIR_EQUAL, pattern->type, literal, value);
}

// One pattern

// `is_known` says that the value has the pattern's outermost variant.
static void take_apart(AikenLowering *lowering, const Pattern *pattern, AirExpr *value,
                       AirExpr *failure, bool is_known) {
    AirBuilder *builder = &lowering->builder;
    context_check_stack(builder->context, builder->span);
    VEC_EACH (local, pattern->locals) {
        AirVariable *variable = air_lower_declare(lowering, *local);
        air_bind(builder, variable, value);
        value = variable->use;
    }
    const AirType *type = pattern->type;
    value = pattern->kind == PATTERN_VARIANT ? air_lower_subject(lowering, type, value)
                                             : air_name(builder, "subject", value);
    if (pattern->kind == PATTERN_LITERAL) {
        AirExpr *same = equals_literal(builder, pattern, value);
        air_bind(builder, NULL, air_guard(builder, AIR_SHAPE_BOOL, NULL, same, true, failure));
    } else if (pattern->kind == PATTERN_VARIANT && type->variant_count > 1 && !is_known) {
        int64_t key = (int64_t)pattern->variant;
        air_bind(builder, NULL, air_guard(builder, AIR_UNDECIDED, type, value, key, failure));
    }
    for (size_t i = 0; i < arity_of(pattern); i++) {
        if (!is_discard(pattern->fields[i])) {
            AirExpr *field = air_field(builder, type, value, pattern->variant, i);
            take_apart(lowering, pattern->fields[i], field, failure, false);
        }
    }
}

// Aiken defers nothing past guards that share one traced failure.
static void mark_shared_failure(AirBuilder *builder, size_t first) {
    size_t guards = 0;
    for (size_t i = first; i < builder->statements.count; i++) {
        AirExpr *value = builder->statements.items[i].value;
        if (value->kind == AIR_GUARD) {
            value->is_barrier = ++guards > 1;
        }
    }
}

// The variant to which the check before a cast can be narrowed.
static ptrdiff_t cast_variant(const Pattern *pattern) {
    bool is_tagged = pattern->kind == PATTERN_VARIANT && pattern->type->kind == AIR_TYPE_CUSTOM;
    return is_tagged ? (ptrdiff_t)pattern->variant : ANY_VARIANT;
}

static bool is_cast(AikenLowering *lowering, const AikenExpr *value, const Pattern *pattern) {
    return value->type->kind == AIKEN_TYPE_DATA &&
           pattern->type != air_lower_simple_type(lowering, AIR_TYPE_DATA);
}

// The pattern's type may be Data where the value's is not.
static AirExpr *lower_matched(AikenLowering *lowering, const AikenExpr *value,
                              const AikenPattern *pattern) {
    AirExpr *subject = air_lower_expr(lowering, value);
    if (pattern->type->kind == AIKEN_TYPE_DATA && value->type->kind != AIKEN_TYPE_DATA) {
        return air_lower_encode(lowering, air_lower_type(lowering, value->type), subject);
    }
    return subject;
}

void air_lower_assignment(AikenLowering *lowering, const AikenStatement *statement) {
    AirBuilder *builder = &lowering->builder;
    const Pattern *pattern = convert(lowering, statement->pattern);
    AirExpr *value = lower_matched(lowering, statement->value, statement->pattern);
    if (statement->kind == AIKEN_STATEMENT_LET) {
        take_apart(lowering, pattern, value, air_fail(builder), false);
        return;
    }
    AirExpr *failure = air_lower_failure(lowering, statement->span, statement->comment);
    ptrdiff_t variant = ANY_VARIANT;
    if (is_cast(lowering, statement->value, pattern)) {
        variant = cast_variant(pattern);
        value = air_name(builder, "data", value);
        air_lower_validate(lowering, pattern->type, variant, value, failure);
        value = air_lower_decode(lowering, pattern->type, value);
    }
    size_t first = air_open(builder);
    take_apart(lowering, pattern, value, failure, variant != ANY_VARIANT);
    if (failure->kind != AIR_FAIL) {
        mark_shared_failure(builder, first);
    }
}

// Decision trees

// A part of the subject. Rows agree on its address, which is how they find one another's tests.
typedef struct {
    AirExpr *value;
} Place;

typedef struct Demand Demand;

// Rows share the tails of these lists.
struct Demand {
    const Place *place;
    const Pattern *pattern;
    const Demand *next;
};

// A clause's body is a join point, whose parameters are the locals of its patterns.
typedef struct {
    AirVariable *join;
    VEC(const AikenLocal *) locals;
} Target;

typedef struct {
    const Demand *tests;
    const Demand *bindings;
    const Target *target;
} Row;

typedef VEC(Row) RowList;

typedef struct {
    AikenLowering *lowering;
    AirBuilder *builder;
    size_t size;
} Tree;

static const Demand *demand(Arena *arena, const Place *place, const Pattern *pattern,
                            const Demand *next) {
    return ARENA_MAKE(arena, Demand, place, pattern, next);
}

// `next` is where in the row's tests this one goes.
static void add_demand(Arena *arena, Row *row, const Demand **next, const Place *place,
                       const Pattern *pattern) {
    if (pattern->locals.count > 0) {
        row->bindings = demand(arena, place, pattern, row->bindings);
    }
    if (pattern->kind != PATTERN_ANY) {
        *next = demand(arena, place, pattern, *next);
    }
}

static const Pattern *test_at(const Row *row, const Place *place) {
    for (const Demand *test = row->tests; test; test = test->next) {
        if (test->place == place) {
            return test->pattern;
        }
    }
    return NULL;
}

// Drops the row's test of `place`, and returns the gap that it leaves.
static const Demand **drop_test(Arena *arena, Row *row, const Place *place) {
    const Demand **gap = &row->tests;
    while ((*gap)->place != place) {
        Demand *copy = arena_copy(arena, *gap, sizeof(Demand));
        *gap = copy;
        gap = &copy->next;
    }
    *gap = (*gap)->next;
    return gap;
}

static bool asks_the_same(Arena *arena, const Pattern *a, const Pattern *b) {
    return a->kind == PATTERN_LITERAL ? uplc_constant_equal(arena, a->literal, b->literal)
                                      : a->variant == b->variant;
}

// The rows that are left if the value at `place` is as `found` asks, or as none asks if it is NULL.
static RowList narrow(Tree *tree, RowList rows, const Place *place, AirExpr *value,
                      const Pattern *found) {
    Arena *arena = tree->builder->arena;
    size_t arity = found ? arity_of(found) : 0;
    Place *fields = ARENA_ARRAY(arena, Place, arity);
    for (size_t i = 0; i < arity; i++) {
        fields[i].value = air_field(tree->builder, found->type, value, found->variant, i);
    }
    RowList left = {0};
    VEC_EACH (each, rows) {
        Row row = *each;
        const Pattern *test = test_at(&row, place);
        if (test && !(found && asks_the_same(arena, test, found))) {
            continue;
        }
        if (test) {
            const Demand **gap = drop_test(arena, &row, place);
            for (size_t i = arity; i-- > 0;) {
                add_demand(arena, &row, gap, &fields[i], test->fields[i]);
            }
        }
        VEC_PUSH(arena, &left, row);
        if (!row.tests) {
            break;
        }
    }
    return left;
}

static AirExpr *jump(AirBuilder *builder, const Row *row) {
    size_t count = row->target->locals.count;
    AirExpr **arguments = ARENA_ARRAY(builder->arena, AirExpr *, count);
    for (const Demand *binding = row->bindings; binding; binding = binding->next) {
        VEC_EACH (local, binding->pattern->locals) {
            for (size_t i = 0; i < count; i++) {
                if (row->target->locals.items[i] == *local) {
                    arguments[i] = binding->place->value;
                }
            }
        }
    }
    return air_call(builder, row->target->join->use, arguments, count);
}

typedef VEC(const Pattern *) PatternList;

// One pattern for each variant or literal that the rows ask for, in the order of the clauses.
static PatternList cases_at(Arena *arena, RowList rows, const Place *place) {
    PatternList cases = {0};
    VEC_EACH (row, rows) {
        const Pattern *test = test_at(row, place);
        size_t seen = 0;
        while (test && seen < cases.count && !asks_the_same(arena, cases.items[seen], test)) {
            seen++;
        }
        if (test && seen == cases.count) {
            VEC_PUSH(arena, &cases, test);
        }
    }
    return cases;
}

static bool has_small_integers(PatternList cases) {
    VEC_EACH (each, cases) {
        int64_t key = 0;
        if (!air_constant_key((*each)->literal, AIR_SHAPE_INTEGER, &key) || key == AIR_OTHERWISE) {
            return false;
        }
    }
    return true;
}

static AirExpr *decide(Tree *tree, RowList rows);

static AirExpr *compare_in_turn(Tree *tree, RowList rows, const Place *place, AirExpr *value,
                                PatternList cases) {
    AirExpr *rest = decide(tree, narrow(tree, rows, place, value, NULL));
    for (size_t i = cases.count; i-- > 0;) {
        AirExpr *then = decide(tree, narrow(tree, rows, place, value, cases.items[i]));
        rest =
            air_if(tree->builder, equals_literal(tree->builder, cases.items[i], value), then, rest);
    }
    return rest;
}

static AirExpr *branch(Tree *tree, RowList rows, const Place *place, AirExpr *value) {
    PatternList cases = cases_at(tree->builder->arena, rows, place);
    const Pattern *first = cases.items[0];
    if (first->kind == PATTERN_LITERAL && !has_small_integers(cases)) {
        return compare_in_turn(tree, rows, place, value, cases);
    }
    if (first->type->variant_count == 1) {
        return decide(tree, narrow(tree, rows, place, value, first));
    }
    bool is_complete = cases.count == first->type->variant_count;
    size_t arms = cases.count + !is_complete;
    AirExpr *choice = air_switch(tree->builder, AIR_UNDECIDED, first->type, value, arms);
    for (size_t i = 0; i < arms; i++) {
        const Pattern *found = i < cases.count ? cases.items[i] : NULL;
        choice->keys[i] = found ? (int64_t)found->variant : AIR_OTHERWISE;
        if (found && found->kind == PATTERN_LITERAL) {
            air_constant_key(found->literal, AIR_SHAPE_INTEGER, &choice->keys[i]);
        }
        choice->operands[i + 1] = decide(tree, narrow(tree, rows, place, value, found));
    }
    if (first->type->variant_count == 2) {
        choice->keys[1] = 1 - choice->keys[0];
    }
    return choice;
}

// Of the first row's tests, the one that most rows from the top also make. Aiken picks the same,
// and that decides which clauses are shared. Opening a tuple or a record is no test, and comes
// first.
static const Demand *next_test(RowList rows) {
    const Demand *best = NULL;
    size_t longest = 0;
    for (const Demand *test = rows.items[0].tests; test; test = test->next) {
        if (test->pattern->type->variant_count == 1) {
            return test;
        }
        size_t run = 1;
        while (run < rows.count && test_at(&rows.items[run], test->place)) {
            run++;
        }
        best = run > longest ? test : best;
        longest = MAX(longest, run);
    }
    return best;
}

static AirExpr *decide(Tree *tree, RowList rows) {
    AirBuilder *builder = tree->builder;
    context_check_stack(builder->context, builder->span);
    CONTEXT_ASSERT(builder->context, rows.count > 0);
    if (++tree->size > LIMIT_AIKEN_DECISIONS) {
        Diagnostic *error =
            diagnostic_error(builder->context, builder->span,
                             "these patterns need more than %d tests", LIMIT_AIKEN_DECISIONS);
        diagnostic_hint(error, "match on fewer values at once");
        context_stop(builder->context);
    }
    const Demand *test = next_test(rows);
    if (!test) {
        return jump(builder, &rows.items[0]);
    }
    size_t opened = air_open(builder);
    AirExpr *value = air_lower_subject(tree->lowering, test->pattern->type, test->place->value);
    return air_close(builder, opened, branch(tree, rows, test->place, value));
}

static void list_locals(Arena *arena, const Pattern *pattern, Target *target) {
    VEC_EACH (local, pattern->locals) {
        VEC_PUSH(arena, &target->locals, *local);
    }
    for (size_t i = 0; i < arity_of(pattern); i++) {
        list_locals(arena, pattern->fields[i], target);
    }
}

static Target *bind_join(AirBuilder *builder, Target *target, AirVariable *const *parameters,
                         AirExpr *body) {
    AirExpr *lambda = air_lambda(builder, parameters, target->locals.count, NULL, body);
    lambda->is_join = true;
    target->join = air_variable(builder, "clause");
    air_bind(builder, target->join, lambda);
    return target;
}

static const Target *lower_target(AikenLowering *lowering, const Pattern *pattern,
                                  const AikenExpr *body) {
    Arena *arena = lowering->builder.arena;
    Target *target = ARENA_NEW(arena, Target);
    list_locals(arena, pattern, target);
    AirVariable **parameters = ARENA_ARRAY(arena, AirVariable *, target->locals.count);
    for (size_t i = 0; i < target->locals.count; i++) {
        parameters[i] = air_lower_declare(lowering, target->locals.items[i]);
    }
    return bind_join(&lowering->builder, target, parameters, air_lower_expr(lowering, body));
}

static void add_row(Arena *arena, RowList *rows, const Place *place, const Pattern *pattern,
                    const Target *target) {
    Row row = {.target = target};
    add_demand(arena, &row, &row.tests, place, pattern);
    VEC_PUSH(arena, rows, row);
}

AirExpr *air_lower_when(AikenLowering *lowering, const AikenExpr *when) {
    AirBuilder *builder = &lowering->builder;
    size_t opened = air_open(builder);
    Place subject = {air_name(builder, "subject", air_lower_expr(lowering, when->when.subject))};
    RowList rows = {0};
    VEC_EACH (clause, when->when.clauses) {
        const Target *target = NULL;
        VEC_EACH (source, clause->patterns) {
            const Pattern *pattern = convert(lowering, *source);
            target = target ? target : lower_target(lowering, pattern, clause->body);
            add_row(builder->arena, &rows, &subject, pattern, target);
        }
    }
    Tree tree = {lowering, .builder = builder};
    return air_close(builder, opened, decide(&tree, rows));
}

AirExpr *air_lower_soft_cast(AikenLowering *lowering, const AikenBranch *branch,
                             AirExpr *otherwise) {
    AirBuilder *builder = &lowering->builder;
    size_t opened = air_open(builder);
    const Pattern *pattern = convert(lowering, branch->is);
    AirExpr *value =
        air_name(builder, "data", lower_matched(lowering, branch->condition, branch->is));
    bool casts = is_cast(lowering, branch->condition, pattern);
    Row mismatch = {.target =
                        bind_join(builder, ARENA_NEW(builder->arena, Target), NULL, otherwise)};

    Place subject = {casts ? air_lower_decode(lowering, pattern->type, value) : value};
    RowList rows = {0};
    add_row(builder->arena, &rows, &subject, pattern,
            lower_target(lowering, pattern, branch->body));
    VEC_PUSH(builder->arena, &rows, mismatch);
    Tree tree = {lowering, .builder = builder};
    AirExpr *result = decide(&tree, rows);
    if (casts) {
        AirExpr *is_valid =
            air_lower_is_valid(lowering, pattern->type, cast_variant(pattern), value);
        result = air_if(builder, is_valid, result, jump(builder, &mismatch));
        result->is_barrier = true;
    }
    return air_close(builder, opened, result);
}
