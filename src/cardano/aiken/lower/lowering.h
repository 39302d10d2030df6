// What the files of this folder share.
#pragma once

#include "cardano/aiken/lower/lower.h"
#include "cardano/uplc/machine.h"

typedef struct Instance Instance;

// Gives the instance's lambda.
typedef AirExpr *InstanceBody(AikenLowering *lowering, Instance *instance);

// An instance is known by the bytes of its key, which therefore has no padding.
typedef struct {
    InstanceBody *body;
    const void *subject; // a definition or a type
    intptr_t detail;
} InstanceKey;

struct Instance {
    AirFunction function; // first, so that the two convert
    InstanceKey key;
    const AirType **type_arguments;
    Span span;
    bool is_started;
    bool is_complete;  // it is lowered, and so is all that it reaches
    AirExpr *constant; // its value, once it has been run

    // While it is being lowered.
    const AikenValue *value;
    AirExpr **locals;
    bool is_test;
    const AikenExpr *assertion;
};

struct AikenLowering {
    AirBuilder builder;
    AirLibrary library;
    const AikenWorld *world;
    AikenLowerOptions options;
    Map instances;
    Map families;
    Map plain_types; // those with no generic in them
    UplcMachine *machine;
    Instance *current;
};

// lower.c

const AirType *air_lower_type(AikenLowering *lowering, const AikenType *type);
const AirType *air_lower_simple_type(AikenLowering *lowering, AirTypeKind kind);
Instance *air_lower_instance(AikenLowering *lowering, InstanceKey key, const char *name);
AirExpr *air_lower_call_instance(AikenLowering *lowering, Instance *instance, AirExpr *argument);
// A function, or the value of a constant.
AirExpr *air_lower_global(AikenLowering *lowering, const AikenValue *value,
                          const AikenType *const *type_arguments);
// Lowers all that the instance reaches.
AirFunction *air_lower_entry(AikenLowering *lowering, Instance *entry);
// Starts on a definition's body.
void air_lower_enter(AikenLowering *lowering, const AikenValue *value);
// Gives a local a new variable.
AirVariable *air_lower_declare(AikenLowering *lowering, const AikenLocal *local);

// expression.c

AirExpr *air_lower_expr(AikenLowering *lowering, const AikenExpr *expr);
AirExpr *air_lower_encode(AikenLowering *lowering, const AirType *type, AirExpr *value);
AirExpr *air_lower_decode(AikenLowering *lowering, const AirType *type, AirExpr *data);
AirExpr *air_lower_construct(AikenLowering *lowering, const AirType *type, size_t variant,
                             AirExpr *const *fields);

// Adds a statement that does nothing, but that no binding is deferred past.
void air_lower_barrier(AikenLowering *lowering);
// Names a value that is about to be taken apart.
AirExpr *air_lower_subject(AikenLowering *lowering, const AirType *type, AirExpr *value);

// builtin.c

AirExpr *air_lower_builtin(AikenLowering *lowering, const AikenExpr *call);

// pattern.c

// Adds the statements of a `let` or an `expect`.
void air_lower_assignment(AikenLowering *lowering, const AikenStatement *statement);
AirExpr *air_lower_when(AikenLowering *lowering, const AikenExpr *when);
// `if condition is pattern { body } else { otherwise }`
AirExpr *air_lower_soft_cast(AikenLowering *lowering, const AikenBranch *branch,
                             AirExpr *otherwise);

// validate.c. `data` is an atom. `variant` narrows a check to one variant of the type.

enum {
    ANY_VARIANT = -1
};

// Adds statements that end in `failure` unless `data` is a value of `type`, at every depth.
void air_lower_validate(AikenLowering *lowering, const AirType *type, ptrdiff_t variant,
                        AirExpr *data, AirExpr *failure);
// The same question as a Bool.
AirExpr *air_lower_is_valid(AikenLowering *lowering, const AirType *type, ptrdiff_t variant,
                            AirExpr *data);

// trace.c

// Adds a statement that traces a string.
void air_lower_say(AikenLowering *lowering, AirExpr *text);
void air_lower_trace(AikenLowering *lowering, const AikenStatement *statement);
AirExpr *air_lower_question(AikenLowering *lowering, const AikenExpr *question);
// What happens when the `expect` at `span` does not hold. `comment` may be NULL.
AirExpr *air_lower_failure(AikenLowering *lowering, Span span, const char *comment);
AirExpr *air_lower_traced_failure(AikenLowering *lowering, Str message);
// Adds a statement that sends Data to the test runner.
void air_lower_send(AikenLowering *lowering, const char *mark, AirExpr *data);
