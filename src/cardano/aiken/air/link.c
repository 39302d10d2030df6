// Copies the functions that an entry reaches into one closed expression, which the program owns.
//
// A function that is mentioned once is copied to that place, and applied there if it is called. So
// is a lambda. That is no optimisation, but part of the meaning that Aiken gives a program: see
// defer.c, for which this pass also counts uses.
#include "cardano/aiken/air/program.h"

typedef struct Node Node;
typedef VEC(Node *) NodeList;

// Beyond this, passing the heads of nested cycles costs more than looking functions up.
enum {
    MOST_HEADS = 3
};

// Functions that call each other freely, as one function from an index to each of them.
typedef struct {
    NodeList members;
    AirVariable *name; // within itself while it is being defined, and then outside
} Table;

// A function, in the graph of this program.
struct Node {
    const AirFunction *function;
    AirVariable *variable; // where it is bound at the top
    AirVariable *local;    // how the function that is being copied knows it, if it does
    NodeList heads;        // the functions of its cycle that are defined later, and passed to it
    Table *table;
    int64_t table_index;
    bool is_recursive;
    bool in_cycle; // with others

    // Tarjan's search for strongly connected components.
    uint32_t order;
    uint32_t lowest;
    bool on_stack;
};

typedef struct Binding Binding;

// What a variable of the library stands for: an atom, or a lambda that waits for its one use.
struct Binding {
    AirExpr *atom;
    const AirExpr *lambda;
    Binding *scope;
};

typedef struct {
    AirProgram *program;
    AirBuilder *builder;
    Node **nodes;       // by function index
    uint32_t *mentions; // by family
    bool *counted;      // by family
    NodeList reached;
    NodeList stack;
    NodeList sorted; // each after those that it needs
    bool is_tangled; // the cycle that is being sorted needs too many heads
    uint32_t clock;
    uint32_t depth;   // of lambdas and barriers
    uint32_t applied; // how many lambdas are being applied in place; a new variable's `index`
    uint32_t sealed;  // variables with a lower `index` lie behind an outer barrier
} Linker;

// The graph

static Node *reach(Linker *linker, const AirFunction *function) {
    Arena *arena = linker->builder->arena;
    Node **node = &linker->nodes[function->index];
    if (!*node) {
        *node = ARENA_MAKE(arena, Node, .function = function);
        VEC_PUSH(arena, &linker->reached, *node);
    }
    return *node;
}

static void reach_all(Linker *linker) {
    reach(linker, linker->program->entry);
    for (size_t i = 0; i < linker->reached.count; i++) {
        Node *node = linker->reached.items[i];
        const AirFunction *function = node->function;
        bool is_first_of_family = !linker->counted[function->family];
        linker->counted[function->family] = true;
        VEC_EACH (callee, function->references) {
            node->is_recursive |= reach(linker, *callee) == node;
            linker->mentions[(*callee)->family] += is_first_of_family;
        }

        if (function->traces) {
            linker->builder->unknown_effects |= AIR_TRACES;
        }
    }
}

static void sort_from(Linker *linker, Node *node);

// UPLC can tie only one knot at a time. So the others take `head` as a parameter, which cuts them
// loose from it, and are sorted again among themselves.
static void cut_cycle(Linker *linker, Node *head, NodeList others) {
    linker->is_tangled |= head->heads.count >= MOST_HEADS;
    if (linker->is_tangled) {
        return;
    }
    VEC_EACH (other, others) {
        (*other)->order = 0;
        VEC_PUSH(linker->builder->arena, &(*other)->heads, head);
    }
    VEC_EACH (other, others) {
        if ((*other)->order == 0) {
            sort_from(linker, *other);
        }
    }
}

static void sort_cycle(Linker *linker, Node *head, NodeList others) {
    Arena *arena = linker->builder->arena;
    size_t sorted = linker->sorted.count;
    head->in_cycle = true;
    VEC_EACH (other, others) {
        (*other)->in_cycle = true;
    }
    cut_cycle(linker, head, others);
    if (!linker->is_tangled || head->heads.count > 0) {
        return;
    }
    linker->is_tangled = false;
    linker->sorted.count = sorted;
    VEC_PUSH(arena, &others, head);
    Table *table = ARENA_MAKE(arena, Table, .members = others);
    for (size_t i = 0; i < others.count; i++) {
        others.items[i]->heads.count = 0;
        others.items[i]->table = table;
        others.items[i]->table_index = (int64_t)i;
    }
}

