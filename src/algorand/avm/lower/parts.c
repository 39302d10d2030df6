// Reads and changes a part of an encoded value, by its offset in the whole. The same code serves
// bytes on the stack and a box, which may be larger than the stack can hold.
#include "algorand/avm/lower/lower.h"

#define HEAD ENCODING_HEAD_BYTES
#define HEAD_MODULUS 65536
#define OUT_OF_BOUNDS "index access is out of bounds"

// Constant parts are kept apart, so that nested offsets take one addition.
typedef struct {
    IrValue *variable;
    uint64_t constant;
} Offset;

// Where the value that a step starts from lies. The entry after the last step is for the part.
typedef struct {
    Offset start;
    IrValue *count; // of an array, once it has been read
    IrValue *bit;   // of a part that is one bit: counted from `start`
} Level;

typedef struct {
    Store store;
    Path path;
    Level *levels;
    const char *message; // set if only the access itself checks an index
} Walk;

const WType *step_type(Step step) {
    if (!step.index) {
        return step.container->items.items[step.item];
    }
    return step.container->element ? step.container->element : &wtype_arc4_byte;
}

static Offset offset_add(Lowerer *l, Offset offset, IrValue *more) {
    if (ir_is_number(more) && more->number <= UINT32_MAX) {
        return (Offset){offset.variable, offset.constant + more->number};
    }
    return (Offset){offset.variable ? emit_add(l, offset.variable, more) : more, offset.constant};
}

static IrValue *offset_value(Lowerer *l, Offset offset, uint64_t more) {
    return emit_plus(l, offset.variable ? offset.variable : number(l, 0), offset.constant + more);
}

static IrValue *load(Lowerer *l, Store store, IrValue *start, IrValue *length) {
    return store.box
               ? failing_with(EMIT(l, IR_BOX_EXTRACT, store.box, start, length), store.message)
               : EMIT(l, IR_EXTRACT, store.bytes, start, length);
}

static IrValue *load_head(Lowerer *l, Store store, IrValue *start) {
    return store.box ? EMIT(l, IR_BTOI, load(l, store, start, number(l, HEAD)))
                     : EMIT(l, IR_GET_UINT16, store.bytes, start);
}

static void overwrite(Lowerer *l, Store *store, IrValue *start, IrValue *bytes,
                      const char *message) {
    if (store->box) {
        EMIT_EFFECT(l, IR_BOX_REPLACE, store->box, start, bytes)->message =
            message ? message : store->message;
    } else {
        store->bytes = failing_with(EMIT(l, IR_REPLACE, store->bytes, start, bytes), message);
    }
}

static IrValue *total_size(Lowerer *l, Store store) {
    if (!store.box) {
        return EMIT(l, IR_LENGTH, store.bytes);
    }
    // Every caller has already read from the box, so it exists.
    IrValue *size = EMIT(l, IR_BOX_LENGTH, store.box);
    ir_add_result(l->ir, size->definition, IR_UINT);
    return size;
}

static uint64_t header_size(const WType *array) {
    return array->kind == WTYPE_ARC4_DYNAMIC_ARRAY ? HEAD : 0;
}

static IrValue *count_at(Lowerer *l, Store store, Level *level, const WType *array) {
    if (level->count) {
        return level->count;
    }
    if (header_size(array)) {
        level->count = load_head(l, store, offset_value(l, level->start, 0));
    } else if (encoding_length(array) >= 0) {
        level->count = number(l, (uint64_t)encoding_length(array));
    } else {
        uint64_t size = array->element ? (uint64_t)encoding_size(array->element) : 1;
        level->count = total_size(l, store);
        level->count = size == 1 ? level->count : EMIT(l, IR_DIVIDE, level->count, number(l, size));
    }
    return level->count;
}

static Level enter_item(Lowerer *l, Store store, Offset start, Step step) {
    uint64_t bit = encoding_item_bit(step.container, step.item);
    if (encoding_is_bit(step_type(step))) {
        return (Level){start, .bit = number(l, bit)};
    }
    if (encoding_size(step_type(step)) >= 0) {
        return (Level){{start.variable, start.constant + bit / 8}};
    }
    return (Level){offset_add(l, start, load_head(l, store, offset_value(l, start, bit / 8)))};
}

