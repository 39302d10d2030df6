// What evaluation costs under each protocol and Plutus version.
#pragma once

#include "cardano/uplc/builtin.h"

typedef struct {
    int64_t cpu;
    int64_t memory;
} UplcBudget;

// The default of `aiken uplc eval`, and the budget of a test under `aiken check`.
#define UPLC_TRANSACTION_BUDGET ((UplcBudget){10000000000, 16500000})
#define UPLC_TEST_BUDGET ((UplcBudget){10000000000000, 14000000000000})
#define UPLC_UNLIMITED_BUDGET ((UplcBudget){INT64_MAX, INT64_MAX})

// A function of the sizes of a builtin's arguments. price.h says what each shape means.
typedef struct {
    uint8_t shape;
    int32_t terms[7];
} UplcPrice;

typedef struct {
    UplcPrice cpu;
    UplcPrice memory;
} UplcBuiltinPrice;

typedef struct {
    UplcTarget target;
    UplcBudget start;
    UplcBudget step; // every kind of term has had one price so far
    UplcBuiltinPrice builtins[UPLC_BUILTIN_COUNT];
} UplcCostModel;

const UplcCostModel *uplc_cost_model(Arena *arena, UplcTarget target);

// `sizes` has UPLC_MAX_ARITY entries. A small integer or a short byte string has size 1.
UplcBudget uplc_builtin_cost(const UplcCostModel *model, UplcBuiltin builtin, const int64_t *sizes);
