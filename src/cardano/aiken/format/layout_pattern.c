// The layout of bracketed lists, literals, annotations, patterns and parameters.
#include "cardano/aiken/format/formatter.h"

static const struct {
    const char *opening;
    const char *flat_opening;
    const char *padding;
    const char *closing;
} bracket_texts[] = {
    [BRACKETS_ROUND] = {"(", "(", "", ")"},    [BRACKETS_CURLY] = {" {", " { ", " ", "}"},
    [BRACKETS_ANGLE] = {"<", "<", "", ">"},    [BRACKETS_SQUARE] = {"[", "[", "", "]"},
    [BRACKETS_IMPORT] = {".{", ".{", "", "}"},
};

void aiken_layout_item(Formatter *formatter, Brackets brackets, size_t index) {
    if (index == 0) {
        pretty_open(formatter->pretty, PRETTY_NEST);
        pretty_break(formatter->pretty, bracket_texts[brackets].opening,
                     bracket_texts[brackets].flat_opening);
    } else {
        pretty_break(formatter->pretty, ",", ", ");
    }
}

void aiken_layout_list_item(Formatter *formatter, Brackets brackets, size_t index, bool fills) {
    if (fills && index > 0) {
        pretty_fill(formatter->pretty, ",", ", ");
    } else {
        aiken_layout_item(formatter, brackets, index);
    }
}

void aiken_layout_end(Formatter *formatter, Brackets brackets, size_t count, bool has_last_comma) {
    if (count == 0) {
        pretty_text(formatter->pretty, brackets == BRACKETS_SQUARE ? "[]" : "()");
        return;
    }
    pretty_close(formatter->pretty, 1);
    pretty_break(formatter->pretty, has_last_comma ? "," : "", bracket_texts[brackets].padding);
    pretty_text(formatter->pretty, bracket_texts[brackets].closing);
}

void aiken_layout_name(Formatter *formatter, const Name *name, const char *suffix) {
    if (name) {
        pretty_str(formatter->pretty, name_str(name));
        pretty_text(formatter->pretty, suffix);
    }
}

// ---- Literals

void aiken_layout_integer(Formatter *formatter, AikenInteger integer) {
    Pretty *pretty = formatter->pretty;
    bool is_hexadecimal = integer.notation == AIKEN_HEXADECIMAL;
    Str digits = bigint_format(pretty->arena, integer.value, is_hexadecimal ? 16 : 10);
    size_t start = bigint_sign(integer.value) < 0;
    pretty_str(pretty, str_slice(digits, 0, start));
    pretty_text(pretty, is_hexadecimal ? "0x" : "");
    while (integer.notation == AIKEN_GROUPED && digits.length - start > 3) {
        size_t end = start + (digits.length - start - 1) % 3 + 1;
        pretty_str(pretty, str_slice(digits, start, end));
        pretty_text(pretty, "_");
        start = end;
    }
    pretty_str(pretty, str_slice(digits, start, digits.length));
}

static void layout_quoted(Formatter *formatter, Str text) {
    pretty_str(formatter->pretty, aiken_quote(formatter->pretty->arena, text));
}

void aiken_layout_string(Formatter *formatter, Str text) {
    pretty_open(formatter->pretty, str_find(text, STR("\n")) >= 0 ? PRETTY_BROKEN : PRETTY_PLAIN);
    pretty_text(formatter->pretty, "@");
    layout_quoted(formatter, text);
    pretty_close(formatter->pretty, 1);
}

void aiken_layout_bytes(Formatter *formatter, const AikenBytes *bytes) {
    static const char *const prefixes[] = {"#", "#<Bls12_381, G1>", "#<Bls12_381, G2>"};
    Pretty *pretty = formatter->pretty;
    if (bytes->form == AIKEN_BYTES_TEXT) {
        layout_quoted(formatter, bytes->value);
        return;
    }
    pretty_open(pretty, PRETTY_GROUP);
    pretty_text(pretty, prefixes[bytes->curve]);
    if (bytes->form == AIKEN_BYTES_HEX) {
        layout_quoted(formatter, str_to_hex(pretty->arena, bytes->value));
    } else {
        const char *form = bytes->notation == AIKEN_HEXADECIMAL ? "0x%02x" : "%u";
        for (size_t i = 0; i < bytes->value.length; i++) {
            aiken_layout_item(formatter, BRACKETS_SQUARE, i);
            int open = aiken_comments_lead_at(formatter, bytes->offsets ? bytes->offsets[i] : 0);
            pretty_str(pretty,
                       str_format(pretty->arena, form, (unsigned char)bytes->value.data[i]));
            pretty_close(pretty, open);
        }
        aiken_layout_end(formatter, BRACKETS_SQUARE, bytes->value.length, true);
    }
    pretty_close(pretty, 1);
}

// ---- Annotations

static void layout_annotations(Formatter *formatter, AikenAnnotationList items, Brackets brackets) {
    for (size_t i = 0; i < items.count; i++) {
        aiken_layout_item(formatter, brackets, i);
        aiken_layout_annotation(formatter, items.items[i]);
    }
    aiken_layout_end(formatter, brackets, items.count, true);
}