static void sort_from(Linker *linker, Node *node) {
    Arena *arena = linker->builder->arena;
    context_check_stack(linker->builder->context, node->function->lambda->span);
    node->order = node->lowest = ++linker->clock;
    node->on_stack = true;
    VEC_PUSH(arena, &linker->stack, node);
    VEC_EACH (reference, node->function->references) {
        Node *callee = linker->nodes[(*reference)->index];
        if (callee->order == 0) {
            sort_from(linker, callee);
        }
        if (callee->on_stack) {
            node->lowest = MIN(node->lowest, callee->lowest);
        }
    }
    if (node->lowest != node->order) {
        return;
    }
    NodeList others = {0};
    for (Node *top = VEC_POP(&linker->stack); top != node; top = VEC_POP(&linker->stack)) {
        top->on_stack = false;
        VEC_PUSH(arena, &others, top);
    }
    node->on_stack = false;
    if (others.count > 0) {
        sort_cycle(linker, node, others);
    }
    VEC_PUSH(arena, &linker->sorted, node);
}

static bool is_copied_in_place(const Linker *linker, const Node *node) {
    return linker->mentions[node->function->family] <= 1 && !node->is_recursive && !node->in_cycle;
}

// Copying

static AirExpr *copy(Linker *linker, const AirExpr *expr, Binding *scope);

static Binding *new_scope(Linker *linker, const AirFunction *function) {
    return ARENA_ARRAY(linker->builder->arena, Binding, function->variable_count);
}

static AirVariable *new_variable(Linker *linker, const char *name) {
    AirVariable *variable = air_variable(linker->builder, name);
    variable->depth = linker->depth;
    variable->index = linker->applied;
    return variable;
}

static AirExpr *use(const Linker *linker, AirExpr *atom) {
    if (atom->kind == AIR_VARIABLE) {
        atom->variable->uses++;
        atom->variable->is_captured |=
            atom->variable->depth != linker->depth || atom->variable->index < linker->sealed;
    }
    return atom;
}

// The lambda that `expr` stands for, if this is its only use.
static Binding find_lambda(Linker *linker, const AirExpr *expr, Binding *scope) {
    if (expr->kind == AIR_LAMBDA) {
        return (Binding){.lambda = expr, .scope = scope};
    }
    if (expr->kind == AIR_VARIABLE) {
        return scope[expr->variable->index];
    }
    if (expr->kind == AIR_GLOBAL &&
        is_copied_in_place(linker, linker->nodes[expr->function->index])) {
        return (Binding){.lambda = expr->function->lambda,
                         .scope = new_scope(linker, expr->function)};
    }
    return (Binding){0};
}

static Binding bind(Linker *linker, const AirVariable *variable, const AirExpr *value,
                    Binding *scope) {
    Binding found = find_lambda(linker, value, scope);
    if ((found.atom && !variable->is_own_use) || (found.lambda && variable->uses == 1)) {
        return found;
    }
    AirExpr *copied = copy(linker, value, scope);
    AirVariable *bound = new_variable(linker, variable->binder.name);
    air_bind(linker->builder, bound, copied);
    return (Binding){.atom = bound->use};
}

static AirExpr *copy_lambda(Linker *linker, const AirExpr *lambda, Binding *scope) {
    AirExpr *copied = air_like(linker->builder, lambda, 1);
    size_t count = lambda->parameter_count;
    copied->variables = ARENA_ARRAY(linker->builder->arena, AirVariable *, count + 1);
    linker->depth++;
    for (size_t i = 0; i < count; i++) {
        copied->variables[i] = new_variable(linker, lambda->variables[i]->binder.name);
        scope[lambda->variables[i]->index] = (Binding){.atom = copied->variables[i]->use};
    }
    copied->operands[0] = copy(linker, lambda->operands[0], scope);
    linker->depth--;
    return copied;
}

