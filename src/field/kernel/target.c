#include "field/kernel/target.h"

// Explicit flags, unlike -march=native, make a cached kernel's key say where it can run.
static const Target TARGETS[] = {
#if defined(__x86_64__)
    {"avx512",
     64,
     "-mavx512f -mavx512vl -mavx512bw -mavx512dq",
     "finz",
     {"avx2128", "avx2", "avx512f"}},
    {"avx2", 32, "-mavx2", "finz", {"avx2128", "avx2"}},
    {"portable", 16, "", "cinz", {"sse2"}},
#elif defined(__aarch64__)
    {"portable", 16, "", "finz", {"advsimd"}},
#else
    {"portable", 16, ""},
#endif
};

static const char *const SLEEF_NAMES[SCALAR_OP_COUNT] = {
    [SCALAR_SINH] = "sinh",     [SCALAR_COSH] = "cosh",   [SCALAR_ARCSINH] = "asinh",
    [SCALAR_ARCCOSH] = "acosh", [SCALAR_SIN] = "sin",     [SCALAR_COS] = "cos",
    [SCALAR_TAN] = "tan",       [SCALAR_ARCSIN] = "asin", [SCALAR_ARCCOS] = "acos",
    [SCALAR_ARCTAN] = "atan",   [SCALAR_TANH] = "tanh",   [SCALAR_ARCTANH] = "atanh",
    [SCALAR_EXP] = "exp",       [SCALAR_LOG] = "log",     [SCALAR_CBRT] = "cbrt",
    [SCALAR_POWER] = "pow",
};

static int processor_vector_bytes(void) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        bool is_wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                       __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
        return is_wide ? 64 : 32;
    }
#endif
    return 16;
}

const Target *target_select(const char *ceiling) {
    int bytes = processor_vector_bytes();
    const Target *best = target_portable();
    for (size_t i = COUNT_OF(TARGETS); i-- > 0 && TARGETS[i].vector_bytes <= bytes;) {
        best = &TARGETS[i];
        if (ceiling && strcmp(best->name, ceiling) == 0) {
            break;
        }
    }
    return best;
}

const Target *target_portable(void) {
    return &TARGETS[COUNT_OF(TARGETS) - 1];
}

const char *target_maths_symbol(Arena *arena, const Target *target, ScalarOp op, DType dtype,
                                int vector_bytes) {
    if (!target->sleef_family || !SLEEF_NAMES[op] || !dtype_is_float(dtype)) {
        return NULL;
    }
    return str_format(arena, "Sleef_%s_%s%c%zu_u10%s", target->sleef_family, SLEEF_NAMES[op],
                      dtype == DTYPE_FLOAT32 ? 'f' : 'd', (size_t)vector_bytes / dtype_size(dtype),
                      target->sleef_suffixes[vector_bytes / 32])
        .data;
}
