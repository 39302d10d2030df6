#include "algorand/avm/teal/constants.h"

#include "core/bigint.h"
#include "core/encoding.h"

#include <stdlib.h>

bool teal_parse_integer(Arena *arena, Str word, uint64_t *value) {
    int named = MAX(avm_type_named(word), avm_action_named(word));
    if (named >= 0) {
        *value = (uint64_t)named;
        return true;
    }
    int base = 10;
    if (word.length > 1 && word.data[0] == '0') {
        int letter = word.data[1] | 0x20;
        base = letter == 'x' ? 16 : letter == 'b' ? 2 : 8;
        word = str_slice(word, base != 8 || letter == 'o' ? 2 : 1, word.length);
    }
    BigInt number;
    return !str_starts_with(word, STR("-")) && bigint_parse(arena, word, base, &number) &&
           bigint_to_u64(number, value);
}

static bool parse_quoted(Arena *arena, Str word, Str *bytes) {
    static const char letters[] = "nrt\\\"";
    Buffer out = {.arena = arena};
    size_t i = 1;
    for (; i < word.length && word.data[i] != '"'; i++) {
        Str byte = str_slice(word, i, i + 1);
        if (word.data[i] == '\\' && ++i < word.length) {
            const char *letter = memchr(letters, word.data[i], sizeof letters - 1);
            if (letter) {
                byte = (Str){&"\n\r\t\\\""[letter - letters], 1};
            } else if (word.data[i] == 'x' && i + 2 < word.length &&
                       str_from_hex(arena, str_slice(word, i + 1, i + 3), &byte)) {
                i += 2;
            } else {
                return false;
            }
        }
        buffer_add(&out, byte);
    }
    *bytes = buffer_str(&out);
    return i + 1 == word.length;
}

bool teal_parse_bytes(Arena *arena, Str word, Str *bytes) {
    if (str_starts_with(word, STR("0x"))) {
        return str_from_hex(arena, str_slice(word, 2, word.length), bytes);
    }
    if (str_starts_with(word, STR("\""))) {
        return parse_quoted(arena, word, bytes);
    }
    ptrdiff_t open = str_find(word, STR("("));
    if (open < 0 || !str_ends_with(word, STR(")"))) {
        return false;
    }
    Str encoding = str_slice(word, 0, (size_t)open);
    Str text = str_slice(word, (size_t)open + 1, word.length - 1);
    if (str_is(encoding, "base32") || str_is(encoding, "b32")) {
        Str padding = {"=======", (8 - text.length % 8) % 8};
        return base32_read(arena, str_concat(arena, text, padding), bytes);
    }
    return (str_is(encoding, "base64") || str_is(encoding, "b64")) &&
           base64_read(arena, text, bytes);
}

bool teal_parse_value(Arena *arena, Str text, AvmValue *value) {
    Str bytes;
    bool is_bytes = teal_parse_bytes(arena, text, &bytes);
    *value = is_bytes ? AVM_BYTES(bytes) : AVM_INTEGER(0);
    return is_bytes || teal_parse_integer(arena, text, &value->integer);
}

void teal_shorten(AvmInstruction *instruction) {
    AvmOp op = instruction->op;
    if ((op == AVM_INTC || op == AVM_BYTEC || op == AVM_ARG) && instruction->immediates[0] < 4) {
        instruction->op +=
            1 + instruction->immediates[0]; // the four short forms follow in the table
        instruction->immediates[0] = 0;
    }
}

typedef struct {
    AvmValue value;
    VEC(uint32_t) uses;
} Pooled;

static int compare_by_use(const void *left, const void *right) {
    const Pooled *a = ((const MapEntry *)left)->value;
    const Pooled *b = ((const MapEntry *)right)->value;
    if (a->uses.count != b->uses.count) {
        return a->uses.count > b->uses.count ? -1 : 1;
    }
    return a->uses.items[0] < b->uses.items[0] ? -1 : 1;
}

// Rewrites the pushes, and returns the block, which may be empty.
static AvmInstruction pool_one_type(Arena *arena, AvmProgram *program, const uint32_t *loose,
                                    size_t count, bool bytes) {
    AvmInstruction block = {bytes ? AVM_BYTECBLOCK : AVM_INTCBLOCK};
    VEC_EACH (instruction, program->instructions) {
        if (instruction->op == block.op) {
            return block;
        }
    }
    Map pool = {0};
    for (size_t i = 0; i < count; i++) {
        const AvmValue *value = program->instructions.items[loose[i]].constants.items;
        if (value && value->is_bytes == bytes) {
            void **slot = map_slot_str(
                arena, &pool,
                bytes ? value->bytes : (Str){(const char *)&value->integer, sizeof(uint64_t)});
            *slot = *slot ? *slot : ARENA_MAKE(arena, Pooled, *value);
            VEC_PUSH(arena, &((Pooled *)*slot)->uses, loose[i]);
        }
    }
    if (pool.entries.count) {
        qsort(pool.entries.items, pool.entries.count, sizeof(MapEntry), compare_by_use);
    }
    MAP_EACH (entry, pool) {
        const Pooled *pooled = entry->value;
        if (pooled->uses.count < 2 || block.constants.count > UINT8_MAX) {
            break;
        }
        VEC_EACH (use, pooled->uses) {
            AvmInstruction *push = &program->instructions.items[*use];
            *push = (AvmInstruction){
                bytes ? AVM_BYTEC : AVM_INTC, {(uint8_t)block.constants.count}, .span = push->span};
            teal_shorten(push);
        }
        VEC_PUSH(arena, &block.constants, pooled->value);
    }
    return block;
}

void teal_pool_constants(Arena *arena, AvmProgram *program, const uint32_t *loose, size_t count) {
    AvmProgram pooled = {program->version, .salted = program->salted};
    for (int bytes = 0; count && bytes < 2; bytes++) {
        AvmInstruction block = pool_one_type(arena, program, loose, count, bytes);
        if (block.constants.count) {
            VEC_PUSH(arena, &pooled.instructions, block);
        }
    }
    uint32_t added = (uint32_t)pooled.instructions.count;
    if (added == 0) {
        return;
    }
    VEC_EACH (instruction, program->instructions) {
        VEC_EACH (target, instruction->targets) {
            *target += added;
        }
        VEC_PUSH(arena, &pooled.instructions, *instruction);
    }
    *program = pooled;
}
