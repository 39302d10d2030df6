// The less frequent steps of building code, and linking, which builds it from a term.
#include "cardano/uplc/assemble.h"

// The program's own value is applied to its arguments once, and to nothing else.
#define ROOT_ARGUMENTS (UINT32_MAX / 2)

Assembler assemble_begin(Arena *arena, size_t expected_nodes) {
    Assembler assembler = {.arena = arena};
    assembler.place = (Place){.arguments = ROOT_ARGUMENTS, .runs_once = true};
    assembler.nodes.items = arena_alloc_raw(arena, expected_nodes * sizeof(UplcNode));
    assembler.nodes.capacity = expected_nodes;
    return assembler;
}

UplcCode *assemble_end(Assembler *assembler, UplcVersion version) {
    UplcCode *code =
        ARENA_MAKE(assembler->arena, UplcCode, .version = version, .nodes = assembler->nodes.items,
                   .count = assembler->nodes.count, .origins = assembler->origins.items,
                   .global_count = assembler->global_count);
    for (int builtin = 0; builtin < UPLC_BUILTIN_COUNT; builtin++) {
        for (int i = 0; assembler->uses[builtin] && i < (int)COUNT_OF(code->protocols); i++) {
            int first = uplc_builtin_protocol((UplcBuiltin)builtin, (PlutusVersion)(PLUTUS_V1 + i));
            code->protocols[i] = (uint8_t)MAX(code->protocols[i], first);
        }
    }
    return code;
}

void assemble_declare(Assembler *assembler, const UplcBinder *binder) {
    assembler->binders.count = assembler->place.depth;
    VEC_PUSH(assembler->arena, &assembler->binders, binder);
    *map_slot(assembler->arena, &assembler->depths, binder) =
        (Word){.bits = assembler->binders.count}.pointer;
}

uint32_t assemble_find(const Assembler *assembler, const UplcBinder *binder) {
    uint32_t depth = assembler->place.depth;
    uintptr_t level = (uintptr_t)map_get(&assembler->depths, binder);
    // The latest lambda with this binder may have ended, inside another that is still open.
    level = MIN(level, depth);
    while (level > 0 && assembler->binders.items[level - 1] != binder) {
        level--;
    }
    return level ? depth + 1 - (uint32_t)level : 0;
}

void assemble_constr(Assembler *assembler, uint64_t tag) {
    assemble_node(assembler, OP_CONSTR);
    assemble_open(assembler);
    VEC_PUSH(assembler->arena, &assembler->tags, tag);
}

void assemble_case(Assembler *assembler) {
    assemble_node(assembler, OP_CASE);
    assemble_open(assembler);
    assembler->place.arguments = 0;
    assembler->place.forces = 0;
}

void assemble_item(Assembler *assembler) {
    const OpenNode *open = &VEC_LAST(assembler->open);
    const UplcNode *node = &assembler->nodes.items[open->node];
    VEC_PUSH(assembler->arena, &assembler->offsets, (uint32_t)assembler->nodes.count - open->node);
    assembler->place = open->place;
    assembler->place.forces = 0;
    assembler->place.arguments = 0;
    if (node->op == OP_CASE && node[1].op == OP_CONSTR) {
        assembler->place.arguments = node[1].count;
        assembler->place.arguments += open->place.forces ? 0 : open->place.arguments;
    }
}

void assemble_close(Assembler *assembler) {
    OpenNode open = VEC_POP(&assembler->open);
    UplcNode *node = &assembler->nodes.items[open.node];
    node->count = (uint32_t)assembler->offsets.count - open.first_offset;
    NodeItems *items =
        arena_alloc_raw(assembler->arena, sizeof(NodeItems) + node->count * sizeof(uint32_t));
    items->tag = node->op == OP_CONSTR ? VEC_POP(&assembler->tags) : 0;
    for (uint32_t i = 0; i < node->count; i++) {
        items->offsets[i] = assembler->offsets.items[open.first_offset + i];
    }
    node->items = items;
    assembler->offsets.count = open.first_offset;
}

// The term that follows one that has ended, or NULL after the last.
static const UplcTerm *link_next(Assembler *assembler) {
    while (assembler->open.count > 0) {
        OpenNode open = VEC_LAST(assembler->open);
        const UplcTerm *parent = assembler->origins.items[open.node];
        if (assemble_next(assembler) == AWAITS_ARGUMENT) {
            return parent->argument;
        }
        size_t done = assembler->offsets.count - open.first_offset;
        if (done < parent->count) {
            assemble_item(assembler);
            return parent->items[done];
        }
        assemble_close(assembler);
    }
    return NULL;
}

// Adds a term that is no variable. Returns its first subterm, if that follows at once.
static const UplcTerm *link_term(Assembler *assembler, const UplcTerm *term) {
    switch (term->kind) {
    case UPLC_DELAY:
        assemble_delay(assembler);
        return term->body;
    case UPLC_FORCE:
        assemble_force(assembler);
        return term->body;
    case UPLC_LAMBDA:
        assemble_declare(assembler, term->binder);
        assemble_lambda(assembler);
        return term->body;
    case UPLC_APPLY:
        assemble_apply(assembler);
        return term->function;
    case UPLC_CASE:
        assemble_case(assembler);
        return term->subject;
    case UPLC_CONSTR:
        assemble_constr(assembler, term->tag);
        return NULL;
    case UPLC_CONSTANT:
        assemble_node(assembler, OP_CONSTANT)->constant = term->constant;
        return NULL;
    case UPLC_BUILTIN:
        assemble_builtin(assembler, term->builtin);
        return NULL;
    default:
        assemble_node(assembler, OP_ERROR);
        return NULL;
    }
}

const UplcCode *uplc_link(Context *context, Arena *arena, UplcProgram program) {
    Assembler assembler = assemble_begin(arena, 256);
    const UplcTerm *term = program.term;
    while (term) {
        if (assembler.nodes.count >= LIMIT_UPLC_TERMS) {
            diagnostic_error(context, program.term->span, "the program has more than %d terms",
                             LIMIT_UPLC_TERMS);
            return NULL;
        }
        VEC_PUSH(arena, &assembler.origins, term);
        const UplcTerm *child = NULL;
        if (term->kind == UPLC_VARIABLE) {
            uint32_t index = assemble_find(&assembler, term->binder);
            if (index == 0) {
                diagnostic_error(context, term->span, "no `lam` binds `%s`", term->binder->name);
                return NULL;
            }
            assemble_variable(&assembler, index);
        } else {
            child = link_term(&assembler, term);
        }
        term = child ? child : link_next(&assembler);
    }
    return assemble_end(&assembler, program.version);
}

const UplcCode *uplc_code_apply(Context *context, Arena *arena, const UplcCode *code,
                                const UplcConstant *data, Str cbor) {
    UplcProgram program = uplc_unlink(arena, code);
    program.term = uplc_apply(arena, NO_SPAN, program.term, uplc_constant(arena, NO_SPAN, data));
    UplcCode *applied = (UplcCode *)uplc_link(context, arena, program);
    if (applied) {
        applied->encodings = map_copy(arena, &code->encodings);
        map_put(arena, &applied->encodings, data, arena_copy(arena, &cbor, sizeof(cbor)));
    }
    return applied;
}
