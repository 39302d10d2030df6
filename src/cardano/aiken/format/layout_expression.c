// The layout of operands, calls and operators.
#include "cardano/aiken/format/formatter.h"

// ---- Where comments stop

// Aiken places a pipeline or a block at its last part, and so an expression that starts with one.
static uint32_t anchor(const AikenSyntax *syntax) {
    for (;;) {
        switch (syntax->kind) {
        case AIKEN_SYNTAX_PIPELINE:
            syntax = VEC_LAST(syntax->pipeline.stages);
            break;
        case AIKEN_SYNTAX_BLOCK:
            syntax = VEC_LAST(syntax->items);
            break;
        case AIKEN_SYNTAX_CHAIN:
            syntax = syntax->chain.first;
            break;
        case AIKEN_SYNTAX_MEMBER:
        case AIKEN_SYNTAX_INDEX:
            syntax = syntax->member.owner;
            break;
        default:
            return syntax->span.start;
        }
    }
}

uint32_t aiken_layout_start(const AikenSyntax *syntax) {
    while (syntax->kind == AIKEN_SYNTAX_BLOCK || syntax->kind == AIKEN_SYNTAX_PIPELINE) {
        syntax = syntax->kind == AIKEN_SYNTAX_BLOCK ? syntax->items.items[0]
                                                    : syntax->pipeline.stages.items[0];
    }
    return anchor(syntax);
}

// ---- Operators

static AikenLevel level_of(const AikenSyntax *syntax) {
    if (syntax->kind == AIKEN_SYNTAX_CHAIN) {
        return aiken_operator_level(syntax->chain.links.items[0].operation);
    }
    return syntax->kind == AIKEN_SYNTAX_PIPELINE ? AIKEN_LEVEL_PIPE : AIKEN_LEVEL_OPERAND;
}

static void layout_in_parentheses(Formatter *formatter, const AikenSyntax *syntax) {
    pretty_text(formatter->pretty, "(");
    aiken_layout_expression(formatter, syntax);
    pretty_text(formatter->pretty, ")");
}

// Without brackets, these would swallow what follows them, or not parse.
static void layout_operand(Formatter *formatter, const AikenSyntax *syntax) {
    if (is_failure(syntax)) {
        layout_in_parentheses(formatter, syntax);
    } else if (is_traced(syntax)) {
        aiken_layout_argument(formatter, syntax);
    } else {
        aiken_layout_expression(formatter, syntax);
    }
}

static void open_side(Pretty *pretty, bool needs_parentheses) {
    if (needs_parentheses) {
        pretty_open(pretty, PRETTY_GROUP);
        pretty_open(pretty, PRETTY_NEST);
        pretty_break(pretty, "(", "( ");
    }
}

static void close_side(Pretty *pretty, bool needs_parentheses) {
    if (needs_parentheses) {
        pretty_close(pretty, 1);
        pretty_break(pretty, "", " ");
        pretty_text(pretty, ")");
        pretty_close(pretty, 1);
    }
}

// A side of an operator that would fit a line of its own is kept on one line.
static bool close_and_keep_flat(Pretty *pretty, size_t mark) {
    pretty_close(pretty, 1);
    bool fits = pretty_fits(pretty, mark, AIKEN_FORMAT_WIDTH);
    if (fits) {
        pretty_change(pretty, mark, PRETTY_FLAT);
    }
    return fits;
}

// It needs parentheses if it binds more loosely than `lowest`.
static void layout_side(Formatter *formatter, const AikenSyntax *syntax, AikenLevel lowest) {
    Pretty *pretty = formatter->pretty;
    open_side(pretty, level_of(syntax) < lowest);
    size_t mark = pretty_open(pretty, PRETTY_PLAIN);
    layout_operand(formatter, syntax);
    close_and_keep_flat(pretty, mark);
    close_side(pretty, level_of(syntax) < lowest);
}

