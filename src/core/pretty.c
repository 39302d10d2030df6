#include "core/pretty.h"

typedef enum {
    ITEM_TEXT,
    ITEM_LINES,
    ITEM_BREAK,
    ITEM_FILL,
    ITEM_OPEN,
    ITEM_CLOSE,
} ItemKind;

struct PrettyItem {
    ItemKind kind;
    int value; // a count of lines, or a PrettyPart
    Str text;  // of a break, when it is flat
    const char *broken;
};

// The state inside an open part.
typedef struct {
    int indent;
    bool is_broken;
    bool is_forced;
} Frame;

typedef VEC(Frame) FrameList;

static void add(Pretty *pretty, PrettyItem item) {
    VEC_PUSH(pretty->arena, &pretty->items, item);
}

void pretty_str(Pretty *pretty, Str text) {
    add(pretty, (PrettyItem){.kind = ITEM_TEXT, .text = text});
}

void pretty_text(Pretty *pretty, const char *text) {
    pretty_str(pretty, str_from(text));
}

void pretty_lines(Pretty *pretty, int count) {
    add(pretty, (PrettyItem){.kind = ITEM_LINES, .value = count});
}

void pretty_break(Pretty *pretty, const char *broken, const char *flat) {
    add(pretty, (PrettyItem){.kind = ITEM_BREAK, .text = str_from(flat), .broken = broken});
}

void pretty_fill(Pretty *pretty, const char *broken, const char *flat) {
    add(pretty, (PrettyItem){.kind = ITEM_FILL, .text = str_from(flat), .broken = broken});
}

size_t pretty_open(Pretty *pretty, PrettyPart part) {
    add(pretty, (PrettyItem){.kind = ITEM_OPEN, .value = (int)part});
    return pretty->items.count - 1;
}

void pretty_close(Pretty *pretty, int count) {
    for (int i = 0; i < count; i++) {
        add(pretty, (PrettyItem){.kind = ITEM_CLOSE});
    }
}

void pretty_change(Pretty *pretty, size_t mark, PrettyPart part) {
    pretty->items.items[mark].value = (int)part;
}

// Measures from the item `next` until the line must end, or the last of `frames` is closed.
static bool fits(const Pretty *pretty, size_t next, const Frame *frames, size_t count,
                 ptrdiff_t room) {
    size_t depth = 0;      // of the parts opened on the way
    size_t flat_depth = 0; // of the outermost group among them
    for (; room >= 0 && count > 0 && next < pretty->items.count; next++) {
        const PrettyItem *item = &pretty->items.items[next];
        const Frame *frame = &frames[count - 1];
        if (item->kind == ITEM_OPEN) {
            if (item->value == PRETTY_BROKEN) {
                return false;
            }
            depth++;
            flat_depth = !flat_depth && item->value == PRETTY_GROUP && !frame->is_forced
                             ? depth
                             : flat_depth;
        } else if (item->kind == ITEM_CLOSE) {
            flat_depth = flat_depth == depth ? 0 : flat_depth;
            *(depth > 0 ? &depth : &count) -= 1;
        } else if (item->kind == ITEM_LINES || (item->broken && frame->is_broken && !flat_depth)) {
            return true;
        }
        room -= (ptrdiff_t)item->text.length;
    }
    return room >= 0;
}

static bool part_fits(const Pretty *pretty, size_t mark, ptrdiff_t room) {
    return fits(pretty, mark + 1, &(Frame){0}, 1, room);
}

bool pretty_fits(const Pretty *pretty, size_t mark, int width) {
    return part_fits(pretty, mark, width);
}

static Frame enter(const Pretty *pretty, size_t mark, Frame frame, ptrdiff_t room) {
    PrettyPart part = (PrettyPart)pretty->items.items[mark].value;
    if (part == PRETTY_NEST) {
        frame.indent += pretty->indent;
    } else if (part == PRETTY_GROUP) {
        bool was_forced_flat = frame.is_forced && !frame.is_broken;
        frame.is_broken = !part_fits(pretty, mark, room);
        frame.is_forced = was_forced_flat && !frame.is_broken;
    } else if (part != PRETTY_PLAIN) {
        frame.is_broken = part == PRETTY_BROKEN;
        frame.is_forced = true;
    }
    return frame;
}

static bool ends_line(const Pretty *pretty, size_t index, FrameList frames, ptrdiff_t room) {
    const PrettyItem *item = &pretty->items.items[index];
    Frame frame = VEC_LAST(frames);
    if (item->kind == ITEM_FILL) {
        return (frame.is_broken || !frame.is_forced) &&
               !fits(pretty, index + 1, frames.items, frames.count,
                     room - (ptrdiff_t)item->text.length);
    }
    return item->kind == ITEM_LINES || (item->kind == ITEM_BREAK && frame.is_broken);
}

void pretty_print(const Pretty *pretty, int width, Buffer *out) {
    FrameList frames = {0};
    VEC_PUSH(pretty->arena, &frames, (Frame){0});
    ptrdiff_t room = width;
    for (size_t i = 0; i < pretty->items.count; i++) {
        const PrettyItem *item = &pretty->items.items[i];
        if (item->kind == ITEM_OPEN) {
            VEC_PUSH(pretty->arena, &frames, enter(pretty, i, VEC_LAST(frames), room));
        } else if (item->kind == ITEM_CLOSE) {
            frames.count--;
        } else if (ends_line(pretty, i, frames, room)) {
            buffer_add_text(out, item->broken ? item->broken : "");
            buffer_add_repeated(out, '\n', item->broken ? 1 : (size_t)item->value);
            buffer_add_repeated(out, ' ', (size_t)VEC_LAST(frames).indent);
            room = width - VEC_LAST(frames).indent;
        } else {
            buffer_add(out, item->text);
            room -= (ptrdiff_t)item->text.length;
        }
    }
}
