// The leaves of AWST's JSON: references, source locations and scalars.
#include "algorand/awst/json_read.h"

// Without a file's text, blank lines stand in for it. Locations past these are cut short.
#define MAX_BLANK_LINES 1000000
#define MAX_BLANK_COLUMNS 200

typedef struct {
    VEC(uint8_t) widths;
    const Source *source;
} File;

static void add_path(Buffer *out, const JsonPlace *place) {
    if (!place->parent) {
        buffer_add_text(out, "$");
        return;
    }
    add_path(out, place->parent);
    if (place->key) {
        buffer_printf(out, ".%s", place->key);
    } else {
        buffer_printf(out, "[%zu]", place->index);
    }
}

void awst_reader_fail(AwstReader *reader, const JsonPlace *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(reader->arena, format, arguments);
    va_end(arguments);
    Buffer path = {.arena = reader->arena};
    add_path(&path, place);
    Diagnostic *error = diagnostic_error(reader->context, NO_SPAN, "malformed AWST at %s: %s",
                                         buffer_str(&path).data, message.data);
    diagnostic_note(error, "this back end reads the AWST of puya 5.10");
    context_stop(reader->context);
}

static uint32_t bounded(const Json *object, const char *key, uint32_t fallback, uint32_t most) {
    int64_t value = 0;
    return json_integer(json_get(object, key), &value) ? (uint32_t)MIN(MAX(value, 0), most)
                                                       : fallback;
}

static void widen(AwstReader *reader, File *file, uint32_t line, uint32_t column) {
    while (file->widths.count <= line) {
        VEC_PUSH(reader->arena, &file->widths, 0);
    }
    file->widths.items[line] = (uint8_t)MAX(file->widths.items[line], column);
}

static void survey_location(AwstReader *reader, const Json *location, const char *path) {
    void **slot = map_slot_str(reader->arena, &reader->files, str_from(path));
    *slot = *slot ? *slot : ARENA_NEW(reader->arena, File);
    uint32_t line = bounded(location, "line", 1, MAX_BLANK_LINES);
    widen(reader, *slot, line, bounded(location, "column", 0, MAX_BLANK_COLUMNS));
    widen(reader, *slot, bounded(location, "end_line", line, MAX_BLANK_LINES),
          bounded(location, "end_column", 0, MAX_BLANK_COLUMNS));
}

void awst_reader_survey(AwstReader *reader, const Json *value) {
    context_check_stack(reader->context, NO_SPAN);
    VEC_EACH (slot, value->children) {
        const Json *child = *slot;
        if (child->children.count) {
            awst_reader_survey(reader, child);
        } else if (str_is(child->key, AWST_JSON_ID)) {
            map_put_str(reader->arena, &reader->shared, child->text, value);
        } else if (child->kind == JSON_STRING && str_is(child->key, "file")) {
            survey_location(reader, value, child->text.data);
        }
    }
}

static JsonPlace followed(AwstReader *reader, JsonPlace place) {
    const Json *id = place.value && place.value->children.count == 1
                         ? json_get(place.value, AWST_JSON_REFERENCE)
                         : NULL;
    if (id) {
        place.value = map_get_str(&reader->shared, id->text);
        if (!place.value) {
            awst_reader_fail(reader, &place, "nothing has the id that this refers to");
        }
    }
    return place;
}

JsonPlace awst_reader_member(AwstReader *reader, const JsonPlace *object, const char *key) {
    return followed(reader, (JsonPlace){json_get(object->value, key), object, key});
}

JsonPlace awst_reader_child(AwstReader *reader, const JsonPlace *parent, size_t index) {
    const Json *child = parent->value->children.items[index];
    const char *key = parent->value->kind == JSON_OBJECT ? child->key.data : NULL;
    return followed(reader, (JsonPlace){child, parent, key, index});
}

void awst_reader_expect(AwstReader *reader, const JsonPlace *place, JsonKind kind) {
    static const char *const names[] = {"null",     "a Boolean", "a number",
                                        "a string", "an array",  "an object"};
    if (!place->value || place->value->kind != kind) {
        awst_reader_fail(reader, place, "expected %s, found %s", names[kind],
                         place->value ? names[place->value->kind] : "nothing");
    }
}

const char *awst_read_text(AwstReader *reader, const JsonPlace *place) {
    awst_reader_expect(reader, place, JSON_STRING);
    return place->value->text.data;
}

// JavaScript writes large integers as strings.
static BigInt read_big(AwstReader *reader, const JsonPlace *place) {
    BigInt number = {0};
    if (!place->value || place->value->text.length > LIMIT_ALGOPY_ITEMS ||
        !bigint_parse(reader->arena, place->value->text, 10, &number)) {
        awst_reader_fail(reader, place, "expected an integer");
    }
    return number;
}

int64_t awst_read_int(AwstReader *reader, const JsonPlace *place) {
    int64_t number = 0;
    if (!bigint_to_i64(read_big(reader, place), &number)) {
        awst_reader_fail(reader, place, "this integer is too large");
    }
    return number;
}

unsigned awst_read_enumeration(AwstReader *reader, const JsonPlace *place, const char *name,
                               Str text) {
    for (unsigned value = 0; awst_enumeration_value(name, value); value++) {
        if (str_is(text, awst_enumeration_value(name, value))) {
            return value;
        }
    }
    awst_reader_fail(reader, place, "`%.*s` is no %s", STR_ARG(text), name);
}

