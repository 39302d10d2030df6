#include "cardano/aiken/project/toml.h"

#include "core/bigint.h"

#include <ctype.h>

typedef struct {
    Context *context;
    Arena *arena;
    const Source *source;
    const char *text; // ends with a NUL
    uint32_t at;
    size_t depth;
    Toml *root;
} Reader;

static Span span_from(const Reader *reader, uint32_t start) {
    return (Span){reader->source, start, reader->at};
}

_Noreturn static void refuse(Reader *reader, Span span, const char *message) {
    Diagnostic *error = diagnostic_error(reader->context, span, "%s", message);
    if (!isascii(reader->text[span.start])) {
        diagnostic_note(error,
                        "this character is not ASCII: perhaps a no-break space or a curly quote");
    }
    context_stop(reader->context);
}

_Noreturn static void refuse_here(Reader *reader, const char *message) {
    refuse(reader, span_from(reader, reader->at), message);
}

static bool accept(Reader *reader, const char *text) {
    size_t length = strlen(text);
    bool found = strncmp(reader->text + reader->at, text, length) == 0;
    reader->at += found ? (uint32_t)length : 0;
    return found;
}

static void skip_any_of(Reader *reader, const char *characters) {
    reader->at += (uint32_t)strspn(reader->text + reader->at, characters);
}

// Spaces and a comment, up to the end of the line.
static void skip_spaces(Reader *reader) {
    skip_any_of(reader, " \t");
    if (accept(reader, "#")) {
        reader->at += (uint32_t)strcspn(reader->text + reader->at, "\n");
    }
}

static void skip_lines(Reader *reader) {
    do {
        skip_spaces(reader);
    } while (accept(reader, "\n"));
}

static Toml *create(Reader *reader, TomlKind kind, Span span) {
    return ARENA_MAKE(reader->arena, Toml, .kind = kind, .span = span);
}

// ---- Strings and keys

static void read_escape(Reader *reader, Buffer *out) {
    static const char letters[] = "btnfre\"\\";
    static const char bytes[] = "\b\t\n\f\r\x1b\"\\";
    uint32_t start = reader->at - 1;
    char letter = reader->text[reader->at];
    const char *simple = letter ? strchr(letters, letter) : NULL;
    int digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    if (!simple && digits == 0) {
        refuse(reader, span_from(reader, start), "unknown escape");
    }
    reader->at++;
    uint32_t code_point = simple ? (uint32_t)bytes[simple - letters] : 0;
    for (int i = 0; i < digits; i++) {
        int digit = hex_digit_value(reader->text[reader->at]);
        if (digit < 0) {
            refuse_here(reader, "expected a hexadecimal digit");
        }
        code_point = code_point * 16 + (uint32_t)digit;
        reader->at++;
    }
    if (code_point > 0x10FFFF || (code_point >= 0xD800 && code_point <= 0xDFFF)) {
        refuse(reader, span_from(reader, start), "this is no Unicode character");
    }
    buffer_add_code_point(out, code_point);
}

static Str read_string(Reader *reader) {
    uint32_t start = reader->at;
    char quote = reader->text[start];
    const char *triple = quote == '"' ? "\"\"\"" : "'''";
    bool is_long = accept(reader, triple);
    if (is_long) {
        accept(reader, "\n");
    } else {
        reader->at++;
    }
    Buffer out = {.arena = reader->arena};
    for (;;) {
        const char *next = reader->text + reader->at;
        // A long string may end in quotes of its own.
        bool closes = is_long ? strncmp(next, triple, 3) == 0 && next[3] != quote : *next == quote;
        if (closes) {
            reader->at += is_long ? 3 : 1;
            return buffer_str(&out);
        }
        if (*next == '\0' || (*next == '\n' && !is_long)) {
            refuse(reader, (Span){reader->source, start, start + 1}, "this string is never closed");
        }
        reader->at++;
        if (*next != '\\' || quote != '"') {
            buffer_add_byte(&out, *next);
        } else if (is_long && next[1 + strspn(next + 1, " \t")] == '\n') {
            skip_any_of(reader, " \t\n");
        } else {
            read_escape(reader, &out);
        }
    }
}

