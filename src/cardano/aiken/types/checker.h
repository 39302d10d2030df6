// What the files of the type checker share.
//
// After an error, a node gets the type AIKEN_TYPE_ERROR, which agrees with all others, and the
// check goes on.
#pragma once

#include "cardano/aiken/types/check.h"

typedef struct Body Body;

// The type variables that annotations may name. They are rigid while they are in scope.
typedef struct {
    AikenTypeList items;
    bool is_closed;                   // in a type's definition, a new name is an error
    const AikenTypeDefinition *alias; // the one whose definition is being read
} GenericScope;

typedef enum {
    BODY_PENDING,
    BODY_STARTED,
    BODY_DONE,
} BodyState;

// A type variable that an inner block named. Once that block has ended it is no longer rigid.
typedef struct {
    const AikenType *generic;
    uint32_t first_local; // the first that was declared after the block
} FreedGeneric;

// What one use of a local function takes such a variable to be.
typedef struct {
    const AikenType *generic;
    const AikenType *instance;
    Span span;
    bool is_nested; // in a type other than a function's
} LocalInstance;

// The state of one value of the module while it is checked.
struct Body {
    AikenValue *value;
    BodyState state;
    GenericScope generics;
    size_t signature_generic_count;
    AikenBinderList binders;            // of all its parameters
    VEC(const AikenType **) type_slots; // every type in its tree, to be settled at the end
    AikenExprList globals;
    VEC(FreedGeneric) freed_generics;
    VEC(LocalInstance) local_instances;
    bool is_referenced;
    Body *caller;     // the body that is waiting for this one
    jmp_buf *landing; // while this one waits, and may yet go first
};

typedef struct Binding Binding;

struct Binding {
    AikenLocal *local;
    const Body *body;
    Binding *shadowed;
    bool may_be_unused;
};

typedef enum {
    USAGE_IMPORTED_VALUE,
    USAGE_IMPORTED_TYPE,
    USAGE_TYPE,
    USAGE_CONSTRUCTOR,
    USAGE_FUNCTION,
    USAGE_CONSTANT,
} UsageKind;

typedef struct {
    const AikenModule *module; // NULL if it was not found, which is reported
    Span span;
    bool is_used;
} ModuleImport;

// What an unqualified import brings. With none of the three, the import was wrong.
typedef struct {
    const AikenValue *value;
    const AikenConstructor *constructor;
    const AikenTypeDefinition *type;
    Span span;
} ImportedName;

// A cast from Data to a type that is not fully inferred yet.
typedef struct {
    const AikenType *target;
    Span span;
} OpenCast;

typedef struct {
    Context *context;
    Arena *arena;
    Arena *scratch;
    Arena *match_arena; // reset for each question about patterns
    AikenWorld *world;
    AikenModule *module;

    // By name.
    Map modules;    // ModuleImport
    Map imported;   // ImportedName
    Map validators; // AikenValidator
    Map usages;     // of what may earn a warning if it is unused
    Map bindings;   // the innermost Binding

    Map bodies;              // by AikenValue
    Map aliases_in_progress; // by AikenTypeDefinition
    VEC(Binding *) scope;
    VEC(OpenCast) open_casts;
    Body *body;
    GenericScope *generics;
    const AikenTypeDefinition *defining; // the type whose fields are being read
    Span foreign_handler;                // a use of another module's validator
    Span place;                          // what to blame for a type that is too large
    size_t steps;
} Checker;

static inline void aiken_mention(Checker *checker, AikenMention mention) {
    if (checker->world->mentions) {
        VEC_PUSH(checker->arena, checker->world->mentions, mention);
    }
}

// ---- Terms: types that may still hold inference variables (unify.c)

#define ERROR_TYPE aiken_type_simple(AIKEN_TYPE_ERROR)

static inline AikenTypeKind aiken_term_kind(const AikenType *type) {
    return aiken_type_resolve(type)->kind;
}

// Stops a walk over a type, begun by zeroing `steps`, that goes on too long.
void aiken_term_count_step(Checker *checker);
const AikenType *aiken_term_fresh(Checker *checker);
// With room for `count` arguments, which the caller fills before aiken_term_build.
const AikenType **aiken_term_array(Checker *checker, size_t count);
const AikenType *aiken_term_build(Checker *checker, AikenTypeKind kind,
                                  const AikenType *const *arguments, size_t count);
