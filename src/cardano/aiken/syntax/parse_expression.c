// The rules for operators and operands.
#include "cardano/aiken/syntax/parser.h"

#include <stdlib.h>

static const struct {
    const char *text;
    AikenTokenKind token;
    AikenLevel level;
} operators[] = {
    [AIKEN_OR] = {"||", TOKEN_BAR_BAR, AIKEN_LEVEL_OR},
    [AIKEN_AND] = {"&&", TOKEN_AMPERSANDS, AIKEN_LEVEL_AND},
    [AIKEN_EQUAL] = {"==", TOKEN_EQUAL_EQUAL, AIKEN_LEVEL_COMPARISON},
    [AIKEN_NOT_EQUAL] = {"!=", TOKEN_NOT_EQUAL, AIKEN_LEVEL_COMPARISON},
    [AIKEN_LESS] = {"<", TOKEN_LESS, AIKEN_LEVEL_COMPARISON},
    [AIKEN_LESS_EQUAL] = {"<=", TOKEN_LESS_EQUAL, AIKEN_LEVEL_COMPARISON},
    [AIKEN_GREATER] = {">", TOKEN_GREATER, AIKEN_LEVEL_COMPARISON},
    [AIKEN_GREATER_EQUAL] = {">=", TOKEN_GREATER_EQUAL, AIKEN_LEVEL_COMPARISON},
    [AIKEN_ADD] = {"+", TOKEN_PLUS, AIKEN_LEVEL_SUM},
    [AIKEN_SUBTRACT] = {"-", TOKEN_MINUS, AIKEN_LEVEL_SUM},
    [AIKEN_MULTIPLY] = {"*", TOKEN_STAR, AIKEN_LEVEL_PRODUCT},
    [AIKEN_DIVIDE] = {"/", TOKEN_SLASH, AIKEN_LEVEL_PRODUCT},
    [AIKEN_MODULO] = {"%", TOKEN_PERCENT, AIKEN_LEVEL_PRODUCT},
};

const char *aiken_operator_text(AikenOperator operation) {
    return operators[operation].text;
}

AikenLevel aiken_operator_level(AikenOperator operation) {
    return operators[operation].level;
}

static bool find_operator(AikenTokenKind token, AikenOperator *operation) {
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (operators[i].token == token) {
            *operation = (AikenOperator)i;
            return true;
        }
    }
    return false;
}

bool aiken_token_is_operator(AikenTokenKind kind) {
    AikenOperator operation;
    return find_operator(kind, &operation);
}

AikenSyntax *aiken_parser_node(Parser *parser, AikenSyntaxKind kind, size_t first) {
    AikenSyntax *node = ARENA_NEW(parser->arena, AikenSyntax);
    node->kind = kind;
    node->span = aiken_parser_span(parser, first);
    return node;
}

static bool is_simple_operand(AikenTokenKind kind) {
    switch (kind) {
    case TOKEN_NAME:
    case TOKEN_UPPER_NAME:
    case TOKEN_INTEGER:
    case TOKEN_TEXT:
    case TOKEN_STRING:
    case TOKEN_HASH:
    case TOKEN_LEFT_PAREN:
    case TOKEN_LEFT_BRACKET:
        return true;
    default:
        return false;
    }
}

static bool at_operand(const Parser *parser, size_t ahead) {
    AikenTokenKind kind = aiken_parser_peek(parser, ahead);
    switch (kind) {
    case TOKEN_FN:
        return aiken_parser_peek(parser, ahead + 1) == TOKEN_LEFT_PAREN;
    case TOKEN_LEFT_BRACE:
    case TOKEN_BANG:
    case TOKEN_AND:
    case TOKEN_OR:
    case TOKEN_IF:
    case TOKEN_WHEN:
    case TOKEN_LET:
    case TOKEN_EXPECT:
    case TOKEN_EXPECT_COMMENT:
        return true;
    default:
        return is_simple_operand(kind) || aiken_token_is_operator(kind);
    }
}

