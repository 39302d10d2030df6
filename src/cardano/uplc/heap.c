// The machine's heap, collected by copying. Objects without the collector's mark, such as the
// program's constants, stay where they are.
#include "cardano/uplc/state.h"

enum {
    SPACE_BLOCK_SIZE = 512 << 10, // both blocks fit a level 2 cache
    FIRST_COLLECTION = SPACE_BLOCK_SIZE - (96 << 10),
    GROWTH_FACTOR = 3,
};

// An object's words, of which those from `first_pointer` on are objects.
typedef struct {
    size_t words;
    size_t first_pointer;
} Layout;

static inline Layout object_layout(const Object *object) {
    switch (object_kind(object)) {
    case OBJECT_INTEGER:
        return (Layout){integer_words(object), integer_words(object)};
    case OBJECT_DATA_CONSTR:
        return (Layout){2, 0};
    case OBJECT_DATA_MAP:
    case OBJECT_DATA_LIST:
    case OBJECT_DATA_INTEGER:
    case OBJECT_DATA_BYTES:
        return (Layout){1, 0};
    case OBJECT_PAIR:
    case OBJECT_CONS:
        return (Layout){3, 1};
    case OBJECT_BINDING:
        return (Layout){3, 0};
    case OBJECT_LAMBDA:
    case OBJECT_DELAY:
        return (Layout){2, 1};
    case OBJECT_NIL:
    case OBJECT_VALUE:
    case OBJECT_ARRAY:
    case OBJECT_CONSTR:
    case OBJECT_PARTIAL:
        return (Layout){1 + object_size(object), 1};
    default:
        return (Layout){bytes_words(object_size(object)), bytes_words(object_size(object))};
    }
}

static inline const Object *move_one(UplcMachine *machine, UplcHeap *target, const Object *object) {
    if (!object || is_small(object) || !(object->header & HEADER_COLLECTED)) {
        return object;
    }
    if (object_kind(object) == OBJECT_MOVED) {
        return object->words[0].object;
    }
    Layout layout = object_layout(object);
    Object *copy = object_new(target, object_kind(object), object_size(object), layout.words);
    for (size_t i = 0; i < layout.words; i++) {
        copy->words[i] = object->words[i];
    }
    Object *original = (Object *)object;
    original->header = OBJECT_MOVED | HEADER_COLLECTED;
    original->words[0].object = copy;
    if (layout.first_pointer < layout.words) {
        VEC_PUSH(machine->arena, &machine->unscanned, copy);
    }
    return copy;
}

static const Object *move(UplcMachine *machine, UplcHeap *target, const Object *root) {
    const Object *result = move_one(machine, target, root);
    while (machine->unscanned.count > 0) {
        Object *copy = VEC_POP(&machine->unscanned);
        Layout layout = object_layout(copy);
        for (size_t i = layout.first_pointer; i < layout.words; i++) {
            copy->words[i].object = move_one(machine, target, copy->words[i].object);
        }
    }
    return result;
}

static void open_first_space(UplcMachine *machine) {
    Space *space = &machine->spaces[0];
    if (!space->block) {
        space->block = arena_alloc_raw(machine->arena, SPACE_BLOCK_SIZE);
        space->overflow = arena_create_child(machine->arena);
    }
    machine->heap = (UplcHeap){space->overflow, space->block, space->block + SPACE_BLOCK_SIZE,
                               HEADER_COLLECTED};
}

static size_t heap_used(const UplcMachine *machine) {
    size_t unused = (size_t)(machine->heap.limit - machine->heap.cursor);
    return SPACE_BLOCK_SIZE + arena_bytes(machine->heap.arena) - unused;
}

void heap_start(UplcMachine *machine) {
    open_first_space(machine);
    arena_reset(machine->heap.arena);
    machine->unscanned.count = 0;
    machine->collect_at = heap_used(machine) + FIRST_COLLECTION;
}

bool heap_is_full(const UplcMachine *machine) {
    return heap_used(machine) > machine->collect_at;
}

size_t heap_collect(UplcMachine *machine) {
    Space old = machine->spaces[0];
    machine->spaces[0] = machine->spaces[1];
    machine->spaces[1] = old;
    open_first_space(machine);
    size_t before = heap_used(machine);

    UplcHeap *heap = &machine->heap;
    machine->value = move(machine, heap, machine->value);
    machine->environment = move(machine, heap, machine->environment);
    for (size_t i = 0; i < machine->run->code->global_count; i++) {
        machine->globals[i] = move(machine, heap, machine->globals[i]);
    }
    for (Frame *frame = machine->frames; frame < machine->top; frame++) {
        frame->environment = move(machine, heap, frame->environment);
        frame->held = move(machine, heap, frame->held);
    }
    arena_reset(old.overflow);

    // The next collection waits for work in proportion to this one's.
    size_t stack = (size_t)(machine->top - machine->frames) * sizeof(Frame);
    size_t live = heap_used(machine) - before + stack;
    machine->collect_at = before + MAX(GROWTH_FACTOR * live, (size_t)FIRST_COLLECTION);
    return live;
}

const Object *heap_export(UplcMachine *machine, Arena *arena, const Object *value) {
    return move(machine, UPLC_HEAP(arena), value);
}
