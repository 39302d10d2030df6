// The rules for imports and declarations, and recovery from errors between them.
#include "cardano/aiken/syntax/parser.h"

// ---- Imports

static AikenImportedName parse_imported_name(Parser *parser) {
    size_t first = parser->at;
    AikenTokenKind kind =
        aiken_parser_peek(parser, 0) == TOKEN_UPPER_NAME ? TOKEN_UPPER_NAME : TOKEN_NAME;
    AikenImportedName name = {.name = aiken_parser_word(parser, kind)};
    if (aiken_parser_accept(parser, TOKEN_AS)) {
        name.alias = aiken_parser_word(parser, kind);
    }
    name.span = aiken_parser_span(parser, first);
    return name;
}

static void add_import(Parser *parser, AikenImport import) {
    VEC_EACH (earlier, parser->file->imports) {
        if (earlier->path == import.path && earlier->alias.name == import.alias.name) {
            VEC_EACH (name, import.names) {
                VEC_PUSH(parser->arena, &earlier->names, *name);
            }
            return;
        }
    }
    VEC_PUSH(parser->arena, &parser->file->imports, import);
}

static void parse_import(Parser *parser) {
    size_t first = parser->at++;
    Buffer path = {.arena = parser->arena};
    do {
        buffer_add_text(&path, path.length ? "/" : "");
        buffer_add(&path, name_str(aiken_parser_word(parser, TOKEN_NAME).name));
    } while (aiken_parser_accept(parser, TOKEN_SLASH));
    AikenImport import = {.path = name_intern(parser->context, buffer_str(&path))};
    if (aiken_parser_accept(parser, TOKEN_DOT)) {
        aiken_parser_expect(parser, TOKEN_LEFT_BRACE);
        while (aiken_parser_more(parser, import.names.count, TOKEN_RIGHT_BRACE)) {
            VEC_PUSH(parser->arena, &import.names, parse_imported_name(parser));
        }
    }
    if (aiken_parser_accept(parser, TOKEN_AS)) {
        import.alias = aiken_parser_word(parser, TOKEN_NAME);
    }
    import.span = aiken_parser_span(parser, first);
    if (parser->file->declarations.count > 0) {
        diagnostic_error(parser->context, import.span, "imports come before all declarations");
    }
    if (!parser->is_stuck) {
        add_import(parser, import);
    }
}

// ---- Types

static AikenDecorator parse_decorator(Parser *parser) {
    size_t first = parser->at++;
    AikenDecorator decorator = {.is_list = aiken_parser_word_is(parser, 0, "list")};
    if (!decorator.is_list && !aiken_parser_word_is(parser, 0, "tag")) {
        aiken_parser_fail(parser, "`tag` or `list`");
    }
    aiken_parser_expect(parser, TOKEN_NAME);
    if (!decorator.is_list) {
        aiken_parser_expect(parser, TOKEN_LEFT_PAREN);
        Span span = aiken_parser_token_span(parser, parser->at);
        AikenInteger tag = aiken_parse_integer(parser);
        decorator.notation = tag.notation;
        if (!bigint_to_u64(tag.value, &decorator.tag)) {
            diagnostic_error(parser->context, span, "a tag must fit in 64 bits");
        }
        aiken_parser_expect(parser, TOKEN_RIGHT_PAREN);
    }
    decorator.span = aiken_parser_span(parser, first);
    return decorator;
}

static AikenDecoratorList parse_decorators(Parser *parser) {
    AikenDecoratorList decorators = {0};
    while (aiken_parser_peek(parser, 0) == TOKEN_AT) {
        VEC_PUSH(parser->arena, &decorators, parse_decorator(parser));
    }
    return decorators;
}

