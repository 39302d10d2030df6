// Exhaustiveness and redundancy, after Maranget, "Warnings for pattern matching" (2007).
//
// Both ask one question: is there a value that a candidate matches and no row of a matrix does?
#include "cardano/aiken/types/checker.h"

enum {
    MOST_EXAMPLES = 6
};

// A row is a list of columns, and rows share their tails.
typedef struct Row Row;

struct Row {
    const AikenPattern *pattern; // NULL for a wildcard
    size_t skipped;              // the items of a list pattern that are already matched
    const Row *rest;
};

typedef VEC(const Row *) Matrix;

// The outermost constructor of a column. A list is `[]` or an item and a list.
typedef struct {
    const AikenPattern *pattern; // NULL for a wildcard
    size_t skipped;
    size_t index;
    size_t family; // how many constructors its type has; 0 for a literal
    size_t arity;
} Head;

typedef struct {
    Checker *checker;
    Arena *arena;
    Span span;
    size_t steps;
    const Row *example; // after a successful search, a value for each column
} Search;

static Head head_of(const Row *row) {
    const AikenPattern *pattern = row->pattern;
    size_t skipped = row->skipped;
    while (pattern && pattern->kind != AIKEN_PATTERN_ANY) {
        if (pattern->kind == AIKEN_PATTERN_BIND) {
            pattern = pattern->bind.inner;
        } else if (pattern->kind == AIKEN_PATTERN_LIST && skipped == pattern->items.count &&
                   pattern->tail) {
            pattern = pattern->tail;
            skipped = 0;
        } else {
            break;
        }
    }
    switch (pattern ? pattern->kind : AIKEN_PATTERN_ANY) {
    case AIKEN_PATTERN_INTEGER:
    case AIKEN_PATTERN_BYTES:
        return (Head){.pattern = pattern};
    case AIKEN_PATTERN_BOOL:
        return (Head){pattern, 0, pattern->boolean, 2, 0};
    case AIKEN_PATTERN_LIST:
        return skipped < pattern->items.count ? (Head){pattern, skipped, 1, 2, 2}
                                              : (Head){pattern, skipped, 0, 2, 0};
    case AIKEN_PATTERN_CONSTRUCTOR:
        return (Head){pattern, 0, pattern->constructor->index,
                      pattern->constructor->owner->constructors.count, pattern->items.count};
    case AIKEN_PATTERN_TUPLE:
    case AIKEN_PATTERN_PAIR:
        return (Head){pattern, 0, 0, 1, pattern->items.count};
    default:
        return (Head){0};
    }
}

// Another constructor of the same type.
static Head sibling(Head head, size_t index) {
    head.index = index;
    if (head.pattern->kind == AIKEN_PATTERN_CONSTRUCTOR) {
        head.arity = head.pattern->constructor->owner->constructors.items[index].fields.count;
    } else if (head.pattern->kind == AIKEN_PATTERN_LIST) {
        head.arity = 2 * index;
    }
    return head;
}

// Aiken tells `-0` from `0`.
static bool has_minus(const AikenPattern *integer) {
    return str_starts_with(span_text(integer->span), STR("-"));
}

static bool same_head(Head a, Head b) {
    if (a.pattern->kind != b.pattern->kind || a.index != b.index || a.arity != b.arity) {
        return false;
    }
    if (a.pattern->kind == AIKEN_PATTERN_INTEGER) {
        return bigint_compare(a.pattern->integer, b.pattern->integer) == 0 &&
               has_minus(a.pattern) == has_minus(b.pattern);
    }
    return a.pattern->kind != AIKEN_PATTERN_BYTES || str_equal(a.pattern->bytes, b.pattern->bytes);
}

static const Row *push(Search *search, const AikenPattern *pattern, size_t skipped,
                       const Row *rest) {
    return ARENA_MAKE(search->arena, Row, pattern, skipped, rest);
}

// Puts the `arity` parts of the first column in its place.
static const Row *expand(Search *search, const Row *row, size_t arity) {
    Head head = head_of(row);
    const Row *rest = row->rest;
    search->steps += arity;
    if (head.pattern && head.pattern->kind == AIKEN_PATTERN_LIST && arity > 0) {
        rest = push(search, head.pattern, head.skipped + 1, rest);
        return push(search, head.pattern->items.items[head.skipped], 0, rest);
    }
    for (size_t i = arity; i-- > 0;) {
        rest = push(search, head.pattern ? head.pattern->items.items[i] : NULL, 0, rest);
    }
    return rest;
}

