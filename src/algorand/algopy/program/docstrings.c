// Splits a docstring into the descriptions of a method, its arguments and its result, which go
// into ARC-56. Each common style is tried, and the one that recognises the most entries wins.
#include "algorand/algopy/body/body.h"

#include <ctype.h>

// One style's reading of a docstring.
typedef struct {
    Arena *arena;
    StrList lines;
    size_t description_lines; // those before the first entry
    size_t entry_count;
    bool failed;
    bool has_result;
    AwstMethodDocumentation found;
} Reading;

const char *docstring_text(PyNodeList body) {
    return body.count ? statement_string(body.items[0]) : NULL;
}

static size_t indentation(Str line) {
    size_t count = 0;
    while (count < line.length && isspace((unsigned char)line.data[count])) {
        count++;
    }
    return count;
}

static bool is_blank(Str line) {
    return indentation(line) == line.length;
}

static Str after(Str text, size_t count) {
    return str_slice(text, MIN(count, text.length), text.length);
}

static StrList some_lines(StrList lines, size_t start, size_t end) {
    return (StrList){lines.items + start, end - start, 0};
}

// As Python's `inspect.cleandoc`: the first line loses its indentation, and the others their common
// indentation; empty lines go from both ends.
static StrList unindent(Arena *arena, StrList lines) {
    size_t margin = SIZE_MAX;
    for (size_t index = 1; index < lines.count; index++) {
        if (!is_blank(lines.items[index])) {
            margin = MIN(margin, indentation(lines.items[index]));
        }
    }
    StrList clean = {0};
    for (size_t index = 0; index < lines.count; index++) {
        Str line = lines.items[index];
        line = after(line, index == 0 ? indentation(line) : margin == SIZE_MAX ? 0 : margin);
        if (line.length || clean.count) {
            VEC_PUSH(arena, &clean, line);
        }
    }
    while (clean.count && VEC_LAST(clean).length == 0) {
        clean.count--;
    }
    return clean;
}

static Str expand_tabs(Arena *arena, Str text) {
    Buffer out = {.arena = arena};
    size_t column = 0;
    for (size_t index = 0; index < text.length; index++) {
        char byte = text.data[index];
        size_t width = byte == '\t' ? 8 - column % 8 : 1;
        buffer_add_repeated(&out, (char)(byte == '\t' ? ' ' : byte), width);
        column = byte == '\n' ? 0 : column + width;
    }
    return buffer_str(&out);
}

// The text of an entry on one line, or NULL if it is empty.
static const char *entry_text(Arena *arena, Str first, StrList rest) {
    StrList lines = {0};
    VEC_PUSH(arena, &lines, first);
    rest = unindent(arena, rest);
    VEC_EACH (line, rest) {
        VEC_PUSH(arena, &lines, *line);
    }
    Str text = str_trim(str_join(arena, lines, STR(" ")));
    return text.length ? str_copy(arena, text).data : NULL;
}

static void add_argument(Reading *reading, Str name, const char *text) {
    if (text) {
        VEC_PUSH(reading->arena, &reading->found.args,
                 {str_copy(reading->arena, str_trim(name)).data, text});
    }
}

static void add_result(Reading *reading, const char *text) {
    if (!reading->has_result) {
        reading->has_result = true;
        reading->found.returns = text;
    }
}

static bool is_one_of(Str word, const char *const *words) {
    while (*words && !str_is(word, *words)) {
        words++;
    }
    return *words != NULL;
}

#define IS_ONE_OF(word, ...) is_one_of((word), (const char *const[]){__VA_ARGS__, NULL})

// `:param x: text` in reST, and `@param x: text` in Epydoc.
static void read_tagged_entry(Reading *reading, StrList lines) {
    Str first = after(lines.items[0], 1);
    ptrdiff_t colon = str_find(first, STR(":"));
    if (colon <= 0) {
        reading->failed = true;
        return;
    }
    StrList words = str_split(reading->arena, str_trim(str_slice(first, 0, (size_t)colon)), ' ');
    const char *text = entry_text(reading->arena, after(first, (size_t)colon + 1),
                                  some_lines(lines, 1, lines.count));
    Str tag = words.items[0];
    if (IS_ONE_OF(tag, "param", "parameter", "arg", "argument", "attribute", "key", "keyword")) {
        reading->failed |= words.count < 2 || words.count > 3;
        add_argument(reading, VEC_LAST(words), text);
    } else if (IS_ONE_OF(tag, "return", "returns", "yield", "yields")) {
        reading->failed |= words.count > 2;
        add_result(reading, text);
    }
    reading->entry_count += !str_is(tag, "type");
}

