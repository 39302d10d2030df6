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

static Offset offset_add(Lowerer *lowerer, Offset offset, IrValue *more) {
    if (ir_is_number(more) && more->number <= UINT32_MAX) {
        return (Offset){offset.variable, offset.constant + more->number};
    }
    return (Offset){offset.variable ? emit_add(lowerer, offset.variable, more) : more,
                    offset.constant};
}

static IrValue *offset_value(Lowerer *lowerer, Offset offset, uint64_t more) {
    return emit_plus(lowerer, offset.variable ? offset.variable : number(lowerer, 0),
                     offset.constant + more);
}

static IrValue *load(Lowerer *lowerer, Store store, IrValue *start, IrValue *length) {
    return store.box ? failing_with(EMIT(lowerer, IR_BOX_EXTRACT, store.box, start, length),
                                    store.message)
                     : EMIT(lowerer, IR_EXTRACT, store.bytes, start, length);
}

static IrValue *load_head(Lowerer *lowerer, Store store, IrValue *start) {
    return store.box ? EMIT(lowerer, IR_BTOI, load(lowerer, store, start, number(lowerer, HEAD)))
                     : EMIT(lowerer, IR_GET_UINT16, store.bytes, start);
}

static void overwrite(Lowerer *lowerer, Store *store, IrValue *start, IrValue *bytes,
                      const char *message) {
    if (store->box) {
        EMIT_EFFECT(lowerer, IR_BOX_REPLACE, store->box, start, bytes)->message =
            message ? message : store->message;
    } else {
        store->bytes = failing_with(EMIT(lowerer, IR_REPLACE, store->bytes, start, bytes), message);
    }
}

static IrValue *total_size(Lowerer *lowerer, Store store) {
    if (!store.box) {
        return EMIT(lowerer, IR_LENGTH, store.bytes);
    }
    // Every caller also uses the box in a way that fails if it is missing.
    IrValue *size = EMIT(lowerer, IR_BOX_LENGTH, store.box);
    ir_add_result(lowerer->ir, size->definition, IR_UINT);
    return size;
}

static uint64_t header_size(const WType *array) {
    return array->kind == WTYPE_ARC4_DYNAMIC_ARRAY ? HEAD : 0;
}

static IrValue *count_at(Lowerer *lowerer, Store store, Level *level, const WType *array) {
    if (level->count) {
        return level->count;
    }
    if (header_size(array)) {
        level->count = load_head(lowerer, store, offset_value(lowerer, level->start, 0));
    } else if (encoding_length(array) >= 0) {
        level->count = number(lowerer, (uint64_t)encoding_length(array));
    } else {
        uint64_t size = array->element ? (uint64_t)encoding_size(array->element) : 1;
        level->count = total_size(lowerer, store);
        level->count = size == 1 ? level->count
                                 : EMIT(lowerer, IR_DIVIDE, level->count, number(lowerer, size));
    }
    return level->count;
}

static Level enter_item(Lowerer *lowerer, Store store, Offset start, Step step) {
    uint64_t bit = encoding_item_bit(step.container, step.item);
    if (encoding_is_bit(step_type(step))) {
        return (Level){start, .bit = number(lowerer, bit)};
    }
    if (encoding_size(step_type(step)) >= 0) {
        return (Level){{start.variable, start.constant + bit / 8}};
    }
    return (Level){offset_add(lowerer, start,
                              load_head(lowerer, store, offset_value(lowerer, start, bit / 8)))};
}

static Level enter_element(Lowerer *lowerer, Walk *walk, size_t depth) {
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
        emit_assert(lowerer,
                    EMIT(lowerer, IR_LT, step.index, count_at(lowerer, walk->store, level, array)),
                    header_size(array) ? "index out of bounds" : OUT_OF_BOUNDS);
    }
    Offset body = {level->start.variable, level->start.constant + header_size(array)};
    if (is_packed) {
        return (Level){body, .bit = step.index};
    }
    Offset slot = offset_add(lowerer, body,
                             emit_times(lowerer, step.index, size < 0 ? HEAD : (uint64_t)size));
    if (size >= 0) {
        return (Level){slot};
    }
    return (Level){
        offset_add(lowerer, body, load_head(lowerer, walk->store, offset_value(lowerer, slot, 0)))};
}

