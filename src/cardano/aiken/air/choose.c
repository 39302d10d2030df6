// Chooses each type's form at run time.
//
// Aiken keeps all records, tuples and lists as Data. Here a type does so only if the program turns
// some value of it into Data or back, or hands one to a builtin. Any other type becomes UPLC's
// native `constr`, whose fields need no encoding. At -O0 every type keeps Aiken's form.
#include "cardano/aiken/air/layout.h"

enum {
    // A native value is rebuilt whenever it is evaluated, and a constant is not.
    LARGEST_NATIVE_CONSTANT = 12,
    // Comparing native values takes code for each variant and field.
    MOST_VARIANTS_COMPARED = 4,
    MOST_FIELDS_COMPARED = 3,
};

// What is left of `room` after the nodes of this Data.
static ptrdiff_t room_after(const UplcConstant *constant, ptrdiff_t room) {
    switch (uplc_constant_kind(constant)) {
    case UPLC_DATA:
        return room > 0 ? room_after(uplc_data_content(constant), room - 1) : -1;
    case UPLC_PAIR:
        return room_after(uplc_second(constant), room_after(uplc_first(constant), room));
    case UPLC_LIST:
        for (; room >= 0 && !uplc_list_is_empty(constant); constant = uplc_tail(constant)) {
            room = room_after(uplc_head(constant), room);
        }
        return room;
    default:
        return room;
    }
}

static bool is_cheap_to_compare(const AirType *type) {
    size_t fields = 0;
    for (size_t i = 0; i < type->variant_count; i++) {
        fields += type->variants[i].arity;
    }
    return type->kind != AIR_TYPE_LIST && type->variant_count <= MOST_VARIANTS_COMPARED &&
           fields <= MOST_FIELDS_COMPARED;
}

// One type's layout binds another's only where the program moves a value between the two. So a
// field of the script context that nothing reads leaves its type free.
typedef struct Flow Flow;

struct Flow {
    const AirType *part;
    bool is_read; // out of the whole, and not just put into it
    const Flow *next;
};

typedef struct {
    AirProgram *program;
    const Flow **flows; // by the index of the whole's type
    VEC(const AirType *) seen_as_data;
} Chooser;

static void add_flow(Chooser *chooser, const AirType *whole, const AirType *part, bool is_read) {
    const Flow **first = &chooser->flows[whole->index];
    for (const Flow *flow = *first; flow; flow = flow->next) {
        if (flow->part == part && flow->is_read == is_read) {
            return;
        }
    }
    *first = ARENA_MAKE(chooser->program->builder.arena, Flow, part, is_read, *first);
}

static void see_as_data(Chooser *chooser, const AirType *type) {
    VEC_PUSH(chooser->program->builder.arena, &chooser->seen_as_data, type);
}

// A small type is compared field by field, and what lies deeper with equalsData.
static void note_comparison(Chooser *chooser, const AirType *type) {
    if (!is_cheap_to_compare(type)) {
        see_as_data(chooser, type);
        return;
    }
    for (size_t i = 0; i < type->variant_count; i++) {
        for (size_t j = 0; j < type->variants[i].arity; j++) {
            see_as_data(chooser, type->variants[i].fields[j]);
        }
    }
}

static void note_fields(Chooser *chooser, const AirType *type, const AirVariant *variant,
                        bool are_read) {
    for (size_t i = 0; i < variant->arity; i++) {
        add_flow(chooser, type, variant->fields[i], are_read);
    }
}

static void survey(Chooser *chooser, const AirExpr *expr) {
    context_check_stack(chooser->program->builder.context, expr->span);
    for (size_t i = 0; i < expr->count; i++) {
        survey(chooser, expr->operands[i]);
    }
    const AirType *type = expr->type;
    switch (type ? expr->kind : AIR_VARIABLE) {
    case AIR_FIELD:
        add_flow(chooser, type, type->variants[expr->key].fields[expr->field], true);
        break;
    case AIR_CONSTRUCT:
    case AIR_UPDATE:
        note_fields(chooser, type, &type->variants[expr->key], false);
        break;
    case AIR_CONSTANT:
        if (room_after(expr->constant, LARGEST_NATIVE_CONSTANT) < 0) {
            see_as_data(chooser, type);
        }
        break;
    case AIR_EQUAL:
        if (!air_is_bare_variant(expr->operands[0]) && !air_is_bare_variant(expr->operands[1])) {
            note_comparison(chooser, type);
        }
        break;
    case AIR_BUILTIN: // its type is its signature
        for (size_t i = 0; i < type->argument_count; i++) {
            see_as_data(chooser, type->arguments[i]);
        }
        break;
    case AIR_ENCODE:
    case AIR_DECODE:
    case AIR_OPAQUE:
        see_as_data(chooser, type);
        break;
    default:
        break;
    }
}

static void spread(const Chooser *chooser, const AirType *type, bool *set, bool by_reads_only) {
    context_check_stack(chooser->program->builder.context, NO_SPAN);
    if (set[type->index]) {
        return;
    }
    set[type->index] = true;
    for (const Flow *flow = chooser->flows[type->index]; flow; flow = flow->next) {
        if (flow->is_read || !by_reads_only) {
            spread(chooser, flow->part, set, by_reads_only);
        }
    }
}

void air_choose_layouts(AirProgram *program) {
    Arena *arena = program->builder.arena;
    size_t count = air_type_count(&program->library->types);
    Chooser chooser = {program, .flows = ARENA_ARRAY(arena, const Flow *, count)};
    survey(&chooser, program->root);
    program->as_data = ARENA_ARRAY(arena, bool, count);
    program->unchecked = ARENA_ARRAY(arena, bool, count);
    if (program->options.goal == AIR_OPTIMIZE_NONE) {
        memset(program->as_data, true, count);
    }
    VEC_EACH (type, program->entry->datums) {
        see_as_data(&chooser, *type);
        spread(&chooser, *type, program->unchecked, true);
    }
    VEC_EACH (type, chooser.seen_as_data) {
        spread(&chooser, *type, program->as_data, false);
    }
}