bool aiken_parser_at_expression(const Parser *parser, size_t ahead) {
    AikenTokenKind kind = aiken_parser_peek(parser, ahead);
    if (kind == TOKEN_FAIL || kind == TOKEN_TODO || kind == TOKEN_TRACE) {
        return parser->setting == IN_BODY;
    }
    return at_operand(parser, ahead);
}

static AikenSyntax *word_node(Parser *parser, AikenSyntaxKind kind, AikenWord word) {
    return ARENA_MAKE(parser->arena, AikenSyntax, kind, word.span, .name = word.name);
}

// ---- Calls and records

static const AikenSyntax *parse_argument_value(Parser *parser, AikenSyntax *call) {
    if (aiken_parser_peek(parser, 0) != TOKEN_DISCARD || call->kind == AIKEN_SYNTAX_UPDATE) {
        return aiken_parse_expression(parser);
    }
    call->call.has_holes = true;
    return word_node(parser, AIKEN_SYNTAX_HOLE, aiken_parser_word(parser, TOKEN_DISCARD));
}

static AikenArgument parse_argument(Parser *parser, AikenSyntax *call, bool has_braces) {
    size_t first = parser->at;
    AikenArgument argument = {0};
    bool has_colon =
        aiken_parser_peek(parser, 0) == TOKEN_NAME && aiken_parser_peek(parser, 1) == TOKEN_COLON;
    if (has_braces && call->kind == AIKEN_SYNTAX_CALL &&
        aiken_parser_accept(parser, TOKEN_DISCARD)) {
        argument.value = aiken_parser_node(parser, AIKEN_SYNTAX_ERROR, first);
        argument.span = argument.value->span;
        diagnostic_error(parser->context, argument.span, "between braces, `_` needs a label");
        return argument;
    }
    if (has_colon || has_braces) {
        argument.label = aiken_parser_word(parser, TOKEN_NAME);
        aiken_parser_accept(parser, TOKEN_COLON);
    }
    if (has_braces && !has_colon) {
        argument.value = word_node(parser, AIKEN_SYNTAX_NAME, argument.label);
    } else {
        argument.value = parse_argument_value(parser, call);
    }
    argument.span = aiken_parser_span(parser, first);
    return argument;
}

// Starts at the opening token.
static AikenSyntax *parse_call(Parser *parser, const AikenSyntax *callee) {
    bool has_braces = aiken_parser_peek(parser, 0) == TOKEN_LEFT_BRACE;
    size_t first = parser->at++;
    AikenSyntax *call = aiken_parser_node(parser, AIKEN_SYNTAX_CALL, first);
    call->call.callee = callee;
    if (has_braces && aiken_parser_accept(parser, TOKEN_DOT_DOT)) {
        call->kind = AIKEN_SYNTAX_UPDATE;
        call->call.base = aiken_parse_expression(parser);
    }
    AikenTokenKind closing = has_braces ? TOKEN_RIGHT_BRACE : TOKEN_RIGHT_PAREN;
    while (aiken_parser_more(parser, call->call.arguments.count + !!call->call.base, closing)) {
        VEC_PUSH(parser->arena, &call->call.arguments, parse_argument(parser, call, has_braces));
    }
    call->span = span_join(callee->span, aiken_parser_span(parser, first));
    return call;
}