static void layout_function_type(Formatter *formatter, AikenAnnotationList parts) {
    Pretty *pretty = formatter->pretty;
    pretty_open(pretty, PRETTY_GROUP);
    pretty_text(pretty, "fn");
    for (size_t i = 0; i + 1 < parts.count; i++) {
        aiken_layout_item(formatter, BRACKETS_ROUND, i);
        int open = aiken_comments_lead_documented(formatter, parts.items[i]->span.start);
        aiken_layout_annotation(formatter, parts.items[i]);
        pretty_close(pretty, open);
    }
    aiken_layout_end(formatter, BRACKETS_ROUND, parts.count - 1, true);
    pretty_close(pretty, 1);
    pretty_text(pretty, " ->");
    pretty_open(pretty, PRETTY_NEST);
    pretty_break(pretty, "", " ");
    aiken_layout_annotation(formatter, VEC_LAST(parts));
    pretty_close(pretty, 1);
}

void aiken_layout_annotation(Formatter *formatter, const AikenAnnotation *annotation) {
    Pretty *pretty = formatter->pretty;
    AikenAnnotationList arguments = annotation->arguments;
    pretty_open(pretty, PRETTY_GROUP);
    if (annotation->kind == AIKEN_ANNOTATION_FUNCTION) {
        layout_function_type(formatter, arguments);
    } else if (annotation->kind == AIKEN_ANNOTATION_TUPLE) {
        layout_annotations(formatter, arguments, BRACKETS_ROUND);
    } else if (annotation->kind == AIKEN_ANNOTATION_PAIR) {
        pretty_text(pretty, "Pair<");
        aiken_layout_annotation(formatter, arguments.items[0]);
        pretty_break(pretty, ",", ", ");
        aiken_layout_annotation(formatter, arguments.items[1]);
        pretty_text(pretty, ">");
    } else {
        aiken_layout_name(formatter, annotation->module.name, ".");
        aiken_layout_name(formatter, annotation->name.name, "");
        if (arguments.count > 0) {
            layout_annotations(formatter, arguments, BRACKETS_ANGLE);
        }
    }
    pretty_close(pretty, 1);
}

// ---- Patterns

static bool is_simple(const AikenSyntaxPattern *pattern);

static bool are_simple(AikenSyntaxPatternList patterns) {
    VEC_EACH (pattern, patterns) {
        if (!is_simple(*pattern)) {
            return false;
        }
    }
    return true;
}

static bool is_simple(const AikenSyntaxPattern *pattern) {
    switch (pattern->kind) {
    case AIKEN_SYNTAX_PATTERN_AS:
        return false;
    case AIKEN_SYNTAX_PATTERN_CONSTRUCTOR:
        return pattern->constructor.arguments.count == 0;
    case AIKEN_SYNTAX_PATTERN_LIST:
        return pattern->list.items.count <= SIMPLE_LIST_LENGTH && are_simple(pattern->list.items);
    case AIKEN_SYNTAX_PATTERN_TUPLE:
    case AIKEN_SYNTAX_PATTERN_PAIR:
        return are_simple(pattern->list.items);
    default:
        return true;
    }
}

static void layout_sequence_pattern(Formatter *formatter, const AikenSyntaxPattern *pattern) {
    AikenSyntaxPatternList items = pattern->list.items;
    const AikenSyntaxPattern *tail = pattern->list.tail;
    Brackets brackets =
        pattern->kind == AIKEN_SYNTAX_PATTERN_LIST ? BRACKETS_SQUARE : BRACKETS_ROUND;
    bool fills = brackets == BRACKETS_SQUARE && are_simple(items);
    for (size_t i = 0; i < items.count; i++) {
        aiken_layout_list_item(formatter, brackets, i, fills);
        aiken_layout_pattern(formatter, items.items[i]);
    }
    if (tail) {
        aiken_layout_item(formatter, brackets, items.count);
        pretty_text(formatter->pretty, "..");
        if (tail->kind != AIKEN_SYNTAX_PATTERN_DISCARD) {
            aiken_layout_pattern(formatter, tail);
        }
    }
    aiken_layout_end(formatter, brackets, items.count, !tail);
}

static void layout_field_pattern(Formatter *formatter, const AikenArgument *field) {
    const AikenSyntaxPattern *pattern = field->pattern;
    int open = aiken_comments_lead_at(formatter, field->span.start);
    if (pattern->kind != AIKEN_SYNTAX_PATTERN_VARIABLE || pattern->name != field->label.name) {
        aiken_layout_name(formatter, field->label.name, ": ");
    }
    aiken_layout_pattern(formatter, pattern);
    pretty_close(formatter->pretty, open);
}

