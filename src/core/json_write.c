// The streaming JSON writer. yajl's own stops at depth 127.
#include "core/json.h"

#include <inttypes.h>
#include <unistr.h>

static void break_line(JsonWriter *writer) {
    if (writer->indent) {
        buffer_add_byte(writer->out, '\n');
        buffer_add_repeated(writer->out, ' ', (size_t)writer->depth * (size_t)writer->indent);
    }
}

// Writes whatever must come before the next key or value.
static void separate(JsonWriter *writer) {
    if (!writer->after_key && writer->depth > 0) {
        if (writer->after_value) {
            buffer_add_byte(writer->out, ',');
        }
        break_line(writer);
    }
    writer->after_key = false;
    writer->after_value = true;
}

static void begin(JsonWriter *writer, char bracket) {
    separate(writer);
    buffer_add_byte(writer->out, bracket);
    writer->depth++;
    writer->after_value = false;
}

static void end(JsonWriter *writer, char bracket) {
    writer->depth--;
    if (writer->after_value) {
        break_line(writer);
    }
    buffer_add_byte(writer->out, bracket);
    writer->after_value = true;
}

void json_begin_object(JsonWriter *writer) {
    begin(writer, '{');
}

void json_end_object(JsonWriter *writer) {
    end(writer, '}');
}

void json_begin_array(JsonWriter *writer) {
    begin(writer, '[');
}

void json_end_array(JsonWriter *writer) {
    end(writer, ']');
}

static void write_special(JsonWriter *writer, ucs4_t character) {
    static const char named[] = "\"\\\b\f\n\r\t";
    const char *found = character && character < 0x80 ? strchr(named, (int)character) : NULL;
    if (found) {
        buffer_printf(writer->out, "\\%c", "\"\\bfnrt"[found - named]);
    } else if (character >= 0x20 && !writer->ascii) {
        buffer_add_code_point(writer->out, character);
    } else if (character < 0x10000) {
        buffer_printf(writer->out, "\\u%04x", character);
    } else {
        character -= 0x10000;
        buffer_printf(writer->out, "\\u%04x\\u%04x", 0xd800 + (character >> 10),
                      0xdc00 + (character & 0x3ff));
    }
}

// u8_mbtouc, but for the three-byte form of a lone surrogate, which Python strings may hold.
static size_t decode(const JsonWriter *writer, const uint8_t *bytes, size_t length,
                     ucs4_t *character) {
    if (writer->ascii && length >= 3 && bytes[0] == 0xed && (bytes[1] & 0xe0) == 0xa0) {
        *character = 0xd000 | (ucs4_t)(bytes[1] & 0x3f) << 6 | (bytes[2] & 0x3f);
        return 3;
    }
    return (size_t)u8_mbtouc(character, bytes, length);
}

void json_write_str(JsonWriter *writer, Str text) {
    separate(writer);
    buffer_add_byte(writer->out, '"');
    const uint8_t *bytes = (const uint8_t *)text.data;
    size_t written = 0;
    for (size_t i = 0; i < text.length;) {
        if (bytes[i] >= 0x20 && bytes[i] < 0x7f && bytes[i] != '"' && bytes[i] != '\\') {
            i++;
            continue;
        }
        buffer_add(writer->out, str_slice(text, written, i));
        ucs4_t character;
        i += decode(writer, bytes + i, text.length - i, &character);
        write_special(writer, character);
        written = i;
    }
    buffer_add(writer->out, str_slice(text, written, text.length));
    buffer_add_byte(writer->out, '"');
}

JsonWriter *json_key_str(JsonWriter *writer, Str key) {
    json_write_str(writer, key);
    buffer_add(writer->out, writer->indent ? STR(": ") : STR(":"));
    writer->after_key = true;
    return writer;
}

JsonWriter *json_key(JsonWriter *writer, const char *key) {
    return json_key_str(writer, str_from(key));
}

void json_write_raw(JsonWriter *writer, Str json) {
    separate(writer);
    buffer_add(writer->out, json);
}

void json_write_null(JsonWriter *writer) {
    json_write_raw(writer, STR("null"));
}

void json_write_bool(JsonWriter *writer, bool value) {
    json_write_raw(writer, value ? STR("true") : STR("false"));
}

void json_write_int(JsonWriter *writer, int64_t value) {
    separate(writer);
    buffer_printf(writer->out, "%" PRId64, value);
}

void json_write_bigint(JsonWriter *writer, BigInt value) {
    json_write_raw(writer, bigint_format(writer->out->arena, value, 10));
}

void json_write_text(JsonWriter *writer, const char *text) {
    if (text) {
        json_write_str(writer, str_from(text));
    } else {
        json_write_null(writer);
    }
}

void json_write_tree(JsonWriter *writer, const Json *value) {
    bool is_object = value->kind == JSON_OBJECT;
    switch (value->kind) {
    case JSON_NULL:
        json_write_null(writer);
        break;
    case JSON_BOOL:
        json_write_bool(writer, value->boolean);
        break;
    case JSON_NUMBER:
        json_write_raw(writer, value->text);
        break;
    case JSON_STRING:
        json_write_str(writer, value->text);
        break;
    case JSON_ARRAY:
    case JSON_OBJECT:
        begin(writer, is_object ? '{' : '[');
        VEC_EACH (child, value->children) {
            json_write_tree(is_object ? json_key_str(writer, (*child)->key) : writer, *child);
        }
        end(writer, is_object ? '}' : ']');
        break;
    }
}
