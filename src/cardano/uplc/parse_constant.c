// Parses the types and values of constants.
#include "cardano/uplc/bls.h"
#include "cardano/uplc/object.h"
#include "cardano/uplc/scanner.h"
#include "cardano/uplc/text.h"
#include "cardano/uplc/value.h"

enum {
    LAST_CODE_POINT = 0x10FFFF
};

static const UplcType *parse_type(Scanner *scanner) {
    Arena *arena = scanner->heap.arena;
    if (++scanner->type_size > LIMIT_UPLC_TYPE_SIZE / 3) {
        Span span = {scanner->source, scanner->offset, scanner->offset};
        scanner_fail(scanner, span, "this type is too large");
    }
    const UplcType *type = uplc_type(UPLC_UNIT);
    if (!scanner_accept(scanner, '(')) {
        for (int kind = 0; kind <= UPLC_DATA; kind++) {
            if (scanner_accept_word(scanner, uplc_type_name((UplcTypeKind)kind))) {
                return uplc_type((UplcTypeKind)kind);
            }
        }
        scanner_expected(scanner, "a type");
        return type;
    }
    if (scanner_accept_word(scanner, "list")) {
        type = uplc_list_type(arena, parse_type(scanner));
    } else if (scanner_accept_word(scanner, "array")) {
        type = uplc_array_type(arena, parse_type(scanner));
    } else if (scanner_accept_word(scanner, "pair")) {
        const UplcType *first = parse_type(scanner);
        type = uplc_pair_type(arena, first, parse_type(scanner));
    } else {
        type = parse_type(scanner);
    }
    scanner_expect(scanner, ')');
    return type;
}

static const UplcConstant *parse_integer(Scanner *scanner) {
    bool is_negative = scanner_accept(scanner, '-');
    if (!is_negative) {
        scanner_accept(scanner, '+');
    }
    Str word = scanner_word(scanner);
    BigInt value = {0};
    if (word.length == 0 || strspn(word.data, "0123456789") != word.length ||
        !bigint_parse(scanner->heap.arena, word, 10, &value)) {
        return scanner_expected(scanner, "an integer");
    }
    scanner_advance(scanner, word.length);
    return uplc_integer(&scanner->heap,
                        is_negative ? bigint_negate(scanner->heap.arena, value) : value);
}

// Passes over the prefix, which the caller has seen, and the digits after it.
static bool parse_hex(Scanner *scanner, size_t prefix, Str *bytes) {
    uint32_t start = scanner->offset;
    scanner->offset += (uint32_t)prefix;
    Str digits = scanner_word(scanner);
    scanner_advance(scanner, digits.length);
    return str_from_hex(scanner->heap.arena, digits, bytes) ||
           scanner_fail(scanner, scanner_span(scanner, start),
                        "expected pairs of hexadecimal digits");
}

static const UplcConstant *parse_bytes(Scanner *scanner) {
    Str bytes = {0};
    if (scanner_peek(scanner) != '#') {
        return scanner_expected(scanner, "a byte string, such as `#00ff`");
    }
    return parse_hex(scanner, 1, &bytes) ? uplc_bytes(&scanner->heap, bytes) : NULL;
}

static const UplcConstant *parse_point(Scanner *scanner, UplcTypeKind group) {
    uint32_t start = scanner->offset;
    Str bytes = {0};
    if (!str_starts_with(scanner_word(scanner), STR("0x"))) {
        return scanner_expected(scanner, "`0x` and a compressed point");
    }
    if (!parse_hex(scanner, 2, &bytes)) {
        return NULL;
    }
    const char *error = NULL;
    const UplcConstant *point = uplc_bls_uncompress(&scanner->heap, group, bytes, &error);
    return point ? point : scanner_fail(scanner, scanner_span(scanner, start), error);
}