static bool at_quote(const Reader *reader) {
    return reader->text[reader->at] == '"' || reader->text[reader->at] == '\'';
}

static Str read_word(Reader *reader, const char *punctuation) {
    uint32_t start = reader->at;
    for (char next = reader->text[start];
         next > 0 && (isalnum(next) || strchr(punctuation, next));) {
        next = reader->text[++reader->at];
    }
    return str_copy(reader->arena, span_text(span_from(reader, start)));
}

typedef struct {
    Toml *table;
    Str name;
    Span span;
} Key;

// Reads a dotted key, making the tables on its way.
static Key read_key(Reader *reader, Toml *table, bool is_header) {
    for (;;) {
        skip_any_of(reader, " \t");
        uint32_t start = reader->at;
        Str name = at_quote(reader) ? read_string(reader) : read_word(reader, "-_");
        Span span = span_from(reader, start);
        if (reader->at == start) {
            refuse_here(reader, "expected a key");
        }
        skip_any_of(reader, " \t");
        if (!accept(reader, ".")) {
            return (Key){table, name, span};
        }
        void **slot = map_slot_str(reader->arena, &table->members, name);
        table = *slot = *slot ? *slot : create(reader, TOML_TABLE, span);
        if (is_header && table->kind == TOML_ARRAY && !table->is_inline) {
            table = VEC_LAST(table->items);
        }
        if (table->kind != TOML_TABLE || table->is_inline) {
            refuse(reader, span, "this key already has a value");
        }
        table->is_defined |= !is_header;
    }
}

// ---- Values

static Toml *read_value(Reader *reader);

static void read_member(Reader *reader, Toml *table) {
    Key key = read_key(reader, table, false);
    if (!accept(reader, "=")) {
        refuse_here(reader, "expected `=` after the key");
    }
    if (map_get_str(&key.table->members, key.name)) {
        refuse(reader, key.span, "this key already has a value");
    }
    skip_any_of(reader, " \t");
    const Toml *value = read_value(reader);
    map_put_str(reader->arena, &key.table->members, key.name, value);
}

static void read_collection(Reader *reader, Toml *value, const char *closing) {
    if (++reader->depth > LIMIT_NESTING) {
        refuse_here(reader, "this is nested too deep");
    }
    skip_lines(reader);
    while (!accept(reader, closing)) {
        if (value->kind == TOML_ARRAY) {
            VEC_PUSH(reader->arena, &value->items, read_value(reader));
        } else {
            read_member(reader, value);
        }
        skip_lines(reader);
        if (!accept(reader, ",") && reader->text[reader->at] != closing[0]) {
            refuse_here(reader, str_format(reader->arena, "expected `,` or `%s`", closing).data);
        }
        skip_lines(reader);
    }
    reader->depth--;
    value->is_inline = true;
}

static bool parse_integer(Reader *reader, Str word, BigInt *number) {
    static const struct {
        const char *prefix;
        int base;
    } forms[] = {{"0x", 16}, {"0o", 8}, {"0b", 2}, {"+", 10}, {"", 10}};
    size_t form = 0;
    while (!str_starts_with(word, str_from(forms[form].prefix))) {
        form++;
    }
    Str digits = str_slice(word, strlen(forms[form].prefix), word.length);
    return bigint_parse(reader->arena, digits, forms[form].base, number);
}

static void read_scalar(Reader *reader, Toml *value) {
    uint32_t start = reader->at;
    Str word = value->text = read_word(reader, "-_+.:");
    const char *digits = word.data + strspn(word.data, "+-");
    BigInt number;
    if (str_is(word, "true") || str_is(word, "false")) {
        value->kind = TOML_BOOL;
        value->integer = str_is(word, "true");
    } else if (!isdigit((unsigned char)digits[0]) && strcmp(digits, "inf") != 0 &&
               strcmp(digits, "nan") != 0) {
        refuse(reader, span_from(reader, start), "expected a value: text goes in quotes");
    } else if (parse_integer(reader, word, &number)) {
        value->kind = TOML_INTEGER;
        if (!bigint_to_i64(number, &value->integer)) {
            refuse(reader, span_from(reader, start), "an integer in TOML must fit in 64 bits");
        }
    } else if (reader->text[reader->at] == ' ' &&
               isdigit((unsigned char)reader->text[reader->at + 1])) {
        // The time after a date.
        reader->at++;
        read_word(reader, "-+.:");
    }
}

