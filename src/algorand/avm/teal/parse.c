// Parses TEAL into instructions. After a mistake it goes on with the next statement.
#include "algorand/avm/teal/address.h"
#include "algorand/avm/teal/constants.h"

typedef struct {
    Span span;
    uint32_t instruction;
    uint32_t position; // among its targets
} LabelUse;

typedef struct {
    Span span;
    uint32_t instruction;
} LabelDefinition;

typedef struct {
    Context *context;
    Arena *arena;
    const AvmTemplates *templates;
    AvmProgram *program;
    VEC(Span) words; // of the statement in hand
    size_t next;
    Map labels;
    VEC(LabelUse) label_uses;
    VEC(uint32_t) loose_constants;
    bool has_salt_pragma;
} Parser;

static size_t words_left(const Parser *parser) {
    return parser->words.count - parser->next;
}

static Span take_word(Parser *parser) {
    return parser->words.items[parser->next++];
}

static bool names_an_encoding(Str word) {
    return str_is(word, "base64") || str_is(word, "b64") || str_is(word, "base32") ||
           str_is(word, "b32");
}

static AvmValue parse_template(Parser *parser, Span word, bool bytes) {
    const AvmTemplates *templates = parser->templates;
    Str name = span_text(word);
    const AvmValue *value = templates ? map_get_str(&templates->values, name) : NULL;
    if (!value && !(templates && templates->zero_by_default)) {
        diagnostic_error(parser->context, word, "the template variable `%.*s` has no value",
                         STR_ARG(name));
    } else if (value && value->is_bytes != bytes) {
        diagnostic_error(parser->context, word, "the template variable `%.*s` must be %s",
                         STR_ARG(name), bytes ? "bytes" : "an integer");
    }
    return value ? *value : (AvmValue){bytes};
}

static AvmValue parse_constant(Parser *parser, bool bytes) {
    Span word = take_word(parser);
    Str text = span_text(word);
    if (bytes && names_an_encoding(text) && words_left(parser)) {
        Span content = take_word(parser);
        text = str_format(parser->arena, "%.*s(%.*s)", STR_ARG(text), STR_ARG(span_text(content)));
        word = span_join(word, content);
    }
    AvmValue value = {bytes};
    if (bytes ? teal_parse_bytes(parser->arena, text, &value.bytes)
              : teal_parse_integer(parser->arena, text, &value.integer)) {
        if (value.bytes.length > AVM_MAX_BYTES) {
            diagnostic_error(parser->context, word, "a constant may hold at most %d bytes",
                             AVM_MAX_BYTES);
        }
        return value;
    }
    // The prefix is a convention, which compilers let their users change.
    if ((text.data[0] | 0x20) >= 'a' && (text.data[0] | 0x20) <= 'z' &&
        str_find(text, STR("(")) < 0) {
        return parse_template(parser, word, bytes);
    }
    diagnostic_error(parser->context, word,
                     bytes ? "expected bytes: 0x and hex, a quoted string, or base64(...)"
                           : "expected an integer from 0 to 2^64 - 1");
    return value;
}

static uint8_t parse_byte(Parser *parser, bool is_signed) {
    Span word = take_word(parser);
    Str text = span_text(word);
    bool negative = is_signed && text.data[0] == '-';
    uint64_t magnitude = 0;
    uint64_t most = is_signed ? (uint64_t)INT8_MAX + negative : UINT8_MAX;
    if (!teal_parse_integer(parser->arena, str_slice(text, negative, text.length), &magnitude) ||
        magnitude > most) {
        diagnostic_error(parser->context, word, "expected an integer from %s",
                         is_signed ? "-128 to 127" : "0 to 255");
    }
    return (uint8_t)(negative ? -magnitude : magnitude);
}

static uint8_t parse_field(Parser *parser, AvmOp op) {
    Span word = take_word(parser);
    const AvmField *field = avm_field_named(avm_opcodes[op].fields, span_text(word));
    if (field && avm_field_suits(field, op, parser->program->version)) {
        return field->code;
    }
    Diagnostic *error =
        diagnostic_error(parser->context, word, "`%s` has no field `%.*s` in version %u",
                         avm_opcodes[op].name, STR_ARG(span_text(word)), parser->program->version);
    Suggestion suggestion = {.wrong = span_text(word)};
    for (unsigned code = 0; (field = avm_field_with_code(avm_opcodes[op].fields, code)); code++) {
        suggestion_offer(&suggestion, str_from(field->name));
    }
    diagnostic_suggest(error, &suggestion);
    return 0;
}

static void parse_operand(Parser *parser, AvmInstruction *instruction, char sort) {
    if (sort == 'l') {
        LabelUse use = {take_word(parser), (uint32_t)parser->program->instructions.count,
                        (uint32_t)instruction->targets.count};
        VEC_PUSH(parser->arena, &parser->label_uses, use);
        VEC_PUSH(parser->arena, &instruction->targets, 0);
    } else {
        VEC_PUSH(parser->arena, &instruction->constants, parse_constant(parser, sort == 'b'));
    }
}