static Walk walk_to(Lowerer *lowerer, Store store, Path path) {
    Walk walk = {store, path, ARENA_ARRAY(lowerer->arena, Level, path.count + 1)};
    for (size_t depth = 0; depth < path.count; depth++) {
        Step step = path.items[depth];
        walk.levels[depth + 1] = step.index
                                     ? enter_element(lowerer, &walk, depth)
                                     : enter_item(lowerer, store, walk.levels[depth].start, step);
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
static IrValue *own_size(Lowerer *lowerer, Walk *walk, size_t depth) {
    Step step = walk->path.items[depth - 1];
    const WType *element = encoding_element(step_type(step));
    if (!element || encoding_size(element) < 0 || !(step.index || walk->store.box)) {
        return NULL;
    }
    IrValue *count =
        load_head(lowerer, walk->store, offset_value(lowerer, walk->levels[depth].start, 0));
    return emit_plus(lowerer, codec_payload_size(lowerer, count, element), HEAD);
}

// Where the dynamic value at `depth` ends: where the next starts, or else where its container ends.
static IrValue *end_at(Lowerer *lowerer, Walk *walk, size_t depth) {
    if (depth == 0) {
        return total_size(lowerer, walk->store);
    }
    Step step = walk->path.items[depth - 1];
    Level *outer = &walk->levels[depth - 1];
    if (!step.index) {
        step.item = next_dynamic_item(step.container, step.item);
        return step.item == step.container->items.count
                   ? end_at(lowerer, walk, depth - 1)
                   : offset_value(lowerer,
                                  enter_item(lowerer, walk->store, outer->start, step).start, 0);
    }
    IrValue *outer_end = end_at(lowerer, walk, depth - 1);
    Offset body = {outer->start.variable, outer->start.constant + header_size(step.container)};
    Offset slot = offset_add(lowerer, body, emit_times(lowerer, step.index, HEAD));
    IrValue *head = load_head(lowerer, walk->store, offset_value(lowerer, slot, HEAD));
    IrValue *next_start = offset_value(lowerer, offset_add(lowerer, body, head), 0);
    IrValue *next = emit_plus(lowerer, step.index, 1);
    IrValue *has_next =
        EMIT(lowerer, IR_LT, next, count_at(lowerer, walk->store, outer, step.container));
    return EMIT(lowerer, IR_SELECT, outer_end, next_start, has_next);
}

// The byte of a box that holds a bit, and the bit's number in it.
static IrValue *byte_of_bit(Lowerer *lowerer, const Level *level, IrValue **bit) {
    bool is_known = ir_is_number(level->bit);
    IrValue *byte = is_known ? number(lowerer, level->bit->number / 8)
                             : EMIT(lowerer, IR_DIVIDE, level->bit, number(lowerer, 8));
    *bit = is_known ? number(lowerer, level->bit->number % 8)
                    : EMIT(lowerer, IR_MODULO, level->bit, number(lowerer, 8));
    return offset_value(lowerer, offset_add(lowerer, level->start, byte), 0);
}

static IrValue *bit_in_whole(Lowerer *lowerer, const Level *level) {
    Offset bits = {level->start.variable ? emit_times(lowerer, level->start.variable, 8) : NULL,
                   level->start.constant * 8};
    return offset_value(lowerer, offset_add(lowerer, bits, level->bit), 0);
}

static IrValue *read_bit(Lowerer *lowerer, Store store, const Level *level) {
    if (!store.box) {
        return EMIT(lowerer, IR_GET_BIT, store.bytes, bit_in_whole(lowerer, level));
    }
    IrValue *bit = NULL;
    IrValue *position = byte_of_bit(lowerer, level, &bit);
    return EMIT(lowerer, IR_GET_BIT, load(lowerer, store, position, number(lowerer, 1)), bit);
}

static void write_bit(Lowerer *lowerer, Store *store, const Level *level, IrValue *value) {
    if (!store->box) {
        store->bytes = EMIT(lowerer, IR_SET_BIT, store->bytes, bit_in_whole(lowerer, level), value);
        return;
    }
    IrValue *bit = NULL;
    IrValue *position = byte_of_bit(lowerer, level, &bit);
    IrValue *byte =
        EMIT(lowerer, IR_SET_BIT, load(lowerer, *store, position, number(lowerer, 1)), bit, value);
    overwrite(lowerer, store, position, byte, NULL);
}

IrValues part_read(Lowerer *lowerer, Store store, Path path) {
    const WType *type = step_type(VEC_LAST(path));
    Walk walk = walk_to(lowerer, store, path);
    const Level *level = &walk.levels[path.count];
    if (level->bit) {
        return IR_VALUES(lowerer->arena,
                         codec_from_bit(lowerer, read_bit(lowerer, store, level), type));
    }
    IrValue *start = offset_value(lowerer, level->start, 0);
    int64_t fixed = encoding_size(type);
    IrValue *size =
        fixed >= 0 ? number(lowerer, (uint64_t)fixed) : own_size(lowerer, &walk, path.count);
    if (!size && store.box) {
        size = EMIT(lowerer, IR_SUBTRACT, end_at(lowerer, &walk, path.count), start);
    }
    IrValue *bytes =
        size ? load(lowerer, store, start, size)
             : EMIT(lowerer, IR_SUBSTRING, store.bytes, start, end_at(lowerer, &walk, path.count));
    return codec_decode(lowerer, walk.message ? failing_with(bytes, walk.message) : bytes, type,
                        type);
}

static void shift_head(Lowerer *lowerer, Store *store, IrValue *position, IrValue *change) {
    IrValue *moved = EMIT(lowerer, IR_ADD, load_head(lowerer, *store, position), change);
    overwrite(lowerer, store, position, emit_uint16(lowerer, moved), NULL);
}

// The parameters are the bytes or the box's key, the position and the change.
static IrValue *shift_head_body(Lowerer *lowerer, IrValue **parameters, const WType *holder) {
    Store store = holder == &wtype_box_key ? (Store){.box = parameters[0]} : (Store){parameters[0]};
    shift_head(lowerer, &store, parameters[1], parameters[2]);
    return store.bytes;
}

static void call_shift_head(Lowerer *lowerer, Store *store, IrValue *position, IrValue *change) {
    IrValues arguments =
        IR_VALUES(lowerer->arena, store->box ? store->box : store->bytes, position, change);
    if (store->box) {
        emit_routine(lowerer, "shift box offset", "bii:", shift_head_body, &wtype_box_key,
                     arguments);
    } else {
        store->bytes =
            emit_routine(lowerer, "shift offset", "bii:b", shift_head_body, NULL, arguments);
    }
}

// The parameters are the bytes or the box's key, the start, the end and the change.
static IrValue *shift_heads_body(Lowerer *lowerer, IrValue **parameters, const WType *holder) {
    bool is_box = holder == &wtype_box_key;
    Variable *bytes = variable_new(lowerer, IR_BYTES);
    variable_set(lowerer, bytes, parameters[0]);
    CountedLoop loop = loop_begin(lowerer, parameters[1], parameters[2], number(lowerer, HEAD));
    Store store = {variable_get(lowerer, bytes), is_box ? parameters[0] : NULL};
    shift_head(lowerer, &store, loop.index, parameters[3]);
    variable_set(lowerer, bytes, store.bytes);
    loop_end(lowerer, loop);
    return is_box ? NULL : variable_get(lowerer, bytes);
}

void part_shift_heads(Lowerer *lowerer, Store *store, IrValue *start, IrValue *end,
                      IrValue *change) {
    IrValues arguments =
        IR_VALUES(lowerer->arena, store->box ? store->box : store->bytes, start, end, change);
    if (store->box) {
        emit_routine(lowerer, "shift box offsets", "biii:", shift_heads_body, &wtype_box_key,
                     arguments);
    } else {
        store->bytes =
            emit_routine(lowerer, "shift offsets", "biii:b", shift_heads_body, NULL, arguments);
    }
}

// Moves the offsets of all that follows the part. They lie before it, so they have not moved.
static void shift_followers(Lowerer *lowerer, Walk *walk, IrValue *change) {
    for (size_t depth = 0; depth < walk->path.count; depth++) {
        Step step = walk->path.items[depth];
        Level *level = &walk->levels[depth];
        const WType *container = step.container;
        if (step.index) {
            IrValue *body = offset_value(lowerer, level->start, header_size(container));
            IrValue *start = emit_add(
                lowerer, emit_times(lowerer, emit_plus(lowerer, step.index, 1), HEAD), body);
            IrValue *count = count_at(lowerer, walk->store, level, container);
            IrValue *end = emit_add(lowerer, emit_times(lowerer, count, HEAD), body);
            part_shift_heads(lowerer, &walk->store, start, end, change);
            continue;
        }
        for (size_t item = next_dynamic_item(container, step.item); item < container->items.count;
             item = next_dynamic_item(container, item)) {
            uint64_t position = encoding_item_bit(container, item) / 8;
            call_shift_head(lowerer, &walk->store, offset_value(lowerer, level->start, position),
                            change);
        }
    }
}

// The parameters are the key, the start, the size of what goes, and what comes. A box keeps its
// size in a splice, so it grows before one and shrinks after one.
static IrValue *splice_box_body(Lowerer *lowerer, IrValue **parameters, const WType *type) {
    IrValue *old_size = total_size(lowerer, (Store){.box = parameters[0]});
    IrValue *grown = EMIT(lowerer, IR_ADD, old_size, EMIT(lowerer, IR_LENGTH, parameters[3]));
    IrValue *size = EMIT(lowerer, IR_SUBTRACT, grown, parameters[2]);
    IrBlock *splice = block_if(lowerer, EMIT(lowerer, IR_GT, size, old_size));
    EMIT_EFFECT(lowerer, IR_BOX_RESIZE, parameters[0], size);
    block_continue(lowerer, splice);
    EMIT_EFFECT(lowerer, IR_BOX_SPLICE, parameters[0], parameters[1], parameters[2], parameters[3]);
    EMIT_EFFECT(lowerer, IR_BOX_RESIZE, parameters[0], size);
    return NULL;
}

static void replace_dynamic(Lowerer *lowerer, Walk *walk, IrValue *start, IrValue *bytes) {
    size_t depth = walk->path.count;
    IrValue *size = own_size(lowerer, walk, depth);
    IrValue *end = size ? emit_add(lowerer, start, size) : end_at(lowerer, walk, depth);
    size = size ? size : EMIT(lowerer, IR_SUBTRACT, end, start);
    Store *store = &walk->store;
    if (store->box) {
        emit_routine(lowerer, "splice box", "biib:", splice_box_body, NULL,
                     IR_VALUES(lowerer->arena, store->box, start, size, bytes));
    } else {
        IrValue *before = EMIT(lowerer, IR_EXTRACT, store->bytes, number(lowerer, 0), start);
        IrValue *joined = EMIT(lowerer, IR_CONCAT, before, bytes);
        IrValue *after =
            EMIT(lowerer, IR_SUBSTRING, store->bytes, end, total_size(lowerer, *store));
        store->bytes = EMIT(lowerer, IR_CONCAT, joined, after);
    }
    // Neither step can fail, and the optimiser may drop both if nothing follows.
    IrValue *change = EMIT(lowerer, IR_SUBTRACT,
                           emit_plus(lowerer, EMIT(lowerer, IR_LENGTH, bytes), HEAD_MODULUS), size);
    change->definition->removable = true;
    size->definition->removable |= size->definition->op == IR_SUBTRACT;
    shift_followers(lowerer, walk, change);
}

void part_write(Lowerer *lowerer, Store *store, Path path, IrValues values) {
    const WType *type = step_type(VEC_LAST(path));
    Walk walk = walk_to(lowerer, *store, path);
    const Level *level = &walk.levels[path.count];
    if (level->bit) {
        write_bit(lowerer, store, level, codec_to_bit(lowerer, values.items[0], type));
        return;
    }
    IrValue *start = offset_value(lowerer, level->start, 0);
    IrValue *bytes = codec_encode(lowerer, values, type, type);
    if (encoding_size(type) >= 0) {
        overwrite(lowerer, store, start, bytes, walk.message);
        return;
    }
    replace_dynamic(lowerer, &walk, start, bytes);
    *store = walk.store;
}

IrValue *part_length(Lowerer *lowerer, Store store, Path path, const WType *array) {
    Walk walk = walk_to(lowerer, store, path);
    Level *level = &walk.levels[path.count];
    if (walk.message) {
        // Nothing else reads the element, so nothing else would check its index.
        failing_with(
            load(lowerer, store, offset_value(lowerer, level->start, 0), number(lowerer, 1)),
            walk.message);
    }
    return count_at(lowerer, store, level, array);
}

// The parameters are the key, the array's start, the size of an element, and the count and the
// bytes of the new ones.
static IrValue *append_in_box_body(Lowerer *lowerer, IrValue **parameters, const WType *type) {
    Store store = {.box = parameters[0]};
    IrValue *added = EMIT(lowerer, IR_LENGTH, parameters[4]);
    EMIT_EFFECT(lowerer, IR_BOX_RESIZE, store.box,
                EMIT(lowerer, IR_ADD, total_size(lowerer, store), added));
    IrValue *count = load_head(lowerer, store, parameters[1]);
    overwrite(lowerer, &store, parameters[1],
              emit_uint16(lowerer, EMIT(lowerer, IR_ADD, count, parameters[3])), NULL);
    IrValue *end =
        EMIT(lowerer, IR_ADD, EMIT(lowerer, IR_MULTIPLY, count, parameters[2]), parameters[1]);
    EMIT_EFFECT(lowerer, IR_BOX_SPLICE, store.box, emit_plus(lowerer, end, HEAD),
                number(lowerer, 0), parameters[4]);
    return NULL;
}

// The parameters are the key, the array's start and the size of an element.
static IrValue *pop_in_box_body(Lowerer *lowerer, IrValue **parameters, const WType *type) {
    Store store = {.box = parameters[0]};
    IrValue *size = parameters[2];
    IrValue *last =
        EMIT(lowerer, IR_SUBTRACT, load_head(lowerer, store, parameters[1]), number(lowerer, 1));
    overwrite(lowerer, &store, parameters[1],
              emit_uint16(lowerer, failing_with(last, "cannot pop from empty array")), NULL);
    IrValue *position = emit_plus(
        lowerer, EMIT(lowerer, IR_ADD, EMIT(lowerer, IR_MULTIPLY, last, size), parameters[1]),
        HEAD);
    IrValue *element = load(lowerer, store, position, size);
    EMIT_EFFECT(lowerer, IR_BOX_SPLICE, store.box, position, size, ir_bytes(lowerer->ir, STR("")));
    EMIT_EFFECT(lowerer, IR_BOX_RESIZE, store.box,
                EMIT(lowerer, IR_SUBTRACT, total_size(lowerer, store), size));
    return element;
}

// These two are for an array in a box whose elements have one size in whole bytes.
void part_append(Lowerer *lowerer, Store *store, Path path, const WType *array, IrValue *count,
                 IrValue *elements) {
    Walk walk = walk_to(lowerer, *store, path);
    IrValue *start = offset_value(lowerer, walk.levels[path.count].start, 0);
    IrValue *size = number(lowerer, (uint64_t)encoding_size(array->element));
    emit_routine(lowerer, "append in box", "biiib:", append_in_box_body, NULL,
                 IR_VALUES(lowerer->arena, store->box, start, size, count, elements));
    shift_followers(lowerer, &walk, EMIT(lowerer, IR_LENGTH, elements));
}

IrValues part_pop(Lowerer *lowerer, Store *store, Path path, const WType *array) {
    Walk walk = walk_to(lowerer, *store, path);
    IrValue *start = offset_value(lowerer, walk.levels[path.count].start, 0);
    IrValue *size = number(lowerer, (uint64_t)encoding_size(array->element));
    IrValue *element = emit_routine(lowerer, "pop in box", "bii:b", pop_in_box_body, NULL,
                                    IR_VALUES(lowerer->arena, store->box, start, size));
    shift_followers(lowerer, &walk, number(lowerer, HEAD_MODULUS - size->number % HEAD_MODULUS));
    return codec_decode(lowerer, element, array->element, array->element);
}