static const AikenSyntax *parse_member(Parser *parser, const AikenSyntax *owner) {
    size_t first = parser->at++;
    AikenTokenKind kind = aiken_parser_peek(parser, 0);
    if (kind != TOKEN_UPPER_NAME && kind != TOKEN_ELSE && kind != TOKEN_ORDINAL) {
        kind = TOKEN_NAME;
    }
    AikenWord label = aiken_parser_word(parser, kind);
    AikenSyntax *node = aiken_parser_node(parser, AIKEN_SYNTAX_MEMBER, first);
    node->span = span_join(owner->span, node->span);
    node->member.owner = owner;
    node->member.label = label;
    if (kind == TOKEN_ORDINAL) {
        char *suffix = NULL;
        uint64_t number = strtoull(label.name->text, &suffix, 10);
        node->kind = AIKEN_SYNTAX_INDEX;
        if (number == 0 || number > UINT32_MAX) {
            diagnostic_error(parser->context, label.span, "no tuple has such an element");
        } else if (strcmp(suffix, aiken_ordinal_suffix(number)) != 0) {
            diagnostic_error(parser->context, label.span, "this ordinal is written `%u%s`",
                             (unsigned)number, aiken_ordinal_suffix(number));
        } else {
            node->member.index = (uint32_t)number - 1;
        }
    }
    return node;
}

// Tells the braces of a record from the body in `if x == None { y } else { ... }`.
static bool at_record_fields(const Parser *parser, bool may_update) {
    if (aiken_parser_peek(parser, 0) != TOKEN_LEFT_BRACE) {
        return false;
    }
    AikenTokenKind first = aiken_parser_peek(parser, 1);
    if (first != TOKEN_NAME && first != TOKEN_DISCARD) {
        return first == TOKEN_RIGHT_BRACE || (first == TOKEN_DOT_DOT && may_update);
    }
    AikenTokenKind second = aiken_parser_peek(parser, 2);
    return second == TOKEN_COLON || second == TOKEN_COMMA ||
           (second == TOKEN_RIGHT_BRACE && aiken_parser_peek(parser, 3) != TOKEN_ELSE);
}

static bool at_upper_member(const Parser *parser) {
    return aiken_parser_peek(parser, 0) == TOKEN_DOT &&
           aiken_parser_peek(parser, 1) == TOKEN_UPPER_NAME;
}

static bool names_pair(const AikenSyntax *callee) {
    if (callee->kind == AIKEN_SYNTAX_NAME) {
        return name_is(callee->name, "Pair");
    }
    const AikenSyntax *owner = callee->member.owner;
    return name_is(callee->member.label.name, "Pair") && owner->kind == AIKEN_SYNTAX_NAME &&
           name_is(owner->name, "aiken");
}

static const AikenSyntax *parse_positional_record(Parser *parser, const AikenSyntax *constructor) {
    AikenSyntax *call = parse_call(parser, constructor);
    AikenArgumentList arguments = call->call.arguments;
    VEC_EACH (argument, arguments) {
        if (argument->label.name && parser->setting != IN_VIA) {
            Diagnostic *error = diagnostic_error(parser->context, argument->label.span,
                                                 "labelled fields go between braces");
            diagnostic_hint(error, "write `Name { %s: ... }`", argument->label.name->text);
        }
    }
    if (!names_pair(constructor) || arguments.count != 2 || call->call.has_holes) {
        return call;
    }
    AikenSyntax *pair =
        ARENA_MAKE(parser->arena, AikenSyntax, AIKEN_SYNTAX_PAIR, call->span, .items = {0});
    VEC_EACH (argument, arguments) {
        VEC_PUSH(parser->arena, &pair->items, argument->value);
    }
    return pair;
}

// A constructor's fields, if any follow it.
static const AikenSyntax *parse_record(Parser *parser, const AikenSyntax *constructor,
                                       bool may_update) {
    Attempt attempt = aiken_parser_attempt(parser);
    if (aiken_parser_at_arguments(parser)) {
        const AikenSyntax *record = parse_positional_record(parser, constructor);
        return aiken_parser_give_up(parser, attempt) ? constructor : record;
    }
    if (parser->setting == IN_VIA || !at_record_fields(parser, may_update)) {
        return constructor;
    }
    const AikenSyntax *record = parse_call(parser, constructor);
    if (!aiken_parser_give_up(parser, attempt)) {
        return record;
    }
    // Aiken forgets how far it got between the braces, and blames what they fail to be next.
    parser->failure = attempt.failure;
    return constructor;
}

