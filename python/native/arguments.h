// Reads the Python arguments of a call into slots. It takes our fields and GT4Py's alike, by the
// attributes that both have: `ndarray`, `domain`, and for a table `codomain` and `skip_value`.
#pragma once

#include "native.h"

// Domains never change, so the last one that fitted a parameter need not be read again.
typedef struct {
    PyObject *domain;
    IndexRange ranges[ITIR_MAX_RANK];
} KnownDomain;

typedef struct {
    Native *native;
    const FieldPlan *plan;
    KnownDomain *known; // for each slot, and then for each table
    SlotValue *slots;
    TableView *tables;
    Py_buffer *buffers; // room for one for each slot and table; the caller releases those taken
    size_t buffer_count;
} Binding;

bool bind_parameter(Binding *binding, const PlanParameter *parameter, PyObject *argument);
// Narrows the domain of an operator's `out`, which is bound already.
bool bind_domain(Binding *binding, const PlanParameter *out, PyObject *domain);
// `provider` may be NULL.
bool bind_table(Binding *binding, size_t index, PyObject *tag, PyObject *provider);
