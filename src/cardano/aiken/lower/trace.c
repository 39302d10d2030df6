// Lowers traces, as far as the trace level keeps them.
#include "cardano/aiken/format/format.h"
#include "cardano/aiken/lower/lowering.h"

void air_lower_say(AikenLowering *lowering, AirExpr *text) {
    AirBuilder *builder = &lowering->builder;
    AirExpr *unit = air_unit(builder);
    AirExpr *trace = air_builtin(builder, UPLC_TRACE, text, unit);
    trace->is_barrier = true;
    air_bind(builder, NULL, trace);
}

static AirExpr *as_text(AikenLowering *lowering, const AikenExpr *expr) {
    AirExpr *value = air_lower_expr(lowering, expr);
    if (expr->type->kind == AIKEN_TYPE_STRING) {
        return value;
    }
    AirBuilder *builder = &lowering->builder;
    AirExpr *arguments[2];
    arguments[0] = air_lower_encode(lowering, air_lower_type(lowering, expr->type), value);
    arguments[1] = air_constant(builder, uplc_bytes(UPLC_HEAP(builder->arena), STR("")));
    const AikenValue *writer = aiken_prelude_value(builder->context, lowering->world, "diagnostic");
    AirExpr *bytes = air_call(builder, air_lower_global(lowering, writer, NULL), arguments, 2);
    return air_builtin(builder, UPLC_DECODE_UTF8, bytes, NULL);
}

void air_lower_trace(AikenLowering *lowering, const AikenStatement *statement) {
    AirBuilder *builder = &lowering->builder;
    AikenTraceLevel level = lowering->options.user_traces;
    if (level == AIKEN_TRACE_SILENT) {
        return;
    }
    AirExpr *text = as_text(lowering, statement->value);
    for (size_t i = 0; level == AIKEN_TRACE_VERBOSE && i < statement->arguments.count; i++) {
        AirExpr *separator = air_string(builder, i == 0 ? STR(": ") : STR(", "));
        text = air_builtin(builder, UPLC_APPEND_STRING, text, separator);
        AirExpr *argument = as_text(lowering, statement->arguments.items[i]);
        text = air_builtin(builder, UPLC_APPEND_STRING, text, argument);
    }
    air_lower_say(lowering, text);
}

static AirExpr *after_saying(AikenLowering *lowering, Str message, AirExpr *result) {
    size_t opened = air_open(&lowering->builder);
    air_lower_say(lowering, air_string(&lowering->builder, message));
    return air_close(&lowering->builder, opened, result);
}

AirExpr *air_lower_question(AikenLowering *lowering, const AikenExpr *question) {
    AirBuilder *builder = &lowering->builder;
    AirExpr *condition = air_lower_expr(lowering, question->question.operand);
    if (lowering->options.user_traces != AIKEN_TRACE_VERBOSE) {
        return condition;
    }
    Str code =
        aiken_format_expression(builder->context, question->question.syntax, AIKEN_TRACE_WIDTH);
    Str message = str_concat(builder->arena, code, STR(" ? False"));
    AirExpr *no = after_saying(lowering, message, air_bool(builder, false));
    return air_if(builder, condition, air_bool(builder, true), no);
}

AirExpr *air_lower_traced_failure(AikenLowering *lowering, Str message) {
    return after_saying(lowering, message, air_fail(&lowering->builder));
}

AirExpr *air_lower_failure(AikenLowering *lowering, Span span, const char *comment) {
    AikenTraceLevel level = lowering->options.compiler_traces;
    if (level == AIKEN_TRACE_SILENT || (level == AIKEN_TRACE_COMPACT && !comment)) {
        return air_fail(&lowering->builder);
    }
    if (!comment) {
        return air_lower_traced_failure(lowering, span_text(span));
    }
    size_t length = level == AIKEN_TRACE_COMPACT ? strcspn(comment, ":") : strlen(comment);
    Str message = str_format(lowering->builder.arena, "<expected> %.*s", (int)length, comment);
    return air_lower_traced_failure(lowering, message);
}

void air_lower_send(AikenLowering *lowering, const char *mark, AirExpr *data) {
    AirBuilder *builder = &lowering->builder;
    AirExpr *text = air_string(builder, str_from(mark));
    air_bind(builder, NULL, air_builtin(builder, UPLC_TRACE, text, data));
}
