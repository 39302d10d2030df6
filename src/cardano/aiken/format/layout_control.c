// The layout of blocks, assignments, traces, `if`, `when`, `and` and `or`.
#include "cardano/aiken/format/formatter.h"

void aiken_layout_braces(Formatter *formatter, const char *opening, const AikenSyntax *body) {
    pretty_text(formatter->pretty, opening);
    pretty_open(formatter->pretty, PRETTY_NEST);
    pretty_lines(formatter->pretty, 1);
    aiken_layout_body(formatter, body);
    pretty_close(formatter->pretty, 1);
}

static void close_braces(Pretty *pretty) {
    pretty_lines(pretty, 1);
    pretty_text(pretty, "}");
}

// The items from `first` on, as one expression.
static const AikenSyntax *rest_of(Formatter *formatter, AikenSyntaxList items, size_t first) {
    const AikenSyntax *head = items.items[first];
    if (first + 1 == items.count && head->kind != AIKEN_SYNTAX_TRACE) {
        return head;
    }
    return ARENA_MAKE(formatter->pretty->arena, AikenSyntax, AIKEN_SYNTAX_BLOCK, head->span,
                      .items = {items.items + first, items.count - first, 0});
}

static void layout_message(Formatter *formatter, const char *keyword, AikenSyntaxList parts) {
    Pretty *pretty = formatter->pretty;
    for (size_t i = 0; i < parts.count; i++) {
        pretty_open(pretty, PRETTY_GROUP);
    }
    pretty_text(pretty, keyword);
    for (size_t i = 0; i < parts.count; i++) {
        pretty_text(pretty, i == 0 ? " " : i == 1 ? ": " : ", ");
        aiken_layout_argument(formatter, parts.items[i]);
        pretty_close(pretty, 1);
    }
}

static void layout_failure(Formatter *formatter, const AikenSyntax *syntax) {
    bool is_todo = syntax->kind == AIKEN_SYNTAX_TODO;
    const AikenSyntax *message = syntax->operand;
    bool is_implied =
        !message || (message->kind == AIKEN_SYNTAX_STRING &&
                     str_is(message->string, is_todo ? "aiken::todo" : "aiken::error"));
    layout_message(formatter, is_todo ? "todo" : "fail",
                   (AikenSyntaxList){&message, !is_implied, 0});
}

static void layout_traced(Formatter *formatter, AikenSyntaxList items) {
    layout_message(formatter, "trace", items.items[0]->items);
    if (items.count == 1) {
        pretty_lines(formatter->pretty, 1);
        pretty_text(formatter->pretty, "Void");
        return;
    }
    const AikenSyntax *rest = rest_of(formatter, items, 1);
    pretty_lines(formatter->pretty,
                 aiken_comments_skip_empty(formatter, aiken_layout_start(rest)) ? 2 : 1);
    aiken_layout_body(formatter, rest);
}

static bool declares_variables(const AikenSyntax *block) {
    VEC_EACH (item, block->items) {
        if ((*item)->kind == AIKEN_SYNTAX_ASSIGNMENT && (*item)->assignment.binders.count > 0) {
            return true;
        }
    }
    return false;
}

static void layout_statements(Formatter *formatter, AikenSyntaxList items) {
    Pretty *pretty = formatter->pretty;
    bool follows_block = false;
    pretty_open(pretty, PRETTY_BROKEN);
    for (size_t i = 0; i < items.count; i++) {
        // Aiken puts braces around all that follows a statement in braces.
        bool takes_rest = follows_block || items.items[i]->kind == AIKEN_SYNTAX_TRACE;
        const AikenSyntax *item = takes_rest ? rest_of(formatter, items, i) : items.items[i];
        bool has_gap = aiken_comments_skip_empty(formatter, aiken_layout_start(item));
        if (i > 0) {
            pretty_lines(pretty, has_gap ? 2 : 1);
        }
        pretty_open(pretty, PRETTY_GROUP);
        if (!takes_rest && is_traced(item) && declares_variables(item)) {
            aiken_layout_argument(formatter, item);
        } else {
            aiken_layout_expression(formatter, item);
        }
        pretty_close(pretty, 1);
        if (takes_rest) {
            break;
        }
        follows_block = item->kind == AIKEN_SYNTAX_BLOCK && !is_traced(item);
    }
    pretty_close(pretty, 1);
}