// The rows that match `head`, expanded. A wildcard head keeps the rows that start with a wildcard.
static Matrix specialise(Search *search, Matrix matrix, Head head) {
    Matrix result = {0};
    VEC_EACH (row, matrix) {
        Head own = head_of(*row);
        if (!own.pattern || (head.pattern && same_head(own, head))) {
            VEC_PUSH(search->arena, &result, expand(search, *row, head.arity));
        }
    }
    return result;
}

// Folds the first columns of the example into one pattern with this head.
static void fold_example(Search *search, Head head) {
    AikenPattern *pattern = ARENA_NEW(search->arena, AikenPattern);
    const Row *rest = search->example;
    if (head.pattern && head.family > 0) {
        pattern->kind = head.pattern->kind;
    }
    for (size_t i = 0; i < head.arity; i++, rest = rest->rest) {
        VEC_PUSH(search->arena, &pattern->items, (AikenPattern *)rest->pattern);
    }
    if (pattern->kind == AIKEN_PATTERN_BOOL) {
        pattern->boolean = head.index == 1;
    } else if (pattern->kind == AIKEN_PATTERN_CONSTRUCTOR) {
        pattern->constructor = &head.pattern->constructor->owner->constructors.items[head.index];
    } else if (pattern->kind == AIKEN_PATTERN_LIST && head.arity > 0) {
        pattern->tail = VEC_POP(&pattern->items);
    }
    search->example = push(search, pattern, 0, rest);
}

static bool find_value(Search *search, Matrix matrix, const Row *candidate);

static bool find_value_with(Search *search, Matrix matrix, const Row *candidate, Head head) {
    Matrix rows = specialise(search, matrix, head);
    bool found = find_value(search, rows, expand(search, candidate, head.arity));
    if (found) {
        fold_example(search, head);
    }
    return found;
}

static bool find_value_for_wildcard(Search *search, Matrix matrix, const Row *candidate) {
    Head known = {0};
    bool *is_present = NULL;
    VEC_EACH (row, matrix) {
        Head head = head_of(*row);
        if (!is_present && head.family > 0) {
            known = head;
            is_present = ARENA_ARRAY(search->arena, bool, head.family);
        }
        if (head.family > 0 && head.family == known.family) {
            is_present[head.index] = true;
        }
    }
    size_t absent = 0;
    while (absent < known.family && is_present[absent]) {
        absent++;
    }
    if (known.family > 0 && absent == known.family) {
        for (size_t i = 0; i < known.family; i++) {
            if (find_value_with(search, matrix, candidate, sibling(known, i))) {
                return true;
            }
        }
        return false;
    }
    if (!find_value(search, specialise(search, matrix, (Head){0}), candidate->rest)) {
        return false;
    }
    Head missing = known.pattern ? sibling(known, absent) : known;
    for (size_t i = 0; i < missing.arity; i++) {
        fold_example(search, (Head){0});
    }
    fold_example(search, missing);
    return true;
}

static bool find_value(Search *search, Matrix matrix, const Row *candidate) {
    Context *context = search->checker->context;
    context_check_stack(context, search->span);
    search->steps += matrix.count + 1;
    if (search->steps > LIMIT_AIKEN_MATCH_STEPS) {
        Diagnostic *error =
            diagnostic_error(context, search->span, "these patterns have too many cases to check");
        diagnostic_hint(error, "split them over nested `when`s");
        context_stop(context);
    }
    if (!candidate) {
        search->example = NULL;
        return matrix.count == 0;
    }
    Head head = head_of(candidate);
    return head.pattern ? find_value_with(search, matrix, candidate, head)
                        : find_value_for_wildcard(search, matrix, candidate);
}

// Patterns with the same key may overlap; those with different keys cannot. NULL overlaps with all.
static Str overlap_key(Arena *arena, const Row *row) {
    Head head = head_of(row);
    if (!head.pattern) {
        return (Str){0};
    }
    if (head.pattern->kind == AIKEN_PATTERN_INTEGER) {
        return bigint_format(arena, head.pattern->integer, 16);
    }
    return head.pattern->kind == AIKEN_PATTERN_BYTES
               ? str_concat(arena, STR("#"), head.pattern->bytes)
               : (Str){arena_copy(arena, &head.index, sizeof head.index), sizeof head.index};
}

