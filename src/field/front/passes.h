// The passes of the field-view compiler, from a function with its closure down to C.
#pragma once

#include "core/pipeline.h"
#include "field/front/check.h"
#include "field/front/plan.h"

typedef VEC(FieldDefinition *) FieldDefinitionList;

// The state of the passes. The caller sets the first two members.
typedef struct {
    FieldTypeTable *types;
    FieldDefinitionList definitions;
    VEC(FieldPlan *) plans;
} FieldCompilation;

// All passes. Those after "itir" work only when they are printed, since a kernel is otherwise
// made for the arrays of a call.
Pipeline field_pipeline(void);
// Those up to FOAST, which is as far as decorating a function goes.
Pipeline field_front_pipeline(void);
