// Instructions that cut, join, convert and decode byte strings.
#include "algorand/avm/machine/run.h"
#include "core/encoding.h"
#include "core/json.h"

Str frame_cut(Frame *frame, Str bytes, uint64_t start, uint64_t length) {
    RUN_REQUIRE(frame->run, start <= bytes.length && length <= bytes.length - start,
                "%" PRIu64 " bytes from offset %" PRIu64 " do not lie within %zu", length, start,
                bytes.length);
    return str_slice(bytes, start, start + length);
}

void frame_overwrite(Frame *frame, Str target, uint64_t start, Str bytes) {
    Str place = frame_cut(frame, target, start, bytes.length);
    if (bytes.length) {
        memcpy((char *)place.data, bytes.data, bytes.length);
    }
}

static Str replaced(Frame *frame, Str original, uint64_t start, Str bytes) {
    Str copy = str_copy(frame->run->arena, original);
    frame_overwrite(frame, copy, start, bytes);
    return copy;
}

static Str substring(Frame *frame, Str bytes, uint64_t start, uint64_t end) {
    RUN_REQUIRE(frame->run, start <= end, "a substring ends before it starts");
    return frame_cut(frame, bytes, start, end - start);
}

static uint64_t to_integer(Frame *frame, Str bytes) {
    RUN_REQUIRE(frame->run, bytes.length <= sizeof(uint64_t),
                "an integer has at most 8 bytes, not %zu", bytes.length);
    return avm_bytes_integer(bytes);
}

// An integer's bits count from its lowest, and those of bytes from the highest of the first.
static AvmValue access_bit(Frame *frame, const AvmValue *in, bool set) {
    uint64_t index = in[1].integer;
    RUN_REQUIRE(frame->run, in[0].is_bytes || index < 64, "an integer has no bit %" PRIu64, index);
    RUN_REQUIRE(frame->run, in[2].integer <= 1, "a bit is 0 or 1");
    uint64_t word = in[0].is_bytes ? to_integer(frame, frame_cut(frame, in[0].bytes, index / 8, 1))
                                   : in[0].integer;
    uint64_t mask = in[0].is_bytes ? 0x80U >> index % 8 : UINT64_C(1) << index;
    if (!set) {
        return AVM_INTEGER((word & mask) != 0);
    }
    word = in[2].integer ? word | mask : word & ~mask;
    return in[0].is_bytes
               ? AVM_BYTES(replaced(frame, in[0].bytes, index / 8, (Str){&(char){(char)word}, 1}))
               : AVM_INTEGER(word);
}

// The shorter operand is padded with zeros on the left.
static Str combine_bits(Frame *frame, Str a, Str b) {
    AvmOp op = frame->instruction->op;
    size_t length = MAX(a.length, b.length);
    char *out = arena_alloc(frame->run->arena, length);
    for (size_t i = 1; i <= length; i++) {
        int x = i <= a.length ? a.data[a.length - i] : 0;
        int y = op == AVM_BYTES_BIT_NOT ? -1 : i <= b.length ? b.data[b.length - i] : 0;
        out[length - i] = (char)(op == AVM_BYTES_BIT_OR    ? x | y
                                 : op == AVM_BYTES_BIT_AND ? x & y
                                                           : x ^ y);
    }
    return (Str){out, length};
}

static Str decode_base64(Frame *frame, Str text) {
    bool for_urls = frame->instruction->immediates[0] == AVM_BASE64_URL_ENCODING;
    const char *own = for_urls ? "-_" : "+/";
    Buffer standard = {.arena = frame->run->arena};
    for (size_t i = 0; i < text.length; i++) {
        char digit = text.data[i];
        if (digit != '\r' && digit != '\n') {
            bool foreign = digit == '+' || digit == '/';
            buffer_add_byte(&standard, digit == own[0]   ? '+'
                                       : digit == own[1] ? '/'
                                       : foreign         ? '?'
                                                         : digit);
        }
    }
    if (str_find(text, STR("=")) < 0) {
        buffer_add_repeated(&standard, '=', (4 - standard.length % 4) % 4);
    }
    Str bytes;
    RUN_REQUIRE(frame->run, base64_read(standard.arena, buffer_str(&standard), &bytes),
                "the text is not base 64");
    return bytes;
}

// The source of an object, from its opening brace.
static Str object_text(Str text, size_t start) {
    size_t end = start;
    bool quoted = false;
    for (int open = 0; end == start || open > 0; end++) {
        char character = text.data[end];
        open += quoted ? 0 : (character == '{') - (character == '}');
        quoted ^= character == '"';
        end += character == '\\';
    }
    return str_slice(text, start, end);
}