static Toml *read_value(Reader *reader) {
    uint32_t start = reader->at;
    Toml *value = create(reader, TOML_OTHER, NO_SPAN);
    if (at_quote(reader)) {
        value->kind = TOML_STRING;
        value->text = read_string(reader);
    } else if (accept(reader, "[")) {
        value->kind = TOML_ARRAY;
        read_collection(reader, value, "]");
    } else if (accept(reader, "{")) {
        value->kind = TOML_TABLE;
        read_collection(reader, value, "}");
    } else {
        read_scalar(reader, value);
    }
    value->span = span_from(reader, start);
    return value;
}

// After its first `[`.
static Toml *read_header(Reader *reader) {
    uint32_t start = reader->at - 1;
    bool is_array = accept(reader, "[");
    Key key = read_key(reader, reader->root, true);
    if (!accept(reader, is_array ? "]]" : "]")) {
        refuse_here(reader, is_array ? "expected `]]`" : "expected `]`");
    }
    Span span = span_from(reader, start);
    TomlKind kind = is_array ? TOML_ARRAY : TOML_TABLE;
    void **slot = map_slot_str(reader->arena, &key.table->members, key.name);
    Toml *table = *slot = *slot ? *slot : create(reader, kind, span);
    if (table->kind != kind || table->is_inline || table->is_defined) {
        refuse(reader, span, "this key already has a value");
    }
    if (is_array) {
        VEC_PUSH(reader->arena, &table->items, create(reader, TOML_TABLE, span));
        table = VEC_LAST(table->items);
    }
    table->is_defined = true;
    return table;
}

static void read_document(Context *context, void *data) {
    Reader *reader = data;
    Toml *table = reader->root;
    for (skip_lines(reader); reader->at < reader->source->text.length; skip_lines(reader)) {
        if (accept(reader, "[")) {
            table = read_header(reader);
        } else {
            read_member(reader, table);
        }
        skip_spaces(reader);
        if (reader->at < reader->source->text.length && !accept(reader, "\n")) {
            refuse_here(reader, "expected the end of the line");
        }
    }
}

Toml *toml_parse(Context *context, const Source *source) {
    Reader reader = {
        .context = context, .arena = context->arena, .source = source, .text = source->text.data};
    reader.root = create(&reader, TOML_TABLE, span_from(&reader, 0));
    return context_protect(context, read_document, &reader) ? reader.root : NULL;
}

Toml *toml_load(Context *context, const char *path) {
    const Source *source = source_load(context, path, NO_SPAN);
    return source ? toml_parse(context, source) : NULL;
}

const Toml *toml_get(const Toml *table, const char *key) {
    return table ? map_get_str(&table->members, str_from(key)) : NULL;
}

bool toml_require(Context *context, const Toml *value, TomlKind kind) {
    static const char *const kinds[] = {
        [TOML_STRING] = "a string", [TOML_INTEGER] = "an integer",
        [TOML_BOOL] = "a boolean",  [TOML_OTHER] = "a float or a date",
        [TOML_ARRAY] = "an array",  [TOML_TABLE] = "a table",
    };
    if (value && value->kind != kind) {
        diagnostic_error(context, value->span, "expected %s, found %s", kinds[kind],
                         kinds[value->kind]);
    }
    return value && value->kind == kind;
}

void toml_write_string(Buffer *out, const char *text) {
    buffer_add_byte(out, '"');
    for (; *text; text++) {
        if (iscntrl((unsigned char)*text)) {
            buffer_printf(out, "\\u%04X", (unsigned)*text);
        } else {
            buffer_add_text(out, *text == '"' || *text == '\\' ? "\\" : "");
            buffer_add_byte(out, *text);
        }
    }
    buffer_add_byte(out, '"');
}
