// Parses UPLC terms. Scripts nest far deeper than source code does, so the stack is explicit.
#include "cardano/uplc/scanner.h"
#include "cardano/uplc/text.h"

// A term whose closing bracket is yet to come.
typedef struct {
    UplcTerm *term;
    size_t first_child;
} OpenTerm;

typedef struct {
    Scanner scanner;
    Arena *arena;
    bool has_constr;
    VEC(OpenTerm) open;
    UplcTermList children; // of all open terms
    Map binders;           // by name: the innermost lambda binds, so equal names can share one
} Parser;

// Plutus may quote a name in backticks, and follow it with a number: `x-12`.
static UplcBinder *parse_name(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    Str name = scanner_word(scanner);
    if (scanner_peek(scanner) == '`') {
        size_t length = 1 + strcspn(name.data + 1, "` \n");
        name.length = name.data[length] == '`' ? length + 1 : 0;
    }
    if (name.length == 0) {
        return scanner_expected(scanner, "a name");
    }
    if (name.data[name.length] == '-') {
        size_t digits = strspn(name.data + name.length + 1, "0123456789");
        name.length += digits ? 1 + digits : 0;
    }
    scanner_advance(scanner, name.length);
    void **binder = map_slot_str(parser->arena, &parser->binders, name);
    if (!*binder) {
        *binder = uplc_binder(parser->arena, str_copy(parser->arena, name).data);
    }
    return *binder;
}

static UplcBuiltin parse_builtin(Scanner *scanner) {
    Str name = scanner_word(scanner);
    UplcBuiltin builtin = UPLC_ADD_INTEGER;
    if (!uplc_builtin_find(name, &builtin) && !scanner->failed) {
        scanner_expected(scanner, "the name of a builtin");
        Suggestion suggestion = {.wrong = name};
        for (int i = 0; i < UPLC_BUILTIN_COUNT; i++) {
            suggestion_offer(&suggestion, str_from(uplc_builtins[i].name));
        }
        diagnostic_suggest(VEC_LAST(scanner->context->diagnostics), &suggestion);
    }
    scanner_advance(scanner, name.length);
    return builtin;
}

// What follows an opening parenthesis, up to the first subterm.
static void parse_head(Parser *parser, UplcTerm *term) {
    Scanner *scanner = &parser->scanner;
    uint32_t start = scanner->offset;
    if (scanner_accept_word(scanner, "lam")) {
        term->kind = UPLC_LAMBDA;
        term->binder = parse_name(parser);
    } else if (scanner_accept_word(scanner, "con")) {
        term->kind = UPLC_CONSTANT;
        term->constant = scanner_constant(scanner);
    } else if (scanner_accept_word(scanner, "builtin")) {
        term->kind = UPLC_BUILTIN;
        term->builtin = parse_builtin(scanner);
    } else if (scanner_accept_word(scanner, "delay")) {
        term->kind = UPLC_DELAY;
    } else if (scanner_accept_word(scanner, "force")) {
        term->kind = UPLC_FORCE;
    } else if (scanner_accept_word(scanner, "error")) {
        term->kind = UPLC_ERROR;
    } else if (scanner_accept_word(scanner, "constr")) {
        term->kind = UPLC_CONSTR;
    } else if (scanner_accept_word(scanner, "case")) {
        term->kind = UPLC_CASE;
    } else {
        scanner_expected(scanner, "`lam`, `con`, `builtin`, `delay`, `force`, `error`, `constr` "
                                  "or `case`");
    }
    if (term->kind >= UPLC_CONSTR && !parser->has_constr) {
        scanner_fail(scanner, scanner_span(scanner, start),
                     "`constr` and `case` need version 1.1.0");
    }
    if (term->kind == UPLC_CONSTR) {
        term->tag = scanner_natural(scanner, UINT64_MAX, "a tag of at most 64 bits");
    }
}