// After the opening token.
static void parse_fields(Parser *parser, AikenSyntaxConstructor *constructor,
                         AikenTokenKind closing) {
    while (aiken_parser_more(parser, constructor->fields.count, closing)) {
        size_t first = parser->at;
        AikenSyntaxField field = {0};
        if (closing == TOKEN_RIGHT_BRACE) {
            field.label = aiken_parser_word(parser, TOKEN_NAME);
            aiken_parser_expect(parser, TOKEN_COLON);
        }
        field.annotation = aiken_parse_annotation(parser);
        field.span = aiken_parser_span(parser, first);
        VEC_PUSH(parser->arena, &constructor->fields, field);
    }
}

static AikenSyntaxConstructor parse_constructor(Parser *parser) {
    size_t first = parser->at;
    AikenSyntaxConstructor constructor = {.decorators = parse_decorators(parser)};
    constructor.name = aiken_parser_word(parser, TOKEN_UPPER_NAME);
    if (aiken_parser_accept(parser, TOKEN_LEFT_BRACE)) {
        parse_fields(parser, &constructor, TOKEN_RIGHT_BRACE);
    } else if (aiken_parser_accept(parser, TOKEN_LEFT_PAREN)) {
        parse_fields(parser, &constructor, TOKEN_RIGHT_PAREN);
    }
    constructor.span = aiken_parser_span(parser, first);
    return constructor;
}

static void parse_constructors(Parser *parser, AikenDeclaration *type) {
    size_t first = parser->at;
    aiken_parser_expect(parser, TOKEN_LEFT_BRACE);
    while (aiken_parser_peek(parser, 0) == TOKEN_AT ||
           aiken_parser_peek(parser, 0) == TOKEN_UPPER_NAME) {
        VEC_PUSH(parser->arena, &type->constructors, parse_constructor(parser));
    }
    type->is_record = type->constructors.count == 0;
    if (type->is_record) {
        AikenSyntaxConstructor record = {.name = type->name};
        parse_fields(parser, &record, TOKEN_RIGHT_BRACE);
        record.span = aiken_parser_span(parser, first);
        VEC_PUSH(parser->arena, &type->constructors, record);
    } else if (!aiken_parser_accept(parser, TOKEN_RIGHT_BRACE)) {
        aiken_parser_fail(parser, "a constructor or `}`");
    }
}

static void parse_type(Parser *parser, AikenDeclaration *type, size_t first) {
    type->is_opaque = aiken_parser_accept(parser, TOKEN_OPAQUE);
    aiken_parser_expect(parser, TOKEN_TYPE);
    type->name = aiken_parser_word(parser, TOKEN_UPPER_NAME);
    if (aiken_parser_accept(parser, TOKEN_LESS)) {
        while (aiken_parser_more(parser, type->type_parameters.count, TOKEN_GREATER)) {
            VEC_PUSH(parser->arena, &type->type_parameters, aiken_parser_word(parser, TOKEN_NAME));
        }
    }
    type->head = aiken_parser_span(parser, first);
    if (!type->is_opaque && type->decorators.count == 0 &&
        aiken_parser_accept(parser, TOKEN_EQUAL)) {
        type->kind = AIKEN_DECLARE_ALIAS;
        type->annotation = aiken_parse_annotation(parser);
    } else {
        type->kind = AIKEN_DECLARE_TYPE;
        parse_constructors(parser, type);
    }
}

// ---- Functions

static AikenExpectation parse_expectation(Parser *parser) {
    if (!aiken_parser_accept(parser, TOKEN_FAIL)) {
        return AIKEN_MUST_PASS;
    }
    return aiken_parser_accept(parser, TOKEN_ONCE) ? AIKEN_MUST_FAIL_ONCE : AIKEN_MUST_FAIL;
}

