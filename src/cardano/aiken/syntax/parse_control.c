// The rules for blocks, assignments, traces, `if` and `when`.
#include "cardano/aiken/syntax/parser.h"

// In a trace, plain quotes make a String too.
static const AikenSyntax *parse_trace_part(Parser *parser) {
    AikenTokenKind kind = aiken_parser_peek(parser, 0);
    if (kind != TOKEN_TEXT && kind != TOKEN_STRING) {
        return aiken_parse_expression(parser);
    }
    AikenSyntax *node = aiken_parser_node(parser, AIKEN_SYNTAX_STRING, parser->at);
    node->string = aiken_parse_quoted(parser);
    return node;
}

static bool at_further_trace_part(const Parser *parser) {
    return aiken_parser_peek(parser, 0) == TOKEN_COMMA && aiken_parser_at_expression(parser, 1);
}

static const AikenSyntax *parse_trace(Parser *parser) {
    size_t first = parser->at++;
    AikenSyntax *trace = aiken_parser_node(parser, AIKEN_SYNTAX_TRACE, first);
    VEC_PUSH(parser->arena, &trace->items, parse_trace_part(parser));
    if (at_further_trace_part(parser)) {
        aiken_parser_fail(parser, "`:` between a trace's label and its arguments");
    }
    for (bool more = aiken_parser_peek(parser, 0) == TOKEN_COLON; more;
         more = at_further_trace_part(parser)) {
        parser->at++;
        VEC_PUSH(parser->arena, &trace->items, parse_trace_part(parser));
    }
    trace->span = aiken_parser_span(parser, first);
    return trace;
}

static const AikenSyntax *parse_statement(Parser *parser) {
    bool is_trace = aiken_parser_peek(parser, 0) == TOKEN_TRACE && parser->setting == IN_BODY;
    return is_trace ? parse_trace(parser) : aiken_parse_expression(parser);
}

static bool at_statement(Parser *parser) {
    // Aiken takes any `fn` for the start of a lambda.
    if (parser->is_second_reading && aiken_parser_peek(parser, 0) == TOKEN_FN) {
        aiken_parser_foresee_failure(parser, 1, "`(`");
    }
    return aiken_parser_at_expression(parser, 0);
}

static AikenSyntax *block_of(Parser *parser, const AikenSyntax *first) {
    AikenSyntax *block =
        ARENA_MAKE(parser->arena, AikenSyntax, AIKEN_SYNTAX_BLOCK, first->span, .items = {0});
    VEC_PUSH(parser->arena, &block->items, first);
    return block;
}

const AikenSyntax *aiken_parse_sequence(Parser *parser, const AikenSyntax *first) {
    first = first ? first : parse_statement(parser);
    if (!at_statement(parser) && first->kind != AIKEN_SYNTAX_TRACE) {
        return first;
    }
    AikenSyntax *block = block_of(parser, first);
    while (at_statement(parser)) {
        VEC_PUSH(parser->arena, &block->items, parse_statement(parser));
    }
    const AikenSyntax *last = VEC_LAST(block->items);
    block->span = span_join(first->span, last->span);
    // Braces around the end of a block change nothing.
    if (last->kind == AIKEN_SYNTAX_BLOCK) {
        block->items.count--;
        VEC_EACH (item, last->items) {
            VEC_PUSH(parser->arena, &block->items, *item);
        }
    }
    return block;
}

const AikenSyntax *aiken_parse_block_end(Parser *parser, const AikenSyntax *inside,
                                         AikenTokenKind closing) {
    aiken_parser_expect(parser, closing);
    return inside->kind == AIKEN_SYNTAX_ASSIGNMENT ? block_of(parser, inside) : inside;
}

static const AikenSyntax *parse_block(Parser *parser) {
    AikenTokenKind closing = TOKEN_RIGHT_PAREN;
    if (!aiken_parser_accept(parser, TOKEN_LEFT_PAREN)) {
        aiken_parser_expect(parser, TOKEN_LEFT_BRACE);
        closing = TOKEN_RIGHT_BRACE;
    }
    return aiken_parse_block_end(parser, aiken_parse_sequence(parser, NULL), closing);
}

// The left of an assignment, with its `=` or `<-`.
static void parse_binders(Parser *parser, AikenSyntax *node) {
    do {
        VEC_PUSH(parser->arena, &node->assignment.binders, aiken_parse_binder(parser));
    } while (aiken_parser_accept(parser, TOKEN_COMMA) && aiken_parser_at_pattern(parser));
    node->assignment.is_backpass = aiken_parser_accept(parser, TOKEN_BACK_ARROW);
    if (!node->assignment.is_backpass) {
        aiken_parser_expect(parser, TOKEN_EQUAL);
    }
}

const AikenSyntax *aiken_parse_assignment(Parser *parser) {
    const char *comment = NULL;
    if (aiken_parser_accept(parser, TOKEN_EXPECT_COMMENT)) {
        Str text = span_text(aiken_parser_token_span(parser, parser->at - 1));
        comment = str_copy(parser->arena, str_trim(text)).data;
    }
    bool is_expect = aiken_parser_peek(parser, 0) == TOKEN_EXPECT;
    size_t first = parser->at++;
    AikenSyntax *node = aiken_parser_node(parser, AIKEN_SYNTAX_ASSIGNMENT, first);
    node->assignment.comment = comment;
    node->assignment.is_expect = is_expect;
    Attempt attempt = aiken_parser_attempt(parser);
    parse_binders(parser, node);
    if (parser->is_stuck && is_expect) {
        aiken_parser_rewind(parser, attempt);
        node->assignment.binders.count = 0;
    }
    node->assignment.value = aiken_parse_expression(parser);
    node->span = aiken_parser_span(parser, first);
    if (node->assignment.value->kind == AIKEN_SYNTAX_ASSIGNMENT) {
        Diagnostic *error =
            diagnostic_error(parser->context, node->span, "this assignment has no value");
        diagnostic_label(error, node->assignment.value->span, "another assignment follows it");
    }
    return node;
}

