// Writes code as flat, and makes scripts of it.
#include "cardano/uplc/data.h"
#include "cardano/uplc/flat.h"
#include "cardano/uplc/flat_tags.h"
#include "cardano/uplc/node.h"
#include "cardano/uplc/value.h"
#include "core/crypto.h"

typedef struct {
    Buffer out;
    uint32_t pending; // its low `pending_bits` bits are not yet in `out`
    unsigned pending_bits;
    bool met_bls;
    const UplcCode *code;
    FlatNaming naming;
    Map uniques; // from a variable's name to its number, plus 1
} Writer;

// At most 8 bits.
static void write_bits(Writer *writer, unsigned value, unsigned count) {
    writer->pending = writer->pending << count | value;
    writer->pending_bits += count;
    if (writer->pending_bits >= 8) {
        writer->pending_bits -= 8;
        buffer_add_byte(&writer->out, (uint8_t)(writer->pending >> writer->pending_bits));
    }
}

static void write_padding(Writer *writer) {
    write_bits(writer, 1, 8 - writer->pending_bits);
}

static void write_natural(Writer *writer, uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        write_bits(writer, 0x80 | (value & 0x7F), 8);
    }
    write_bits(writer, (unsigned)value, 8);
}

static void write_integer(Writer *writer, BigInt value) {
    if (!value.limbs) {
        write_natural(writer, (uint64_t)value.small << 1 ^ (uint64_t)(value.small >> 63));
        return;
    }
    Arena *arena = writer->out.arena;
    BigInt folded = bigint_shift_left(arena, value, 1);
    if (bigint_sign(value) < 0) {
        folded = bigint_subtract(arena, bigint_from_i64(-1), folded);
    }
    size_t count = (bigint_bit_length(folded) + 6) / 7;
    uint8_t *digits = arena_alloc(arena, count);
    BigIntView storage;
    mpz_export(digits, NULL, -1, 1, 0, 1, bigint_view(folded, &storage));
    for (size_t i = 0; i < count; i++) {
        write_bits(writer, digits[i] | (i + 1 < count ? 0x80 : 0), 8);
    }
}

static void write_bytes(Writer *writer, Str bytes) {
    write_padding(writer);
    for (size_t start = 0; start < bytes.length; start += FLAT_CHUNK_SIZE) {
        Str chunk = str_slice(bytes, start, MIN(start + FLAT_CHUNK_SIZE, bytes.length));
        buffer_add_byte(&writer->out, (int)chunk.length);
        buffer_add(&writer->out, chunk);
    }
    buffer_add_byte(&writer->out, 0);
}

static void write_type_tag(Writer *writer, unsigned tag) {
    write_bits(writer, 1 << TYPE_TAG_BITS | tag, 1 + TYPE_TAG_BITS);
}

static void write_type(Writer *writer, const UplcType *type) {
    if (type->kind == UPLC_PAIR) {
        write_type_tag(writer, TYPE_TAG_APPLY);
    }
    if (type->first) {
        write_type_tag(writer, TYPE_TAG_APPLY);
    }
    write_type_tag(writer, flat_type_tags[type->kind]);
    if (type->first) {
        write_type(writer, type->first);
    }
    if (type->kind == UPLC_PAIR) {
        write_type(writer, type->second);
    }
}

// It recurses only as deep as the constant's type.
static void write_content(Writer *writer, const UplcConstant *constant) {
    Arena *arena = writer->out.arena;
    switch (uplc_constant_kind(constant)) {
    case UPLC_INTEGER:
        write_integer(writer, uplc_integer_value(constant));
        break;
    case UPLC_BYTES:
    case UPLC_STRING:
        write_bytes(writer, uplc_bytes_value(constant));
        break;
    case UPLC_UNIT:
        break;
    case UPLC_BOOL:
        write_bits(writer, uplc_bool_value(constant), 1);
        break;
    case UPLC_VALUE:
        write_content(writer, uplc_value_entries(UPLC_HEAP(arena), constant));
        break;
    case UPLC_DATA: {
        Buffer cbor = {.arena = arena};
        const Str *known = writer->code ? map_get(&writer->code->encodings, constant) : NULL;
        if (!known) {
            uplc_data_encode(arena, constant, &cbor);
        }
        write_bytes(writer, known ? *known : buffer_str(&cbor));
        break;
    }
    case UPLC_LIST:
        UPLC_LIST_EACH (cell, constant) {
            write_bits(writer, 1, 1);
            write_content(writer, uplc_head(cell));
        }
        write_bits(writer, 0, 1);
        break;
    case UPLC_ARRAY:
        for (size_t i = 0; i < uplc_array_length(constant); i++) {
            write_bits(writer, 1, 1);
            write_content(writer, uplc_array_items(constant)[i]);
        }
        write_bits(writer, 0, 1);
        break;
    case UPLC_PAIR:
        write_content(writer, uplc_first(constant));
        write_content(writer, uplc_second(constant));
        break;
    default:
        writer->met_bls = true;
    }
}

