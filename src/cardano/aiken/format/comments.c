#include "cardano/aiken/format/formatter.h"

static size_t pass_comments(AikenCommentList comments, size_t next, uint32_t before) {
    while (next < comments.count && comments.items[next].start <= before) {
        next++;
    }
    return next;
}

bool aiken_comments_skip_empty(Formatter *formatter, uint32_t before) {
    size_t first = formatter->empty_line;
    while (formatter->empty_line < formatter->file->empty_lines.count &&
           formatter->file->empty_lines.items[formatter->empty_line] <= before) {
        formatter->empty_line++;
    }
    return formatter->empty_line > first;
}

Comments aiken_comments_take(Formatter *formatter, uint32_t before) {
    Comments comments = {.first = formatter->comment, .first_empty = formatter->empty_line};
    comments.end = formatter->comment =
        pass_comments(formatter->file->comments, formatter->comment, before);
    aiken_comments_skip_empty(formatter, before);
    comments.end_empty = formatter->empty_line;
    return comments;
}

// Returns how many line ends belong after the last.
static int write_comments(Formatter *formatter, Comments comments) {
    const AikenFile *file = formatter->file;
    size_t empty = comments.first_empty;
    int gap = 0;
    for (size_t i = comments.first; i < comments.end; i++) {
        Span comment = file->comments.items[i];
        if (gap > 0) {
            pretty_lines(formatter->pretty, gap);
        }
        pretty_text(formatter->pretty, "//");
        pretty_str(formatter->pretty, span_text(comment));
        while (empty < comments.end_empty && file->empty_lines.items[empty] < comment.start) {
            empty++;
        }
        uint32_t next = i + 1 < comments.end ? file->comments.items[i + 1].start : UINT32_MAX;
        gap = empty < comments.end_empty && file->empty_lines.items[empty] < next ? 2 : 1;
    }
    return gap;
}

int aiken_comments_lead(Formatter *formatter, Comments comments) {
    if (comments.first == comments.end) {
        return 0;
    }
    pretty_open(formatter->pretty, PRETTY_BROKEN);
    pretty_lines(formatter->pretty, write_comments(formatter, comments));
    pretty_close(formatter->pretty, 1);
    pretty_open(formatter->pretty, PRETTY_GROUP);
    return 1;
}

int aiken_comments_lead_at(Formatter *formatter, uint32_t before) {
    return aiken_comments_lead(formatter, aiken_comments_take(formatter, before));
}

int aiken_comments_lead_documented(Formatter *formatter, uint32_t before) {
    Pretty *pretty = formatter->pretty;
    int open = aiken_comments_lead_at(formatter, before);
    size_t end = pass_comments(formatter->file->doc_comments, formatter->doc_comment, before);
    pretty_open(pretty, PRETTY_GROUP);
    for (; formatter->doc_comment < end; formatter->doc_comment++) {
        pretty_open(pretty, PRETTY_BROKEN);
        pretty_text(pretty, "///");
        pretty_str(pretty, span_text(formatter->file->doc_comments.items[formatter->doc_comment]));
        pretty_lines(pretty, 1);
        pretty_close(pretty, 1);
    }
    return open + 1;
}

void aiken_comments_trail(Formatter *formatter, uint32_t before, int gap) {
    Comments comments = aiken_comments_take(formatter, before);
    if (comments.first < comments.end && gap > 0) {
        pretty_lines(formatter->pretty, gap);
    }
    write_comments(formatter, comments);
}
