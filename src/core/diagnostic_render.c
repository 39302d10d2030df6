// A diagnostic as people read it:
//
//     error: expected `Int`, found `Bool`
//      --> lib/sum.ak:3:7
//       |
//     3 |   1 + True
//       |       ^^^^ this is a `Bool`
//       |
//       = hint: ...
#include "core/diagnostic.h"

#include <stdlib.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

enum {
    TAB_WIDTH = 4,
    // Of a longer line, only the part around the mark is shown.
    LONGEST_LINE_BYTES = 200,
    // A span over more lines shows its first two and its last.
    MOST_SPAN_LINES = 4,
};

#define STYLE_BOLD "\033[1m"
#define STYLE_GUTTER "\033[1;34m"
#define STYLE_HINT "\033[1;36m"

// The part of a label that lies on one line.
typedef struct {
    const Source *source;
    size_t file_rank; // files appear in the order of their first label
    uint32_t line;
    uint32_t start; // bytes from the start of the line
    uint32_t end;
    size_t rank;
    bool primary;
    const char *text;
} Mark;

typedef struct {
    Buffer *out;
    bool colour;
    const char *severity_style;
    int gutter_width;
    VEC(Mark) marks;
} Renderer;

static void set_style(Renderer *renderer, const char *style) {
    if (renderer->colour) {
        buffer_add_text(renderer->out, style ? style : "\033[0m");
    }
}

// Users' text must not drive the terminal or reorder the line, so controls are replaced.
static bool is_unsafe(ucs4_t character) {
    bool reorders = (character >= 0x202a && character <= 0x202e) ||
                    (character >= 0x2066 && character <= 0x2069);
    return reorders || uc_is_cntrl(character);
}

// Writes the text to `out`, if given, and returns its width in terminal cells.
static size_t show_text(Buffer *out, Str text) {
    size_t width = 0;
    for (size_t i = 0; i < text.length;) {
        ucs4_t character;
        i += (size_t)u8_mbtouc(&character, (const uint8_t *)text.data + i, text.length - i);
        size_t repeat = character == '\t' ? TAB_WIDTH : 1;
        character = character == '\t' ? ' ' : is_unsafe(character) ? 0xfffd : character;
        for (; repeat > 0; repeat--) {
            width += (size_t)MAX(uc_width(character, "UTF-8"), 0);
            if (out) {
                buffer_add_code_point(out, character);
            }
        }
    }
    return width;
}

// Later lines are indented to stand under the first.
static void show_lines(Buffer *out, const char *text, size_t indent) {
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        show_text(out, (Str){text, (size_t)(end - text)});
        buffer_add_byte(out, '\n');
        buffer_add_repeated(out, ' ', end[1] == '\n' ? 0 : indent);
    }
    show_text(out, str_from(text));
}

static size_t rank_of_file(const Renderer *renderer, const Source *source) {
    VEC_EACH (mark, renderer->marks) {
        if (mark->source == source) {
            return mark->file_rank;
        }
    }
    return renderer->marks.count;
}

static void add_marks(Renderer *renderer, Span span, bool primary, const char *text) {
    if (!span.source) {
        return;
    }
    Position first = source_position(span.source, span.start);
    Position last = source_position(span.source, MAX(span.start, span.end));
    if (last.line > first.line && last.byte_column == 0) {
        last = source_position(span.source, span.end - 1);
    }
    size_t file_rank = rank_of_file(renderer, span.source);
    for (uint32_t line = first.line; line <= last.line; line++) {
        if (last.line - first.line >= MOST_SPAN_LINES && line == first.line + 2) {
            line = last.line;
        }
        Str content = source_line(span.source, line);
        Mark mark = {span.source, file_rank, line, .rank = renderer->marks.count,
                     .primary = primary};
        mark.start = line == first.line ? first.byte_column : (uint32_t)strspn(content.data, " \t");
        mark.end = line == last.line ? last.byte_column : (uint32_t)content.length;
        mark.end = MAX(mark.start, mark.end);
        mark.text = line == last.line ? text : NULL;
        if (mark.start < mark.end || line == first.line || line == last.line) {
            VEC_PUSH(renderer->out->arena, &renderer->marks, mark);
        }
    }
}