static AirExpr *apply_in_place(Linker *linker, const AirExpr *call, Binding *scope,
                               Binding callee) {
    size_t opened = air_open(linker->builder);
    for (size_t i = 0; i < callee.lambda->parameter_count; i++) {
        const AirVariable *parameter = callee.lambda->variables[i];
        callee.scope[parameter->index] = bind(linker, parameter, call->operands[i + 1], scope);
    }
    linker->applied++;
    AirExpr *body = copy(linker, callee.lambda->operands[0], callee.scope);
    linker->applied--;
    return air_close(linker->builder, opened, body);
}

static AirExpr *copy_block(Linker *linker, const AirExpr *block, Binding *scope) {
    size_t opened = air_open(linker->builder);
    uint32_t depth = linker->depth;
    uint32_t sealed = linker->sealed;
    for (size_t i = 0; i + 1 < block->count; i++) {
        const AirVariable *variable = block->variables[i];
        if (variable) {
            scope[variable->index] = bind(linker, variable, block->operands[i], scope);
        } else {
            AirExpr *copied = copy(linker, block->operands[i], scope);
            if (copied->kind != AIR_CONSTANT) {
                air_bind(linker->builder, NULL, copied);
            }
            // A call that has been applied in place is a barrier no more.
            linker->depth += block->operands[i]->is_barrier && copied->is_barrier;
            linker->sealed =
                block->operands[i]->is_outer_barrier ? linker->applied : linker->sealed;
        }
    }
    AirExpr *result = copy(linker, air_last(block), scope);
    linker->depth = depth;
    linker->sealed = sealed;
    return air_close(linker->builder, opened, result);
}

// The arm of a switch that Aiken's optimiser does not see into, as an operand's index; or 0. It
// happens to the first branch of a choice whose second only calls a shared function of no
// arguments.
static size_t hidden_arm(Linker *linker, const AirExpr *choice, Binding *scope) {
    if (choice->count < 3) {
        return 0;
    }
    AirTypeKind kind = choice->shape == AIR_UNDECIDED ? choice->type->kind : AIR_TYPE_CUSTOM;
    size_t first = choice->count - 2;
    size_t second = choice->count - 1;
    // True and the empty list come first.
    if ((choice->shape == AIR_SHAPE_BOOL || kind == AIR_TYPE_BOOL || kind == AIR_TYPE_LIST) &&
        choice->keys[0] == 0) {
        first = 2;
        second = 1;
    }
    const AirExpr *other = choice->operands[second];
    bool is_jump =
        other->kind == AIR_CALL && other->count == 1 &&
        (other->operands[0]->kind == AIR_VARIABLE || other->operands[0]->kind == AIR_GLOBAL);
    return is_jump && !find_lambda(linker, other->operands[0], scope).lambda ? first : 0;
}

static AirExpr *refer_to(Linker *linker, const Node *node) {
    if (node->local) {
        return use(linker, node->local->use);
    }
    if (node->table) {
        AirExpr *index = air_new(linker->builder, AIR_CONSTRUCT, 0);
        index->shape = AIR_SHAPE_NATIVE;
        index->key = node->table_index;
        return air_call(linker->builder, use(linker, node->table->name->use), &index, 1);
    }
    AirExpr *function = use(linker, node->variable->use);
    if (node->heads.count == 0) {
        return function;
    }
    AirExpr *call = air_new(linker->builder, AIR_CALL, node->heads.count + 1);
    call->operands[0] = function;
    for (size_t i = 0; i < node->heads.count; i++) {
        call->operands[i + 1] = refer_to(linker, node->heads.items[i]);
    }
    return call;
}

