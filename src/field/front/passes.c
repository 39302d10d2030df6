// The pass table.
#include "field/front/passes.h"

#include "field/front/simplify.h"
#include "field/kernel/kernel.h"

static void simplify_all(Context *context, void *state) {
    FieldCompilation *compilation = state;
    VEC_EACH (definition, compilation->definitions) {
        if (!(*definition)->simplified) {
            (*definition)->simplified = field_simplify(context, (*definition)->function);
        }
    }
}

static void print_simplified(Context *context, void *state, Buffer *out) {
    FieldCompilation *compilation = state;
    VEC_EACH (definition, compilation->definitions) {
        py_dump(context, (*definition)->simplified, out);
    }
}

static void check_all(Context *context, void *state) {
    FieldCompilation *compilation = state;
    VEC_EACH (definition, compilation->definitions) {
        field_check(context, compilation->types, *definition);
    }
}

static void print_foast(Context *context, void *state, Buffer *out) {
    FieldDefinitionList definitions = ((FieldCompilation *)state)->definitions;
    foast_unparse(context, (const FieldDefinition *const *)definitions.items, definitions.count,
                  out);
}

static void lower_all(Context *context, void *state) {
    FieldCompilation *compilation = state;
    Map called = {0};
    VEC_EACH (definition, compilation->definitions) {
        VEC_EACH (callee, (*definition)->callees) {
            map_put(context->arena, &called, *callee, *callee);
        }
    }
    VEC_EACH (definition, compilation->definitions) {
        // With nothing to print, it is enough that a callee is lowered inside its caller.
        if (!context->emit && map_get(&called, *definition)) {
            continue;
        }
        FieldPlan *plan = field_plan_create(context, *definition, NULL);
        field_plan_lower(context, plan);
        VEC_PUSH(context->arena, &compilation->plans, plan);
    }
}

typedef VEC(const ItirStencil *) StencilList;

static StencilList all_stencils(Context *context, const FieldCompilation *compilation) {
    StencilList stencils = {0};
    VEC_EACH (plan, compilation->plans) {
        VEC_EACH (launch, (*plan)->launches) {
            VEC_PUSH(context->arena, &stencils, launch->stencil);
        }
    }
    return stencils;
}

static void verify_itir(Context *context, void *state) {
    StencilList stencils = all_stencils(context, state);
    VEC_EACH (stencil, stencils) {
        itir_verify(context, *stencil);
    }
}

static void print_itir(Context *context, void *state, Buffer *out) {
    StencilList stencils = all_stencils(context, state);
    VEC_EACH (stencil, stencils) {
        buffer_add_text(out, stencil == stencils.items ? "" : "\n");
        itir_print(*stencil, out);
    }
}

static void wait_for_call(Context *context, void *state) {
}

static void print_kernels(Context *context, void *state, KernelStage stage, Buffer *out) {
    StencilList stencils = all_stencils(context, state);
    VEC_EACH (stencil, stencils) {
        buffer_add_text(out, stencil == stencils.items ? "" : "\n");
        kernel_print(context, *stencil, NULL, stage, out);
    }
}

static void print_schedule(Context *context, void *state, Buffer *out) {
    print_kernels(context, state, KERNEL_STAGE_SCHEDULE, out);
}

static void print_loops(Context *context, void *state, Buffer *out) {
    print_kernels(context, state, KERNEL_STAGE_LOOPS, out);
}

static void print_c(Context *context, void *state, Buffer *out) {
    print_kernels(context, state, KERNEL_STAGE_C, out);
}

enum {
    FRONT_PASS_COUNT = 2
};

static const Pass passes[] = {
    {"simplified", simplify_all, print_simplified}, {"foast", check_all, print_foast},
    {"itir", lower_all, print_itir, verify_itir},   {"schedule", wait_for_call, print_schedule},
    {"loops", wait_for_call, print_loops},          {"c", wait_for_call, print_c},
};

Pipeline field_pipeline(void) {
    return (Pipeline){passes, COUNT_OF(passes)};
}

Pipeline field_front_pipeline(void) {
    return (Pipeline){passes, FRONT_PASS_COUNT};
}
