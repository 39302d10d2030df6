// Python's formatting of constants: f-strings, `str.format` and `%`. Whatever this file does not
// implement is refused, since the text ends up in the program.
#include "algorand/algopy/body/body.h"

#include <ctype.h>
#include <unictype.h>
#include <unistr.h>

// Far above any value that the AVM can hold.
#define WIDEST_FIELD 65536

// [[fill]align][sign][#][0][width][grouping][.precision][type]
typedef struct {
    Str fill;
    char align;
    char sign;
    bool alternate;
    size_t width;
    char grouping;
    size_t precision; // SIZE_MAX if absent
    char type;
} Specification;

#define LONGEST_TEXT (LIMIT_ALGOPY_CONSTANT_BITS / 8)

void format_append(Buffer *out, Str text) {
    if (out->length <= LONGEST_TEXT) {
        buffer_add(out, text);
    }
}

Builder *format_finish(Library *library, Buffer *out, Span span) {
    if (out->length > LONGEST_TEXT) {
        return library_error(library, span, "this text is longer than the limit of %zu MiB",
                             LONGEST_TEXT >> 20);
    }
    return builder_of_str(library, buffer_str(out), span);
}

static char take_one_of(Str *text, const char *choices) {
    if (text->length == 0 || !text->data[0] || !strchr(choices, text->data[0])) {
        return 0;
    }
    char taken = text->data[0];
    *text = str_slice(*text, 1, text->length);
    return taken;
}

static size_t take_number(Str *text) {
    size_t number = 0;
    for (char digit; (digit = take_one_of(text, "0123456789"));) {
        number = MIN(number * 10 + (size_t)(digit - '0'), WIDEST_FIELD + 1);
    }
    return number;
}

// The length in bytes of the first `count` characters.
static size_t prefix_bytes(Str text, size_t count) {
    size_t end = 0;
    for (; end < text.length; end++) {
        if ((text.data[end] & 0xC0) != 0x80 && count-- == 0) {
            break;
        }
    }
    return end;
}

static size_t character_count(Str text) {
    return text.length ? u8_mbsnlen((const uint8_t *)text.data, text.length) : 0;
}

// Whether the type shows a whole number as a float.
static bool is_real(char type) {
    return type && strchr("eEfFgG%", type);
}

static bool parse_specification(Str text, bool is_number, Specification *result) {
    *result = (Specification){.precision = SIZE_MAX};
    size_t fill_length = prefix_bytes(text, 1);
    Str rest = str_slice(text, fill_length, text.length);
    result->align = take_one_of(&rest, "<>^=");
    if (result->align) {
        result->fill = str_slice(text, 0, fill_length);
        text = rest;
    } else {
        result->align = take_one_of(&text, "<>^=");
    }
    result->sign = take_one_of(&text, "+- ");
    result->alternate = take_one_of(&text, "#");
    bool zeros = take_one_of(&text, "0");
    if (!result->fill.length) {
        result->fill = zeros ? STR("0") : STR(" ");
    }
    if (!result->align) {
        result->align = (char)(!is_number ? '<' : zeros ? '=' : '>');
    }
    result->width = take_number(&text);
    result->grouping = take_one_of(&text, ",_");
    if (take_one_of(&text, ".")) {
        result->precision = take_number(&text);
    }
    result->type = take_one_of(&text, is_number ? "bdoxXeEfFgG%" : "s");
    if (is_number) {
        bool pads_groups = result->grouping && result->align == '=' && str_is(result->fill, "0");
        bool wrong_comma = result->grouping == ',' && result->type && strchr("boxX", result->type);
        bool wrong_precision = result->precision != SIZE_MAX &&
                               (!is_real(result->type) || result->precision > WIDEST_FIELD);
        return !text.length && !wrong_precision && !pads_groups && !wrong_comma &&
               !(result->alternate && is_real(result->type));
    }
    return !text.length && !result->sign && !result->alternate && !result->grouping &&
           result->align != '=';
}

static Str pad(Arena *arena, Str prefix, Str text, const Specification *specification) {
    size_t length = prefix.length + character_count(text);
    size_t padding = specification->width - MIN(length, specification->width);
    char align = specification->align;
    size_t before = align == '<' ? 0 : align == '^' ? padding / 2 : padding;
    Buffer out = {.arena = arena};
    buffer_add(&out, align == '=' ? prefix : STR(""));
    for (size_t index = 0; index < before; index++) {
        buffer_add(&out, specification->fill);
    }
    buffer_add(&out, align == '=' ? STR("") : prefix);
    buffer_add(&out, text);
    for (size_t index = before; index < padding; index++) {
        buffer_add(&out, specification->fill);
    }
    return buffer_str(&out);
}