static void layout_operator(Pretty *pretty, AikenOperator operation) {
    pretty_text(pretty, " ");
    pretty_text(pretty, aiken_operator_text(operation));
    pretty_text(pretty, " ");
}

// ((a + b) + c) + d
static void layout_left_chain(Formatter *formatter, const AikenSyntax *syntax) {
    Pretty *pretty = formatter->pretty;
    size_t count = syntax->chain.links.count;
    size_t mark = 0;
    for (size_t i = 1; i < count; i++) {
        mark = pretty_open(pretty, PRETTY_PLAIN);
    }
    layout_side(formatter, syntax->chain.first, level_of(syntax));
    bool may_fit = true;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && may_fit) {
            may_fit = close_and_keep_flat(pretty, mark--);
        } else if (i > 0) {
            pretty_close(pretty, 1);
        }
        layout_operator(pretty, syntax->chain.links.items[i].operation);
        layout_side(formatter, syntax->chain.links.items[i].operand, level_of(syntax) + 1);
    }
}

// a && (b && (c && d))
static void layout_right_chain(Formatter *formatter, const AikenSyntax *syntax) {
    typedef struct {
        size_t mark;
        int commented;
    } Rest;
    Pretty *pretty = formatter->pretty;
    AikenLevel level = level_of(syntax);
    VEC(Rest) rests = {0};
    layout_side(formatter, syntax->chain.first, level + 1);
    VEC_EACH (link, syntax->chain.links) {
        bool is_last = link == &VEC_LAST(syntax->chain.links);
        layout_operator(pretty, link->operation);
        if (!is_last) {
            Rest rest = {.mark = pretty_open(pretty, PRETTY_PLAIN)};
            rest.commented = aiken_comments_lead_at(formatter, anchor(link->operand));
            VEC_PUSH(pretty->arena, &rests, rest);
        }
        layout_side(formatter, link->operand, is_last ? level : level + 1);
    }
    while (rests.count > 0) {
        Rest rest = VEC_POP(&rests);
        pretty_close(pretty, rest.commented);
        close_and_keep_flat(pretty, rest.mark);
    }
}

static bool is_unary(const AikenSyntax *syntax) {
    return syntax->kind == AIKEN_SYNTAX_NOT || syntax->kind == AIKEN_SYNTAX_NEGATE;
}

static bool is_loose(const AikenSyntax *syntax) {
    return level_of(syntax) != AIKEN_LEVEL_OPERAND || is_unary(syntax) || is_failure(syntax);
}

static void layout_unary(Formatter *formatter, const AikenSyntax *syntax) {
    const AikenSyntax *operand = syntax->operand;
    bool is_question = syntax->kind == AIKEN_SYNTAX_QUESTION;
    pretty_text(formatter->pretty, is_question ? "" : syntax->kind == AIKEN_SYNTAX_NOT ? "!" : "-");
    if (is_loose(operand) || (is_question && operand->kind == AIKEN_SYNTAX_QUESTION)) {
        layout_in_parentheses(formatter, operand);
    } else {
        aiken_layout_argument(formatter, operand);
    }
    pretty_text(formatter->pretty, is_question ? "?" : "");
}

// What stands before a dot or an argument list.
static void layout_owner(Formatter *formatter, const AikenSyntax *syntax) {
    if (is_loose(syntax) || syntax->kind == AIKEN_SYNTAX_QUESTION ||
        syntax->kind == AIKEN_SYNTAX_OPERATOR) {
        layout_in_parentheses(formatter, syntax);
    } else {
        layout_operand(formatter, syntax);
    }
}

// ---- Calls

void aiken_layout_argument(Formatter *formatter, const AikenSyntax *syntax) {
    Pretty *pretty = formatter->pretty;
    if (!has_statements(syntax)) {
        aiken_layout_expression(formatter, syntax);
        return;
    }
    pretty_open(pretty, PRETTY_BROKEN);
    aiken_layout_braces(formatter, "{", syntax);
    pretty_lines(pretty, 1);
    pretty_text(pretty, "}");
    pretty_close(pretty, 1);
}

