// Turns code, and the machine's values, back into terms.
#include "cardano/uplc/node.h"

// A term to be made: a node in an environment, or, without a node, a value.
typedef struct {
    const UplcNode *node;
    const Object *object;
    UplcTerm **slot;
} Task;

typedef struct {
    Arena *arena;
    const UplcCode *code;
    const Object **globals;
    VEC(Task) tasks;
    Map known; // from a value to its term, which keeps shared values shared
} Reader;

const Object *environment_empty(Arena *arena) {
    Object *empty = object_new(UPLC_HEAP(arena), OBJECT_BINDING, 0, 3);
    memset(empty->words, 0, 3 * sizeof(Word));
    return empty;
}

static void later(Reader *reader, const UplcNode *node, const Object *object, UplcTerm **slot) {
    VEC_PUSH(reader->arena, &reader->tasks, (Task){node, object, slot});
}

static UplcTerm *with_items(Reader *reader, UplcTerm *term, size_t count) {
    term->items = ARENA_ARRAY(reader->arena, UplcTerm *, count);
    term->count = count;
    return term;
}

static UplcTerm *read_partial(Reader *reader, const Object *partial) {
    UplcBuiltin builtin = partial_builtin(partial);
    UplcTerm *term = uplc_builtin(reader->arena, NO_SPAN, builtin);
    for (size_t i = partial_missing_forces(partial); i < uplc_builtins[builtin].forces; i++) {
        term = uplc_force(reader->arena, NO_SPAN, term);
    }
    for (size_t i = 0; i < object_size(partial); i++) {
        term = uplc_apply(reader->arena, NO_SPAN, term, NULL);
        later(reader, NULL, partial->words[i + 1].object, &term->argument);
    }
    return term;
}

static UplcTerm *read_lambda(Reader *reader, const UplcNode *node, const Object *environment,
                             const UplcTerm *origin) {
    UplcHeap *heap = UPLC_HEAP(reader->arena);
    UplcBinder *binder = uplc_binder(reader->arena, origin ? origin->binder->name : "i");
    Object *unknown = object_new(heap, OBJECT_BINDER, 0, 1);
    unknown->words[0].pointer = binder;
    UplcTerm *term = uplc_lambda(reader->arena, origin ? origin->span : NO_SPAN, binder, NULL);
    later(reader, node + 1, environment_bind(heap, reader->globals, node, environment, unknown),
          &term->body);
    return term;
}

// For any node but a variable.
static UplcTerm *read_node(Reader *reader, const UplcNode *node, const Object *environment) {
    Arena *arena = reader->arena;
    const UplcCode *code = reader->code;
    const UplcTerm *origin = code->origins ? code->origins[node - code->nodes] : NULL;
    Span span = origin ? origin->span : NO_SPAN;
    UplcTerm *term = NULL;
    switch ((Op)node->op) {
    case OP_CONSTANT:
        return uplc_constant(arena, span, node->constant);
    case OP_BUILTIN:
        return uplc_builtin(arena, span, node->builtin);
    case OP_LAMBDA:
        return read_lambda(reader, node, environment, origin);
    case OP_DELAY:
    case OP_FORCE:
        term = node->op == OP_DELAY ? uplc_delay(arena, span, NULL) : uplc_force(arena, span, NULL);
        later(reader, node + 1, environment, &term->body);
        return term;
    case OP_APPLY:
        term = uplc_apply(arena, span, NULL, NULL);
        later(reader, node + node->argument, environment, &term->argument);
        later(reader, node + 1, environment, &term->function);
        return term;
    case OP_CASE:
        term = uplc_case(arena, span, NULL, NULL, 0);
        later(reader, node + 1, environment, &term->subject);
        break;
    case OP_CONSTR:
        term = uplc_constr(arena, span, node->items->tag, NULL, 0);
        break;
    default:
        return uplc_error(arena, span);
    }
    with_items(reader, term, node->count);
    for (size_t i = 0; i < node->count; i++) {
        later(reader, node + node->items->offsets[i], environment, &term->items[i]);
    }
    return term;
}

static UplcTerm *read_new_value(Reader *reader, const Object *value) {
    switch (object_kind(value)) {
    case OBJECT_LAMBDA:
    case OBJECT_DELAY:
        return read_node(reader, value->words[0].node, value->words[1].object);
    case OBJECT_PARTIAL:
        return read_partial(reader, value);
    default: {
        UplcTerm *term = uplc_constr(reader->arena, NO_SPAN, value->words[0].bits, NULL, 0);
        with_items(reader, term, object_size(value));
        for (size_t i = 0; i < term->count; i++) {
            later(reader, NULL, value->words[i + 1].object, &term->items[i]);
        }
        return term;
    }
    }
}

static UplcTerm *read_value(Reader *reader, const Object *value) {
    if (object_is_constant(value)) {
        return uplc_constant(reader->arena, NO_SPAN, value);
    }
    if (object_kind(value) == OBJECT_BINDER) {
        return uplc_variable(reader->arena, NO_SPAN, value->words[0].pointer);
    }
    UplcTerm *term = map_get(&reader->known, value);
    if (!term) {
        term = read_new_value(reader, value);
        map_put(reader->arena, &reader->known, value, term);
    }
    return term;
}

static UplcTerm *read_all(Reader reader, const UplcNode *node, const Object *object) {
    UplcTerm *result = NULL;
    later(&reader, node, object, &result);
    while (reader.tasks.count > 0) {
        Task task = VEC_POP(&reader.tasks);
        if (!task.node) {
            *task.slot = read_value(&reader, task.object);
        } else if (task.node->op == OP_GLOBAL) {
            *task.slot = read_value(&reader, reader.globals[task.node->count]);
        } else if (task.node->op == OP_LOCAL) {
            *task.slot = read_value(&reader, environment_find(task.object, task.node));
        } else {
            *task.slot = read_node(&reader, task.node, task.object);
        }
    }
    return result;
}

UplcTerm *uplc_read_back(Arena *arena, const UplcCode *code, const Object **globals,
                         const Object *value) {
    return read_all((Reader){.arena = arena, .code = code, .globals = globals}, NULL, value);
}

UplcProgram uplc_unlink(Arena *arena, const UplcCode *code) {
    const Object **globals = ARENA_ARRAY(arena, const Object *, code->global_count);
    Reader reader = {.arena = arena, .code = code, .globals = globals};
    return (UplcProgram){code->version, read_all(reader, code->nodes, environment_empty(arena))};
}