bool aiken_match_require_useful(Checker *checker, AikenPatternList patterns) {
    Search search = {.checker = checker, .arena = checker->match_arena};
    Matrix all = {0};
    Map by_key = {0}; // spares a long table of literals a comparison of every pair
    bool has_wildcard = false;
    VEC_EACH (pattern, patterns) {
        const Row *row = ARENA_MAKE(checker->scratch, Row, .pattern = *pattern);
        Str key = overlap_key(checker->scratch, row);
        Matrix *similar = &all;
        has_wildcard |= !key.data;
        if (!has_wildcard) {
            void **slot = map_slot_str(checker->scratch, &by_key, key);
            similar = *slot = *slot ? *slot : ARENA_NEW(checker->scratch, Matrix);
        }
        arena_reset(search.arena);
        search.span = (*pattern)->span;
        search.steps = 0;
        if (!find_value(&search, *similar, row)) {
            Diagnostic *error =
                diagnostic_error(checker->context, search.span, "this pattern is never reached");
            diagnostic_note(error, "the patterns before it match all that it does");
            return false;
        }
        if (similar != &all) {
            VEC_PUSH(checker->scratch, similar, row);
        }
        VEC_PUSH(checker->scratch, &all, row);
    }
    return true;
}

static void write_example(Buffer *out, const AikenPattern *pattern);

static void write_list_example(Buffer *out, const AikenPattern *list) {
    buffer_add_text(out, "[");
    for (bool is_first = true; list->items.count > 0; list = list->tail, is_first = false) {
        buffer_add_text(out, is_first ? "" : ", ");
        write_example(out, list->items.items[0]);
    }
    buffer_add_text(out, list->kind == AIKEN_PATTERN_ANY ? ", ..]" : "]");
}

static void write_example(Buffer *out, const AikenPattern *pattern) {
    const AikenConstructor *constructor =
        pattern->kind == AIKEN_PATTERN_CONSTRUCTOR ? pattern->constructor : NULL;
    if (pattern->kind == AIKEN_PATTERN_LIST) {
        write_list_example(out, pattern);
        return;
    }
    if (pattern->kind == AIKEN_PATTERN_BOOL) {
        buffer_add_text(out, pattern->boolean ? "True" : "False");
    } else if (pattern->kind != AIKEN_PATTERN_TUPLE) {
        buffer_add_text(out, constructor            ? constructor->name->text
                             : pattern->items.count ? "Pair"
                                                    : "_");
    }
    if (pattern->items.count == 0) {
        return;
    }
    bool has_labels = constructor && constructor->fields.items[0].label;
    buffer_add_text(out, has_labels ? " { " : "(");
    bool is_first = true;
    bool has_gaps = false;
    for (size_t i = 0; i < pattern->items.count; i++) {
        if (has_labels && pattern->items.items[i]->kind == AIKEN_PATTERN_ANY) {
            has_gaps = true;
            continue;
        }
        buffer_add_text(out, is_first ? "" : ", ");
        if (has_labels) {
            buffer_printf(out, "%s: ", constructor->fields.items[i].label->text);
        }
        write_example(out, pattern->items.items[i]);
        is_first = false;
    }
    if (has_gaps) {
        buffer_add_text(out, is_first ? ".." : ", ..");
    }
    buffer_add_text(out, has_labels ? " }" : ")");
}

const char *aiken_match_find_missing(Checker *checker, AikenPatternList patterns) {
    if (patterns.count == 1 && !head_of(&(Row){.pattern = patterns.items[0]}).pattern) {
        return NULL;
    }
    Search search = {.checker = checker, .arena = checker->match_arena, .span = checker->place};
    arena_reset(search.arena);
    Matrix matrix = {0};
    VEC_EACH (pattern, patterns) {
        VEC_PUSH(search.arena, &matrix, push(&search, *pattern, 0, NULL));
    }
    Buffer out = {.arena = checker->scratch};
    for (size_t count = 0; find_value(&search, matrix, &(Row){0}); count++) {
        if (count == MOST_EXAMPLES) {
            buffer_add_text(&out, " and more");
            break;
        }
        buffer_add_text(&out, count ? ", `" : "`");
        write_example(&out, search.example->pattern);
        buffer_add_text(&out, "`");
        VEC_PUSH(search.arena, &matrix, search.example);
    }
    return out.length ? buffer_str(&out).data : NULL;
}