// A type of that kind whose arguments are yet to be inferred.
const AikenType *aiken_term_skeleton(Checker *checker, AikenTypeKind kind, size_t count);
// With bound variables replaced, and so interned if none is unbound.
const AikenType *aiken_term_settle(Checker *checker, const AikenType *type);
// Which AIKEN_HAS flags hold now, aliases aside.
uint32_t aiken_term_flags(Checker *checker, const AikenType *type);
// With fresh variables for the generics that are not in scope.
const AikenType *aiken_term_instantiate(Checker *checker, const AikenType *type);
const char *aiken_term_text(Checker *checker, const AikenType *type);

bool aiken_term_unify(Checker *checker, const AikenType *expected, const AikenType *found);
// Unifies, or returns the error that it reported.
Diagnostic *aiken_term_require(Checker *checker, const AikenType *expected, const AikenType *found,
                               Span span);
// Whether it can stand on the other side of a cast to or from Data.
bool aiken_term_converts(Checker *checker, const AikenType *type);
// As aiken_term_require, but converts `value` if Data is expected.
AikenExpr *aiken_term_coerce(Checker *checker, const AikenType *expected, AikenExpr *value,
                             Span span);
// The function or Miller loop result that `type` would have to store as Data, or NULL.
const AikenType *aiken_term_find_unstorable(Checker *checker, const AikenType *type,
                                            bool is_stored);
// Reports such a part, and returns `type` or else the error type.
const AikenType *aiken_term_require_storable(Checker *checker, const AikenType *type,
                                             bool is_stored, Span span);

// ---- The end of a module (finish.c)

void aiken_finish_values(Checker *checker);

// Takes a LOCAL node, and lets a generic function among those have a type of its own at each use.
AikenExpr *aiken_instantiate_local(Checker *checker, AikenExpr *use);

// ---- Scopes and warnings (scope.c)

typedef struct {
    size_t binding_count;
    size_t generic_count;
} Scope;

Scope aiken_scope_open(const Checker *checker);
void aiken_scope_close(Checker *checker, Scope scope);
// Closes it without a word on what is unused.
void aiken_scope_abandon(Checker *checker, Scope scope);
// A NULL name makes a local that the source cannot refer to.
AikenLocal *aiken_scope_declare(Checker *checker, const Name *name, const AikenType *type,
                                Span span);
AikenLocal *aiken_scope_find(const Checker *checker, const Name *name);

void aiken_usage_track(Checker *checker, const Name *name, UsageKind kind, Span span,
                       const Name *owner);
void aiken_usage_mark(Checker *checker, const Name *name);
void aiken_usage_report(Checker *checker);

// Shown only for the project's own modules.
NEVER_NULL PRINTF_LIKE(3, 4) Diagnostic *aiken_checker_warn(Checker *checker, Span span,
                                                            const char *format, ...);
Diagnostic *aiken_checker_duplicate(Checker *checker, const char *what, AikenWord again,
                                    Span first);
void aiken_checker_offer_names(Suggestion *suggestion, const Map *by_name);

// ---- Nodes (scope.c)

AikenExpr *aiken_checked_expr(Checker *checker, AikenExprKind kind, Span span,
                              const AikenType *type);
AikenExpr *aiken_checked_error(Checker *checker, Span span);
AikenExpr *aiken_checked_local(Checker *checker, AikenLocal *local, Span span);
// `result` itself if there are no statements.
AikenExpr *aiken_checked_block(Checker *checker, AikenStatementList statements, AikenExpr *result,
                               Span span);
AikenPattern *aiken_checked_pattern(Checker *checker, AikenPatternKind kind, Span span,
                                    const AikenType *type);

// ---- Imports and names (import.c, reference.c)

void aiken_declare_imports(Checker *checker);
// The import that `alias` names, now marked as used. Reports an unknown one, and returns NULL.
const AikenModule *aiken_import_use(Checker *checker, AikenWord alias);
// What other modules see under `name`.
ImportedName aiken_import_exported(const AikenModule *module, const Name *name);
void aiken_import_report_missing(Checker *checker, const AikenModule *module, AikenWord name);

// These report what they cannot find, and return NULL. `module` and `type` are optional.
const AikenTypeDefinition *aiken_find_type(Checker *checker, AikenWord module, AikenWord name);
const AikenConstructor *aiken_find_constructor(Checker *checker, AikenWord module, AikenWord type,
                                               AikenWord name);

// What a call applies. A constructor or a builtin has no expression until it is used as a value.
typedef struct {
    AikenExpr *expr;
    const AikenValue *value;
    const AikenConstructor *constructor;
    const AikenType *type;
    Span span;
} Callee;