static void layout_block(Formatter *formatter, const AikenSyntax *block, bool is_body) {
    if (is_traced(block)) {
        layout_traced(formatter, block->items);
    } else if (is_body) {
        layout_statements(formatter, block->items);
    } else {
        pretty_open(formatter->pretty, PRETTY_GROUP);
        aiken_layout_braces(formatter, "{", block);
        pretty_close(formatter->pretty, 1);
        close_braces(formatter->pretty);
    }
}

// What follows `=`, `->` or a bare `expect`. With `may_hang`, it may start on the next line.
static void layout_value(Formatter *formatter, const AikenSyntax *value, bool may_hang) {
    Pretty *pretty = formatter->pretty;
    if (has_statements(value)) {
        pretty_text(pretty, " {");
        pretty_open(pretty, PRETTY_NEST);
        pretty_break(pretty, "", " ");
        pretty_close(pretty, 1);
        pretty_open(pretty, PRETTY_BROKEN);
        pretty_open(pretty, PRETTY_GROUP);
        pretty_open(pretty, PRETTY_NEST);
        aiken_layout_body(formatter, value);
        pretty_close(pretty, 2);
        close_braces(pretty);
        pretty_close(pretty, 1);
        return;
    }
    bool is_function = value->kind == AIKEN_SYNTAX_LAMBDA || value->kind == AIKEN_SYNTAX_OPERATOR ||
                       (value->kind == AIKEN_SYNTAX_CALL && value->call.has_holes);
    pretty_open(pretty, PRETTY_GROUP);
    pretty_open(pretty, may_hang ? PRETTY_NEST : PRETTY_PLAIN);
    if (!may_hang) {
        pretty_text(pretty, " ");
    } else if (is_function || value->kind == AIKEN_SYNTAX_WHEN) {
        pretty_lines(pretty, 1);
    } else {
        pretty_break(pretty, "", " ");
    }
    aiken_layout_expression(formatter, value);
    pretty_close(pretty, 2);
}

static void layout_keyword(Formatter *formatter, const AikenSyntax *assignment) {
    if (assignment->assignment.comment) {
        pretty_text(formatter->pretty, "/// ");
        pretty_text(formatter->pretty, assignment->assignment.comment);
        pretty_lines(formatter->pretty, 1);
    }
    pretty_text(formatter->pretty, assignment->assignment.is_expect ? "expect" : "let");
}

static bool expects_true(const AikenSyntax *syntax) {
    AikenBinderList binders = syntax->assignment.binders;
    if (binders.count != 1 || binders.items[0].annotation || !syntax->assignment.is_expect ||
        syntax->assignment.is_backpass) {
        return binders.count == 0;
    }
    const AikenSyntaxPattern *pattern = binders.items[0].pattern;
    return pattern->kind == AIKEN_SYNTAX_PATTERN_CONSTRUCTOR &&
           name_is(pattern->constructor.name.name, "True") && !pattern->constructor.module.name &&
           !pattern->constructor.type.name;
}

static void layout_assignment(Formatter *formatter, const AikenSyntax *syntax) {
    Pretty *pretty = formatter->pretty;
    if (expects_true(syntax)) {
        layout_keyword(formatter, syntax);
        layout_value(formatter, syntax->assignment.value, true);
        return;
    }
    for (int i = 0; i < 2; i++) {
        pretty_open(pretty, PRETTY_NEST);
        pretty_open(pretty, PRETTY_GROUP);
    }
    layout_keyword(formatter, syntax);
    VEC_EACH (binder, syntax->assignment.binders) {
        bool is_first = binder == syntax->assignment.binders.items;
        pretty_break(pretty, is_first ? "  " : ",", is_first ? " " : ", ");
        aiken_comments_skip_empty(formatter, binder->pattern->span.end);
        aiken_layout_binder(formatter, binder);
    }
    pretty_close(pretty, 2);
    pretty_break(pretty, "", " ");
    pretty_text(pretty, syntax->assignment.is_backpass ? "<-" : "=");
    pretty_close(pretty, 2);
    layout_value(formatter, syntax->assignment.value, false);
}