static void layout_labelled(Formatter *formatter, const AikenArgument *argument, bool may_pun) {
    const AikenSyntax *value = argument->value;
    const Name *label = argument->label.name;
    if (label && !(may_pun && value->kind == AIKEN_SYNTAX_NAME && value->name == label)) {
        int open = aiken_comments_lead_at(formatter, argument->span.start);
        aiken_layout_name(formatter, label, ": ");
        pretty_close(formatter->pretty, open);
    }
    aiken_layout_argument(formatter, value);
}

static bool is_record(const AikenSyntax *call) {
    const AikenSyntax *callee = call->call.callee;
    bool has_labels = true;
    VEC_EACH (argument, call->call.arguments) {
        has_labels &= argument->label.name != NULL;
    }
    return has_labels &&
           ((callee->kind == AIKEN_SYNTAX_NAME && aiken_is_upper_name(callee->name)) ||
            (callee->kind == AIKEN_SYNTAX_MEMBER &&
             aiken_is_upper_name(callee->member.label.name)));
}

// From the argument `first` on.
static void layout_arguments(Formatter *formatter, const AikenSyntax *call, size_t first) {
    Brackets brackets = is_record(call) ? BRACKETS_CURLY : BRACKETS_ROUND;
    size_t count = 0;
    if (call->call.base) {
        aiken_layout_item(formatter, brackets, count++);
        pretty_text(formatter->pretty, "..");
        aiken_layout_expression(formatter, call->call.base);
    }
    for (size_t i = first; i < call->call.arguments.count; i++) {
        aiken_layout_item(formatter, brackets, count++);
        layout_labelled(formatter, &call->call.arguments.items[i], brackets == BRACKETS_CURLY);
    }
    aiken_layout_end(formatter, brackets, count, true);
}

static bool starts_with_hole(const AikenSyntax *call) {
    return call->call.arguments.items[0].value->kind == AIKEN_SYNTAX_HOLE && !is_record(call);
}

static bool can_break(const AikenSyntax *syntax) {
    AikenSyntaxKind kind = syntax->kind;
    return kind == AIKEN_SYNTAX_LAMBDA || kind == AIKEN_SYNTAX_OPERATOR ||
           kind == AIKEN_SYNTAX_CALL || kind == AIKEN_SYNTAX_WHEN || kind == AIKEN_SYNTAX_LIST ||
           kind == AIKEN_SYNTAX_IF || (has_statements(syntax) && !is_traced(syntax));
}

// In a pipeline, a hole in first place goes without saying.
static void layout_capture(Formatter *formatter, const AikenSyntax *call, bool is_piped) {
    Pretty *pretty = formatter->pretty;
    AikenArgumentList arguments = call->call.arguments;
    bool hugs = !is_piped && arguments.count == 2 && starts_with_hole(call) &&
                can_break(arguments.items[1].value) &&
                (!arguments.items[0].label.name || arguments.items[1].label.name);
    size_t first = is_piped && starts_with_hole(call);
    pretty_open(pretty, hugs ? PRETTY_GROUP : PRETTY_PLAIN);
    layout_owner(formatter, call->call.callee);
    if (hugs) {
        pretty_text(pretty, "(");
        pretty_text(pretty, strrchr(arguments.items[0].value->name->text, '_'));
        pretty_text(pretty, ", ");
        layout_labelled(formatter, &arguments.items[1], false);
        pretty_text(pretty, ")");
    } else if (first < arguments.count) {
        pretty_open(pretty, PRETTY_GROUP);
        layout_arguments(formatter, call, first);
        pretty_close(pretty, 1);
    }
    pretty_close(pretty, 1);
}

static void layout_call(Formatter *formatter, const AikenSyntax *call) {
    if (call->call.has_holes) {
        layout_capture(formatter, call, false);
        return;
    }
    pretty_open(formatter->pretty, PRETTY_GROUP);
    layout_owner(formatter, call->call.callee);
    layout_arguments(formatter, call, 0);
    pretty_close(formatter->pretty, 1);
}