// A function, test, benchmark or handler, from its name on.
static void parse_function(Parser *parser, AikenDeclaration *function, size_t first) {
    bool is_test = function->kind == AIKEN_DECLARE_TEST || function->kind == AIKEN_DECLARE_BENCH;
    bool is_fallback =
        function->kind == AIKEN_DECLARE_HANDLER && aiken_parser_peek(parser, 0) == TOKEN_ELSE;
    function->name = aiken_parser_word(parser, is_fallback ? TOKEN_ELSE : TOKEN_NAME);
    function->parameters =
        aiken_parse_parameters(parser, is_test ? PARAMETERS_VIA : PARAMETERS_LABELLED);
    if (is_test) {
        function->expectation = parse_expectation(parser);
    } else if (aiken_parser_accept(parser, TOKEN_ARROW)) {
        function->annotation = aiken_parse_annotation(parser);
    }
    function->head = aiken_parser_span(parser, first);
    aiken_parser_expect(parser, TOKEN_LEFT_BRACE);
    if (aiken_parser_accept(parser, TOKEN_RIGHT_BRACE)) {
        function->body = aiken_parser_node(parser, AIKEN_SYNTAX_TODO, first);
    } else {
        function->body = aiken_parse_sequence(parser, NULL);
        aiken_parser_expect(parser, TOKEN_RIGHT_BRACE);
    }
    function->span = aiken_parser_span(parser, first);
}

static AikenDeclaration *parse_handler(Parser *parser) {
    AikenDeclaration *handler = ARENA_MAKE(parser->arena, AikenDeclaration,
                                           .kind = AIKEN_DECLARE_HANDLER, .is_public = true);
    parse_function(parser, handler, parser->at);
    return handler;
}

// else(_) { fail }
static AikenDeclaration *implicit_fallback(Parser *parser, Span span) {
    Arena *arena = parser->arena;
    AikenDeclaration *handler =
        ARENA_MAKE(arena, AikenDeclaration, .kind = AIKEN_DECLARE_HANDLER, .span = span,
                   .head = span, .is_public = true, .is_implicit = true);
    handler->name = (AikenWord){name_from(parser->context, "else"), span};
    handler->body = ARENA_MAKE(arena, AikenSyntax, AIKEN_SYNTAX_FAIL, span, .operand = NULL);
    const Name *discard = name_from(parser->context, "_");
    const AikenSyntaxPattern *pattern =
        ARENA_MAKE(arena, AikenSyntaxPattern, AIKEN_SYNTAX_PATTERN_DISCARD, span, .name = discard);
    VEC_PUSH(arena, &handler->parameters, (AikenBinder){.span = span, .pattern = pattern});
    return handler;
}

static void parse_validator(Parser *parser, AikenDeclaration *validator, size_t first) {
    validator->kind = AIKEN_DECLARE_VALIDATOR;
    validator->name = aiken_parser_word(parser, TOKEN_NAME);
    if (aiken_parser_peek(parser, 0) == TOKEN_LEFT_PAREN) {
        validator->parameters = aiken_parse_parameters(parser, PARAMETERS_LABELLED);
    }
    validator->head = aiken_parser_span(parser, first);
    aiken_parser_expect(parser, TOKEN_LEFT_BRACE);
    while (aiken_parser_peek(parser, 0) == TOKEN_NAME) {
        VEC_PUSH(parser->arena, &validator->handlers, parse_handler(parser));
    }
    bool has_fallback = aiken_parser_peek(parser, 0) == TOKEN_ELSE;
    VEC_PUSH(parser->arena, &validator->handlers,
             has_fallback ? parse_handler(parser) : implicit_fallback(parser, validator->head));
    if (!aiken_parser_accept(parser, TOKEN_RIGHT_BRACE)) {
        aiken_parser_fail(parser, has_fallback ? "`}`, as `else` comes last" : "a handler or `}`");
    }
}

static void parse_constant(Parser *parser, AikenDeclaration *constant, size_t first) {
    constant->kind = AIKEN_DECLARE_CONSTANT;
    constant->name = aiken_parser_word(parser, TOKEN_NAME);
    if (aiken_parser_accept(parser, TOKEN_COLON)) {
        constant->annotation = aiken_parse_annotation(parser);
    }
    constant->head = aiken_parser_span(parser, first);
    aiken_parser_expect(parser, TOKEN_EQUAL);
    parser->setting = IN_CONSTANT;
    constant->body = aiken_parse_sequence(parser, NULL);
    parser->setting = IN_BODY;
}