static bool can_break(const AikenSyntaxPattern *pattern) {
    return pattern->kind == AIKEN_SYNTAX_PATTERN_TUPLE ||
           pattern->kind == AIKEN_SYNTAX_PATTERN_LIST ||
           (pattern->kind == AIKEN_SYNTAX_PATTERN_CONSTRUCTOR &&
            pattern->constructor.arguments.count > 0);
}

static void layout_constructor_pattern(Formatter *formatter, const AikenSyntaxPattern *pattern) {
    Pretty *pretty = formatter->pretty;
    AikenArgumentList fields = pattern->constructor.arguments;
    Span spread = pattern->constructor.spread;
    bool has_braces = pattern->constructor.has_braces;
    Brackets brackets = has_braces ? BRACKETS_CURLY : BRACKETS_ROUND;
    aiken_layout_name(formatter, pattern->constructor.module.name, ".");
    aiken_layout_name(formatter, pattern->constructor.type.name, ".");
    aiken_layout_name(formatter, pattern->constructor.name.name, "");
    if (fields.count == 0) {
        pretty_text(pretty, !spread.source ? "" : has_braces ? " { .. }" : "(..)");
        return;
    }
    if (fields.count == 1 && !spread.source && can_break(fields.items[0].pattern)) {
        pretty_text(pretty, has_braces ? "{" : "(");
        layout_field_pattern(formatter, &fields.items[0]);
        pretty_text(pretty, has_braces ? "}" : ")");
        return;
    }
    for (size_t i = 0; i < fields.count; i++) {
        aiken_layout_item(formatter, brackets, i);
        layout_field_pattern(formatter, &fields.items[i]);
    }
    if (spread.source) {
        aiken_layout_item(formatter, brackets, fields.count);
        int open = aiken_comments_lead_at(formatter, spread.start);
        pretty_text(pretty, "..");
        pretty_close(pretty, open);
    }
    aiken_layout_end(formatter, brackets, fields.count, !spread.source || !has_braces);
}

void aiken_layout_pattern(Formatter *formatter, const AikenSyntaxPattern *pattern) {
    Pretty *pretty = formatter->pretty;
    context_check_stack(formatter->context, pattern->span);
    int open = aiken_comments_lead_at(formatter, pattern->span.start);
    pretty_open(pretty, pattern->kind == AIKEN_SYNTAX_PATTERN_AS ? PRETTY_PLAIN : PRETTY_GROUP);
    switch (pattern->kind) {
    case AIKEN_SYNTAX_PATTERN_VARIABLE:
    case AIKEN_SYNTAX_PATTERN_DISCARD:
        aiken_layout_name(formatter, pattern->name, "");
        break;
    case AIKEN_SYNTAX_PATTERN_INTEGER:
        aiken_layout_integer(formatter, pattern->integer);
        break;
    case AIKEN_SYNTAX_PATTERN_BYTES:
        aiken_layout_bytes(formatter, pattern->bytes);
        break;
    case AIKEN_SYNTAX_PATTERN_AS:
        aiken_layout_pattern(formatter, pattern->as.pattern);
        pretty_text(pretty, " as ");
        aiken_layout_name(formatter, pattern->as.name.name, "");
        break;
    case AIKEN_SYNTAX_PATTERN_LIST:
    case AIKEN_SYNTAX_PATTERN_TUPLE:
        layout_sequence_pattern(formatter, pattern);
        break;
    case AIKEN_SYNTAX_PATTERN_PAIR:
        pretty_text(pretty, "Pair(");
        aiken_layout_pattern(formatter, pattern->list.items.items[0]);
        pretty_break(pretty, ",", ", ");
        aiken_layout_pattern(formatter, pattern->list.items.items[1]);
        pretty_text(pretty, ")");
        break;
    case AIKEN_SYNTAX_PATTERN_CONSTRUCTOR:
        layout_constructor_pattern(formatter, pattern);
        break;
    }
    pretty_close(pretty, open + 1);
}

void aiken_layout_binder(Formatter *formatter, const AikenBinder *binder) {
    Pretty *pretty = formatter->pretty;
    pretty_open(pretty, PRETTY_GROUP);
    if (binder->label.name && binder->label.name != binder->pattern->name) {
        aiken_layout_name(formatter, binder->label.name, " ");
    }
    aiken_layout_pattern(formatter, binder->pattern);
    if (binder->annotation) {
        pretty_text(pretty, ": ");
        aiken_layout_annotation(formatter, binder->annotation);
    }
    if (binder->via) {
        pretty_text(pretty, " via ");
        aiken_layout_expression(formatter, binder->via);
    }
    pretty_close(pretty, 1);
}

void aiken_layout_parameters(Formatter *formatter, AikenBinderList parameters) {
    for (size_t i = 0; i < parameters.count; i++) {
        aiken_layout_item(formatter, BRACKETS_ROUND, i);
        int open = aiken_comments_lead_documented(formatter, parameters.items[i].span.start);
        aiken_layout_binder(formatter, &parameters.items[i]);
        pretty_close(formatter->pretty, open);
    }
    aiken_layout_end(formatter, BRACKETS_ROUND, parameters.count, true);
}