static void layout_stage(Formatter *formatter, const AikenSyntax *stage, AikenLevel lowest) {
    open_side(formatter->pretty, level_of(stage) < lowest);
    if (is_failure(stage)) {
        layout_in_parentheses(formatter, stage);
    } else {
        aiken_layout_argument(formatter, stage);
    }
    close_side(formatter->pretty, level_of(stage) < lowest);
}

static void layout_pipeline(Formatter *formatter, const AikenSyntax *syntax) {
    Pretty *pretty = formatter->pretty;
    AikenSyntaxList stages = syntax->pipeline.stages;
    pretty_open(pretty, syntax->pipeline.on_one_line ? PRETTY_GROUP : PRETTY_BROKEN);
    layout_stage(formatter, stages.items[0], AIKEN_LEVEL_SUM);
    for (size_t i = 1; i < stages.count; i++) {
        const AikenSyntax *stage = stages.items[i];
        pretty_open(pretty, PRETTY_NEST);
        if (syntax->pipeline.on_one_line) {
            pretty_break(pretty, "", " ");
        } else {
            pretty_lines(pretty, 1);
        }
        int open = aiken_comments_lead_at(formatter, anchor(stage));
        pretty_text(pretty, "|> ");
        pretty_close(pretty, open);
        pretty_open(pretty, PRETTY_NEST);
        if (stage->kind == AIKEN_SYNTAX_CALL && stage->call.has_holes) {
            layout_capture(formatter, stage, true);
        } else {
            layout_stage(formatter, stage, AIKEN_LEVEL_COMPARISON);
        }
        pretty_close(pretty, 2);
    }
    pretty_close(pretty, 1);
}

static void layout_lambda(Formatter *formatter, const AikenSyntax *syntax) {
    Pretty *pretty = formatter->pretty;
    const AikenSyntax *body = syntax->lambda.body;
    pretty_open(pretty, PRETTY_GROUP);
    pretty_text(pretty, "fn");
    pretty_open(pretty, PRETTY_GROUP);
    aiken_layout_parameters(formatter, syntax->lambda.parameters);
    pretty_close(pretty, 1);
    if (syntax->lambda.result) {
        pretty_text(pretty, " -> ");
        aiken_layout_annotation(formatter, syntax->lambda.result);
    }
    bool is_tall = is_traced(body) || body->kind == AIKEN_SYNTAX_TODO ||
                   body->kind == AIKEN_SYNTAX_AND || body->kind == AIKEN_SYNTAX_OR ||
                   (body->kind == AIKEN_SYNTAX_FAIL && body->operand);
    aiken_layout_item(formatter, BRACKETS_CURLY, 0);
    pretty_open(pretty, is_tall ? PRETTY_BROKEN : PRETTY_PLAIN);
    aiken_layout_body(formatter, body);
    pretty_close(pretty, 1);
    aiken_layout_end(formatter, BRACKETS_CURLY, 1, false);
    pretty_close(pretty, 1);
}

// ---- Lists and tuples

static bool are_simple(AikenSyntaxList items) {
    VEC_EACH (each, items) {
        const AikenSyntax *item = *each;
        bool is_simple = item->kind >= AIKEN_SYNTAX_INTEGER && item->kind <= AIKEN_SYNTAX_NAME &&
                         (item->kind != AIKEN_SYNTAX_BYTES || item->bytes->curve == AIKEN_NO_CURVE);
        if (item->kind == AIKEN_SYNTAX_TUPLE || item->kind == AIKEN_SYNTAX_PAIR) {
            is_simple = are_simple(item->items);
        } else if (item->kind == AIKEN_SYNTAX_LIST) {
            is_simple =
                item->list.items.count <= SIMPLE_LIST_LENGTH && are_simple(item->list.items);
        }
        if (!is_simple) {
            return false;
        }
    }
    return true;
}