static Level enter_element(Lowerer *l, Walk *walk, size_t depth) {
    Step step = walk->path.items[depth];
    const WType *array = step.container;
    Level *level = &walk->levels[depth];
    int64_t size = encoding_size(step_type(step));
    bool is_packed = encoding_is_bit(step_type(step)) && array->kind != WTYPE_REFERENCE_ARRAY;
    // An element past the last of the outermost array lies past the end of the bytes too.
    bool checks_itself =
        depth == 0 && size > 0 && !is_packed && !(walk->store.box && header_size(array));
    if (checks_itself) {
        walk->message = OUT_OF_BOUNDS;
    } else if (!step.is_in_bounds) {
        emit_assert(l, EMIT(l, IR_LT, step.index, count_at(l, walk->store, level, array)),
                    header_size(array) ? "index out of bounds" : OUT_OF_BOUNDS);
    }
    Offset body = {level->start.variable, level->start.constant + header_size(array)};
    if (is_packed) {
        return (Level){body, .bit = step.index};
    }
    Offset slot = offset_add(l, body, emit_times(l, step.index, size < 0 ? HEAD : (uint64_t)size));
    if (size >= 0) {
        return (Level){slot};
    }
    return (Level){offset_add(l, body, load_head(l, walk->store, offset_value(l, slot, 0)))};
}

static Walk walk_to(Lowerer *l, Store store, Path path) {
    Walk walk = {store, path, ARENA_ARRAY(l->arena, Level, path.count + 1)};
    for (size_t depth = 0; depth < path.count; depth++) {
        Step step = path.items[depth];
        walk.levels[depth + 1] = step.index ? enter_element(l, &walk, depth)
                                            : enter_item(l, store, walk.levels[depth].start, step);
    }
    return walk;
}

static size_t next_dynamic_item(const WType *tuple, size_t after) {
    size_t index = after + 1;
    while (index < tuple->items.count && encoding_size(tuple->items.items[index]) >= 0) {
        index++;
    }
    return index;
}

// The size of the value at `depth`, if it is an array whose length tells it. Otherwise NULL.
static IrValue *own_size(Lowerer *l, Walk *walk, size_t depth) {
    Step step = walk->path.items[depth - 1];
    const WType *element = encoding_element(step_type(step));
    if (!element || encoding_size(element) < 0 || !(step.index || walk->store.box)) {
        return NULL;
    }
    IrValue *count = load_head(l, walk->store, offset_value(l, walk->levels[depth].start, 0));
    return emit_plus(l, codec_payload_size(l, count, element), HEAD);
}

// Where the dynamic value at `depth` ends: where the next starts, or else where its container ends.
static IrValue *end_at(Lowerer *l, Walk *walk, size_t depth) {
    if (depth == 0) {
        return total_size(l, walk->store);
    }
    Step step = walk->path.items[depth - 1];
    Level *outer = &walk->levels[depth - 1];
    if (!step.index) {
        step.item = next_dynamic_item(step.container, step.item);
        return step.item == step.container->items.count
                   ? end_at(l, walk, depth - 1)
                   : offset_value(l, enter_item(l, walk->store, outer->start, step).start, 0);
    }
    IrValue *outer_end = end_at(l, walk, depth - 1);
    Offset body = {outer->start.variable, outer->start.constant + header_size(step.container)};
    Offset slot = offset_add(l, body, emit_times(l, step.index, HEAD));
    IrValue *head = load_head(l, walk->store, offset_value(l, slot, HEAD));
    IrValue *next_start = offset_value(l, offset_add(l, body, head), 0);
    IrValue *next = emit_plus(l, step.index, 1);
    IrValue *has_next = EMIT(l, IR_LT, next, count_at(l, walk->store, outer, step.container));
    return EMIT(l, IR_SELECT, outer_end, next_start, has_next);
}

// The byte of a box that holds a bit, and the bit's number in it.
static IrValue *byte_of_bit(Lowerer *l, const Level *level, IrValue **bit) {
    bool is_known = ir_is_number(level->bit);
    IrValue *byte =
        is_known ? number(l, level->bit->number / 8) : EMIT(l, IR_DIVIDE, level->bit, number(l, 8));
    *bit =
        is_known ? number(l, level->bit->number % 8) : EMIT(l, IR_MODULO, level->bit, number(l, 8));
    return offset_value(l, offset_add(l, level->start, byte), 0);
}

static IrValue *bit_in_whole(Lowerer *l, const Level *level) {
    Offset bits = {level->start.variable ? emit_times(l, level->start.variable, 8) : NULL,
                   level->start.constant * 8};
    return offset_value(l, offset_add(l, bits, level->bit), 0);
}

static IrValue *read_bit(Lowerer *l, Store store, const Level *level) {
    if (!store.box) {
        return EMIT(l, IR_GET_BIT, store.bytes, bit_in_whole(l, level));
    }
    IrValue *bit = NULL;
    IrValue *position = byte_of_bit(l, level, &bit);
    return EMIT(l, IR_GET_BIT, load(l, store, position, number(l, 1)), bit);
}