// Escapes are Haskell's. `text` follows the backslash. Returns their length, or 0 for none.
static size_t parse_escape(const char *text, uint32_t *code_point) {
    static const char letters[] = "abtnvfr\"'\\";
    static const char meanings[] = "\a\b\t\n\v\f\r\"'\\";
    static const char *const controls[] = {
        "NUL", "SOH", "STX", "ETX", "EOT", "ENQ", "ACK", "BEL", "BS",  "HT",  "LF",  "VT",
        "FF",  "CR",  "SO",  "SI",  "DLE", "DC1", "DC2", "DC3", "DC4", "NAK", "SYN", "ETB",
        "CAN", "EM",  "SUB", "ESC", "FS",  "GS",  "RS",  "US",  "SP",  "DEL",
    };
    const char *letter = text[0] ? strchr(letters, text[0]) : NULL;
    if (letter) {
        *code_point = (uint32_t)meanings[letter - letters];
        return 1;
    }
    if (text[0] == '^' && text[1] >= '@' && text[1] <= '_') {
        *code_point = (uint32_t)(text[1] - '@');
        return 2;
    }
    for (uint32_t i = 0; i < COUNT_OF(controls); i++) {
        if (strncmp(text, controls[i], strlen(controls[i])) == 0) {
            *code_point = i + 1 == COUNT_OF(controls) ? 0x7F : i;
            return strlen(controls[i]);
        }
    }
    int base = 10;
    if (text[0] == 'x' || text[0] == 'o') {
        base = text[0] == 'x' ? 16 : 8;
    }
    size_t first = base != 10;
    size_t length = first;
    *code_point = 0;
    for (int digit = hex_digit_value(text[length]);
         digit >= 0 && digit < base && *code_point <= LAST_CODE_POINT;
         digit = hex_digit_value(text[++length])) {
        *code_point = *code_point * (uint32_t)base + (uint32_t)digit;
    }
    return length > first && *code_point <= LAST_CODE_POINT ? length : 0;
}

static const UplcConstant *parse_string(Scanner *scanner) {
    if (scanner_peek(scanner) != '"') {
        return scanner_expected(scanner, "a string");
    }
    Str text = scanner->source->text;
    Buffer content = {.arena = scanner->heap.arena};
    uint32_t at = scanner->offset + 1;
    while (at < text.length && text.data[at] != '"') {
        if (text.data[at] != '\\') {
            buffer_add_byte(&content, text.data[at++]);
        } else if (text.data[at + 1] == '&') {
            at += 2;
        } else {
            uint32_t code_point = 0;
            size_t length = parse_escape(text.data + at + 1, &code_point);
            if (length == 0) {
                return scanner_fail(scanner, (Span){scanner->source, at, at + 1},
                                    "this escape is unknown");
            }
            bool is_surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
            buffer_add_code_point(&content, is_surrogate ? 0xFFFD : code_point);
            at += 1 + (uint32_t)length;
        }
    }
    if (at >= text.length) {
        return scanner_fail(scanner, (Span){scanner->source, scanner->offset, scanner->offset + 1},
                            "this string is never closed");
    }
    scanner_advance(scanner, at + 1 - scanner->offset);
    return uplc_string(&scanner->heap, buffer_str(&content));
}

// A constructor, a map or a list whose items are being read.
typedef struct {
    UplcDataKind kind;
    const UplcConstant *tag;
    size_t parentheses; // around it
    size_t first_item;
} OpenData;

typedef struct {
    Scanner *scanner;
    VEC(OpenData) open;
    UplcConstantList items;
} DataParser;

static void end_data(DataParser *parser, OpenData data, const UplcConstant *content) {
    Scanner *scanner = parser->scanner;
    for (size_t i = 0; i < data.parentheses; i++) {
        scanner_expect(scanner, ')');
    }
    if (!scanner->failed) {
        VEC_PUSH(scanner->heap.arena, &parser->items,
                 data.tag ? uplc_data_constr(&scanner->heap, data.tag, content)
                          : uplc_data_wrap(&scanner->heap, data.kind, content));
    }
}

// Adds an item, or opens one that has items of its own.
static void begin_data(DataParser *parser) {
    Scanner *scanner = parser->scanner;
    OpenData data = {.first_item = parser->items.count};
    while (scanner_accept(scanner, '(')) {
        data.parentheses++;
    }
    if (scanner_accept_word(scanner, "I")) {
        data.kind = UPLC_DATA_INTEGER;
        end_data(parser, data, parse_integer(scanner));
        return;
    }
    if (scanner_accept_word(scanner, "B")) {
        data.kind = UPLC_DATA_BYTES;
        end_data(parser, data, parse_bytes(scanner));
        return;
    }
    if (scanner_accept_word(scanner, "Constr")) {
        data.tag = parse_integer(scanner);
    } else if (scanner_accept_word(scanner, "Map")) {
        data.kind = UPLC_DATA_MAP;
    } else if (scanner_accept_word(scanner, "List")) {
        data.kind = UPLC_DATA_LIST;
    } else {
        scanner_expected(scanner, "`Constr`, `Map`, `List`, `I` or `B`");
    }
    scanner_expect(scanner, '[');
    VEC_PUSH(scanner->heap.arena, &parser->open, data);
}