static void read_tagged(Reading *reading, Str tag_mark) {
    StrList lines = reading->lines;
    size_t end = lines.count;
    VEC(StrList) entries = {0};
    for (size_t index = lines.count; index-- > 0;) {
        if (str_starts_with(lines.items[index], tag_mark)) {
            VEC_PUSH(reading->arena, &entries, some_lines(lines, index, end));
            end = index;
        }
    }
    reading->description_lines = end;
    while (entries.count) {
        read_tagged_entry(reading, VEC_POP(&entries));
    }
}

static void read_rest(Reading *reading) {
    read_tagged(reading, STR(":"));
}

static void read_epydoc(Reading *reading) {
    read_tagged(reading, STR("@"));
}

typedef enum {
    SECTION_NONE,
    SECTION_ARGUMENTS,
    SECTION_RESULT,
    SECTION_OTHER_LIST,
    SECTION_OTHER_TEXT,
} Section;

static Section google_section(Str line) {
    Str title = str_trim(line);
    if (indentation(line) > 0 || !str_ends_with(title, STR(":"))) {
        return SECTION_NONE;
    }
    title.length--;
    if (IS_ONE_OF(title, "Args", "Arguments", "Parameters", "Params", "Attributes")) {
        return SECTION_ARGUMENTS;
    }
    if (IS_ONE_OF(title, "Returns", "Yields")) {
        return SECTION_RESULT;
    }
    if (IS_ONE_OF(title, "Raises", "Exceptions", "Except")) {
        return SECTION_OTHER_LIST;
    }
    return IS_ONE_OF(title, "Example", "Examples") ? SECTION_OTHER_TEXT : SECTION_NONE;
}

// The end of the entry that starts at `start`: the next line that is indented by `margin` exactly.
static size_t entry_end(StrList lines, size_t start, size_t margin) {
    size_t end = start + 1;
    while (end < lines.count &&
           (is_blank(lines.items[end]) || indentation(lines.items[end]) != margin)) {
        end++;
    }
    return end;
}

static void read_google_result(Reading *reading, StrList lines) {
    lines = unindent(reading->arena, lines);
    Str first = lines.count ? lines.items[0] : STR("");
    ptrdiff_t colon = str_find(first, STR(":"));
    // What stands before a colon is a type if it is one word, or ends in a bracket.
    if (colon > 0 && (first.data[colon - 1] == ']' || !memchr(first.data, ' ', (size_t)colon))) {
        add_result(reading, entry_text(reading->arena, after(first, (size_t)colon + 1),
                                       some_lines(lines, 1, lines.count)));
    } else {
        add_result(reading, entry_text(reading->arena, STR(""), lines));
    }
}

static void read_google_section(Reading *reading, Section section, StrList lines) {
    while (lines.count && is_blank(lines.items[0])) {
        lines = some_lines(lines, 1, lines.count);
    }
    if (section == SECTION_RESULT || section == SECTION_OTHER_TEXT) {
        reading->entry_count++;
        if (section == SECTION_RESULT) {
            // An empty first line lets the others lose just their common indentation.
            StrList padded = {0};
            VEC_PUSH(reading->arena, &padded, STR(""));
            VEC_EACH (line, lines) {
                VEC_PUSH(reading->arena, &padded, *line);
            }
            read_google_result(reading, padded);
        }
        return;
    }
    reading->failed |= lines.count == 0;
    for (size_t start = 0, end = 0; start < lines.count; start = end) {
        end = entry_end(lines, start, indentation(lines.items[0]));
        Str first = lines.items[start];
        ptrdiff_t colon = str_find(first, STR(":"));
        reading->failed |= colon < 0;
        reading->entry_count++;
        if (colon >= 0 && section == SECTION_ARGUMENTS) {
            Str name = str_split(reading->arena, str_slice(first, 0, (size_t)colon), '(').items[0];
            add_argument(reading, name,
                         entry_text(reading->arena, after(first, (size_t)colon + 1),
                                    some_lines(lines, start + 1, end)));
        }
    }
}