static void write_bit(Lowerer *l, Store *store, const Level *level, IrValue *value) {
    if (!store->box) {
        store->bytes = EMIT(l, IR_SET_BIT, store->bytes, bit_in_whole(l, level), value);
        return;
    }
    IrValue *bit = NULL;
    IrValue *position = byte_of_bit(l, level, &bit);
    IrValue *byte = EMIT(l, IR_SET_BIT, load(l, *store, position, number(l, 1)), bit, value);
    overwrite(l, store, position, byte, NULL);
}

IrValues part_read(Lowerer *l, Store store, Path path) {
    const WType *type = step_type(VEC_LAST(path));
    Walk walk = walk_to(l, store, path);
    const Level *level = &walk.levels[path.count];
    if (level->bit) {
        return IR_VALUES(l->arena, codec_from_bit(l, read_bit(l, store, level), type));
    }
    IrValue *start = offset_value(l, level->start, 0);
    int64_t fixed = encoding_size(type);
    IrValue *size = fixed >= 0 ? number(l, (uint64_t)fixed) : own_size(l, &walk, path.count);
    if (!size && store.box) {
        size = EMIT(l, IR_SUBTRACT, end_at(l, &walk, path.count), start);
    }
    IrValue *bytes = size ? load(l, store, start, size)
                          : EMIT(l, IR_SUBSTRING, store.bytes, start, end_at(l, &walk, path.count));
    return codec_decode(l, walk.message ? failing_with(bytes, walk.message) : bytes, type, type);
}

static void shift_head(Lowerer *l, Store *store, IrValue *position, IrValue *change) {
    IrValue *moved = EMIT(l, IR_ADD, load_head(l, *store, position), change);
    overwrite(l, store, position, emit_uint16(l, moved), NULL);
}

// The parameters are the bytes or the box's key, the start, the end and the change.
static IrValue *shift_heads_body(Lowerer *l, IrValue **parameters, const WType *holder) {
    bool is_box = holder == &wtype_box_key;
    Variable *bytes = variable_new(l, IR_BYTES);
    variable_set(l, bytes, parameters[0]);
    CountedLoop loop = loop_begin(l, parameters[1], parameters[2], number(l, HEAD));
    Store store = {variable_get(l, bytes), is_box ? parameters[0] : NULL};
    shift_head(l, &store, loop.index, parameters[3]);
    variable_set(l, bytes, store.bytes);
    loop_end(l, loop);
    return is_box ? NULL : variable_get(l, bytes);
}

void part_shift_heads(Lowerer *l, Store *store, IrValue *start, IrValue *end, IrValue *change) {
    IrValues arguments =
        IR_VALUES(l->arena, store->box ? store->box : store->bytes, start, end, change);
    if (store->box) {
        emit_routine(l, "shift box offsets", "biii:", shift_heads_body, &wtype_box_key, arguments);
    } else {
        store->bytes =
            emit_routine(l, "shift offsets", "biii:b", shift_heads_body, NULL, arguments);
    }
}

// Moves the offsets of all that follows the part. They lie before it, so they have not moved.
static void shift_followers(Lowerer *l, Walk *walk, IrValue *change) {
    for (size_t depth = 0; depth < walk->path.count; depth++) {
        Step step = walk->path.items[depth];
        Level *level = &walk->levels[depth];
        const WType *container = step.container;
        if (step.index) {
            IrValue *body = offset_value(l, level->start, header_size(container));
            IrValue *start = emit_add(l, emit_times(l, emit_plus(l, step.index, 1), HEAD), body);
            IrValue *count = count_at(l, walk->store, level, container);
            IrValue *end = emit_add(l, emit_times(l, count, HEAD), body);
            part_shift_heads(l, &walk->store, start, end, change);
            continue;
        }
        for (size_t item = next_dynamic_item(container, step.item); item < container->items.count;
             item = next_dynamic_item(container, item)) {
            uint64_t position = encoding_item_bit(container, item) / 8;
            shift_head(l, &walk->store, offset_value(l, level->start, position), change);
        }
    }
}

// The parameters are the key, the start, the size of what goes, and what comes. A box keeps its
// size in a splice, so it grows before one and shrinks after one.
static IrValue *splice_box_body(Lowerer *l, IrValue **parameters, const WType *type) {
    IrValue *old_size = total_size(l, (Store){.box = parameters[0]});
    IrValue *grown = EMIT(l, IR_ADD, old_size, EMIT(l, IR_LENGTH, parameters[3]));
    IrValue *size = EMIT(l, IR_SUBTRACT, grown, parameters[2]);
    IrBlock *splice = block_if(l, EMIT(l, IR_GT, size, old_size));
    EMIT_EFFECT(l, IR_BOX_RESIZE, parameters[0], size);
    block_continue(l, splice);
    EMIT_EFFECT(l, IR_BOX_SPLICE, parameters[0], parameters[1], parameters[2], parameters[3]);
    EMIT_EFFECT(l, IR_BOX_RESIZE, parameters[0], size);
    return NULL;
}