// Passes over what stands between the items of the innermost open one. False at its end.
static bool continue_data(DataParser *parser) {
    Scanner *scanner = parser->scanner;
    bool is_map = VEC_LAST(parser->open).kind == UPLC_DATA_MAP;
    size_t count = parser->items.count - VEC_LAST(parser->open).first_item;
    if (is_map && count % 2 == 1) {
        scanner_expect(scanner, ',');
        return true;
    }
    if (is_map && count > 0) {
        scanner_expect(scanner, ')');
    }
    if (scanner_accept(scanner, ']')) {
        return false;
    }
    if (count > 0) {
        scanner_expect(scanner, ',');
    }
    if (is_map) {
        scanner_expect(scanner, '(');
    }
    return true;
}

static const UplcConstant *parse_data(Scanner *scanner) {
    DataParser parser = {.scanner = scanner};
    begin_data(&parser);
    while (!scanner->failed && parser.open.count > 0) {
        if (continue_data(&parser)) {
            begin_data(&parser);
            continue;
        }
        OpenData data = VEC_POP(&parser.open);
        end_data(&parser, data,
                 uplc_data_items_pop(&scanner->heap, &parser.items, data.first_item,
                                     data.kind == UPLC_DATA_MAP));
    }
    return scanner->failed ? NULL : parser.items.items[0];
}

static const UplcConstant *parse_content(Scanner *scanner, const UplcType *type);

static const UplcConstant *parse_sequence(Scanner *scanner, const UplcType *type) {
    UplcConstantList items = {0};
    scanner_expect(scanner, '[');
    if (!scanner_accept(scanner, ']')) {
        do {
            VEC_PUSH(scanner->heap.arena, &items, parse_content(scanner, type->first));
        } while (scanner_accept(scanner, ','));
        scanner_expect(scanner, ']');
    }
    if (scanner->failed) {
        return NULL;
    }
    return type->kind == UPLC_LIST ? uplc_list(&scanner->heap, type, items.items, items.count)
                                   : uplc_array(&scanner->heap, type, items.items, items.count);
}

static const UplcConstant *parse_pair(Scanner *scanner, const UplcType *type) {
    scanner_expect(scanner, '(');
    const UplcConstant *first = parse_content(scanner, type->first);
    scanner_expect(scanner, ',');
    const UplcConstant *second = parse_content(scanner, type->second);
    scanner_expect(scanner, ')');
    return scanner->failed ? NULL
                           : object_new_cell(&scanner->heap, OBJECT_PAIR, type, first, second);
}

static const UplcConstant *parse_value(Scanner *scanner) {
    uint32_t start = scanner->offset;
    const UplcConstant *entries =
        parse_sequence(scanner, uplc_value_entries_type(scanner->heap.arena));
    const char *error = NULL;
    const UplcConstant *value =
        entries ? uplc_value_from_entries(&scanner->heap, entries, &error) : NULL;
    return value ? value : scanner_fail(scanner, scanner_span(scanner, start), error);
}

static const UplcConstant *parse_content(Scanner *scanner, const UplcType *type) {
    switch (type->kind) {
    case UPLC_INTEGER:
        return parse_integer(scanner);
    case UPLC_BYTES:
        return parse_bytes(scanner);
    case UPLC_STRING:
        return parse_string(scanner);
    case UPLC_UNIT:
        scanner_expect(scanner, '(');
        scanner_expect(scanner, ')');
        return uplc_unit();
    case UPLC_BOOL:
        if (scanner_accept_word(scanner, "True")) {
            return uplc_bool(true);
        }
        return scanner_accept_word(scanner, "False")
                   ? uplc_bool(false)
                   : scanner_expected(scanner, "`True` or `False`");
    case UPLC_G1:
    case UPLC_G2:
        return parse_point(scanner, type->kind);
    case UPLC_VALUE:
        return parse_value(scanner);
    case UPLC_DATA:
        return parse_data(scanner);
    case UPLC_LIST:
    case UPLC_ARRAY:
        return parse_sequence(scanner, type);
    case UPLC_PAIR:
        return parse_pair(scanner, type);
    default:
        return scanner_fail(scanner, scanner_span(scanner, scanner->offset),
                            "the result of a Miller loop cannot be written as text");
    }
}

const UplcConstant *scanner_constant(Scanner *scanner) {
    scanner->type_size = 0;
    const UplcConstant *constant = parse_content(scanner, parse_type(scanner));
    return scanner->failed ? NULL : constant;
}