static AikenDeclaration *parse_declaration(Parser *parser) {
    size_t first = parser->at;
    AikenDeclaration *declaration = ARENA_NEW(parser->arena, AikenDeclaration);
    declaration->decorators = parse_decorators(parser);
    declaration->is_public = aiken_parser_accept(parser, TOKEN_PUB);
    AikenTokenKind kind = aiken_parser_peek(parser, 0);
    bool is_bare = parser->at == first;
    if (kind == TOKEN_TYPE || kind == TOKEN_OPAQUE || declaration->decorators.count > 0) {
        parse_type(parser, declaration, first);
    } else if (aiken_parser_accept(parser, TOKEN_FN)) {
        parse_function(parser, declaration, first);
    } else if (aiken_parser_accept(parser, TOKEN_CONST)) {
        parse_constant(parser, declaration, first);
    } else if (is_bare && aiken_parser_accept(parser, TOKEN_VALIDATOR)) {
        parse_validator(parser, declaration, first);
    } else if (is_bare && (aiken_parser_accept(parser, TOKEN_TEST) ||
                           aiken_parser_accept(parser, TOKEN_BENCH))) {
        declaration->kind = kind == TOKEN_TEST ? AIKEN_DECLARE_TEST : AIKEN_DECLARE_BENCH;
        parse_function(parser, declaration, first);
    } else {
        aiken_parser_fail(parser, is_bare ? "a declaration" : "`fn`, `const` or `type`");
    }
    declaration->span = aiken_parser_span(parser, first);
    return declaration;
}

// ---- Recovery

static Label describe_failure(const Parser *parser, Failure failure) {
    AikenTokenKind kind = parser->tokens.items[failure.at].kind;
    Span span = aiken_parser_token_span(parser, failure.at);
    bool is_word = kind >= TOKEN_NAME && kind <= TOKEN_ORDINAL;
    Str found = is_word ? str_format(parser->arena, "`%.*s`", STR_ARG(span_text(span)))
                        : str_from(aiken_token_description(kind));
    Str text = str_format(parser->arena, "expected %s, found %s", failure.expected, found.data);
    return (Label){span, text.data};
}

static Label describe_slip(const Parser *parser) {
    size_t previous = parser->failure.at - 1;
    if (!aiken_token_is_operator(parser->tokens.items[previous].kind)) {
        return describe_failure(parser, parser->failure);
    }
    Span span = aiken_parser_token_span(parser, previous);
    Str text = str_format(parser->arena, "`%.*s` has no right operand", STR_ARG(span_text(span)));
    return (Label){span, text.data};
}

static bool is_reported(const Parser *parser, size_t token) {
    return parser->tokens.items[token].kind == TOKEN_INVALID;
}

// The error stands on the line of the token `blamed`, and points from there at the mistake.
static void report_failure(Parser *parser, size_t blamed) {
    Failure failure = parser->failure;
    Label mistake = describe_failure(parser, failure);
    Span span = aiken_parser_token_span(parser, blamed);
    unsigned line = source_position(span.source, mistake.span.start).line;
    Diagnostic *error = NULL;
    if (source_position(span.source, span.start).line == line) {
        error = diagnostic_error(parser->context, mistake.span, "%s", mistake.text);
    } else {
        error = diagnostic_error(parser->context, span, "%s on line %u", mistake.text, line);
        diagnostic_label(error, span,
                         blamed < failure.at ? "in the code that starts here"
                                             : "which leaves this out of place");
        diagnostic_label(error, mistake.span, "expected %s", failure.expected);
    }
    size_t previous = failure.at ? failure.at - 1 : 0;
    Span before = aiken_parser_token_span(parser, previous);
    if (source_position(span.source, before.end).line < line && previous != blamed) {
        diagnostic_label(error, before, "after this");
    }
    Str word = span_text(mistake.span);
    if (aiken_is_keyword(word) && parser->tokens.items[failure.at].kind > TOKEN_AT &&
        (strcmp(failure.expected, "a name") == 0 || strcmp(failure.expected, "a pattern") == 0)) {
        diagnostic_hint(error, "`%.*s` is a keyword", STR_ARG(word));
    }
}