static AvmValue read_json(Frame *frame, Str text, Str key) {
    static const JsonKind kinds[] = {[AVM_JSON_STRING] = JSON_STRING,
                                     [AVM_JSON_UINT64] = JSON_NUMBER,
                                     [AVM_JSON_OBJECT] = JSON_OBJECT};
    Run *run = frame->run;
    JsonError error;
    const Json *object = json_parse(run->arena, text, &error);
    RUN_REQUIRE(run, object && object->kind == JSON_OBJECT, "the text is not a JSON object");
    Map members = {0};
    VEC_EACH (member, object->children) {
        RUN_REQUIRE(run, !map_get_str(&members, (*member)->key), "a JSON key occurs twice");
        map_put_str(run->arena, &members, (*member)->key, *member);
    }
    const Json *value = map_get_str(&members, key);
    RUN_REQUIRE(run, value && value->kind == kinds[frame->instruction->immediates[0]],
                "the JSON object has no such key of that type");
    if (value->kind != JSON_NUMBER) {
        return AVM_BYTES(value->kind == JSON_STRING ? value->text
                                                    : object_text(text, value->offset));
    }
    BigInt number;
    uint64_t integer;
    RUN_REQUIRE(
        run, bigint_parse(run->arena, value->text, 10, &number) && bigint_to_u64(number, &integer),
        "the JSON number is no uint64");
    return AVM_INTEGER(integer);
}

static bool compute(Frame *frame, const AvmValue *in, AvmValue *result) {
    Arena *arena = frame->run->arena;
    const uint8_t *immediates = frame->instruction->immediates;
    AvmOp op = frame->instruction->op;
    Str a = in[0].bytes;
    switch (op) {
    case AVM_LEN:
        *result = AVM_INTEGER(a.length);
        return true;
    case AVM_ITOB:
        *result = AVM_BYTES(avm_integer_bytes(arena, in[0].integer));
        return true;
    case AVM_BTOI:
        *result = AVM_INTEGER(to_integer(frame, a));
        return true;
    case AVM_CONCAT:
        *result = AVM_BYTES(str_concat(arena, a, in[1].bytes));
        return true;
    case AVM_SUBSTRING:
        *result = AVM_BYTES(substring(frame, a, immediates[0], immediates[1]));
        return true;
    case AVM_SUBSTRING3:
        *result = AVM_BYTES(substring(frame, a, in[1].integer, in[2].integer));
        return true;
    case AVM_EXTRACT:
        *result =
            AVM_BYTES(substring(frame, a, immediates[0],
                                immediates[1] ? (size_t)immediates[0] + immediates[1] : a.length));
        return true;
    case AVM_EXTRACT3:
        *result = AVM_BYTES(frame_cut(frame, a, in[1].integer, in[2].integer));
        return true;
    case AVM_GETBYTE:
    case AVM_EXTRACT_UINT16:
    case AVM_EXTRACT_UINT32:
    case AVM_EXTRACT_UINT64:
        *result = AVM_INTEGER(
            to_integer(frame, frame_cut(frame, a, in[1].integer,
                                        op == AVM_GETBYTE ? 1 : 2U << (op - AVM_EXTRACT_UINT16))));
        return true;
    case AVM_SETBYTE:
        RUN_REQUIRE(frame->run, in[2].integer <= UINT8_MAX, "a byte is at most 255");
        *result =
            AVM_BYTES(replaced(frame, a, in[1].integer, (Str){&(char){(char)in[2].integer}, 1}));
        return true;
    case AVM_REPLACE2:
        *result = AVM_BYTES(replaced(frame, a, immediates[0], in[1].bytes));
        return true;
    case AVM_REPLACE3:
        *result = AVM_BYTES(replaced(frame, a, in[1].integer, in[2].bytes));
        return true;
    case AVM_GETBIT:
    case AVM_SETBIT:
        *result = access_bit(frame, in, op == AVM_SETBIT);
        return true;
    case AVM_BYTES_BIT_OR:
    case AVM_BYTES_BIT_AND:
    case AVM_BYTES_BIT_XOR:
    case AVM_BYTES_BIT_NOT:
        *result = AVM_BYTES(combine_bits(frame, a, in[1].bytes));
        return true;
    case AVM_BZERO: {
        size_t length = MIN(in[0].integer, AVM_MAX_BYTES + 1); // which the push refuses
        *result = AVM_BYTES(((Str){arena_alloc(arena, length), length}));
        return true;
    }
    case AVM_BASE64_DECODE:
        *result = AVM_BYTES(decode_base64(frame, a));
        return true;
    case AVM_JSON_REF:
        *result = read_json(frame, a, in[1].bytes);
        return true;
    default:
        return false;
    }
}

bool op_bytes(Frame *frame, const AvmValue *in) {
    AvmValue result;
    if (!compute(frame, in, &result)) {
        return false;
    }
    frame_push(frame, result);
    return true;
}