static void begin_term(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    uint32_t start = scanner->offset;
    UplcTerm *term = ARENA_NEW(parser->arena, UplcTerm);
    if (scanner_accept(scanner, '[')) {
        term->kind = UPLC_APPLY;
    } else if (scanner_accept(scanner, '(')) {
        parse_head(parser, term);
    } else if (scanner_word(scanner).length > 0 || scanner_peek(scanner) == '`') {
        term->binder = parse_name(parser);
    } else {
        scanner_expected(scanner, "a term");
    }
    term->span = scanner_span(scanner, start);
    if (term->kind == UPLC_VARIABLE) {
        VEC_PUSH(parser->arena, &parser->children, term);
    } else {
        VEC_PUSH(parser->arena, &parser->open, (OpenTerm){term, parser->children.count});
    }
}

static bool awaits_subterm(Parser *parser) {
    OpenTerm open = VEC_LAST(parser->open);
    UplcTermKind kind = open.term->kind;
    char closing = kind == UPLC_APPLY ? ']' : ')';
    if (parser->children.count - open.first_child < uplc_child_count(open.term)) {
        return true;
    }
    char next = scanner_peek(&parser->scanner);
    if ((kind == UPLC_APPLY || kind >= UPLC_CONSTR) && next && next != ']' && next != ')') {
        return true;
    }
    scanner_expect(&parser->scanner, closing);
    return false;
}

static void end_term(Parser *parser) {
    OpenTerm open = VEC_POP(&parser->open);
    UplcTerm *term = open.term;
    Span span = scanner_span(&parser->scanner, term->span.start);
    size_t count = parser->children.count - open.first_child;
    UplcTerm **children = count ? parser->children.items + open.first_child : NULL;
    if (term->kind == UPLC_CONSTR) {
        term = uplc_constr(parser->arena, span, term->tag, children, count);
    } else if (count > 0 && term->kind == UPLC_CASE) {
        term = uplc_case(parser->arena, span, children[0], children + 1, count - 1);
    } else if (count > 0 && term->kind == UPLC_APPLY) {
        term = children[0];
        for (size_t i = 1; i < count; i++) {
            term = uplc_apply(parser->arena, span, term, children[i]);
        }
    } else if (count > 0) {
        term->body = children[0];
    }
    term->span = span;
    parser->children.count = open.first_child;
    VEC_PUSH(parser->arena, &parser->children, term);
}

static void parse_term(Parser *parser) {
    begin_term(parser);
    while (!parser->scanner.failed && parser->open.count > 0) {
        if (awaits_subterm(parser)) {
            begin_term(parser);
        } else {
            end_term(parser);
        }
    }
}

static UplcTerm *finish(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    if (scanner->offset < scanner->source->text.length) {
        scanner_expected(scanner, "the end of the text");
    }
    return scanner->failed ? NULL : parser->children.items[0];
}

UplcTerm *uplc_parse_term(Context *context, const Source *source) {
    Parser parser = {scanner_start(context, source), context->arena, .has_constr = true};
    parse_term(&parser);
    return finish(&parser);
}

UplcProgram uplc_parse_program(Context *context, const Source *source) {
    Parser parser = {scanner_start(context, source), context->arena};
    Scanner *scanner = &parser.scanner;
    if (!scanner_accept(scanner, '(') || !scanner_accept_word(scanner, "program")) {
        scanner_expected(scanner, "`(program`");
    }
    uint32_t parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (i > 0) {
            scanner_expect(scanner, '.');
        }
        parts[i] = (uint32_t)scanner_natural(scanner, UINT32_MAX, "a version, such as `1.1.0`");
    }
    UplcVersion version = {parts[0], parts[1], parts[2]};
    parser.has_constr = uplc_version_has_constr(version);
    parse_term(&parser);
    scanner_expect(scanner, ')');
    return (UplcProgram){version, finish(&parser), scanner->first_comment};
}
