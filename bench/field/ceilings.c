// Prints this machine's ceilings: STREAM triad bandwidth in bytes a second, and the rate of
// separate multiplications and additions, which is all that IEEE semantics allow a kernel.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    LENGTH = 20 << 20,
    HUGE_PAGE = 2 << 20,
    CHAINS = 12,
    STEPS = 20000000,
    ROUNDS = 10,
};

typedef double Vector __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));

static double *new_array(void) {
    double *array = aligned_alloc(HUGE_PAGE, LENGTH * sizeof(double));
    if (!array) {
        exit(1);
    }
    madvise(array, LENGTH * sizeof(double), MADV_HUGEPAGE); // as NumPy does
    for (long i = 0; i < LENGTH; i++) {
        array[i] = 1;
    }
    return array;
}

static double triad_rate(double *restrict out, const double *a, const double *b) {
    double start = omp_get_wtime();
#pragma omp parallel for
    for (long i = 0; i < LENGTH; i++) {
        out[i] = a[i] + 3.0 * b[i];
    }
    return 3.0 * sizeof(double) * LENGTH / (omp_get_wtime() - start);
}

static double arithmetic_rate(double *out) {
    double start = omp_get_wtime();
#pragma omp parallel
    {
        Vector *kept = (Vector *)out + CHAINS * omp_get_thread_num();
        Vector values[CHAINS];
        for (int chain = 0; chain < CHAINS; chain++) {
            values[chain] = kept[chain];
        }
        for (long step = 0; step < STEPS; step++) {
#pragma GCC unroll 12
            for (int chain = 0; chain < CHAINS; chain++) {
                values[chain] = values[chain] * 0.75 + 1.0;
            }
        }
        for (int chain = 0; chain < CHAINS; chain++) {
            kept[chain] = values[chain];
        }
    }
    size_t lanes = sizeof(Vector) / sizeof(double);
    return 2.0 * STEPS * CHAINS * (double)lanes * omp_get_max_threads() / (omp_get_wtime() - start);
}

int main(void) {
    double *out = new_array();
    const double *a = new_array();
    const double *b = new_array();
    double bandwidth = 0;
    double arithmetic = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double bytes = triad_rate(out, a, b);
        double operations = arithmetic_rate(out);
        bandwidth = bytes > bandwidth ? bytes : bandwidth;
        arithmetic = operations > arithmetic ? operations : arithmetic;
    }
    printf("%.0f %.0f\n", bandwidth, arithmetic);
    return 0;
}
