// The free functions of `algopy`: logging, budgets, sizes and logged errors.
#include "algorand/algopy/builders/exports.h"

#include <ctype.h>

// ARC-65 advises against logged errors as long as this.
#define LONG_ERROR_BYTES 64

static AwstExpr *logged_bytes(Library *library, Builder *value) {
    if (value->type == &pytype_int_literal) {
        value = builder_convert_literal(library, value, &pytype_uint64);
    }
    return builder_to_bytes(library, value)->expr;
}

static Builder *build_log(Call *call) {
    Library *library = call->library;
    Span span = call->span;
    AwstExpr *empty = expr_bytes(library, span, &wtype_bytes, STR(""), AWST_ENCODING_UTF8);
    AwstExpr *separator = call->values[1] ? logged_bytes(library, call->values[1]) : empty;
    if (call->rest.count > 2) {
        separator = expr_once(library, separator);
    }
    AwstExpr *message = NULL;
    VEC_EACH (argument, call->rest) {
        AwstExpr *next = logged_bytes(library, *argument);
        if (message) {
            message = EXPR_OP(library, span, &wtype_bytes, "concat", message, separator);
        }
        message = message ? EXPR_OP(library, span, &wtype_bytes, "concat", message, next) : next;
    }
    return call_result(call, EXPR_OP(library, span, &wtype_void, "log", message ? message : empty));
}

static Builder *build_ensure_budget(Call *call) {
    Arena *arena = call->library->arena;
    Span span = call->span;
    AwstExpr *source =
        call->values[1] ? call->values[1]->expr : expr_uint64(call->library, span, 0);
    AwstList arguments = AWST_LIST(
        arena, AWST_NEW(arena, CallArg, span, NULL, "required_budget", call->values[0]->expr),
        AWST_NEW(arena, CallArg, span, NULL, "fee_source", source));
    return call_result(call, AWST_NEW(arena, PuyaLibCall, span, &wtype_void,
                                      .func = AWST_ENSURE_BUDGET, .args = arguments));
}

static Builder *build_size_of(Call *call) {
    Library *library = call->library;
    Builder *subject = call->values[0];
    const PyType *type = builder_named_type(subject);
    const WType *wtype =
        pytype_wtype(library, type ? type : builder_value(library, subject)->type, subject->span);
    return wtype ? call_result(call, expr_size_of(library, call->span, wtype))
                 : builder_poison(library, call->span);
}

static Builder *build_zero_bytes(Call *call) {
    Library *library = call->library;
    const PyType *type = builder_named_type(call->values[0]);
    if (!type->class->bytes_backed) {
        return library_error(library, call->values[0]->span,
                             "expected a type that is held as bytes, found `%s`", type->name);
    }
    if (!pytype_wtype(library, type, call->values[0]->span)) {
        return builder_poison(library, call->span);
    }
    return builder_of_expr(library, type,
                           EXPR_OP(library, call->span, type->wtype, "bzero",
                                   expr_size_of(library, call->span, type->wtype)));
}

// One of the colon-separated parts of an ARC-65 error.
static const char *error_part(const Call *call, size_t index) {
    const char *text = call_text(call, index);
    if (text && strchr(text, ':')) {
        library_error(call->library, call->values[index]->span,
                      "`:` separates the parts of a logged error, so none may hold one");
        return "";
    }
    return text;
}

static void advise_on_error(const Call *call, const char *prefix, const char *code, Str whole) {
    Context *context = call->library->context;
    const char *end = code;
    while (isalnum((unsigned char)*end)) {
        end++;
    }
    if (*end || isupper((unsigned char)*code)) {
        diagnostic_warning(context, call->span,
                           "an error code should be letters and digits, in camelCase");
    }
    if (strcmp(prefix, "AER") == 0) {
        diagnostic_warning(context, call->span,
                           "the prefix `AER` is kept for errors that an ARC defines");
    }
    if (whole.length >= LONG_ERROR_BYTES) {
        diagnostic_warning(context, call->span, "this error adds %zu bytes to the program",
                           whole.length);
    } else if (whole.length == sizeof(uint64_t) || whole.length == ADDRESS_BYTES) {
        diagnostic_warning(context, call->span,
                           "an error of exactly %zu bytes may be read as a number or an address",
                           whole.length);
    }
}

// The member's tag is the number of parameters before the code: 1 for a condition, or 0.
static Builder *build_logged_error(Call *call) {
    Library *library = call->library;
    size_t first = (size_t)call->member->tag;
    const char *code = error_part(call, first);
    const char *message = error_part(call, first + 1);
    const char *prefix = call->values[first + 2] ? call_text(call, first + 2) : "ERR";
    if (strcmp(prefix, "ERR") != 0 && strcmp(prefix, "AER") != 0) {
        return library_error(library, call->values[first + 2]->span,
                             "the prefix must be \"ERR\" or \"AER\"");
    }
    Str whole = str_format(library->arena, "%s:%s%s%s", prefix, code, message ? ":" : "",
                           message ? message : "");
    advise_on_error(call, prefix, code, whole);
    return call_result(call, AWST_NEW(library->arena, AssertExpression, call->span, &wtype_void,
                                      .condition = first ? call->values[0]->expr : NULL,
                                      .error_message = whole, .is_explicit = true,
                                      .log_error = true, .desc = call_text(call, first + 3)));
}

#define LOGGED_ERROR                                                                               \
    "error_code: str, error_message?: str | None, prefix?: str, *, desc?: str | None) -> None"

const Member utility_functions[] = {
    {"log(*args: object, sep?: String | Bytes | str | bytes) -> None", build_log},
    {"ensure_budget(required_budget: UInt64 | int, fee_source?: OpUpFeeSource) -> None",
     build_ensure_budget},
    {"size_of(type_or_expression: object, /) -> UInt64", build_size_of},
    {"zero_bytes(typ: type)", build_zero_bytes},
    {"logged_assert(condition: bool, /, " LOGGED_ERROR, build_logged_error, .tag = 1},
    {"logged_err(" LOGGED_ERROR, build_logged_error},
    {0},
};