static int compare_marks(const void *left, const void *right) {
    const Mark *a = left;
    const Mark *b = right;
    if (a->file_rank != b->file_rank) {
        return a->file_rank < b->file_rank ? -1 : 1;
    }
    if (a->line != b->line) {
        return a->line < b->line ? -1 : 1;
    }
    return a->rank < b->rank ? -1 : 1;
}

static bool same_span(Span a, Span b) {
    return a.source == b.source && a.start == b.start && a.end == b.end;
}

static void collect_marks(Renderer *renderer, const Diagnostic *diagnostic) {
    const Label *main_label = NULL;
    VEC_EACH (label, diagnostic->labels) {
        if (!main_label && same_span(label->span, diagnostic->span)) {
            main_label = label;
        }
    }
    add_marks(renderer, diagnostic->span, true, main_label ? main_label->text : NULL);
    VEC_EACH (label, diagnostic->labels) {
        if (label != main_label) {
            add_marks(renderer, label->span, false, label->text);
        }
    }
    if (renderer->marks.count) {
        qsort(renderer->marks.items, renderer->marks.count, sizeof(Mark), compare_marks);
    }
    VEC_EACH (mark, renderer->marks) {
        int digits = (int)str_format(renderer->out->arena, "%u", mark->line).length;
        renderer->gutter_width = MAX(renderer->gutter_width, digits);
    }
}

// The margin, with a line number or without (0), then `rule`.
static void show_gutter(Renderer *renderer, uint32_t line, const char *rule) {
    set_style(renderer, STYLE_GUTTER);
    buffer_printf(renderer->out, "%*.u%s", renderer->gutter_width, line, rule);
    set_style(renderer, NULL);
}

static void show_blank_row(Renderer *renderer) {
    show_gutter(renderer, 0, " |");
    buffer_add_byte(renderer->out, '\n');
}

static void show_location(Renderer *renderer, const char *arrow, const Source *source,
                          uint32_t offset) {
    Position position = source_position(source, offset);
    show_gutter(renderer, 0, arrow);
    show_text(renderer->out, str_from(source->path));
    buffer_printf(renderer->out, ":%u:%u\n", position.line, position.column);
    show_blank_row(renderer);
}

typedef struct {
    size_t start;
    size_t end;
} Window;

static size_t character_start(Str text, size_t offset) {
    while (offset > 0 && offset < text.length && (text.data[offset] & 0xc0) == 0x80) {
        offset--;
    }
    return offset;
}

static Window window_around(Str line, size_t offset) {
    if (line.length <= LONGEST_LINE_BYTES) {
        return (Window){0, line.length};
    }
    size_t start = offset > LONGEST_LINE_BYTES / 2 ? offset - LONGEST_LINE_BYTES / 4 : 0;
    size_t end = MIN(line.length, start + LONGEST_LINE_BYTES);
    return (Window){character_start(line, start), character_start(line, end)};
}

static void show_source_line(Renderer *renderer, const Source *source, uint32_t number,
                             Window window) {
    Str line = source_line(source, number);
    show_gutter(renderer, number, line.length ? " | " : " |");
    buffer_add_text(renderer->out, window.start > 0 ? "..." : "");
    show_text(renderer->out, str_slice(line, window.start, window.end));
    buffer_add_text(renderer->out, window.end < line.length ? "...\n" : "\n");
}

static void show_underline(Renderer *renderer, const Mark *mark, Window window) {
    Str line = source_line(mark->source, mark->line);
    size_t indent = show_text(NULL, str_slice(line, window.start, mark->start));
    indent += window.start > 0 ? strlen("...") : 0;
    size_t width = show_text(NULL, str_slice(line, mark->start, MIN(mark->end, window.end)));
    width = MAX(width, 1);
    show_gutter(renderer, 0, " | ");
    buffer_add_repeated(renderer->out, ' ', indent);
    set_style(renderer, mark->primary ? renderer->severity_style : STYLE_GUTTER);
    buffer_add_repeated(renderer->out, mark->primary ? '^' : '-', width);
    if (mark->text) {
        buffer_add_byte(renderer->out, ' ');
        show_lines(renderer->out, mark->text, (size_t)renderer->gutter_width + indent + width + 4);
    }
    set_style(renderer, NULL);
    buffer_add_byte(renderer->out, '\n');
}

