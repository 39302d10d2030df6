// Reads flat straight into code.
#include "cardano/uplc/assemble.h"
#include "cardano/uplc/data.h"
#include "cardano/uplc/flat.h"
#include "cardano/uplc/flat_tags.h"
#include "cardano/uplc/value.h"

#include <unistr.h>

// After the first error, and past the end, every bit reads as 0. That ends each list and number.
typedef struct {
    const uint8_t *bytes; // followed by two zeros
    size_t position;      // in bits, as `end` is
    size_t end;
    const char *error;
    size_t error_position;
    UplcHeap heap;
    size_t type_tags; // read so far for the current constant
    Map binders;      // from a named variable's number
    Map encodings;
} Reader;

static const char cut_short[] = "the program is cut short";

// Returns NULL, for a caller to pass on.
static void *fail(Reader *reader, const char *message) {
    if (!reader->error) {
        reader->error = reader->position > reader->end ? cut_short : message;
        reader->error_position = MIN(reader->position, reader->end);
    }
    reader->position = reader->end + 1;
    return NULL;
}

// At most 8 bits.
ALWAYS_INLINE unsigned read_bits(Reader *reader, unsigned count) {
    size_t position = MIN(reader->position, reader->end);
    const uint8_t *bytes = reader->bytes + position / 8;
    unsigned window = (unsigned)bytes[0] << 8 | bytes[1];
    reader->position += count;
    return window >> (16 - position % 8 - count) & ((1U << count) - 1);
}

ALWAYS_INLINE uint64_t read_natural(Reader *reader) {
    uint64_t digit = read_bits(reader, 8);
    uint64_t value = digit & 0x7F;
    for (unsigned shift = 7; UNLIKELY(digit & 0x80); shift += 7) {
        digit = read_bits(reader, 8);
        if (shift == 63 && digit > 1) {
            fail(reader, "a number does not fit 64 bits");
            return 0;
        }
        value |= (digit & 0x7F) << shift;
    }
    return value;
}

static BigInt read_large_natural(Reader *reader, size_t count) {
    Arena *arena = reader->heap.arena;
    size_t limb_count = count * 7 / 64 + 2;
    mp_limb_t *limbs = ARENA_ARRAY(arena, mp_limb_t, limb_count);
    for (size_t bit = 0; bit < count * 7; bit += 7) {
        uint64_t digit = read_bits(reader, 8) & 0x7F;
        limbs[bit / 64] |= digit << bit % 64;
        limbs[bit / 64 + 1] |= digit >> 1 >> (63 - bit % 64);
    }
    mpz_t number;
    return bigint_from_mpz(arena, mpz_roinit_n(number, limbs, (mp_size_t)limb_count));
}

static const UplcConstant *read_integer(Reader *reader) {
    size_t start = reader->position;
    size_t count = 1;
    while (read_bits(reader, 8) & 0x80) {
        count++;
    }
    reader->position = start;
    if (count * 7 < 64) {
        uint64_t folded = read_natural(reader);
        return uplc_int(&reader->heap, (int64_t)(folded >> 1 ^ -(folded & 1)));
    }
    if (count * 7 >= LIMIT_INTEGER_BITS) {
        return fail(reader, "an integer is too large");
    }
    Arena *arena = reader->heap.arena;
    BigInt folded = read_large_natural(reader, count);
    BigInt half = bigint_shift_right(arena, folded, 1);
    bool is_negative = (folded.limbs ? folded.limbs[0] : (uint64_t)folded.small) & 1;
    return uplc_integer(&reader->heap,
                        is_negative ? bigint_subtract(arena, bigint_from_i64(-1), half) : half);
}

static void read_padding(Reader *reader) {
    while (reader->position <= reader->end && !read_bits(reader, 1)) {
    }
    if (reader->position % 8 != 0 || reader->position > reader->end) {
        fail(reader, "padding does not end with its byte");
    }
}

static Str read_bytes(Reader *reader) {
    read_padding(reader);
    Str first = STR("");
    Buffer joined = {.arena = reader->heap.arena};
    for (size_t length = read_bits(reader, 8); length > 0; length = read_bits(reader, 8)) {
        Str chunk = {(const char *)reader->bytes + reader->position / 8, length};
        reader->position += 8 * length;
        if (reader->position > reader->end) {
            return STR("");
        }
        if (first.length == 0) {
            first = chunk;
            continue;
        }
        if (joined.length == 0) {
            buffer_add(&joined, first);
        }
        buffer_add(&joined, chunk);
    }
    return joined.length ? buffer_str(&joined) : first;
}

static Str read_text(Reader *reader) {
    Str text = read_bytes(reader);
    if (u8_check((const uint8_t *)text.data, text.length)) {
        fail(reader, "a string is not UTF-8");
    }
    return text;
}