static void parse_immediates(Parser *parser, AvmInstruction *instruction) {
    const char *sorts = avm_opcodes[instruction->op].immediates;
    size_t i = 0;
    if (sorts[0] == 'L' || sorts[0] == 'I' || sorts[0] == 'B') {
        while (words_left(parser)) {
            parse_operand(parser, instruction, (char)(sorts[0] | 0x20));
        }
        return;
    }
    for (; sorts[i] && words_left(parser); i++) {
        if (sorts[i] == 'f') {
            instruction->immediates[i] = parse_field(parser, instruction->op);
        } else if (sorts[i] == 'u' || sorts[i] == 's') {
            instruction->immediates[i] = parse_byte(parser, sorts[i] == 's');
        } else {
            parse_operand(parser, instruction, sorts[i]);
        }
    }
    if (sorts[i] || words_left(parser)) {
        diagnostic_error(parser->context, instruction->span, "`%s` takes %zu immediate%s",
                         avm_opcodes[instruction->op].name, strlen(sorts),
                         strlen(sorts) == 1 ? "" : "s");
    }
}

// Some names stand for another instruction, according to the count of their immediates.
static AvmOp find_op(Str name, size_t immediates) {
    static const struct {
        const char *name;
        size_t immediates;
        AvmOp op;
    } aliases[] = {
        {"txn", 2, AVM_TXNA},         {"gtxn", 3, AVM_GTXNA},       {"gtxns", 2, AVM_GTXNSA},
        {"itxn", 2, AVM_ITXNA},       {"gitxn", 3, AVM_GITXNA},     {"extract", 0, AVM_EXTRACT3},
        {"replace", 0, AVM_REPLACE3}, {"replace", 1, AVM_REPLACE2},
    };
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        if (aliases[i].immediates == immediates && str_is(name, aliases[i].name)) {
            return aliases[i].op;
        }
    }
    return avm_op_named(name);
}

// `addr` and `method`, each of which pushes the bytes that its one word stands for.
static void parse_named_bytes(Parser *parser, AvmInstruction *instruction, bool is_address) {
    Str word = words_left(parser) == 1 ? span_text(take_word(parser)) : STR("");
    Str bytes = STR("");
    if (is_address ? !avm_address_parse(parser->arena, word, &bytes)
                   : !teal_parse_bytes(parser->arena, word, &bytes)) {
        diagnostic_error(parser->context, instruction->span, "expected %s",
                         is_address ? "one address, with a right checksum"
                                    : "one method signature, in quotes");
    }
    VEC_PUSH(parser->arena, &instruction->constants,
             AVM_BYTES(is_address ? bytes : avm_selector(parser->arena, bytes)));
}

static void reject_name(Parser *parser, Span word) {
    Suggestion suggestion = {.wrong = span_text(word)};
    for (AvmOp op = 0; op < AVM_OP_COUNT; op++) {
        suggestion_offer(&suggestion, str_from(avm_opcodes[op].name));
    }
    diagnostic_suggest(diagnostic_error(parser->context, word, "there is no instruction `%.*s`",
                                        STR_ARG(span_text(word))),
                       &suggestion);
}

static void parse_instruction(Parser *parser) {
    Span word = take_word(parser);
    Str name = span_text(word);
    AvmInstruction instruction = {find_op(name, words_left(parser)),
                                  .span = span_join(word, VEC_LAST(parser->words))};
    bool named_bytes = str_is(name, "addr") || str_is(name, "method");
    if (named_bytes || str_is(name, "byte") || str_is(name, "int")) {
        instruction.op = str_is(name, "int") ? AVM_PUSHINT : AVM_PUSHBYTES;
        VEC_PUSH(parser->arena, &parser->loose_constants,
                 (uint32_t)parser->program->instructions.count);
    } else if (instruction.op == AVM_OP_COUNT) {
        reject_name(parser, word);
        return;
    } else if (avm_opcodes[instruction.op].version > parser->program->version) {
        diagnostic_error(parser->context, word,
                         "`%.*s` needs version %u, and this program has version %u", STR_ARG(name),
                         avm_opcodes[instruction.op].version, parser->program->version);
        return;
    }
    if (named_bytes) {
        parse_named_bytes(parser, &instruction, str_is(name, "addr"));
    } else {
        parse_immediates(parser, &instruction);
    }
    teal_shorten(&instruction);
    VEC_PUSH(parser->arena, &parser->program->instructions, instruction);
}