static AirExpr *copy(Linker *linker, const AirExpr *expr, Binding *scope) {
    context_check_stack(linker->builder->context, expr->span);
    Binding found = find_lambda(linker, expr, scope);
    if (found.atom) {
        return use(linker, found.atom);
    }
    if (found.lambda) {
        return copy_lambda(linker, found.lambda, found.scope);
    }
    linker->builder->span = expr->span;
    if (expr->kind == AIR_GLOBAL) {
        return refer_to(linker, linker->nodes[expr->function->index]);
    }
    if (expr->kind == AIR_BLOCK) {
        return copy_block(linker, expr, scope);
    }
    if (expr->kind == AIR_CALL) {
        Binding callee = find_lambda(linker, expr->operands[0], scope);
        if (callee.lambda) {
            return apply_in_place(linker, expr, scope, callee);
        }
    }
    AirExpr *copied = air_like(linker->builder, expr, expr->count);
    uint32_t depth = linker->depth;
    size_t hidden = expr->kind == AIR_SWITCH ? hidden_arm(linker, expr, scope) : 0;
    for (size_t i = 0; i < expr->count; i++) {
        bool is_arm = expr->kind == AIR_SWITCH && i > 0;
        linker->depth = depth + (is_arm && (expr->is_barrier || i == hidden));
        copied->operands[i] = copy(linker, expr->operands[i], scope);
    }
    linker->depth = depth;
    return copied;
}

// It stays where it is, whatever its number of uses.
static AirVariable *bind_at_top(Linker *linker, const char *name, AirExpr *lambda) {
    AirVariable *variable = new_variable(linker, name);
    variable->is_captured = true;
    air_bind(linker->builder, variable, lambda);
    return variable;
}

static void define_table(Linker *linker, Table *table) {
    AirBuilder *builder = linker->builder;
    size_t count = table->members.count;
    AirType *indices = ARENA_MAKE(builder->arena, AirType, .name = "Index", .variant_count = count);
    indices->variants = ARENA_ARRAY(builder->arena, AirVariant, count);
    AirVariable *index = new_variable(linker, "index");
    AirExpr *choice = air_switch(builder, AIR_SHAPE_NATIVE, indices, index->use, count);
    table->name = new_variable(linker, "table");
    for (size_t i = 0; i < count; i++) {
        const AirFunction *function = table->members.items[i]->function;
        choice->keys[i] = (int64_t)i;
        choice->operands[i + 1] =
            copy_lambda(linker, function->lambda, new_scope(linker, function));
    }
    table->name = bind_at_top(linker, "table", air_lambda(builder, &index, 1, table->name, choice));
}

static void define(Linker *linker, Node *node) {
    AirBuilder *builder = linker->builder;
    const AirFunction *function = node->function;
    builder->span = function->lambda->span;
    AirVariable **heads = ARENA_ARRAY(builder->arena, AirVariable *, node->heads.count);
    for (size_t i = 0; i < node->heads.count; i++) {
        heads[i] = new_variable(linker, node->heads.items[i]->function->name);
        node->heads.items[i]->local = heads[i];
    }
    node->local = new_variable(linker, function->name);
    AirExpr *lambda = copy_lambda(linker, function->lambda, new_scope(linker, function));
    lambda->variables[lambda->parameter_count] = node->local->uses > 0 ? node->local : NULL;
    node->local = NULL;
    VEC_EACH (head, node->heads) {
        (*head)->local = NULL;
    }
    if (node->heads.count > 0) {
        lambda = air_lambda(builder, heads, node->heads.count, NULL, lambda);
    }
    node->variable = bind_at_top(linker, function->name, lambda);
}

void air_link(AirProgram *program) {
    AirBuilder *builder = &program->builder;
    const AirLibrary *library = program->library;
    Linker linker = {.program = program, .builder = builder};
    linker.nodes = ARENA_ARRAY(builder->arena, Node *, library->function_count);
    linker.mentions = ARENA_ARRAY(builder->arena, uint32_t, library->family_count);
    linker.counted = ARENA_ARRAY(builder->arena, bool, library->family_count);

    builder->unknown_effects = AIR_FAILS | AIR_LOOPS;

    reach_all(&linker);
    Node *entry = linker.reached.items[0];
    sort_from(&linker, entry);
    size_t opened = air_open(builder);
    VEC_EACH (node, linker.sorted) {
        if ((*node)->table) {
            define_table(&linker, (*node)->table);
        } else if (*node != entry && !is_copied_in_place(&linker, *node)) {
            define(&linker, *node);
        }
    }
    const AirFunction *function = entry->function;
    AirExpr *main = copy_lambda(&linker, function->lambda, new_scope(&linker, function));
    main->is_join = true;
    program->root = air_close(builder, opened, main->parameter_count ? main : main->operands[0]);
}