static AikenSyntaxPatternList parse_alternatives(Parser *parser) {
    AikenSyntaxPatternList patterns = {0};
    do {
        VEC_PUSH(parser->arena, &patterns, aiken_parse_pattern(parser));
    } while (aiken_parser_accept(parser, TOKEN_BAR) || aiken_parser_accept(parser, TOKEN_BAR_BAR) ||
             aiken_parser_accept(parser, TOKEN_OR) || aiken_parser_accept(parser, TOKEN_COMMA));
    return patterns;
}

static AikenSyntaxClause parse_clause(Parser *parser) {
    size_t first = parser->at;
    AikenSyntaxClause clause = {.patterns = parse_alternatives(parser)};
    if (aiken_parser_peek(parser, 0) == TOKEN_IF) {
        aiken_parser_fail(parser, "`->`, as clauses no longer take guards");
    }
    aiken_parser_expect(parser, TOKEN_ARROW);
    clause.body = aiken_parse_expression(parser);
    clause.span = aiken_parser_span(parser, first);
    return clause;
}

static bool at_clause_head(Parser *parser) {
    Attempt attempt = aiken_parser_attempt(parser);
    parse_alternatives(parser);
    bool found = aiken_parser_peek(parser, 0) == TOKEN_ARROW;
    aiken_parser_rewind(parser, attempt);
    return found;
}

// Aiken takes a clause with an error in its body for the message of the `fail` before it.
static bool at_clause(Parser *parser) {
    if (!aiken_parser_may_give_up(parser) || parser->is_looking_ahead) {
        return at_clause_head(parser);
    }
    Attempt attempt = aiken_parser_attempt(parser);
    parser->is_looking_ahead = true;
    parse_clause(parser);
    parser->is_looking_ahead = false;
    bool found = !parser->is_stuck;
    aiken_parser_rewind(parser, attempt);
    if (!found) {
        parser->failure = attempt.failure;
    }
    return found;
}

const AikenSyntax *aiken_parse_failure(Parser *parser) {
    bool is_todo = aiken_parser_peek(parser, 0) == TOKEN_TODO;
    size_t first = parser->at++;
    bool has_message = aiken_parser_at_expression(parser, 0) && !at_clause(parser);
    Attempt attempt = aiken_parser_attempt(parser);
    const AikenSyntax *message = has_message ? parse_trace_part(parser) : NULL;
    if (aiken_parser_give_up(parser, attempt)) {
        message = NULL;
    }
    AikenSyntax *node =
        aiken_parser_node(parser, is_todo ? AIKEN_SYNTAX_TODO : AIKEN_SYNTAX_FAIL, first);
    node->operand = message;
    return node;
}

static const AikenBinder *parse_soft_cast(Parser *parser) {
    size_t first = parser->at;
    AikenBinder *binder = ARENA_NEW(parser->arena, AikenBinder);
    Attempt attempt = aiken_parser_attempt(parser);
    binder->pattern = aiken_parse_pattern(parser);
    if (!aiken_parser_accept(parser, TOKEN_COLON)) {
        aiken_parser_rewind(parser, attempt);
        binder->pattern = NULL;
    }
    binder->annotation = aiken_parse_annotation(parser);
    binder->span = aiken_parser_span(parser, first);
    return binder;
}

const AikenSyntax *aiken_parse_if(Parser *parser) {
    size_t first = parser->at;
    AikenSyntax *node = aiken_parser_node(parser, AIKEN_SYNTAX_IF, first);
    while (aiken_parser_accept(parser, TOKEN_IF)) {
        AikenSyntaxBranch branch = {.condition = aiken_parse_expression(parser)};
        if (aiken_parser_accept(parser, TOKEN_IS)) {
            branch.is = parse_soft_cast(parser);
        }
        branch.body = parse_block(parser);
        VEC_PUSH(parser->arena, &node->conditional.branches, branch);
        aiken_parser_expect(parser, TOKEN_ELSE);
    }
    node->conditional.otherwise = parse_block(parser);
    node->span = aiken_parser_span(parser, first);
    return node;
}

const AikenSyntax *aiken_parse_when(Parser *parser) {
    size_t first = parser->at++;
    AikenSyntax *node = aiken_parser_node(parser, AIKEN_SYNTAX_WHEN, first);
    node->when.subject = aiken_parse_expression(parser);
    aiken_parser_expect(parser, TOKEN_IS);
    aiken_parser_expect(parser, TOKEN_LEFT_BRACE);
    while (aiken_parser_at_pattern(parser)) {
        VEC_PUSH(parser->arena, &node->when.clauses, parse_clause(parser));
    }
    if (!aiken_parser_accept(parser, TOKEN_RIGHT_BRACE)) {
        aiken_parser_fail(parser, "a pattern or `}`");
    }
    node->span = aiken_parser_span(parser, first);
    return node;
}