// A variable, or `module.Type.Constructor` with its fields.
static const AikenSyntax *parse_name(Parser *parser) {
    AikenTokenKind kind = aiken_parser_peek(parser, 0);
    const AikenSyntax *node = word_node(parser, AIKEN_SYNTAX_NAME, aiken_parser_word(parser, kind));
    if (kind == TOKEN_NAME) {
        if (!at_upper_member(parser)) {
            return node;
        }
        node = parse_member(parser, node);
    }
    bool names_type = at_upper_member(parser);
    if (names_type) {
        node = parse_member(parser, node);
    }
    return parse_record(parser, node, !names_type);
}

// ---- Other operands

static void parse_items(Parser *parser, AikenSyntaxList *items, AikenTokenKind closing) {
    while (aiken_parser_more(parser, items->count, closing)) {
        VEC_PUSH(parser->arena, items, aiken_parse_expression(parser));
    }
}

static const AikenSyntax *parse_parenthesised(Parser *parser) {
    size_t first = parser->at++;
    const AikenSyntax *head = aiken_parse_expression(parser);
    if (aiken_parser_peek(parser, 0) != TOKEN_COMMA && parser->setting != IN_VIA) {
        return aiken_parse_block_end(parser, aiken_parse_sequence(parser, head), TOKEN_RIGHT_PAREN);
    }
    AikenSyntax *tuple = aiken_parser_node(parser, AIKEN_SYNTAX_TUPLE, first);
    VEC_PUSH(parser->arena, &tuple->items, head);
    aiken_parser_expect(parser, TOKEN_COMMA);
    VEC_PUSH(parser->arena, &tuple->items, aiken_parse_expression(parser));
    parse_items(parser, &tuple->items, TOKEN_RIGHT_PAREN);
    tuple->span = aiken_parser_span(parser, first);
    return tuple;
}

static void parse_list(Parser *parser, AikenSyntax *list) {
    AikenSyntaxList *items = &list->list.items;
    list->kind = AIKEN_SYNTAX_LIST;
    // Aiken reads `[,]` as `[]`, and `[, ..rest]` as `rest`.
    bool has_comma = aiken_parser_accept(parser, TOKEN_COMMA);
    if (has_comma && aiken_parser_peek(parser, 0) != TOKEN_DOT_DOT) {
        aiken_parser_expect(parser, TOKEN_RIGHT_BRACKET);
        return;
    }
    while (aiken_parser_more(parser, items->count, TOKEN_RIGHT_BRACKET)) {
        if ((has_comma || items->count > 0) && aiken_parser_accept(parser, TOKEN_DOT_DOT)) {
            list->list.tail = aiken_parse_expression(parser);
            aiken_parser_expect(parser, TOKEN_RIGHT_BRACKET);
            return;
        }
        VEC_PUSH(parser->arena, items, aiken_parse_expression(parser));
    }
}

static void parse_lambda(Parser *parser, AikenSyntax *lambda) {
    lambda->kind = AIKEN_SYNTAX_LAMBDA;
    lambda->lambda.parameters = aiken_parse_parameters(parser, PARAMETERS_PLAIN);
    if (aiken_parser_accept(parser, TOKEN_ARROW)) {
        lambda->lambda.result = aiken_parse_annotation(parser);
    }
    aiken_parser_expect(parser, TOKEN_LEFT_BRACE);
    lambda->lambda.body = aiken_parse_sequence(parser, NULL);
    aiken_parser_expect(parser, TOKEN_RIGHT_BRACE);
}