static void parse_directive(Parser *parser) {
    Span whole = span_join(parser->words.items[0], VEC_LAST(parser->words));
    bool is_pragma =
        parser->words.count == 3 && str_is(span_text(parser->words.items[0]), "#pragma");
    Str name = is_pragma ? span_text(parser->words.items[1]) : STR("");
    Str value = span_text(VEC_LAST(parser->words));
    bool is_boolean = str_is(value, "true") || str_is(value, "false");
    uint64_t version;
    if (str_is(name, "version")) {
        if (parser->program->version || !teal_parse_integer(parser->arena, value, &version) ||
            version < AVM_OLDEST_VERSION || version > AVM_NEWEST_VERSION) {
            diagnostic_error(parser->context, whole,
                             "a program states one version, from %d to %d, before its instructions",
                             AVM_OLDEST_VERSION, AVM_NEWEST_VERSION);
            version = AVM_NEWEST_VERSION;
        }
        parser->program->version = (unsigned)version;
    } else if (str_is(name, "autosalt") && is_boolean) {
        parser->has_salt_pragma = true;
        parser->program->salted = str_is(value, "true");
    } else if (str_is(span_text(parser->words.items[0]), "#define")) {
        diagnostic_unsupported(parser->context, whole, "`#define`");
    } else if (!str_is(name, "typetrack") || !is_boolean) {
        diagnostic_error(
            parser->context, whole,
            "expected `#pragma` and `version`, `autosalt` or `typetrack`, with its value");
    }
}

static void define_label(Parser *parser, Span word) {
    word.end--;
    void **slot = map_slot_str(parser->arena, &parser->labels, span_text(word));
    if (*slot) {
        Diagnostic *error = diagnostic_error(parser->context, word, "this label is defined twice");
        diagnostic_label(error, ((LabelDefinition *)*slot)->span, "first here");
    }
    *slot = ARENA_MAKE(parser->arena, LabelDefinition, word,
                       (uint32_t)parser->program->instructions.count);
}

static void parse_statement(Parser *parser) {
    if (parser->words.count && span_text(parser->words.items[0]).data[0] == '#') {
        parse_directive(parser);
        return;
    }
    parser->next = 0;
    if (words_left(parser) && str_ends_with(span_text(parser->words.items[0]), STR(":"))) {
        define_label(parser, take_word(parser));
    }
    if (words_left(parser) && !parser->program->version) {
        diagnostic_error(parser->context, parser->words.items[parser->next],
                         "a program starts with `#pragma version N`");
        parser->program->version = AVM_NEWEST_VERSION;
    }
    if (words_left(parser)) {
        parse_instruction(parser);
    }
}

// Base-64 text may hold the two slashes that elsewhere start a comment.
static bool at_comment(const Parser *parser, const char *word, const char *at) {
    if (at[0] != '/' || at[1] != '/') {
        return false;
    }
    bool follows_encoding =
        parser->words.count && names_an_encoding(span_text(VEC_LAST(parser->words)));
    const char *open = memchr(word, '(', (size_t)(at - word));
    return !follows_encoding && (!open || at[-1] == ')');
}

static const char *word_end(const Parser *parser, const char *word, const char *end) {
    bool quoted = false;
    const char *at = word;
    for (; at < end && *at != '\n'; at++) {
        if (!quoted && (*at == ' ' || *at == '\t' || *at == ';' || at_comment(parser, word, at))) {
            break;
        }
        quoted ^= *at == '"';
        at += quoted && *at == '\\' && at + 1 < end && at[1] != '\n';
    }
    return at;
}

static void parse_text(Parser *parser, const Source *source) {
    const char *start = source->text.data;
    const char *end = start + source->text.length;
    for (const char *at = start; at <= end;) {
        const char *after = word_end(parser, at, end);
        if (after > at) {
            VEC_PUSH(parser->arena, &parser->words,
                     (Span){source, (uint32_t)(at - start), (uint32_t)(after - start)});
            at = after;
        } else if (*at == '/') {
            after = memchr(at, '\n', (size_t)(end - at));
            at = after ? after : end;
        } else if (*at++ != ' ' && at[-1] != '\t') {
            parse_statement(parser);
            parser->words.count = 0;
        }
    }
}

static void resolve_labels(Parser *parser) {
    VEC_EACH (use, parser->label_uses) {
        const LabelDefinition *label = map_get_str(&parser->labels, span_text(use->span));
        if (label) {
            parser->program->instructions.items[use->instruction].targets.items[use->position] =
                label->instruction;
        } else {
            diagnostic_error(parser->context, use->span, "there is no label `%.*s`",
                             STR_ARG(span_text(use->span)));
        }
    }
}

static bool could_be_a_logic_signature(const AvmProgram *program) {
    VEC_EACH (instruction, program->instructions) {
        if (avm_opcodes[instruction->op].mode == AVM_MODE_APPLICATION) {
            return false;
        }
    }
    return true;
}

bool teal_parse(Context *context, const Source *source, const AvmTemplates *templates,
                AvmProgram *program) {
    enum {
        DEFAULT_SALT_VERSION = 13
    };
    size_t earlier_errors = context->error_count;
    *program = (AvmProgram){0};
    Parser parser = {context, context->arena, templates, program};
    parse_text(&parser, source);
    resolve_labels(&parser);
    if (!program->version) {
        diagnostic_error(context, (Span){source}, "a program starts with `#pragma version N`");
    }
    if (context->error_count > earlier_errors) {
        return false;
    }
    teal_pool_constants(parser.arena, program, parser.loose_constants.items,
                        parser.loose_constants.count);
    if (!parser.has_salt_pragma) {
        program->salted =
            program->version >= DEFAULT_SALT_VERSION && could_be_a_logic_signature(program);
    }
    return true;
}
