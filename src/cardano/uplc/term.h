// UPLC terms with named variables: the form that compilers build and that text is printed from.
//
// A variable points at its binder, so there is no capture to avoid. Nothing here writes to a term
// after it is made, so programs and threads may share subterms. code.h turns a term into the form
// that is run and encoded.
#pragma once

#include "cardano/uplc/builtin.h"
#include "cardano/uplc/constant.h"
#include "core/source.h"

// In the order of their flat tags.
typedef enum {
    UPLC_VARIABLE,
    UPLC_DELAY,
    UPLC_LAMBDA,
    UPLC_APPLY,
    UPLC_CONSTANT,
    UPLC_FORCE,
    UPLC_ERROR,
    UPLC_BUILTIN,
    UPLC_CONSTR,
    UPLC_CASE,
    UPLC_TERM_KIND_COUNT,
} UplcTermKind;

// Known by its address. If several enclosing lambdas have one binder, the innermost binds it.
typedef struct {
    const char *name; // only for printing
    void *user;       // free for the binder's maker
} UplcBinder;

typedef struct UplcTerm UplcTerm;
typedef VEC(UplcTerm *) UplcTermList;

struct UplcTerm {
    UplcTermKind kind;
    Span span;
    union {
        struct {
            UplcBinder *binder; // of a variable or a lambda
            UplcTerm *body;     // of a lambda, a delay or a force
        };
        struct {
            UplcTerm *function;
            UplcTerm *argument;
        };
        const UplcConstant *constant;
        UplcBuiltin builtin;
        struct {
            union {
                uint64_t tag;      // of a constr
                UplcTerm *subject; // of a case
            };
            UplcTerm **items; // a constr's fields, or a case's branches
            size_t count;
        };
    };
};

typedef struct {
    uint32_t major;
    uint32_t minor;
    uint32_t patch;
} UplcVersion;

#define UPLC_VERSION_1_0_0 ((UplcVersion){1, 0, 0})
#define UPLC_VERSION_1_1_0 ((UplcVersion){1, 1, 0})

// And `case`.
static inline bool uplc_version_has_constr(UplcVersion version) {
    return version.major > 1 || (version.major == 1 && version.minor >= 1);
}

typedef struct {
    UplcVersion version;
    UplcTerm *term;
    Span first_comment; // of the text that it was parsed from, if there was any
} UplcProgram;

// `name` is borrowed.
UplcBinder *uplc_binder(Arena *arena, const char *name);

UplcTerm *uplc_variable(Arena *arena, Span span, UplcBinder *binder);
UplcTerm *uplc_lambda(Arena *arena, Span span, UplcBinder *binder, UplcTerm *body);
UplcTerm *uplc_apply(Arena *arena, Span span, UplcTerm *function, UplcTerm *argument);
UplcTerm *uplc_delay(Arena *arena, Span span, UplcTerm *body);
UplcTerm *uplc_force(Arena *arena, Span span, UplcTerm *body);
UplcTerm *uplc_constant(Arena *arena, Span span, const UplcConstant *constant);
UplcTerm *uplc_error(Arena *arena, Span span);
// The bare builtin, which still needs uplc_builtins[builtin].forces forces.
UplcTerm *uplc_builtin(Arena *arena, Span span, UplcBuiltin builtin);
// Both copy the array.
UplcTerm *uplc_constr(Arena *arena, Span span, uint64_t tag, UplcTerm *const *fields, size_t count);
UplcTerm *uplc_case(Arena *arena, Span span, UplcTerm *subject, UplcTerm *const *branches,
                    size_t count);

// How many subterms it has.
size_t uplc_child_count(const UplcTerm *term);