// An operand that is one node from its first token to its last.
static const AikenSyntax *parse_plain_operand(Parser *parser, AikenTokenKind kind) {
    size_t first = parser->at;
    AikenSyntax *node = aiken_parser_node(parser, AIKEN_SYNTAX_ERROR, first);
    if (kind == TOKEN_INTEGER) {
        node->kind = AIKEN_SYNTAX_INTEGER;
        node->integer = aiken_parse_integer(parser);
    } else if (kind == TOKEN_STRING) {
        node->kind = AIKEN_SYNTAX_STRING;
        node->string = aiken_parse_quoted(parser);
    } else if (kind == TOKEN_TEXT || kind == TOKEN_HASH) {
        node->kind = AIKEN_SYNTAX_BYTES;
        node->bytes = aiken_parse_bytes(parser);
    } else if (aiken_parser_accept(parser, TOKEN_LEFT_BRACKET)) {
        parse_list(parser, node);
    } else if (aiken_parser_accept(parser, TOKEN_FN)) {
        parse_lambda(parser, node);
    } else if (aiken_parser_accept(parser, TOKEN_AND) || aiken_parser_accept(parser, TOKEN_OR)) {
        node->kind = kind == TOKEN_AND ? AIKEN_SYNTAX_AND : AIKEN_SYNTAX_OR;
        aiken_parser_expect(parser, TOKEN_LEFT_BRACE);
        parse_items(parser, &node->items, TOKEN_RIGHT_BRACE);
    } else if (find_operator(kind, &node->operation)) {
        node->kind = AIKEN_SYNTAX_OPERATOR;
        parser->at++;
    } else {
        aiken_parser_fail(parser, "an expression");
    }
    node->span = aiken_parser_span(parser, first);
    return node;
}

static const AikenSyntax *parse_primary(Parser *parser) {
    AikenTokenKind kind = aiken_parser_peek(parser, 0);
    switch (kind) {
    case TOKEN_NAME:
    case TOKEN_UPPER_NAME:
        return parse_name(parser);
    case TOKEN_LEFT_PAREN:
        return parse_parenthesised(parser);
    case TOKEN_LEFT_BRACE:
        parser->at++;
        return aiken_parse_block_end(parser, aiken_parse_sequence(parser, NULL), TOKEN_RIGHT_BRACE);
    case TOKEN_IF:
        return aiken_parse_if(parser);
    case TOKEN_WHEN:
        return aiken_parse_when(parser);
    case TOKEN_LET:
    case TOKEN_EXPECT:
    case TOKEN_EXPECT_COMMENT:
        return aiken_parse_assignment(parser);
    default:
        return parse_plain_operand(parser, kind);
    }
}

static const AikenSyntax *wrap(Parser *parser, AikenSyntaxKind kind, const AikenSyntax *operand,
                               size_t first) {
    AikenSyntax *node = aiken_parser_node(parser, kind, first);
    node->operand = operand;
    return node;
}

static const AikenSyntax *parse_postfix(Parser *parser) {
    size_t first = parser->at;
    size_t depth = parser->depth;
    const AikenSyntax *node = parse_primary(parser);
    for (bool is_first = true;; is_first = false) {
        bool is_call = aiken_parser_at_arguments(parser) && parser->at != parser->given_up_at;
        if (!is_call && aiken_parser_peek(parser, 0) != TOKEN_DOT) {
            break;
        }
        if (!is_first) {
            aiken_parser_descend(parser);
        }
        Attempt attempt = aiken_parser_attempt(parser);
        const AikenSyntax *longer = is_call ? parse_call(parser, node) : parse_member(parser, node);
        // What fails as arguments may yet be a block, a tuple or the next clause's pattern.
        if (aiken_parser_give_up(parser, attempt)) {
            break;
        }
        node = longer;
    }
    parser->depth = depth;
    if (parser->setting != IN_VIA && aiken_parser_accept(parser, TOKEN_QUESTION)) {
        return wrap(parser, AIKEN_SYNTAX_QUESTION, node, first);
    }
    return node;
}

static const AikenSyntax *parse_unary(Parser *parser) {
    size_t first = parser->at;
    AikenTokenKind kind = aiken_parser_peek(parser, 0);
    // Before a comma, `-` is the function that subtracts.
    if (kind != TOKEN_BANG &&
        (kind != TOKEN_MINUS || aiken_parser_peek(parser, 1) == TOKEN_COMMA)) {
        return parse_postfix(parser);
    }
    parser->at++;
    aiken_parser_descend(parser);
    const AikenSyntax *operand = parse_unary(parser);
    parser->depth--;
    return wrap(parser, kind == TOKEN_BANG ? AIKEN_SYNTAX_NOT : AIKEN_SYNTAX_NEGATE, operand,
                first);
}

