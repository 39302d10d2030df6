// A plan: an operator or a program lowered to stencils, and how a call's arguments reach them.
//
// Tuples are flattened, so that each field or scalar of a call has a *slot*. An operator has one
// more parameter than it was written with: `out`.
#pragma once

#include "field/front/foast.h"

typedef struct {
    const Name *name; // as it would be written: "state.u" or "pair[0]"
    Span span;
    bool is_field;
    DType dtype;
    Dimensions dims;
    bool is_written;
    bool is_static; // a scalar that is compiled in, as `value`
    Scalar value;
} PlanSlot;

typedef struct {
    FieldParameter parameter;
    size_t first_slot;
} PlanParameter;

typedef struct {
    const Name *tag;
    const Dimension *origin;
    const Dimension *local;
    const Dimension *target; // NULL if the table only tells a reduction which neighbours exist
    Span span;               // of a statement that uses it
} PlanTable;

typedef enum {
    EXTENT_GIVEN,  // by the caller of an operator
    EXTENT_DOMAIN, // the bounds are indices
    EXTENT_SLICE,  // the bounds count from either end of the field, and may be absent
} PlanExtent;

typedef struct {
    size_t slot;
    PlanExtent extent;
    const ItirNode *starts[ITIR_MAX_RANK]; // int64 nodes of FieldPlan.bounds
    const ItirNode *stops[ITIR_MAX_RANK];
} PlanOutput;

typedef VEC(size_t) PlanIndices;

// Each list runs parallel to the stencil's list of the same name.
typedef struct {
    const ItirStencil *stencil;
    PlanIndices fields;  // slots
    PlanIndices scalars; // slots
    PlanIndices tables;  // into FieldPlan.tables
    VEC(PlanOutput) outputs;
} PlanLaunch;

typedef struct {
    const FieldDefinition *definition;
    VEC(PlanParameter) parameters;
    VEC(PlanSlot) slots;

    // Filled by field_plan_lower.
    VEC(PlanTable) tables;
    VEC(PlanLaunch) launches;
    PlanLaunch bounds; // the scalar arithmetic of a program's domains; it has no outputs
} FieldPlan;

// Lays out the slots of a checked definition. A scan's arguments have no dimensions of their own:
// `scan_dims` gives those of each leaf, or is NULL for columns along the axis.
FieldPlan *field_plan_create(Context *context, const FieldDefinition *definition,
                             const Dimensions *scan_dims);
// Between the two calls, the caller may make scalar slots static.
void field_plan_lower(Context *context, FieldPlan *plan);