Callee aiken_check_callee(Checker *checker, const AikenSyntax *syntax);
AikenExpr *aiken_callee_as_value(Checker *checker, Callee callee);
AikenExpr *aiken_callee_apply(Checker *checker, Callee callee, AikenExprList arguments,
                              const AikenType *result, Span span);
// Reports a field that `record` lacks, and returns NULL.
const AikenField *aiken_find_field(Checker *checker, const AikenExpr *record, AikenWord label,
                                   Span span);

// ---- Declarations (annotation.c, declare_type.c, declare_value.c, order.c)

// A NULL annotation gives a fresh variable.
const AikenType *aiken_check_annotation(Checker *checker, const AikenAnnotation *annotation);
const AikenType *aiken_check_alias(Checker *checker, const AikenTypeDefinition *alias);
void aiken_declare_types(Checker *checker);
// Sets its `type`, and enters it in its owner's module.
void aiken_declare_constructor(Checker *checker, AikenConstructor *constructor);
void aiken_declare_values(Checker *checker);
// Does nothing if it is started already.
void aiken_check_value(Checker *checker, Body *body);
// Infers what the signature of a value leaves out, as the current body is about to use it.
void aiken_check_before_use(Checker *checker, Body *body);
void aiken_check_validator(Checker *checker, const AikenValidator *validator);

// ---- Expressions (expression.c, call.c, block.c, pattern.c, exhaustive.c)

AikenExpr *aiken_check_expression(Checker *checker, const AikenSyntax *syntax);
// The part that decides its type: what a mismatch points at.
Span aiken_check_defining_span(const AikenSyntax *syntax);

// An argument of a call or of a constructor pattern.
typedef struct {
    AikenArgument written;
    AikenExpr *checked;          // in place of a written value
    const AikenSyntax *backpass; // the assignment that this lambda stands for
} Argument;

typedef VEC(Argument) ArgumentList;

ArgumentList aiken_arguments_copy(Checker *checker, AikenArgumentList written);
// Moves labelled arguments to their places. False after an error.
bool aiken_arguments_order(Checker *checker, Callee callee, ArgumentList arguments, Span span);

AikenExpr *aiken_check_call(Checker *checker, const AikenSyntax *syntax);
AikenExpr *aiken_check_pipeline(Checker *checker, const AikenSyntax *syntax);
AikenExpr *aiken_check_backpass(Checker *checker, const AikenSyntax *assignment,
                                AikenSyntaxList rest);
// `expected` is a function type of the same arity, or NULL.
AikenExpr *aiken_check_lambda(Checker *checker, const AikenSyntax *syntax,
                              const AikenType *expected, const AikenSyntax *backpass);

// An expression that may be a lone `expect`: the body of a function, a clause or a branch.
AikenExpr *aiken_check_body(Checker *checker, const AikenSyntax *syntax);
// One that stands where a value should.
AikenExpr *aiken_check_stray_assignment(Checker *checker, const AikenSyntax *syntax);
AikenExpr *aiken_check_block(Checker *checker, AikenSyntaxList items, Span span);
AikenStatement aiken_check_trace(Checker *checker, AikenSyntaxList parts, Span span);
// Declares a parameter. One that is a pattern adds a statement to `unpacking`.
AikenLocal *aiken_check_parameter(Checker *checker, const AikenBinder *binder,
                                  const AikenType *type, const AikenSyntax *backpass,
                                  AikenStatementList *unpacking);
void aiken_check_parameter_names(Checker *checker, AikenBinderList binders);
// Reports a cast to an opaque type. An open target is looked at again when the module ends.
void aiken_check_cast_target(Checker *checker, const AikenType *target, Span span);
// Checks `is pattern: Type` on a branch whose condition is checked.
void aiken_check_soft_cast(Checker *checker, const AikenSyntaxBranch *syntax, AikenBranch *branch);

// Declares the variables that they bind.
AikenPattern *aiken_check_pattern(Checker *checker, const AikenSyntaxPattern *syntax,
                                  const AikenType *type);
AikenPatternList aiken_check_alternatives(Checker *checker, const AikenSyntaxClause *clause,
                                          const AikenType *type);

// Reports the first pattern that those before it make redundant, and says whether there is none.
bool aiken_match_require_useful(Checker *checker, AikenPatternList patterns);
// Values that no pattern matches, for a message; or NULL if the patterns cover all.
const char *aiken_match_find_missing(Checker *checker, AikenPatternList patterns);

// ---- The prelude (builtins.c)

void aiken_declare_primitives(Checker *checker);
void aiken_declare_builtins(Checker *checker, AikenModule *module);