static void replace_dynamic(Lowerer *l, Walk *walk, IrValue *start, IrValue *bytes) {
    size_t depth = walk->path.count;
    IrValue *size = own_size(l, walk, depth);
    IrValue *end = size ? emit_add(l, start, size) : end_at(l, walk, depth);
    size = size ? size : EMIT(l, IR_SUBTRACT, end, start);
    Store *store = &walk->store;
    if (store->box) {
        emit_routine(l, "splice box", "biib:", splice_box_body, NULL,
                     IR_VALUES(l->arena, store->box, start, size, bytes));
    } else {
        IrValue *before = EMIT(l, IR_EXTRACT, store->bytes, number(l, 0), start);
        IrValue *joined = EMIT(l, IR_CONCAT, before, bytes);
        IrValue *after = EMIT(l, IR_SUBSTRING, store->bytes, end, total_size(l, *store));
        store->bytes = EMIT(l, IR_CONCAT, joined, after);
    }
    // Neither step can fail, and the optimiser may drop both if nothing follows.
    IrValue *change =
        EMIT(l, IR_SUBTRACT, emit_plus(l, EMIT(l, IR_LENGTH, bytes), HEAD_MODULUS), size);
    change->definition->removable = true;
    size->definition->removable |= size->definition->op == IR_SUBTRACT;
    shift_followers(l, walk, change);
}

void part_write(Lowerer *l, Store *store, Path path, IrValues values) {
    const WType *type = step_type(VEC_LAST(path));
    Walk walk = walk_to(l, *store, path);
    const Level *level = &walk.levels[path.count];
    if (level->bit) {
        write_bit(l, store, level, codec_to_bit(l, values.items[0], type));
        return;
    }
    IrValue *start = offset_value(l, level->start, 0);
    IrValue *bytes = codec_encode(l, values, type, type);
    if (encoding_size(type) >= 0) {
        overwrite(l, store, start, bytes, walk.message);
        return;
    }
    replace_dynamic(l, &walk, start, bytes);
    *store = walk.store;
}

IrValue *part_length(Lowerer *l, Store store, Path path, const WType *array) {
    Walk walk = walk_to(l, store, path);
    Level *level = &walk.levels[path.count];
    if (walk.message) {
        // Nothing else reads the element, so nothing else would check its index.
        failing_with(load(l, store, offset_value(l, level->start, 0), number(l, 1)), walk.message);
    }
    return count_at(l, store, level, array);
}

// These two are for an array in a box whose elements have one size in whole bytes.
void part_append(Lowerer *l, Store *store, Path path, const WType *array, IrValue *count,
                 IrValue *elements) {
    Walk walk = walk_to(l, *store, path);
    IrValue *start = offset_value(l, walk.levels[path.count].start, 0);
    IrValue *old_count = load_head(l, *store, start);
    overwrite(l, store, start, emit_uint16(l, emit_add(l, old_count, count)), NULL);
    IrValue *added = EMIT(l, IR_LENGTH, elements);
    IrValue *size = EMIT(l, IR_ADD, total_size(l, *store), added);
    EMIT_EFFECT(l, IR_BOX_RESIZE, store->box, size);
    IrValue *used = codec_payload_size(l, old_count, array->element);
    IrValue *end = offset_value(l, offset_add(l, walk.levels[path.count].start, used), HEAD);
    EMIT_EFFECT(l, IR_BOX_SPLICE, store->box, end, number(l, 0), elements);
    shift_followers(l, &walk, added);
}

IrValues part_pop(Lowerer *l, Store *store, Path path, const WType *array) {
    Walk walk = walk_to(l, *store, path);
    Offset offset = walk.levels[path.count].start;
    IrValue *size = number(l, (uint64_t)encoding_size(array->element));
    IrValue *start = offset_value(l, offset, 0);
    IrValue *last = failing_with(EMIT(l, IR_SUBTRACT, load_head(l, *store, start), number(l, 1)),
                                 "cannot pop from empty array");
    overwrite(l, store, start, emit_uint16(l, last), NULL);
    IrValue *position =
        offset_value(l, offset_add(l, offset, emit_times(l, last, size->number)), HEAD);
    IrValue *element = load(l, *store, position, size);
    EMIT_EFFECT(l, IR_BOX_SPLICE, store->box, position, size, ir_bytes(l->ir, STR("")));
    IrValue *smaller = EMIT(l, IR_SUBTRACT, total_size(l, *store), size);
    EMIT_EFFECT(l, IR_BOX_RESIZE, store->box, smaller);
    shift_followers(l, &walk, number(l, HEAD_MODULUS - size->number % HEAD_MODULUS));
    return codec_decode(l, element, array->element, array->element);
}
