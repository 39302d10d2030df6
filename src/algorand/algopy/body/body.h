// Turns the bodies of functions into AWST. This visitor knows syntax, and leaves types to builders.
#pragma once

#include "algorand/algopy/program/program.h"

typedef struct {
    const PyType *type; // NULL until its first assignment
    Span span;
    bool is_final;
    bool is_alias; // of a type, which has been refused
} Local;

typedef struct {
    const char *after_else; // the label that `break` goes to, if the loop has an `else`
    bool is_left;           // by a `break` that can be reached
} Loop;

struct Body {
    UserFunction *function;
    Map locals;  // Name -> Local: every name that the function assigns anywhere
    Map imports; // Name -> Symbol
    Loop *loop;
    bool is_reachable; // whether control can get to the next statement
};

// function_body.c

// Builds the function, once, and returns `function->built`.
AwstNode *function_build(UserFunction *function);
AwstNode *logicsig_build(UserFunction *function);
// Calls `visit` on each name and attribute that the statements assign, in the order written.
void statements_each_target(Context *context, PyNodeList statements,
                            void (*visit)(const PyNode *target, void *data), void *data);

// Gives a name that a refused statement would have bound, so that its uses raise no more errors.
void local_poison(Scope *scope, const Name *name);

// statements.c

// A Block.
AwstStmt *block_build(Scope *scope, PyNodeList statements);
// The text of a statement that is only a string, or NULL.
const char *statement_string(const PyNode *statement);
bool statement_is_ellipsis(const PyNode *statement);
uint32_t span_line(Span span);

// match.c

AwstStmt *match_build(Scope *scope, const PyNode *statement);

// assignments.c

// Appends the statements of an assignment, plain or annotated.
void assignment_build(Scope *scope, const PyNode *statement, AwstList *out);
// The place that `target` stands for when it is given a value of `type`, which `value` spans.
// It declares the variables and members that are new.
Builder *target_build(Scope *scope, const PyNode *target, const PyType *type, Span value);
Builder *walrus_build(Scope *scope, const PyNode *node);
AwstStmt *augmented_assignment_build(Scope *scope, const PyNode *statement);

// expressions.c

Builder *expression_build(Scope *scope, const PyNode *node);
// As a bool.
AwstExpr *condition_build(Scope *scope, const PyNode *node);
ArgumentList arguments_build(Scope *scope, const PyNode *call);
BinaryOperator binary_operator(PyOperator op);

// constants.c

// A literal of type int, bool, str or bytes; or poison.
Builder *constant_evaluate(Module *module, const PyNode *node);
// What expression_build does in a constant's scope. NULL for a node that needs nothing special.
Builder *constant_build(Scope *scope, const PyNode *node);
bool constant_truth(const Builder *constant);

// formatting.c: Python's ways to format constants. Each returns a str literal or poison.

// Text that is put together from pieces stops growing at its limit, and is then refused.
void format_append(Buffer *out, Str text);
Builder *format_finish(Library *library, Buffer *out, Span span);
// `conversion` is 'r', 's' or 'a', as after `!` in an f-string; or -1.
Builder *format_value(Library *library, Builder *value, int conversion, Str specification, Span);
// As Python quotes a string or bytes.
Str format_repr(Arena *arena, Str text, bool is_bytes, bool ascii_only);
// `text.format(arguments)`
Builder *format_braces(Library *library, Str text, ArgumentList arguments, Span span);
// `text % value`
Builder *format_percent(Library *library, Str text, Builder *value, Span span);

// references.c: builders for the user's own names.

Builder *name_build(Scope *scope, const Name *name, Span span);
Builder *symbol_reference(Program *program, Symbol *symbol, Span span);
// STANDARD_NONE, NULL and false for a builder of any other kind.
Standard reference_standard(const Builder *builder);
UserClass *reference_class(const Builder *builder);
// Whether the node is the `self` of the method being built.
bool node_is_self(const Scope *scope, const PyNode *node);

// calls.c: builders for functions, methods and the objects that have them.

Builder *function_reference(UserFunction *function, Span span);
Builder *class_reference(Program *program, UserClass *class, Span span);
Builder *self_reference(UserFunction *method, Span span);
// `super`, before it is called.
Builder *super_reference(Scope *scope, Span span);
// Works out the member's type and key, if the method that gives them has not been built yet.
void member_complete(StateMember *member);

// copies.c

// Reports each place where a second name for a mutable ARC-4 value is made without `.copy()`.
void copies_check(Context *context, AwstStmt *body);
