// `match`, which compares one value with others. It takes nothing apart and binds no names.
#include "algorand/algopy/body/body.h"

typedef struct {
    Scope *scope;
    const PyType *subject;
    AwstSwitch built;
    bool covers[2];       // False and True
    bool has_bad_pattern; // which may have been meant to cover the rest
} Match;

static bool is_wildcard(const PyNode *pattern) {
    return pattern->kind == PY_MATCH_AS && !pattern->match_as.pattern && !pattern->match_as.name;
}

static void poison_captures(PyNode **pattern, void *data) {
    Scope *scope = data;
    context_check_stack(scope->program->context, (*pattern)->span);
    if ((*pattern)->kind == PY_MATCH_AS) {
        local_poison(scope, (*pattern)->match_as.name);
    } else if ((*pattern)->kind == PY_MATCH_STAR) {
        local_poison(scope, (*pattern)->match_star.name);
    }
    py_node_each_child(*pattern, poison_captures, data);
}

static Builder *pattern_value(Scope *scope, PyNode *pattern);

// `UInt64(1)` reads as a class pattern, and means the value that the call gives.
static Builder *class_pattern_value(Scope *scope, const PyNode *pattern) {
    if (pattern->match_class.kwd_attrs.count) {
        return library_error(scope->library, pattern->span,
                             "a pattern is a whole value, and cannot name attributes");
    }
    Builder *class = expression_build(scope, pattern->match_class.cls);
    ArgumentList arguments = {0};
    VEC_EACH (item, pattern->match_class.patterns) {
        VEC_PUSH(scope->program->arena, &arguments, {.value = pattern_value(scope, *item)});
    }
    if (!builder_named_type(class)) {
        return library_error(scope->library, class->span, "expected a type, found %s",
                             builder_describe(scope->library, class));
    }
    return builder_call(scope->library, class, arguments, pattern->span);
}

static Builder *pattern_value(Scope *scope, PyNode *pattern) {
    Library *library = scope->library;
    context_check_stack(scope->program->context, pattern->span);
    switch (pattern->kind) {
    case PY_MATCH_VALUE:
        return expression_build(scope, pattern->match_value.value);
    case PY_MATCH_CLASS:
        return class_pattern_value(scope, pattern);
    case PY_MATCH_SINGLETON:
        if (pattern->match_singleton.value.kind == PY_VALUE_BOOL) {
            return builder_of_bool(library, pattern->match_singleton.value.boolean, pattern->span);
        }
        return library_error(library, pattern->span, "no value on the AVM is `None`");
    case PY_MATCH_OR:
        return library_error(library, pattern->span, "alternatives cannot be nested");
    case PY_MATCH_AS:
        poison_captures(&pattern, scope);
        return library_error(library, pattern->span,
                             is_wildcard(pattern) ? "`_` must be a case of its own"
                                                  : "a pattern cannot bind a name");
    default:
        poison_captures(&pattern, scope);
        return library_error(library, pattern->span, "a pattern is one value, not a collection");
    }
}

static void add_alternative(Match *match, PyNode *pattern, AwstStmt *block) {
    Library *library = match->scope->library;
    if (match->subject == &pytype_poison) {
        poison_captures(&pattern, match->scope);
        return;
    }
    Builder *value = pattern_value(match->scope, pattern);
    value = builder_convert_literal(library, value, match->subject);
    const WType *wtype = value->type ? value->type->wtype : NULL;
    if (!builder_is_poison(value) && !(wtype && wtype_equivalent(wtype, match->subject->wtype))) {
        value = library_error(library, pattern->span, "expected `%s`, as the subject is, found %s",
                              match->subject->name, builder_describe(library, value));
    }
    match->has_bad_pattern |= builder_is_poison(value);
    bool flag = false;
    if (builder_bool_value(value, &flag)) {
        match->covers[flag] = true;
    }
    VEC_PUSH(library->arena, &match->built.cases, {builder_resolve(library, value), block});
}

// The last alternative holds the block, and the others jump to it.
static void add_case(Match *match, const PyNode *node) {
    Scope *scope = match->scope;
    Arena *arena = scope->program->arena;
    PyNode *pattern = node->match_case.pattern;
    if (node->match_case.guard) {
        library_error(scope->library, node->match_case.guard->span, "a case cannot have an `if`");
    }
    if (is_wildcard(pattern)) {
        match->built.default_case = block_build(scope, node->match_case.body);
        return;
    }
    uint32_t line = span_line(node->match_case.body.items[0]->span);
    const char *label = str_format(arena, "match_case_L%u", line).data;
    PyNodeList alternatives =
        pattern->kind == PY_MATCH_OR ? pattern->match_or.patterns : (PyNodeList){&pattern, 1, 1};
    AwstStmt *last = NULL;
    VEC_EACH (alternative, alternatives) {
        AwstStmt *jump = AWST_NEW(arena, Goto, (*alternative)->span, NULL, .target = label);
        last = AWST_NEW(arena, Block, jump->span, NULL, .body = AWST_LIST(arena, jump));
        add_alternative(match, *alternative, last);
    }
    const AwstStmt *block = block_build(scope, node->match_case.body);
    if (last) {
        last->span = block->span;
        last->block = (AwstBlock){block->block.body, .label = label};
    }
}

AwstStmt *match_build(Scope *scope, const PyNode *statement) {
    Library *library = scope->library;
    Body *body = scope->body;
    Builder *subject = expression_build(scope, statement->match.subject);
    if (subject->type && pytype_is_tuple(subject->type)) {
        subject = library_error(library, subject->span, "a tuple cannot be the subject of `match`");
    }
    Match match = {scope, subject->type && subject->type->wtype ? subject->type : &pytype_poison};
    match.built.value = builder_resolve(library, subject);
    bool reachable = body->is_reachable;
    bool falls_out = false;
    VEC_EACH (node, statement->match.cases) {
        if (match.built.default_case) {
            library_error(library, (*node)->match_case.pattern->span,
                          "this case is never tried, since `case _` stands before it");
            break;
        }
        body->is_reachable = reachable;
        add_case(&match, *node);
        falls_out |= body->is_reachable;
    }
    bool is_complete = match.built.default_case || match.has_bad_pattern ||
                       match.subject == &pytype_poison || (match.covers[0] && match.covers[1]);
    body->is_reachable = falls_out || (reachable && !is_complete);
    return awst_new_Switch(library->arena, statement->span, NULL, match.built);
}