static void layout_items(Formatter *formatter, AikenSyntaxList items, const AikenSyntax *tail,
                         Brackets brackets) {
    bool fills = brackets == BRACKETS_SQUARE && are_simple(items);
    pretty_open(formatter->pretty, PRETTY_GROUP);
    for (size_t i = 0; i < items.count; i++) {
        aiken_layout_list_item(formatter, brackets, i, fills);
        aiken_layout_argument(formatter, items.items[i]);
    }
    if (tail) {
        aiken_layout_item(formatter, brackets, items.count);
        pretty_text(formatter->pretty, items.count ? ".." : ", ..");
        aiken_layout_expression(formatter, tail);
    }
    aiken_layout_end(formatter, brackets, items.count + !!tail, !tail);
    pretty_close(formatter->pretty, 1);
}

static void layout_uncommented(Formatter *formatter, const AikenSyntax *syntax, bool is_body) {
    Pretty *pretty = formatter->pretty;
    switch (syntax->kind) {
    case AIKEN_SYNTAX_INTEGER:
        aiken_layout_integer(formatter, syntax->integer);
        break;
    case AIKEN_SYNTAX_BYTES:
        aiken_layout_bytes(formatter, syntax->bytes);
        break;
    case AIKEN_SYNTAX_STRING:
        aiken_layout_string(formatter, syntax->string);
        break;
    case AIKEN_SYNTAX_NAME:
        pretty_str(pretty, name_str(syntax->name));
        break;
    case AIKEN_SYNTAX_HOLE:
        pretty_text(pretty, strrchr(syntax->name->text, '_'));
        break;
    case AIKEN_SYNTAX_LIST:
        layout_items(formatter, syntax->list.items, syntax->list.tail, BRACKETS_SQUARE);
        break;
    case AIKEN_SYNTAX_TUPLE:
    case AIKEN_SYNTAX_PAIR:
        pretty_text(pretty, syntax->kind == AIKEN_SYNTAX_PAIR ? "Pair" : "");
        layout_items(formatter, syntax->items, NULL, BRACKETS_ROUND);
        break;
    case AIKEN_SYNTAX_CALL:
    case AIKEN_SYNTAX_UPDATE:
        layout_call(formatter, syntax);
        break;
    case AIKEN_SYNTAX_MEMBER:
    case AIKEN_SYNTAX_INDEX:
        layout_owner(formatter, syntax->member.owner);
        pretty_text(pretty, ".");
        pretty_str(pretty, name_str(syntax->member.label.name));
        break;
    case AIKEN_SYNTAX_LAMBDA:
        layout_lambda(formatter, syntax);
        break;
    case AIKEN_SYNTAX_OPERATOR:
        pretty_text(pretty, aiken_operator_text(syntax->operation));
        break;
    case AIKEN_SYNTAX_NOT:
    case AIKEN_SYNTAX_NEGATE:
    case AIKEN_SYNTAX_QUESTION:
        layout_unary(formatter, syntax);
        break;
    case AIKEN_SYNTAX_CHAIN:
        (level_of(syntax) < AIKEN_LEVEL_COMPARISON ? layout_right_chain
                                                   : layout_left_chain)(formatter, syntax);
        break;
    case AIKEN_SYNTAX_PIPELINE:
        layout_pipeline(formatter, syntax);
        break;
    default:
        aiken_layout_control(formatter, syntax, is_body);
    }
}

static void layout(Formatter *formatter, const AikenSyntax *syntax, bool is_body) {
    context_check_stack(formatter->context, syntax->span);
    int open = aiken_comments_lead_at(formatter, aiken_layout_start(syntax));
    layout_uncommented(formatter, syntax, is_body);
    pretty_close(formatter->pretty, open);
}

void aiken_layout_expression(Formatter *formatter, const AikenSyntax *syntax) {
    layout(formatter, syntax, false);
}

void aiken_layout_body(Formatter *formatter, const AikenSyntax *syntax) {
    layout(formatter, syntax, true);
}