static unsigned read_type_tag(Reader *reader) {
    if (!read_bits(reader, 1)) {
        fail(reader, "a type is incomplete");
    } else if (++reader->type_tags > LIMIT_UPLC_TYPE_SIZE) {
        fail(reader, "a type is too large");
    }
    return read_bits(reader, TYPE_TAG_BITS);
}

static const UplcType *read_type(Reader *reader) {
    Arena *arena = reader->heap.arena;
    unsigned tag = read_type_tag(reader);
    if (tag != TYPE_TAG_APPLY) {
        for (int kind = 0; kind <= UPLC_DATA; kind++) {
            if (flat_type_tags[kind] == tag) {
                return uplc_type((UplcTypeKind)kind);
            }
        }
    } else {
        tag = read_type_tag(reader);
        if (tag == flat_type_tags[UPLC_LIST]) {
            return uplc_list_type(arena, read_type(reader));
        }
        if (tag == flat_type_tags[UPLC_ARRAY]) {
            return uplc_array_type(arena, read_type(reader));
        }
        if (tag == TYPE_TAG_APPLY && read_type_tag(reader) == flat_type_tags[UPLC_PAIR]) {
            const UplcType *first = read_type(reader);
            return uplc_pair_type(arena, first, read_type(reader));
        }
    }
    fail(reader, "a type is unknown");
    return uplc_type(UPLC_UNIT);
}

static const UplcConstant *read_content(Reader *reader, const UplcType *type);

static const UplcConstant *read_sequence(Reader *reader, const UplcType *type) {
    UplcConstantList items = {0};
    while (read_bits(reader, 1)) {
        VEC_PUSH(reader->heap.arena, &items, read_content(reader, type->first));
    }
    if (reader->error) {
        return NULL;
    }
    return type->kind == UPLC_LIST ? uplc_list(&reader->heap, type, items.items, items.count)
                                   : uplc_array(&reader->heap, type, items.items, items.count);
}

static const UplcConstant *read_data(Reader *reader) {
    Arena *arena = reader->heap.arena;
    Str cbor = read_bytes(reader);
    const char *error = NULL;
    const UplcConstant *data = uplc_data_decode(arena, cbor, &error);
    if (!data) {
        return fail(reader, error);
    }
    map_put(arena, &reader->encodings, data, arena_copy(arena, &cbor, sizeof(cbor)));
    return data;
}

// NULL only after an error.
static const UplcConstant *read_content(Reader *reader, const UplcType *type) {
    UplcHeap *heap = &reader->heap;
    const UplcConstant *part = NULL;
    const char *error = NULL;
    switch (type->kind) {
    case UPLC_INTEGER:
        return read_integer(reader);
    case UPLC_BYTES:
        return uplc_bytes(heap, read_bytes(reader));
    case UPLC_STRING:
        return uplc_string(heap, read_text(reader));
    case UPLC_UNIT:
        return uplc_unit();
    case UPLC_BOOL:
        return uplc_bool(read_bits(reader, 1));
    case UPLC_LIST:
    case UPLC_ARRAY:
        return read_sequence(reader, type);
    case UPLC_PAIR: {
        part = read_content(reader, type->first);
        const UplcConstant *second = read_content(reader, type->second);
        return part && second ? object_new_cell(heap, OBJECT_PAIR, type, part, second) : NULL;
    }
    case UPLC_DATA:
        return read_data(reader);
    case UPLC_VALUE:
        part = read_sequence(reader, uplc_value_entries_type(heap->arena));
        part = part ? uplc_value_from_entries(heap, part, &error) : NULL;
        return part ? part : fail(reader, error);
    default:
        return fail(reader, "flat cannot hold a BLS12-381 constant");
    }
}

static const UplcConstant *read_constant(Reader *reader) {
    reader->type_tags = 0;
    const UplcType *type = read_type(reader);
    if (read_bits(reader, 1)) {
        fail(reader, "a type is too long");
    }
    return read_content(reader, type);
}

// Reads what the named forms add to a variable or a lambda. Returns a variable's index.
static uint64_t read_name(Reader *reader, Assembler *assembler, FlatNaming naming, bool is_lambda) {
    Arena *arena = reader->heap.arena;
    const char *name = str_copy(arena, read_text(reader)).data;
    uint64_t number = read_natural(reader);
    UplcBinder *binder = uplc_binder(arena, name);
    if (naming == FLAT_NAMED) {
        void **known = map_slot(arena, &reader->binders, small_make((int64_t)number));
        binder = *known = *known ? *known : binder;
        number = assemble_find(assembler, binder);
    }
    ((UplcTerm *)VEC_LAST(assembler->origins))->binder = binder;
    if (is_lambda) {
        assemble_declare(assembler, binder);
    }
    return number;
}