static bool starts_declaration(const Parser *parser, const AikenToken *token) {
    if (token->start > 0 && parser->file->source->text.data[token->start - 1] != '\n') {
        return token->kind == TOKEN_END;
    }
    switch (token->kind) {
    case TOKEN_END:
    case TOKEN_USE:
    case TOKEN_AT:
    case TOKEN_PUB:
    case TOKEN_OPAQUE:
    case TOKEN_TYPE:
    case TOKEN_FN:
    case TOKEN_CONST:
    case TOKEN_TEST:
    case TOKEN_BENCH:
    case TOKEN_VALIDATOR:
        return true;
    default:
        return false;
    }
}

// Goes on at the next declaration that starts in the first column.
static void recover(Parser *parser, size_t first, size_t blamed) {
    if (!is_reported(parser, parser->failure.at)) {
        report_failure(parser, blamed);
    }
    parser->at = MAX(parser->at, first + 1);
    while (!starts_declaration(parser, &parser->tokens.items[parser->at])) {
        parser->at++;
    }
    parser->is_stuck = false;
}

static AikenDeclaration *parse_declaration_or_recover(Parser *parser) {
    Attempt start = aiken_parser_attempt(parser);
    AikenDeclaration *declaration = parse_declaration(parser);
    if (!parser->is_stuck) {
        return declaration;
    }
    Parser second = *parser;
    aiken_parser_rewind(&second, start);
    second.is_second_reading = true;
    second.failure = start.failure;
    AikenDeclaration *other = parse_declaration(&second);
    parser->reread_count = second.reread_count;
    if (!second.is_stuck) {
        other->slip = describe_slip(parser);
        parser->at = second.at;
        parser->is_stuck = false;
        return other;
    }
    // Lesser errors in a declaration that does not parse often follow from that.
    diagnostic_truncate(parser->context, start.diagnostic_count);
    bool is_placed = aiken_parser_may_give_up(&second) && !is_reported(parser, second.failure.at);
    recover(parser, start.at, is_placed ? second.failure.at : parser->failure.at);
    return declaration;
}

static bool belongs_in_library(const AikenDeclaration *declaration) {
    return declaration->kind != AIKEN_DECLARE_TEST && declaration->kind != AIKEN_DECLARE_BENCH &&
           declaration->kind != AIKEN_DECLARE_VALIDATOR;
}

AikenFile *aiken_parse(Context *context, const Source *source, bool library_only) {
    size_t error_count = context->error_count;
    Arena *scratch = arena_create_child(context->arena);
    AikenFile *file = ARENA_MAKE(context->arena, AikenFile, .source = source);
    Parser parser = {.context = context, .arena = context->arena, .file = file};
    parser.tokens = aiken_lex(context, scratch, file);
    while (aiken_parser_peek(&parser, 0) != TOKEN_END) {
        size_t first = parser.at;
        parser.failure = (Failure){0};
        if (aiken_parser_peek(&parser, 0) == TOKEN_USE) {
            parse_import(&parser);
            if (parser.is_stuck) {
                recover(&parser, first, parser.failure.at);
            }
            continue;
        }
        AikenDeclaration *declaration = parse_declaration_or_recover(&parser);
        bool is_named = declaration->name.name && declaration->name.name->length > 0;
        if (is_named && (!library_only || belongs_in_library(declaration))) {
            VEC_PUSH(parser.arena, &file->declarations, declaration);
        }
    }
    arena_destroy(scratch);
    aiken_attach_docs(context->arena, file);
    file->has_errors = context->error_count > error_count;
    return file;
}

bool aiken_report_slips(Context *context, const AikenFile *file) {
    size_t error_count = context->error_count;
    VEC_EACH (declaration, file->declarations) {
        Label slip = (*declaration)->slip;
        if (slip.text) {
            diagnostic_error(context, slip.span, "%s", slip.text);
        }
    }
    return context->error_count > error_count;
}