static void layout_soft_cast(Formatter *formatter, const AikenSyntaxBranch *branch) {
    const AikenSyntaxPattern *pattern = branch->is->pattern;
    const Name *subject =
        branch->condition->kind == AIKEN_SYNTAX_NAME ? branch->condition->name : NULL;
    pretty_break(formatter->pretty, "", " ");
    pretty_text(formatter->pretty, "is ");
    if (pattern && (pattern->kind != AIKEN_SYNTAX_PATTERN_VARIABLE || pattern->name != subject)) {
        aiken_layout_binder(formatter, branch->is);
    } else {
        pretty_text(formatter->pretty, subject ? "" : "_: ");
        aiken_layout_annotation(formatter, branch->is->annotation);
    }
}

static void layout_if(Formatter *formatter, const AikenSyntax *syntax) {
    Pretty *pretty = formatter->pretty;
    VEC_EACH (branch, syntax->conditional.branches) {
        pretty_open(pretty, PRETTY_GROUP);
        if (branch != syntax->conditional.branches.items) {
            close_braces(pretty);
            pretty_text(pretty, " else ");
        }
        pretty_text(pretty, "if ");
        aiken_layout_argument(formatter, branch->condition);
        if (branch->is) {
            layout_soft_cast(formatter, branch);
        }
        pretty_text(pretty, " {");
        pretty_close(pretty, 1);
        aiken_layout_braces(formatter, "", branch->body);
    }
    close_braces(pretty);
    aiken_layout_braces(formatter, " else {", syntax->conditional.otherwise);
    close_braces(pretty);
}

static void layout_when(Formatter *formatter, const AikenSyntax *syntax) {
    Pretty *pretty = formatter->pretty;
    pretty_open(pretty, PRETTY_GROUP);
    pretty_open(pretty, PRETTY_NEST);
    pretty_break(pretty, "when", "when ");
    aiken_layout_argument(formatter, syntax->when.subject);
    pretty_close(pretty, 1);
    pretty_break(pretty, "", " ");
    pretty_text(pretty, "is {");
    pretty_close(pretty, 1);
    pretty_open(pretty, PRETTY_NEST);
    VEC_EACH (clause, syntax->when.clauses) {
        bool has_gap = aiken_comments_skip_empty(formatter, clause->span.start);
        pretty_lines(pretty, has_gap && clause != syntax->when.clauses.items ? 2 : 1);
        pretty_open(pretty, PRETTY_GROUP);
        VEC_EACH (pattern, clause->patterns) {
            if (pattern != clause->patterns.items) {
                pretty_break(pretty, " |", " | ");
            }
            aiken_layout_pattern(formatter, *pattern);
        }
        pretty_close(pretty, 1);
        pretty_text(pretty, " ->");
        layout_value(formatter, clause->body, true);
    }
    pretty_close(pretty, 1);
    close_braces(pretty);
}

static void layout_conditions(Formatter *formatter, const AikenSyntax *syntax) {
    Pretty *pretty = formatter->pretty;
    pretty_text(pretty, syntax->kind == AIKEN_SYNTAX_AND ? "and {" : "or {");
    pretty_open(pretty, PRETTY_GROUP);
    pretty_open(pretty, PRETTY_NEST);
    VEC_EACH (item, syntax->items) {
        pretty_lines(pretty, 1);
        aiken_layout_expression(formatter, *item);
        pretty_text(pretty, ",");
    }
    pretty_close(pretty, 2);
    close_braces(pretty);
}

void aiken_layout_control(Formatter *formatter, const AikenSyntax *syntax, bool is_body) {
    switch (syntax->kind) {
    case AIKEN_SYNTAX_BLOCK:
        layout_block(formatter, syntax, is_body);
        break;
    case AIKEN_SYNTAX_ASSIGNMENT:
        layout_assignment(formatter, syntax);
        break;
    case AIKEN_SYNTAX_FAIL:
    case AIKEN_SYNTAX_TODO:
        layout_failure(formatter, syntax);
        break;
    case AIKEN_SYNTAX_AND:
    case AIKEN_SYNTAX_OR:
        layout_conditions(formatter, syntax);
        break;
    case AIKEN_SYNTAX_IF:
    case AIKEN_SYNTAX_WHEN:
        pretty_open(formatter->pretty, PRETTY_BROKEN);
        (syntax->kind == AIKEN_SYNTAX_IF ? layout_if : layout_when)(formatter, syntax);
        pretty_close(formatter->pretty, 1);
        break;
    default:
        context_bug(formatter->context, syntax->span, "this syntax has no layout");
    }
}
