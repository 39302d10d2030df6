// Prints types and constants, each on one line.
#include "cardano/uplc/bls.h"
#include "cardano/uplc/text.h"
#include "cardano/uplc/value.h"

const char *uplc_type_name(UplcTypeKind kind) {
    static const char *const names[] = {
        [UPLC_INTEGER] = "integer",
        [UPLC_BYTES] = "bytestring",
        [UPLC_STRING] = "string",
        [UPLC_UNIT] = "unit",
        [UPLC_BOOL] = "bool",
        [UPLC_G1] = "bls12_381_G1_element",
        [UPLC_G2] = "bls12_381_G2_element",
        [UPLC_MILLER_RESULT] = "bls12_381_mlresult",
        [UPLC_VALUE] = "value",
        [UPLC_DATA] = "data",
        [UPLC_LIST] = "list",
        [UPLC_ARRAY] = "array",
        [UPLC_PAIR] = "pair",
    };
    return names[kind];
}

void uplc_print_type(const UplcType *type, Buffer *out) {
    if (!type->first) {
        buffer_add_text(out, uplc_type_name(type->kind));
        return;
    }
    buffer_printf(out, "(%s ", uplc_type_name(type->kind));
    uplc_print_type(type->first, out);
    if (type->kind == UPLC_PAIR) {
        buffer_add_byte(out, ' ');
        uplc_print_type(type->second, out);
    }
    buffer_add_byte(out, ')');
}

static void print_string(Str text, Buffer *out) {
    static const char specials[] = "\t\n\r\"'\\";
    static const char letters[] = "tnr\"'\\";
    buffer_add_byte(out, '"');
    for (size_t i = 0; i < text.length; i++) {
        uint8_t byte = (uint8_t)text.data[i];
        const char *special = byte ? strchr(specials, byte) : NULL;
        if (special) {
            buffer_printf(out, "\\%c", letters[special - specials]);
        } else if (byte < ' ' || byte == 0x7F) {
            // An escape takes all the digits that follow, unless `\&` ends it.
            bool runs_on = i + 1 < text.length && hex_digit_value(text.data[i + 1]) >= 0;
            buffer_printf(out, "\\x%02x%s", byte, runs_on ? "\\&" : "");
        } else {
            buffer_add_byte(out, byte);
        }
    }
    buffer_add_byte(out, '"');
}

// Text to add, and then a constant, or the rest of a list.
typedef struct {
    const char *text;
    const UplcConstant *constant;
    bool is_rest;
} Piece;

typedef struct {
    Arena *arena;
    Buffer *out;
    VEC(Piece) pieces;
} Printer;

static void later(Printer *printer, const char *text, const UplcConstant *constant) {
    VEC_PUSH(printer->arena, &printer->pieces, (Piece){text, constant, false});
}

static void print_elements(Printer *printer, const UplcConstant *list, const char *separator) {
    if (uplc_list_is_empty(list)) {
        buffer_add_byte(printer->out, ']');
        return;
    }
    VEC_PUSH(printer->arena, &printer->pieces, (Piece){"", uplc_tail(list), true});
    later(printer, separator, uplc_head(list));
}

static void print_data(Printer *printer, const UplcConstant *data) {
    static const char *const heads[] = {" ", "Map ", "List ", "I ", "B "};
    later(printer, heads[uplc_data_kind(data)], uplc_data_content(data));
    if (uplc_data_kind(data) == UPLC_DATA_CONSTR) {
        later(printer, "Constr ", uplc_data_tag(data));
    }
}

static void print_integer(Printer *printer, BigInt value) {
    if (value.limbs) {
        buffer_add(printer->out, bigint_format(printer->arena, value, 10));
    } else {
        buffer_printf(printer->out, "%lld", (long long)value.small);
    }
}

static void print_piece(Printer *printer, const UplcConstant *constant) {
    Buffer *out = printer->out;
    UplcHeap *heap = UPLC_HEAP(printer->arena);
    switch (uplc_constant_kind(constant)) {
    case UPLC_INTEGER:
        print_integer(printer, uplc_integer_value(constant));
        break;
    case UPLC_BYTES:
        buffer_add_byte(out, '#');
        buffer_add_hex(out, uplc_bytes_value(constant));
        break;
    case UPLC_STRING:
        print_string(uplc_bytes_value(constant), out);
        break;
    case UPLC_UNIT:
        buffer_add_text(out, "()");
        break;
    case UPLC_BOOL:
        buffer_add_text(out, uplc_bool_value(constant) ? "True" : "False");
        break;
    case UPLC_G1:
    case UPLC_G2:
        buffer_add_text(out, "0x");
        buffer_add_hex(out, uplc_bytes_value(uplc_bls_compress(heap, constant)));
        break;
    case UPLC_MILLER_RESULT:
        buffer_add_text(out, "<opaque>");
        break;
    case UPLC_VALUE:
        later(printer, "", uplc_value_entries(heap, constant));
        break;
    case UPLC_DATA:
        print_data(printer, constant);
        break;
    case UPLC_LIST:
        buffer_add_byte(out, '[');
        print_elements(printer, constant, "");
        break;
    case UPLC_ARRAY:
        buffer_add_byte(out, '[');
        later(printer, "]", NULL);
        for (size_t i = uplc_array_length(constant); i-- > 0;) {
            later(printer, i ? ", " : "", uplc_array_items(constant)[i]);
        }
        break;
    case UPLC_PAIR:
        later(printer, ")", NULL);
        later(printer, ", ", uplc_second(constant));
        later(printer, "(", uplc_first(constant));
        break;
    }
}

bool uplc_print_constant(Arena *scratch, const UplcConstant *constant, Buffer *out) {
    Printer printer = {.arena = scratch, .out = out};
    size_t limit = out->length + LIMIT_UPLC_TEXT_BYTES;
    print_piece(&printer, constant);
    while (printer.pieces.count > 0 && out->length <= limit) {
        Piece piece = VEC_POP(&printer.pieces);
        buffer_add_text(out, piece.text);
        if (piece.is_rest) {
            print_elements(&printer, piece.constant, ", ");
        } else if (piece.constant) {
            print_piece(&printer, piece.constant);
        }
    }
    return out->length <= limit;
}