// Returns whether the term's first subterm follows at once.
ALWAYS_INLINE bool read_term(Reader *reader, Assembler *assembler, FlatNaming naming,
                             bool has_constr) {
    unsigned tag = read_bits(reader, TERM_TAG_BITS);
    if (naming != FLAT_DE_BRUIJN) {
        VEC_PUSH(assembler->arena, &assembler->origins, uplc_error(assembler->arena, NO_SPAN));
    }
    switch (tag) {
    case UPLC_VARIABLE: {
        uint64_t index = naming == FLAT_DE_BRUIJN ? read_natural(reader)
                                                  : read_name(reader, assembler, naming, false);
        if (UNLIKELY(index - 1 >= assembler->place.depth)) {
            return fail(reader, "a variable is free");
        }
        assemble_variable(assembler, (uint32_t)index);
        return false;
    }
    case UPLC_LAMBDA:
        if (naming != FLAT_DE_BRUIJN) {
            read_name(reader, assembler, naming, true);
        }
        assemble_lambda(assembler);
        return true;
    case UPLC_APPLY:
        assemble_apply(assembler);
        return true;
    case UPLC_DELAY:
        assemble_delay(assembler);
        return true;
    case UPLC_FORCE:
        assemble_force(assembler);
        return true;
    case UPLC_CONSTANT: {
        const UplcConstant *constant = read_constant(reader);
        assemble_node(assembler, OP_CONSTANT)->constant = constant;
        return false;
    }
    case UPLC_BUILTIN: {
        unsigned builtin = read_bits(reader, BUILTIN_TAG_BITS);
        if (builtin >= UPLC_BUILTIN_COUNT) {
            return fail(reader, "a builtin is unknown");
        }
        assemble_builtin(assembler, (UplcBuiltin)builtin);
        return false;
    }
    case UPLC_ERROR:
        assemble_node(assembler, OP_ERROR);
        return false;
    case UPLC_CONSTR:
    case UPLC_CASE:
        if (!has_constr) {
            return fail(reader, "`constr` and `case` need version 1.1.0");
        }
        tag == UPLC_CASE ? assemble_case(assembler)
                         : assemble_constr(assembler, read_natural(reader));
        return tag == UPLC_CASE;
    default:
        return fail(reader, "a term is of an unknown kind");
    }
}

// Reads the bits between a term that has ended and the next. False after the last.
ALWAYS_INLINE bool read_links(Reader *reader, Assembler *assembler) {
    for (;;) {
        Awaits awaits = assemble_next(assembler);
        if (awaits != AWAITS_ITEM) {
            return awaits == AWAITS_ARGUMENT;
        }
        if (read_bits(reader, 1)) {
            assemble_item(assembler);
            return true;
        }
        assemble_close(assembler);
    }
}

static uint32_t read_version_part(Reader *reader) {
    uint64_t part = read_natural(reader);
    if (part > UINT32_MAX) {
        fail(reader, "the version is out of range");
    }
    return (uint32_t)part;
}

const UplcCode *uplc_flat_decode(Arena *arena, Str bytes, FlatNaming naming, const char **error) {
    if (bytes.length > LIMIT_UPLC_TERMS / 2) {
        *error = str_format(arena, "it is longer than %d bytes", LIMIT_UPLC_TERMS / 2).data;
        return NULL;
    }
    Reader reader = {.end = 8 * bytes.length, .heap = {.arena = arena}};
    reader.bytes = (const uint8_t *)str_concat(arena, bytes, STR("\0")).data;
    UplcVersion version;
    version.major = read_version_part(&reader);
    version.minor = read_version_part(&reader);
    version.patch = read_version_part(&reader);
    bool has_constr = uplc_version_has_constr(version);

    // A term takes about 7 bits.
    Assembler assembler = assemble_begin(arena, bytes.length + bytes.length / 4 + 1);
    while (read_term(&reader, &assembler, naming, has_constr) ||
           (!reader.error && read_links(&reader, &assembler))) {
    }
    read_padding(&reader);
    if (reader.position < reader.end) {
        fail(&reader, "more bytes follow the program");
    }
    if (reader.error) {
        *error = str_format(arena, "%s, at byte %zu", reader.error, reader.error_position / 8).data;
        return NULL;
    }
    UplcCode *code = assemble_end(&assembler, version);
    code->encodings = reader.encodings;
    return code;
}

bool uplc_script_unwrap(Arena *arena, Str script, Str *flat) {
    CborReader reader = {script, 0};
    CborHead head = cbor_read_head(&reader);
    return head.kind == HEAD_BYTES && cbor_read_string(&reader, arena, head, flat) &&
           reader.offset == script.length;
}

const UplcCode *uplc_script_decode(Arena *arena, Str script, const char **error) {
    Str flat = {0};
    if (!uplc_script_unwrap(arena, script, &flat)) {
        *error = "it is not one CBOR byte string";
        return NULL;
    }
    return uplc_flat_decode(arena, flat, FLAT_DE_BRUIJN, error);
}