static void read_google(Reading *reading) {
    StrList lines = reading->lines;
    for (size_t index = 0; index < lines.count; index++) {
        Section section = google_section(lines.items[index]);
        if (section) {
            reading->description_lines = MIN(reading->description_lines, index);
            read_google_section(reading, section,
                                some_lines(lines, index + 1, entry_end(lines, index, 0)));
        }
    }
}

static Section numpy_section(StrList lines, size_t index) {
    Str title = lines.items[index];
    Str rule = index + 1 < lines.count ? str_trim(lines.items[index + 1]) : STR("");
    if (rule.length == 0 || rule.length != title.length || rule.data[0] != '-') {
        return SECTION_NONE;
    }
    if (IS_ONE_OF(title, "Parameters", "Params", "Arguments", "Args", "Other Parameters",
                  "Attributes")) {
        return SECTION_ARGUMENTS;
    }
    if (IS_ONE_OF(title, "Returns", "Return", "Yields", "Yield")) {
        return SECTION_RESULT;
    }
    return IS_ONE_OF(title, "Raises", "Raise", "Warns", "Warnings", "Warning", "Examples",
                     "Example", "Notes", "Note", "See Also", "References")
               ? SECTION_OTHER_LIST
               : SECTION_NONE;
}

static void read_numpy(Reading *reading) {
    StrList lines = reading->lines;
    Section section = SECTION_NONE;
    for (size_t index = 0; index < lines.count; index++) {
        Str line = lines.items[index];
        if (numpy_section(lines, index)) {
            section = numpy_section(lines, index);
            reading->description_lines = MIN(reading->description_lines, index);
            index++;
        } else if (section && !is_blank(line) && indentation(line) == 0) {
            StrList rest = some_lines(lines, index + 1, entry_end(lines, index, 0));
            StrList trimmed = {0};
            VEC_EACH (each, rest) {
                VEC_PUSH(reading->arena, &trimmed, str_trim(*each));
            }
            const char *text = entry_text(reading->arena, STR(""), trimmed);
            reading->entry_count++;
            if (section == SECTION_ARGUMENTS) {
                add_argument(reading, str_split(reading->arena, line, ':').items[0], text);
            } else if (section == SECTION_RESULT) {
                add_result(reading, text);
            }
        }
    }
}

// The first line, and then each paragraph on a line of its own.
static const char *describe(Arena *arena, StrList lines) {
    if (lines.count == 0) {
        return NULL;
    }
    StrList paragraphs = {0};
    VEC_PUSH(arena, &paragraphs, str_trim(lines.items[0]));
    for (size_t start = 1, end = 1; start < lines.count; start = end + 1) {
        for (end = start; end < lines.count && lines.items[end].length > 0;) {
            end++;
        }
        Str paragraph = str_trim(str_join(arena, some_lines(lines, start, end), STR(" ")));
        if (paragraph.length) {
            VEC_PUSH(arena, &paragraphs, paragraph);
        }
    }
    return str_join(arena, paragraphs, STR("\n")).data;
}

AwstNode *docstring_parse(Arena *arena, const char *text) {
    static void (*const styles[])(Reading *) = {read_rest, read_google, read_numpy, read_epydoc};
    if (!text) {
        return awst_create(arena, AWST_METHOD_DOCUMENTATION, NO_SPAN, NULL);
    }
    StrList lines = unindent(arena, str_split(arena, expand_tabs(arena, str_from(text)), '\n'));
    const Reading plain = {arena, lines, .description_lines = lines.count};
    Reading best = plain;
    for (size_t index = 0; index < COUNT_OF(styles); index++) {
        Reading reading = plain;
        styles[index](&reading);
        if (!reading.failed && reading.entry_count > best.entry_count) {
            best = reading;
        }
    }
    lines.count = best.description_lines;
    best.found.description = describe(arena, lines);
    return awst_new_MethodDocumentation(arena, NO_SPAN, NULL, best.found);
}
