// The names that the library's modules export, other than functions.
#pragma once

#include "algorand/algopy/builders/classes.h"

// Each sets one way to make its builder. Tables of these end with a zeroed one.
typedef struct {
    const char *name;
    const PyType *type;
    PyTypeKind generic; // the unapplied type of this kind; or with `argument`, applied to that size
    const PyType *(*make_type)(Library *library, int argument);
    int argument;
    const Member *members;  // of a class that is only a namespace, such as `op.Global`
    const Member *callable; // that is also indexed with a type, as in `abi_call[T](...)`
    Marker marker;
} Export;

extern const Export op_exports[], gtxn_exports[], itxn_exports[];
extern const Member op_global_members[], op_txn_members[];

extern const Member utility_functions[], iteration_functions[], compile_functions[];
extern const Member arc4_functions[], arc4_call_functions[], itxn_functions[], op_functions[];
// In these, `Self` is the type in brackets. Without brackets, the call has no `self`.
extern const Member template_var_callable, arc4_abi_call_callable, itxn_abi_call_callable;

// CompiledContract, or with `is_logicsig` CompiledLogicSig.
const PyType *compiled_type(Library *library, int is_logicsig);