// ---- Binary operators

// An operator with no operand after it is a value of its own. Unless it starts a line, that is
// most likely a mistake, so only a second reading takes it so.
static bool at_binary_operator(Parser *parser, AikenOperator *operation) {
    const AikenToken *token = aiken_parser_token(parser, 0);
    if (!find_operator(token->kind, operation) ||
        (token->starts_line && token->kind == TOKEN_MINUS)) {
        return false;
    }
    if (at_operand(parser, 1) || !(token->starts_line || parser->is_second_reading)) {
        return true;
    }
    aiken_parser_foresee_failure(parser, 1, "an expression");
    return false;
}

static const AikenSyntax *parse_binary(Parser *parser, AikenLevel lowest) {
    const AikenSyntax *left = parse_unary(parser);
    AikenOperator operation;
    while (at_binary_operator(parser, &operation) && operators[operation].level >= lowest) {
        AikenLevel level = operators[operation].level;
        AikenSyntax *chain = aiken_parser_node(parser, AIKEN_SYNTAX_CHAIN, parser->at);
        chain->chain.first = left;
        do {
            parser->at++;
            const AikenSyntax *right = parse_binary(parser, level + 1);
            VEC_PUSH(parser->arena, &chain->chain.links, (AikenSyntaxLink){operation, right});
            chain->span = span_join(left->span, right->span);
        } while (at_binary_operator(parser, &operation) && operators[operation].level == level);
        left = chain;
    }
    return left;
}

static const AikenSyntax *parse_pipeline(Parser *parser) {
    const AikenSyntax *head = parse_binary(parser, AIKEN_LEVEL_OR);
    if (aiken_parser_peek(parser, 0) != TOKEN_PIPE) {
        return head;
    }
    AikenSyntax *node = aiken_parser_node(parser, AIKEN_SYNTAX_PIPELINE, parser->at);
    if (head->kind == AIKEN_SYNTAX_PIPELINE) {
        node->pipeline = head->pipeline;
    } else {
        node->pipeline.on_one_line = !aiken_parser_token(parser, 0)->starts_line;
        VEC_PUSH(parser->arena, &node->pipeline.stages, head);
    }
    while (aiken_parser_accept(parser, TOKEN_PIPE)) {
        VEC_PUSH(parser->arena, &node->pipeline.stages, parse_binary(parser, AIKEN_LEVEL_OR));
    }
    node->span = span_join(head->span, VEC_LAST(node->pipeline.stages)->span);
    return node;
}

static const AikenSyntax *parse_via_operand(Parser *parser) {
    AikenTokenKind kind = aiken_parser_peek(parser, 0);
    if (!is_simple_operand(kind) &&
        (kind != TOKEN_MINUS || aiken_parser_peek(parser, 1) != TOKEN_INTEGER)) {
        aiken_parser_fail(parser, "a name, a literal or a call, as only those may follow `via`");
    }
    return parse_unary(parser);
}

const AikenSyntax *aiken_parse_expression(Parser *parser) {
    AikenTokenKind kind = aiken_parser_peek(parser, 0);
    const AikenSyntax *node = NULL;
    aiken_parser_descend(parser);
    if (parser->setting == IN_VIA) {
        node = parse_via_operand(parser);
    } else if (parser->setting == IN_BODY && kind == TOKEN_TRACE) {
        node = aiken_parse_sequence(parser, NULL);
    } else if (parser->setting == IN_BODY && (kind == TOKEN_FAIL || kind == TOKEN_TODO)) {
        node = aiken_parse_failure(parser);
    } else {
        node = parse_pipeline(parser);
    }
    parser->depth--;
    return node;
}