static const Source *source_of(AwstReader *reader, const char *path) {
    File *file = map_get_str(&reader->files, str_from(path));
    if (file->source) {
        return file->source;
    }
    Buffer text = {.arena = reader->arena};
    const Json *lines = json_get(reader->annotations, path);
    for (size_t index = 0; lines && index < lines->children.count; index++) {
        buffer_add(&text, lines->children.items[index]->text);
        buffer_add_byte(&text, '\n');
    }
    for (size_t line = lines ? lines->children.count + 1 : 1; line < file->widths.count; line++) {
        buffer_add_repeated(&text, ' ', file->widths.items[line]);
        buffer_add_byte(&text, '\n');
    }
    file->source = source_create(reader->context, path, buffer_str(&text));
    if (!file->source) {
        context_stop(reader->context);
    }
    return file->source;
}

Span awst_read_location(AwstReader *reader, const JsonPlace *place) {
    const Json *location = place->value;
    const char *path = json_text(json_get(location, "file"));
    if (!path) {
        return NO_SPAN;
    }
    const Source *source = source_of(reader, path);
    uint32_t line = MAX(bounded(location, "line", 1, INT32_MAX), 1);
    uint32_t start = source_offset(source, line, bounded(location, "column", 0, INT32_MAX));
    uint32_t end = source_offset(source, MAX(bounded(location, "end_line", line, INT32_MAX), 1),
                                 bounded(location, "end_column", INT32_MAX, INT32_MAX));
    return (Span){source, start, MAX(start, end)};
}

bool awst_base85_read(Arena *arena, Str text, Str *bytes) {
    Buffer out = {.arena = arena};
    for (size_t start = 0; start < text.length; start += 5) {
        size_t count = MIN(text.length - start, 5);
        uint64_t word = 0;
        for (size_t index = 0; index < 5; index++) {
            const char *digits = AWST_BASE85_DIGITS;
            const char *digit =
                index < count ? strchr(digits, text.data[start + index]) : digits + 84;
            if (!digit || !*digit) {
                return false;
            }
            word = word * 85 + (uint64_t)(digit - digits);
        }
        if (word > UINT32_MAX) {
            return false;
        }
        for (size_t index = 0; index + 1 < count; index++) {
            buffer_add_byte(&out, (int)(word >> (24 - 8 * index)) & 0xff);
        }
    }
    *bytes = buffer_str(&out);
    return true;
}

static bool read_flag(AwstReader *reader, const JsonPlace *place) {
    if (!awst_reader_is_absent(place)) {
        awst_reader_expect(reader, place, JSON_BOOL);
    }
    return place->value && place->value->boolean;
}

static Str read_string(AwstReader *reader, const JsonPlace *place) {
    awst_reader_expect(reader, place, JSON_STRING);
    return place->value->text;
}

void awst_read_scalar(AwstReader *reader, const JsonPlace *place, const AwstFieldInfo *info,
                      void *field) {
    bool is_absent = awst_reader_is_absent(place);
    switch (info->shape) {
    case AWST_SHAPE_BOOL:
        *(bool *)field = read_flag(reader, place);
        break;
    case AWST_SHAPE_OPTIONAL_BOOL:
        *(AwstOptionalBool *)field = is_absent                  ? AWST_UNSET
                                     : read_flag(reader, place) ? AWST_TRUE
                                                                : AWST_FALSE;
        break;
    case AWST_SHAPE_INT:
        *(int64_t *)field = awst_read_int(reader, place);
        break;
    case AWST_SHAPE_LENGTH:
        *(int64_t *)field = is_absent ? WTYPE_ANY_LENGTH : awst_read_int(reader, place);
        break;
    case AWST_SHAPE_OPTIONAL_INT:
        *(AwstOptionalInt *)field =
            (AwstOptionalInt){!is_absent, is_absent ? 0 : awst_read_int(reader, place)};
        break;
    case AWST_SHAPE_TXN_TYPE: {
        int64_t type = is_absent ? TXN_TYPE_ANY : awst_read_int(reader, place);
        if (type < TXN_TYPE_ANY || type > TXN_TYPE_APPL) {
            awst_reader_fail(reader, place, "expected a type of transaction");
        }
        *(TxnType *)field = (TxnType)type;
        break;
    }
    case AWST_SHAPE_BIG_INT:
        *(BigInt *)field = read_big(reader, place);
        break;
    case AWST_SHAPE_ENUM:
        *(unsigned *)field =
            !place->value && strcmp(info->detail, "ResourceEncoding") == 0
                ? AWST_RESOURCE_VALUE
                : awst_read_enumeration(reader, place, info->detail, read_string(reader, place));
        break;
    case AWST_SHAPE_BYTES:
        if (!awst_base85_read(reader->arena, read_string(reader, place), field)) {
            awst_reader_fail(reader, place, "expected base 85");
        }
        break;
    case AWST_SHAPE_STRING:
    case AWST_SHAPE_OPTIONAL_STRING:
        *(Str *)field =
            is_absent && info->shape != AWST_SHAPE_STRING ? (Str){0} : read_string(reader, place);
        break;
    case AWST_SHAPE_LOCATION:
        *(Span *)field = awst_read_location(reader, place);
        break;
    default:
        *(const char **)field =
            is_absent && info->shape != AWST_SHAPE_TEXT ? NULL : awst_read_text(reader, place);
    }
}