static Str format_real(Arena *arena, Str digits, const Specification *specification) {
    double value = str_to_double(arena, digits);
    int precision = specification->precision == SIZE_MAX ? 6 : (int)specification->precision;
    switch (tolower(specification->type)) {
    case '%':
        return str_format(arena, "%.*f%%", precision, value * 100);
    case 'e':
        return str_format(arena, "%.*e", precision, value);
    case 'g':
        return str_format(arena, "%.*g", precision, value);
    default:
        return str_format(arena, "%.*f", precision, value);
    }
}

static Str format_number(Arena *arena, BigInt number, const Specification *specification) {
    char type = specification->type;
    int base = type == 'b' ? 2 : type == 'o' ? 8 : tolower(type) == 'x' ? 16 : 10;
    bool negative = bigint_sign(number) < 0;
    Buffer prefix = {.arena = arena};
    if (negative || (specification->sign && specification->sign != '-')) {
        buffer_add_byte(&prefix, negative ? '-' : specification->sign);
    }
    if (specification->alternate && base != 10) {
        buffer_printf(&prefix, "0%c", type);
    }
    Str digits = bigint_format(arena, negative ? bigint_negate(arena, number) : number, base);
    size_t whole = digits.length;
    if (is_real(type)) {
        digits = format_real(arena, digits, specification);
        whole = strspn(digits.data, "0123456789");
    }
    size_t group = base == 10 ? 3 : 4;
    Buffer out = {.arena = arena};
    for (size_t index = 0; index < digits.length; index++) {
        if (specification->grouping && index > 0 && index < whole && (whole - index) % group == 0) {
            buffer_add_byte(&out, specification->grouping);
        }
        buffer_add_byte(&out, isupper(type) ? toupper(digits.data[index]) : digits.data[index]);
    }
    return pad(arena, buffer_str(&prefix), buffer_str(&out), specification);
}

static bool is_printable(ucs4_t character) {
    return character == ' ' ||
           !uc_is_general_category_withtable(character, UC_CATEGORY_MASK_C | UC_CATEGORY_MASK_Z);
}

static void add_escaped(Buffer *out, ucs4_t character, char quote, bool ascii_only) {
    if (character == '\\' || character == (ucs4_t)quote) {
        buffer_printf(out, "\\%c", (int)character);
    } else if (character == '\n' || character == '\r' || character == '\t') {
        buffer_add_text(out, character == '\n' ? "\\n" : character == '\r' ? "\\r" : "\\t");
    } else if (is_printable(character) && (character < 0x80 || !ascii_only)) {
        buffer_add_code_point(out, character);
    } else if (character < 0x100) {
        buffer_printf(out, "\\x%02x", character);
    } else {
        buffer_printf(out, character < 0x10000 ? "\\u%04x" : "\\U%08x", character);
    }
}

Str format_repr(Arena *arena, Str text, bool is_bytes, bool ascii_only) {
    char quote = str_find(text, STR("'")) >= 0 && str_find(text, STR("\"")) < 0 ? '"' : '\'';
    Buffer out = {.arena = arena};
    buffer_printf(&out, "%s%c", is_bytes ? "b" : "", quote);
    for (size_t at = 0; at < text.length;) {
        ucs4_t character = (uint8_t)text.data[at];
        at += is_bytes ? 1
                       : (size_t)u8_mbtouc(&character, (const uint8_t *)text.data + at,
                                           text.length - at);
        add_escaped(&out, character, quote, ascii_only || is_bytes);
    }
    buffer_add_byte(&out, quote);
    return buffer_str(&out);
}

// `str(value)`, `repr(value)` or `ascii(value)`.
static Str convert(Arena *arena, const Builder *value, int conversion) {
    BigInt number;
    Str text = STR("");
    bool flag = false;
    if (builder_bool_value(value, &flag)) {
        return flag ? STR("True") : STR("False");
    }
    if (builder_int_value(value, &number)) {
        return bigint_format(arena, number, 10);
    }
    bool is_bytes = builder_bytes_value(value, &text);
    if (!is_bytes) {
        builder_str_value(value, &text);
    }
    bool is_quoted = is_bytes || conversion == 'r' || conversion == 'a';
    return is_quoted ? format_repr(arena, text, is_bytes, conversion == 'a') : text;
}

