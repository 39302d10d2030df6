// Every operation and cast, on every dtype and target, against its scalar definition.
#include "core/file.h"
#include "field/itir/build.h"
#include "field/kernel/kernel.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>

static const double REALS[] = {0,   -0.0, 1,   -1,    0.5,  -2.5,   3,        7,         -7, 1e-3,
                               0.1, 89,   710, 1e200, 1e30, 1e-310, INFINITY, -INFINITY, NAN};
static const int64_t INTEGERS[] = {0,   1,    -1,    2,         -3,        7,         -7,
                                   127, -128, 32767, INT32_MIN, INT32_MAX, INT64_MIN, INT64_MAX};

typedef struct {
    ItirBuilder builder;
    ItirDim dim;
    int64_t length;
    VEC(FieldView) fields;
} Fixture;

static FieldView new_array(Fixture *fixture, DType dtype) {
    void *data = arena_alloc(fixture->builder.context->arena, fixture->length * dtype_size(dtype));
    return (FieldView){data, {{0, fixture->length}}, {(int64_t)dtype_size(dtype)}};
}

static ItirParam line(Fixture *fixture, const char *name, DType dtype) {
    return (ItirParam){name_from(fixture->builder.context, name), dtype, 1, {fixture->dim}};
}

// With periods of 1 and the number of samples, two of these hold every pair of samples.
static const ItirNode *add_samples(Fixture *fixture, DType dtype, bool slowly) {
    size_t count = dtype_is_float(dtype) ? COUNT_OF(REALS) : COUNT_OF(INTEGERS);
    FieldView view = new_array(fixture, dtype);
    for (size_t i = 0; i < (size_t)fixture->length; i++) {
        size_t sample = (slowly ? i / count : i) % count;
        Scalar value = dtype_is_float(dtype)
                           ? (Scalar){.real = REALS[sample]}
                           : scalar_cast((Scalar){INTEGERS[sample]}, DTYPE_INT64, dtype);
        scalar_store(dtype, value, (char *)view.data + i * dtype_size(dtype));
    }
    VEC_PUSH(fixture->builder.context->arena, &fixture->fields, view);
    return itir_field(&fixture->builder, line(fixture, "samples", dtype));
}

static void add_output(Fixture *fixture, const char *name, const ItirNode *value) {
    itir_output(&fixture->builder, line(fixture, name, value->dtype), value);
}

static void add_operations(Fixture *fixture, DType dtype, size_t widest) {
    ItirBuilder *builder = &fixture->builder;
    const ItirNode *a = add_samples(fixture, dtype, true);
    const ItirNode *b = add_samples(fixture, dtype, false);
    const ItirNode *condition = add_samples(fixture, DTYPE_BOOL, false);
    add_output(fixture, "where", itir_where(builder, condition, a, b));
    for (ScalarOp op = 0; op < SCALAR_OP_COUNT; op++) {
        if (op != SCALAR_WHERE && op != SCALAR_CAST && scalar_op_accepts(op, dtype)) {
            add_output(fixture, scalar_op_name(op),
                       scalar_op_arity(op) == 1 ? itir_unary(builder, op, b)
                                                : itir_binary(builder, op, a, b));
        }
    }
    // What a float that does not fit an integer becomes is left open.
    const ItirNode *small = b;
    if (dtype_is_float(dtype)) {
        const ItirNode *limit = itir_literal(builder, dtype, (Scalar){.real = 100});
        const ItirNode *size = itir_unary(builder, SCALAR_ABS, b);
        small = itir_where(builder, itir_binary(builder, SCALAR_LESS, size, limit), size, limit);
    }
    for (DType to = 0; to < DTYPE_COUNT; to++) {
        bool is_integer = to != DTYPE_BOOL && !dtype_is_float(to);
        if (dtype_size(to) <= widest) {
            add_output(fixture, dtype_name(to), itir_cast(builder, is_integer ? small : b, to));
        }
    }
}

static bool agrees(const ItirNode *node, Scalar actual, Scalar expected) {
    if (actual.integer == expected.integer || !dtype_is_float(node->dtype)) {
        return actual.integer == expected.integer;
    }
    if (isnan(expected.real)) {
        return isnan(actual.real);
    }
    double next = node->dtype == DTYPE_FLOAT32
                      ? nextafterf((float)expected.real, (float)actual.real)
                      : nextafter(expected.real, actual.real);
    return (node->op >= SCALAR_SIN || node->op == SCALAR_POWER) && actual.real == next;
}

static KernelCall new_call(Fixture *fixture) {
    const ItirStencil *stencil = fixture->builder.stencil;
    OutputView *views =
        ARENA_ARRAY(fixture->builder.context->arena, OutputView, stencil->outputs.count);
    for (size_t i = 0; i < stencil->outputs.count; i++) {
        views[i].field = new_array(fixture, stencil->outputs.items[i].param.dtype);
        views[i].domain[0] = views[i].field.ranges[0];
    }
    return (KernelCall){.fields = fixture->fields.items, .outputs = views};
}

static void compare(Fixture *fixture, KernelRuntime *runtime) {
    const ItirStencil *stencil = fixture->builder.stencil;
    KernelCall compiled = new_call(fixture);
    KernelCall interpreted = new_call(fixture);
    Kernel *kernel = kernel_create(runtime, stencil);
    KernelError error;
    if (!kernel_run(kernel, &compiled, &error) ||
        !kernel_interpret(stencil, &interpreted, &error)) {
        fail_msg("%s", error.message);
    }
    kernel_destroy(kernel);
    for (size_t i = 0; i < stencil->outputs.count; i++) {
        const ItirOutput *output = &stencil->outputs.items[i];
        DType dtype = output->param.dtype;
        for (size_t at = 0; at < fixture->length * dtype_size(dtype); at += dtype_size(dtype)) {
            Scalar actual = scalar_load(dtype, (char *)compiled.outputs[i].field.data + at);
            Scalar expected = scalar_load(dtype, (char *)interpreted.outputs[i].field.data + at);
            if (!agrees(output->value, actual, expected)) {
                fail_msg("%s of %s differs at %zu: %llx, not %llx", output->param.name->text,
                         stencil->name->text, at / dtype_size(dtype), (long long)actual.integer,
                         (long long)expected.integer);
            }
        }
    }
}

// The widest dtype of a kernel sets its number of lanes.
static void check_target(Context *context, const char *target, size_t widest) {
    setenv("TERCET_FIELD_TARGET", target, true);
    setenv("XDG_CACHE_HOME", folder_create_temporary(context->arena, NULL), true);
    KernelRuntime *runtime = kernel_runtime_create();
    for (DType dtype = 0; dtype < DTYPE_COUNT; dtype++) {
        if (dtype_size(dtype) <= widest) {
            Fixture fixture = {
                itir_builder(context, name_from(context, dtype_name(dtype)), NO_SPAN)};
            fixture.dim = itir_dimension(&fixture.builder, name_from(context, "I"), false);
            fixture.length = COUNT_OF(REALS) * COUNT_OF(REALS);
            add_operations(&fixture, dtype, widest);
            itir_verify(context, fixture.builder.stencil);
            compare(&fixture, runtime);
        }
    }
    kernel_runtime_destroy(runtime);
}

TEST(best_target) {
    check_target(context, "", 8);
    check_target(context, "", 4);
}

TEST(avx2_where_there_is_one) {
    check_target(context, "avx2", 8);
}

TEST(portable_target) {
    check_target(context, "portable", 8);
}

TEST_MAIN(TEST_CASE(best_target), TEST_CASE(avx2_where_there_is_one), TEST_CASE(portable_target))
