// A diagnostic as one line of JSON, for editors and scripts.
#include "core/diagnostic.h"
#include "core/json.h"

static void write_span(JsonWriter *writer, Span span) {
    if (!span.source) {
        json_write_null(writer);
        return;
    }
    Position start = source_position(span.source, span.start);
    Position end = source_position(span.source, span.end);
    json_begin_object(writer);
    json_write_text(json_key(writer, "file"), span.source->path);
    json_write_int(json_key(writer, "line"), start.line);
    json_write_int(json_key(writer, "column"), start.column);
    json_write_int(json_key(writer, "end_line"), end.line);
    json_write_int(json_key(writer, "end_column"), end.column);
    json_end_object(writer);
}

static void write_texts(JsonWriter *writer, CStringList texts) {
    json_begin_array(writer);
    VEC_EACH (text, texts) {
        json_write_text(writer, *text);
    }
    json_end_array(writer);
}

void diagnostic_render_json(const Diagnostic *diagnostic, Buffer *out) {
    JsonWriter writer = {.out = out};
    json_begin_object(&writer);
    json_write_text(json_key(&writer, "severity"), severity_name(diagnostic->severity));
    json_write_text(json_key(&writer, "code"), diagnostic->code);
    json_write_text(json_key(&writer, "message"), diagnostic->message);
    write_span(json_key(&writer, "span"), diagnostic->span);
    json_begin_array(json_key(&writer, "labels"));
    VEC_EACH (label, diagnostic->labels) {
        json_begin_object(&writer);
        json_write_text(json_key(&writer, "message"), label->text);
        write_span(json_key(&writer, "span"), label->span);
        json_end_object(&writer);
    }
    json_end_array(&writer);
    write_texts(json_key(&writer, "notes"), diagnostic->notes);
    write_texts(json_key(&writer, "hints"), diagnostic->hints);
    json_end_object(&writer);
    buffer_add_byte(out, '\n');
}