static void write_constant(Writer *writer, const UplcConstant *constant) {
    write_type(writer, uplc_constant_type(constant));
    write_bits(writer, 0, 1);
    write_content(writer, constant);
}

// Of a variable or a lambda.
static void write_name(Writer *writer, const UplcNode *node) {
    bool is_lambda = node->op == OP_LAMBDA;
    if (writer->naming == FLAT_DE_BRUIJN) {
        if (!is_lambda) {
            write_natural(writer, node->index);
        }
        return;
    }
    const UplcCode *code = writer->code;
    Str name = str_from(code->origins ? code->origins[node - code->nodes]->binder->name : "i");
    write_bytes(writer, name);
    if (writer->naming == FLAT_NAMED_DE_BRUIJN) {
        write_natural(writer, is_lambda ? 0 : node->index);
        return;
    }
    void **unique = map_slot_str(writer->out.arena, &writer->uniques, name);
    if (!*unique) {
        *unique = (Word){.bits = writer->uniques.entries.count}.pointer;
    }
    write_integer(writer, bigint_from_i64((intptr_t)*unique - 1));
}

// How many subterms of an application, a constr or a case are yet to begin.
typedef struct {
    uint32_t left;
    bool is_list;
} Remainder;

typedef VEC(Remainder) RemainderStack;

// Returns whether the next node is its subterm, with no bit between them.
static bool write_node(Writer *writer, const UplcNode *node, RemainderStack *open) {
    static const uint8_t tags[] = {
        [OP_LOCAL] = UPLC_VARIABLE, [OP_GLOBAL] = UPLC_VARIABLE, [OP_CONSTANT] = UPLC_CONSTANT,
        [OP_LAMBDA] = UPLC_LAMBDA,  [OP_DELAY] = UPLC_DELAY,     [OP_BUILTIN] = UPLC_BUILTIN,
        [OP_APPLY] = UPLC_APPLY,    [OP_FORCE] = UPLC_FORCE,     [OP_CASE] = UPLC_CASE,
        [OP_CONSTR] = UPLC_CONSTR,  [OP_ERROR] = UPLC_ERROR,
    };
    write_bits(writer, tags[node->op], TERM_TAG_BITS);
    switch ((UplcTermKind)tags[node->op]) {
    case UPLC_VARIABLE:
    case UPLC_LAMBDA:
        write_name(writer, node);
        return node->op == OP_LAMBDA;
    case UPLC_CONSTANT:
        write_constant(writer, node->constant);
        return false;
    case UPLC_BUILTIN:
        write_bits(writer, node->builtin, BUILTIN_TAG_BITS);
        return false;
    case UPLC_APPLY:
        VEC_PUSH(writer->out.arena, open, (Remainder){1, false});
        return true;
    case UPLC_CONSTR:
        write_natural(writer, node->items->tag);
        FALLTHROUGH;
    case UPLC_CASE:
        VEC_PUSH(writer->out.arena, open, (Remainder){node->count, true});
        return node->op == OP_CASE;
    default:
        return node->op != OP_ERROR;
    }
}

// Writes the bits between a term that has ended and the next.
static void write_links(Writer *writer, RemainderStack *open) {
    while (open->count > 0) {
        Remainder *top = &VEC_LAST(*open);
        if (top->is_list) {
            write_bits(writer, top->left > 0, 1);
        }
        if (top->left > 0) {
            top->left--;
            return;
        }
        open->count--;
    }
}

bool uplc_flat_encode(Context *context, Arena *arena, const UplcCode *code, FlatNaming naming,
                      Str *bytes) {
    Writer writer = {.out = {.arena = arena}, .code = code, .naming = naming};
    RemainderStack open = {0};
    write_natural(&writer, code->version.major);
    write_natural(&writer, code->version.minor);
    write_natural(&writer, code->version.patch);
    for (size_t i = 0; i < code->count; i++) {
        if (!write_node(&writer, &code->nodes[i], &open)) {
            write_links(&writer, &open);
        }
        if (writer.met_bls) {
            Diagnostic *error =
                diagnostic_error(context, code->origins ? code->origins[i]->span : NO_SPAN,
                                 "flat cannot hold a BLS12-381 constant");
            diagnostic_hint(error, "uncompress a byte string instead");
            return false;
        }
    }
    write_padding(&writer);
    *bytes = buffer_str(&writer.out);
    return true;
}

size_t uplc_flat_constant_bits(Arena *scratch, const UplcConstant *constant) {
    Writer writer = {.out = {.arena = scratch}};
    write_constant(&writer, constant);
    return 8 * writer.out.length + writer.pending_bits;
}

Str uplc_script_wrap(Arena *arena, Str flat) {
    Buffer script = {.arena = arena};
    cbor_write_bytes(&script, flat);
    return buffer_str(&script);
}

Str uplc_script_hash(Arena *arena, PlutusVersion plutus, Str script) {
    char language = (char)plutus;
    return crypto_digest(arena, HASH_BLAKE2B_224, str_concat(arena, (Str){&language, 1}, script));
}