Builder *format_value(Library *library, Builder *value, int conversion, Str specification,
                      Span span) {
    Arena *arena = library->arena;
    if (!builder_is_constant(value)) {
        return builder_is_poison(value)
                   ? value
                   : library_error(library, value->span, "only a constant can be formatted");
    }
    BigInt number = {0};
    bool flag = false;
    if (builder_bool_value(value, &flag)) {
        number = bigint_from_i64(flag);
    }
    bool is_number = conversion < 0 && specification.length &&
                     (value->type == &pytype_bool || builder_int_value(value, &number));
    bool is_bytes = conversion < 0 && specification.length && value->type == &pytype_bytes_literal;
    Specification parsed;
    if (is_bytes || !parse_specification(specification, is_number, &parsed) ||
        parsed.width > WIDEST_FIELD) {
        return library_error(library, span, "cannot format `%s` as \"%.*s\"", value->type->name,
                             STR_ARG(specification));
    }
    if (is_number) {
        return builder_of_str(library, format_number(arena, number, &parsed), span);
    }
    Str text = convert(arena, value, conversion);
    text.length = prefix_bytes(text, parsed.precision);
    return builder_of_str(library, pad(arena, STR(""), text, &parsed), span);
}

// `field` is what stands between the braces: `name!conversion:specification`.
static Builder *format_field(Library *library, Str field, ArgumentList arguments, size_t *next,
                             Span span) {
    size_t end = 0;
    while (end < field.length && field.data[end] != '!' && field.data[end] != ':') {
        end++;
    }
    Str name = str_slice(field, 0, end);
    Str rest = str_slice(field, end, field.length);
    int conversion = take_one_of(&rest, "!") ? take_one_of(&rest, "rsa") : -1;
    bool is_well_formed = conversion != 0 && (take_one_of(&rest, ":") || rest.length == 0);
    Str digits = name;
    size_t position = name.length ? take_number(&digits) : (*next)++;
    for (size_t index = 0; is_well_formed && index < arguments.count; index++) {
        const Argument *argument = &arguments.items[index];
        if (argument->name ? str_is(name, argument->name) : !digits.length && index == position) {
            return format_value(library, argument->value, conversion, rest, span);
        }
    }
    return library_error(library, span, "no argument fits the field `{%.*s}`", STR_ARG(field));
}

Builder *format_braces(Library *library, Str text, ArgumentList arguments, Span span) {
    Buffer out = {.arena = library->arena};
    size_t next = 0;
    while (text.length) {
        char brace = take_one_of(&text, "{}");
        if (!brace || (text.length && text.data[0] == brace)) {
            buffer_add_byte(&out, text.data[0]);
            text = str_slice(text, 1, text.length);
            continue;
        }
        ptrdiff_t end = str_find(text, STR("}"));
        if (brace == '}' || end < 0) {
            return library_error(library, span, "the braces of this format do not pair up");
        }
        Builder *field =
            format_field(library, str_slice(text, 0, (size_t)end), arguments, &next, span);
        Str formatted;
        if (!builder_str_value(field, &formatted)) {
            return field;
        }
        format_append(&out, formatted);
        text = str_slice(text, (size_t)end + 1, text.length);
    }
    return format_finish(library, &out, span);
}

// Rewrites `%-5d` as a specification. `text` starts after the percent sign.
static Builder *format_percent_field(Library *library, Str *text, Builder *value, Span span) {
    bool left = take_one_of(text, "-");
    bool zeros = take_one_of(text, "0") && !left;
    size_t width = take_number(text);
    char type = take_one_of(text, "sradioxX");
    bool is_text = type == 's' || type == 'r' || type == 'a';
    if (!type) {
        return library_error(library, span, "expected one of `%%s %%r %%a %%d %%i %%o %%x %%X`");
    }
    const char *align = left ? "<" : zeros && !is_text ? "0=" : ">";
    Str specification = str_format(library->arena, " %s%zu%c", align, width,
                                   is_text       ? 's'
                                   : type == 'i' ? 'd'
                                                 : type);
    // A fill of zeros takes the place of the space.
    specification = str_slice(specification, align[0] == '0', specification.length);
    return format_value(library, value, is_text ? type : -1, specification, span);
}

Builder *format_percent(Library *library, Str text, Builder *value, Span span) {
    Buffer out = {.arena = library->arena};
    size_t fields = 0;
    while (text.length) {
        if (!take_one_of(&text, "%") || str_starts_with(text, STR("%"))) {
            buffer_add_byte(&out, text.data[0]);
            text = str_slice(text, 1, text.length);
            continue;
        }
        Builder *field = format_percent_field(library, &text, value, span);
        Str formatted;
        if (!builder_str_value(field, &formatted)) {
            return field;
        }
        format_append(&out, formatted);
        fields++;
    }
    if (fields != 1) {
        return library_error(library, span, "expected one `%%` field for the value, found %zu",
                             fields);
    }
    return format_finish(library, &out, span);
}