// One skipped line takes no more room than the dots that would stand for it.
static void show_gap(Renderer *renderer, const Mark *previous, const Mark *next) {
    if (next->line == previous->line + 2) {
        Window window = window_around(source_line(next->source, next->line - 1), 0);
        show_source_line(renderer, next->source, next->line - 1, window);
    } else if (next->line > previous->line + 2) {
        set_style(renderer, STYLE_GUTTER);
        buffer_add_text(renderer->out, "...");
        set_style(renderer, NULL);
        buffer_add_byte(renderer->out, '\n');
    }
}

static void show_marks(Renderer *renderer, Span main_span) {
    const Mark *previous = NULL;
    Window window = {0};
    VEC_EACH (mark, renderer->marks) {
        bool same_file = previous && previous->source == mark->source;
        uint32_t offset = source_offset(mark->source, mark->line, mark->start);
        if (same_file) {
            show_gap(renderer, previous, mark);
        } else if (previous) {
            show_blank_row(renderer);
            show_location(renderer, "::: ", mark->source, offset);
        } else {
            show_location(renderer, "--> ", mark->source,
                          main_span.source ? main_span.start : offset);
        }
        bool in_view = same_file && previous->line == mark->line && mark->start >= window.start &&
                       mark->start <= window.end;
        if (!in_view) {
            window = window_around(source_line(mark->source, mark->line), mark->start);
            show_source_line(renderer, mark->source, mark->line, window);
        }
        show_underline(renderer, mark, window);
        previous = mark;
    }
}

static void show_footers(Renderer *renderer, const char *title, const char *style,
                         CStringList texts) {
    VEC_EACH (text, texts) {
        show_gutter(renderer, 0, " = ");
        set_style(renderer, style);
        buffer_add_text(renderer->out, title);
        set_style(renderer, NULL);
        buffer_add_text(renderer->out, ": ");
        show_lines(renderer->out, *text, (size_t)renderer->gutter_width + strlen(title) + 5);
        buffer_add_byte(renderer->out, '\n');
    }
}

static void show_heading(Renderer *renderer, const Diagnostic *diagnostic) {
    set_style(renderer, renderer->severity_style);
    buffer_add_text(renderer->out, severity_name(diagnostic->severity));
    if (diagnostic->code) {
        buffer_printf(renderer->out, "[%s]", diagnostic->code);
    }
    set_style(renderer, NULL);
    set_style(renderer, STYLE_BOLD);
    buffer_add_text(renderer->out, ": ");
    show_lines(renderer->out, diagnostic->message, 2);
    set_style(renderer, NULL);
    buffer_add_byte(renderer->out, '\n');
}

void diagnostic_render(const Diagnostic *diagnostic, bool colour, Buffer *out) {
    static const char *const styles[] = {
        [SEVERITY_ERROR] = "\033[1;31m",
        [SEVERITY_WARNING] = "\033[1;33m",
        [SEVERITY_NOTE] = "\033[1;32m",
        [SEVERITY_BUG] = "\033[1;35m",
    };
    Renderer renderer = {out, colour, styles[diagnostic->severity], .gutter_width = 1};
    collect_marks(&renderer, diagnostic);
    show_heading(&renderer, diagnostic);
    show_marks(&renderer, diagnostic->span);
    if (renderer.marks.count && diagnostic->notes.count + diagnostic->hints.count) {
        show_blank_row(&renderer);
    }
    show_footers(&renderer, "note", STYLE_BOLD, diagnostic->notes);
    show_footers(&renderer, "hint", STYLE_HINT, diagnostic->hints);
}
