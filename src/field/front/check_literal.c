// Literals with a type, such as `float32("0.1")`.
#include "field/front/checker.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

// Whether `text` is a decimal number, an infinity or a NaN, with an optional sign.
static bool is_float_text(const char *text) {
    static const char digits[] = "0123456789";
    text += *text == '+' || *text == '-';
    if (!strcasecmp(text, "inf") || !strcasecmp(text, "infinity") || !strcasecmp(text, "nan")) {
        return true;
    }
    size_t whole = strspn(text, digits);
    text += whole;
    text += *text == '.';
    size_t fraction = strspn(text, digits);
    text += fraction;
    if (*text == 'e' || *text == 'E') {
        text += 1 + (text[1] == '+' || text[1] == '-');
        if (!isdigit((unsigned char)*text)) {
            return false;
        }
        text += strspn(text, digits);
    }
    return whole + fraction > 0 && *text == '\0';
}

bool field_number_parse(Arena *arena, Str text, DType wanted, DType *dtype, Scalar *value) {
    if (wanted == DTYPE_BOOL) {
        *dtype = DTYPE_BOOL;
        value->integer = text.length > 0; // as in Python, `bool("False")` is true
        return true;
    }
    text = str_copy(arena, str_trim(text));
    if (dtype_is_float(wanted)) {
        *dtype = DTYPE_FLOAT64;
        value->real = str_to_double(arena, text);
        return is_float_text(text.data);
    }
    BigInt number;
    uint64_t bits = 0;
    if (!bigint_parse(arena, str_slice(text, text.data[0] == '+', text.length), 10, &number)) {
        return false;
    }
    *dtype = DTYPE_INT64;
    if (bigint_to_i64(number, &value->integer)) {
        return true;
    }
    bool fits = bigint_to_u64(number, &bits);
    *dtype = DTYPE_UINT64;
    value->integer = (int64_t)bits;
    return fits;
}

// A cast to an integer may drop a fraction, but must not wrap around.
static bool cast_keeps_value(Scalar value, DType from, DType to) {
    if (to == DTYPE_BOOL || dtype_is_float(to)) {
        return true;
    }
    Scalar cast = scalar_cast(value, from, to);
    double before = trunc(scalar_cast(value, from, DTYPE_FLOAT64).real);
    return scalar_cast(cast, to, DTYPE_FLOAT64).real == before;
}

static bool literal_text(Checker *checker, const PyNode *node, Str *text) {
    const FieldValue *outside = check_outside(checker, node);
    if (outside && outside->kind == FIELD_VALUE_STRING) {
        *text = str_from(outside->text);
        return true;
    }
    if (node->kind == PY_CONSTANT && node->constant.value.kind == PY_VALUE_STRING) {
        *text = node->constant.value.text;
        return true;
    }
    return false;
}

const FoastExpr *check_typed_literal(Checker *checker, const PyNode *call, const FieldType *type) {
    const PyNode **arguments = check_bind_names(checker, call, "literal");
    if (!arguments) {
        return check_failed(checker, call->span);
    }
    const char *name = dtype_name(type->dtype);
    DType dtype = DTYPE_BOOL;
    Scalar value = {0};
    Str text;
    bool is_number = true;
    if (literal_text(checker, arguments[0], &text)) {
        is_number = field_number_parse(checker->arena, text, type->dtype, &dtype, &value);
    } else {
        const FoastExpr *literal = check_expression(checker, arguments[0]);
        if (literal->kind != FOAST_CONSTANT) {
            if (!is_failed(literal)) {
                Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, call->span,
                                                "`%s(...)` takes only a literal", name);
                diagnostic_hint(error, "convert any other value with `astype(..., %s)`", name);
            }
            return check_failed(checker, call->span);
        }
        dtype = literal->type->dtype;
        value = literal->constant;
    }
    if (!is_number || !cast_keeps_value(value, dtype, type->dtype)) {
        Diagnostic *error =
            check_error(checker, FIELD_CODE_TYPE, call->span, "this is not a value of `%s`", name);
        diagnostic_hint(error, "write a number that lies in the range of the type");
        return check_failed(checker, call->span);
    }
    FoastExpr *constant = check_node(checker, FOAST_CONSTANT, call->span, type);
    constant->constant = scalar_cast(value, dtype, type->dtype);
    return constant;
}
