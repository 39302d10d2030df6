// The front end on damaged programs: each is refused with a place, or lowers and round-trips.
#include "support.h"

#include "core/file.h"
#include "core/path.h"
#include "field/bind/bind.h"

#include <ctype.h>
#include <stdlib.h>

static const char model[] =
    "import dataclasses, enum, typing\n"
    "import gt4py.next as gtx\n"
    "from gt4py.next import *\n"
    "C, E = map(Dimension, ['C', 'E'])\n"
    "K = Dimension('K', kind=DimensionKind.VERTICAL)\n"
    "H = flip_staggered(K)\n"
    "L = Dimension('N', DimensionKind.LOCAL)\n"
    "N = FieldOffset('N', source=C, target=(E, L))\n"
    "Koff = FieldOffset('Koff', K, (K,))\n"
    "T = typing.TypeVar('T')\n"
    "On = Field[Dims[C, K], T]\n"
    "Edges = Field[[E, K], 'float64']\n"
    "class Mode(int32, enum.Enum):\n"
    "    FAST = 1 + 2 * 3\n"
    "class Pair(typing.NamedTuple):\n"
    "    total: float\n"
    "    count: int32\n"
    "@dataclasses.dataclass\n"
    "class Both:\n"
    "    a: On[float]\n"
    "    e: Edges\n"
    "@scan_operator(axis=K, forward=False, init=Pair(0, 1))\n"
    "def run(p: Pair, x: float, flag: bool):\n"
    "    if flag & (x > p.total):\n"
    "        return p\n"
    "    return Pair(p[0] + x, count=p.count % 2)\n"
    "@field_operator\n"
    "def op(a: On[float], n: On[int32], m: int32, *, x: float) -> Both:\n"
    "    b = t = -a(H + 0.5)(K - 0.5) ** 2 / float64('3')\n"
    "    p, *t = run(b, a < x), K, (K != m) | ~(1 < K)\n"
    "    if m == Mode.FAST:\n"
    "        b: On[float] = where(n > 0, p.total, sqrt(b))\n"
    "    elif not (x >= 0.0):\n"
    "        return Both(a(Koff[-1]), broadcast(x, (E, K)))\n"
    "    b, n = concat_where(t[1], (b, n), (a(as_offset(Koff, n)), m // 2))\n"
    "    e = neighbor_sum(b(N), axis=L) if m < 1 else a(N)[L(1)] - b(N[0])\n"
    "    return Both(e=e, a=minimum(b, astype(n, float)))\n"
    "@program\n"
    "def step(s: Both, n: On[int32], m: int32, a: On[float], e: Edges):\n"
    "    op(s.a, n, m, x=1.0, out=(a[1:, :m], e))\n"
    "    op(a, n, m - 1, x=2.0, out=s, domain=({C: (0, m), K: (0, 1)}, {E: (0, 1), K: (1, m)}))\n";

enum {
    MUTANTS = 4000
};

// The text of a stage, or an empty one after an error.
static Str compile(Context *context, const char *path, Str text, const char *stage) {
    assert_true(file_replace(context->arena, path, text));
    FieldTypeTable types = {.context = context};
    FieldCompilation compilation = {.types = &types};
    compilation.definitions =
        binder_read_file(binder_create(context, &types, (CStringList){0}), path);
    context->emit = stage;
    context->emitted = (Buffer){.arena = context->arena};
    if (!context->error_count) {
        pipeline_run(context, field_pipeline(), &compilation);
    }
    return buffer_str(&context->emitted);
}

typedef struct {
    const char *path;
    Str text;
} Trial;

static void round_trip(Context *context, void *data) {
    const Trial *trial = data;
    Str foast = compile(context, trial->path, trial->text, "foast");
    if (context->error_count) {
        VEC_EACH (diagnostic, context->diagnostics) {
            assert_non_null((*diagnostic)->span.source);
        }
        return;
    }
    compile(context, trial->path, trial->text, "itir");
    Str again = compile(context, trial->path, foast, "foast");
    if (context->error_count) {
        fail_msg("%s\n%s", trial->text.data, test_diagnostics(context).data);
    }
    assert_string_equal(again.data, foast.data);
}

// Whether it was accepted.
static bool try_text(const char *path, Str text) {
    Context *context = context_create();
    bool finished = context_protect(context, round_trip, &(Trial){path, text});
    assert_true(finished && !context->found_bug);
    bool accepted = !context->error_count;
    context_destroy(context);
    return accepted;
}

static bool is_word(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

// The word or the sign at a random place.
static Str random_token(unsigned *seed, bool wants_word) {
    for (;;) {
        size_t start = (size_t)rand_r(seed) % (sizeof(model) - 1);
        size_t end = start + 1;
        if (is_word(model[start]) != wants_word || isspace((unsigned char)model[start])) {
            continue;
        }
        while (wants_word && start && is_word(model[start - 1])) {
            start--;
        }
        while (wants_word && is_word(model[end])) {
            end++;
        }
        return (Str){model + start, end - start};
    }
}

TEST(mutants_are_refused_or_survive_a_round_trip) {
    const char *path =
        path_join(context->arena, folder_create_temporary(context->arena, NULL), "m.py");
    assert_true(try_text(path, str_from(model)));
    unsigned seed = 1;
    size_t accepted = 0;
    for (size_t count = 0; count < MUTANTS; count++) {
        bool changes_word = count % 4 != 0;
        Str old = random_token(&seed, changes_word);
        Str other = random_token(&seed, changes_word);
        accepted += try_text(path, str_format(context->arena, "%.*s%.*s%s", (int)(old.data - model),
                                              model, STR_ARG(other), old.data + old.length));
    }
    assert_in_range(accepted, MUTANTS / 100, MUTANTS / 2);
}

TEST_MAIN(TEST_CASE(mutants_are_refused_or_survive_a_round_trip))
