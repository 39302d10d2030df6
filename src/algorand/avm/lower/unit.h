// What the rest of the back end sees of lowering: AWST in, one IR program out.
#pragma once

#include "algorand/avm/ir/ir.h"
#include "algorand/avm/lower/encoding.h"
#include "algorand/avm/teal/teal.h"

typedef struct {
    int64_t global_uints;
    int64_t global_bytes;
    int64_t local_uints;
    int64_t local_bytes;
} StateSchema;

// A program that another holds as a constant. A logic signature has only the first.
typedef struct {
    Str approval;
    Str clear;
} EmbeddedCode;

// All the AWST of one compilation.
typedef struct Unit Unit;

struct Unit {
    Context *context;
    WTypeTable types;
    Map roots; // by id
    int64_t default_version;
    bool validates_arguments;
    const char *template_prefix;
    // Compiles a root with these template values, which are AvmValue pointers by their whole name.
    EmbeddedCode (*embed)(Unit *unit, const AwstNode *root, Map values, Span span);
};

// unit.c
void unit_add_roots(Unit *unit, AwstList roots);
const char *unit_root_id(const AwstNode *root);
unsigned unit_version(const Unit *unit, const AwstNode *root);
StateSchema unit_schema(const AwstContract *contract);
// The methods of a contract that the router can reach, with overrides applied.
AwstList unit_routed_methods(Arena *arena, const AwstContract *contract);
AwstMethodSignature unit_method_signature(Arena *arena, const AwstNode *method);
// The subroutine or method that a call in `caller` reaches, or NULL. `root` is being compiled.
const AwstNode *unit_resolve(const Unit *unit, const AwstNode *root, const AwstNode *caller,
                             const AwstNode *target);
// The name and the argument types of an Emit or an EmitFields. Stops at a malformed signature.
AwstMethodSignature unit_event_signature(Unit *unit, const AwstNode *emit);

// What subroutines and methods have in common.
typedef struct {
    AwstList parameters;
    const WType *result;
    const AwstNode *body;
    AwstOptionalBool inlined;
} Routine;

Routine unit_routine(const AwstNode *function);

// How a method may be called.
static inline AwstARC4BareMethodConfig unit_routing(const AwstNode *method) {
    const AwstNode *config = method->contract_method.arc4_method_config;
    const AwstARC4ABIMethodConfig *abi = &config->arc4_abi_method_config;
    return config->kind == AWST_ARC4_BARE_METHOD_CONFIG
               ? config->arc4_bare_method_config
               : (AwstARC4BareMethodConfig){abi->allowed_completion_types, abi->create};
}

static inline AwstIntList unit_reserved_slots(const AwstNode *root) {
    return root->kind == AWST_CONTRACT ? root->contract.reserved_scratch_space
                                       : root->logic_signature.reserved_scratch_space;
}

static inline bool unit_is_bare(const AwstNode *method) {
    return method->contract_method.arc4_method_config->kind == AWST_ARC4_BARE_METHOD_CONFIG;
}

// validate.c: reports what is wrong with a root, whether or not any code reaches it.
void unit_validate(Unit *unit, const AwstNode *root);

// program.c. Both stop at an error. `templates` gets the WType of each template variable by name.
IrProgram *lower_program(Unit *unit, Arena *arena, const AwstNode *root, const AwstNode *entry,
                         Map *templates);
// The value of a constant expression, in the encoding of `type`, or as stored if that is NULL.
bool lower_constant(Unit *unit, const AwstNode *root, const AwstExpr *expr, const WType *type,
                    AvmValue *value);
