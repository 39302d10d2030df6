// Reports test results: as Aiken's JSON for programs, and as text for people.
#include "cardano/aiken/testing/testing.h"
#include "cardano/uplc/data.h"
#include "core/json.h"

#include <stdlib.h>

#define RED "1;31"
#define GREEN "1;32"
#define BLUE "1;34"
#define CYAN "36"
#define GREY "90"

typedef struct {
    Buffer *out;
    AikenReportStyle style;
    const char *margin;
} Page;

// The tests of one module, from `first` on.
static AikenTestList module_at(AikenTestList tests, size_t first) {
    AikenTestList module = {.items = tests.items + first};
    while (first + module.count < tests.count &&
           module.items[module.count].test->module == module.items[0].test->module) {
        module.count++;
    }
    return module;
}

typedef struct {
    size_t passed;
    size_t properties;
} Tally;

static Tally tally(AikenTestList tests) {
    Tally sum = {0};
    VEC_EACH (each, tests) {
        sum.passed += each->passed;
        sum.properties += each->fuzzer != NULL;
    }
    return sum;
}

// Lines

static void paint(const Page *page, const char *colour, const char *text) {
    bool is_painted = page->style.colour && colour;
    buffer_printf(page->out, "%s%s%s%s%s", is_painted ? "\033[" : "", is_painted ? colour : "",
                  is_painted ? "m" : "", text, is_painted ? "\033[0m" : "");
}

static void new_line(const Page *page) {
    buffer_add_byte(page->out, '\n');
    paint(page, GREY, page->margin);
}

static void heading(const Page *page, const char *colour, const char *text) {
    new_line(page);
    paint(page, colour, text);
}

// A program's own text must not steer the terminal.
static void quote(const Page *page, const char *colour, const char *bar, Str text) {
    StrList lines = str_split(page->out->arena, text, '\n');
    VEC_EACH (line, lines) {
        heading(page, colour, bar);
        for (size_t i = 0; i < line->length; i++) {
            unsigned char byte = (unsigned char)line->data[i];
            if (*page->margin && byte != '\t' && (byte < ' ' || byte == 0x7f)) {
                buffer_printf(page->out, "\\x%02x", byte);
            } else {
                buffer_add_byte(page->out, byte);
            }
        }
    }
}

static const char *claim_of(const AikenAssertion *assertion, bool is_negated) {
    static const char *const claims[][2] = {
        [AIKEN_EQUAL] = {"× to equal", "× to not equal"},
        [AIKEN_NOT_EQUAL] = {"× to not equal", "× to not be different"},
        [AIKEN_LESS] = {"× to be lower than", "× to not be lower than"},
        [AIKEN_LESS_EQUAL] = {"× to be lower than or equal to",
                              "× to not be lower than or equal to"},
        [AIKEN_GREATER] = {"× to be greater than", "× to not be greater than"},
        [AIKEN_GREATER_EQUAL] = {"× to be greater than or equal to",
                                 "× to not be greater than or equal to"},
        [AIKEN_AND] = {"× and", "× and"},
        [AIKEN_OR] = {"× or", "× nor"},
    };
    return claims[assertion->operation][is_negated];
}

static void write_assertion(const Page *page, const AikenAssertion *assertion, bool is_negated) {
    StrList operands = assertion->operands;
    bool is_or = assertion->operation == AIKEN_OR;
    heading(page, RED,
            operands.count == 0   ? "× program failed"
            : is_or && is_negated ? "× expected neither"
                                  : "× expected");
    for (size_t i = 0; i < operands.count; i++) {
        if (i > 0) {
            heading(page, RED, claim_of(assertion, is_negated));
        }
        quote(page, RED, "│ ", operands.items[i]);
    }
    if (operands.count > 0 && (is_or || assertion->operation == AIKEN_AND)) {
        const char *which = is_or ? "" : operands.count > 2 ? "all " : "both ";
        const char *negation = is_negated && !is_or ? "not " : "";
        heading(page, RED, str_format(page->out->arena, "× to %s%sbe true", negation, which).data);
    }
}

// JSON

static void write_summary(JsonWriter *writer, AikenTestList tests) {
    Tally sum = tally(tests);
    json_begin_object(json_key(writer, "summary"));
    json_write_int(json_key(writer, "total"), (int64_t)tests.count);
    json_write_int(json_key(writer, "passed"), (int64_t)sum.passed);
    json_write_int(json_key(writer, "failed"), (int64_t)(tests.count - sum.passed));
    json_begin_object(json_key(writer, "kind"));
    json_write_int(json_key(writer, "unit"), (int64_t)(tests.count - sum.properties));
    json_write_int(json_key(writer, "property"), (int64_t)sum.properties);
    json_end_object(writer);
    json_end_object(writer);
}

static void write_unit(JsonWriter *writer, const AikenTest *test) {
    json_begin_object(json_key(writer, "execution_units"));
    json_write_int(json_key(writer, "mem"), test->cost.memory);
    json_write_int(json_key(writer, "cpu"), test->cost.cpu);
    json_end_object(writer);
    if (test->assertion.is_present) {
        Buffer text = {.arena = writer->out->arena};
        write_assertion(&(Page){&text, .margin = ""}, &test->assertion, false);
        json_write_str(json_key(writer, "assertion"), str_slice(buffer_str(&text), 1, text.length));
    }
}

static void write_property(JsonWriter *writer, const AikenTest *test) {
    json_write_int(json_key(writer, "iterations"), (int64_t)test->iterations);
    if (test->labels.count > 0) {
        json_begin_object(json_key(writer, "labels"));
        VEC_EACH (label, test->labels) {
            json_write_int(json_key_str(writer, label->text), (int64_t)label->count);
        }
        json_end_object(writer);
    }
    json_key(writer, "counterexample");
    if (test->fuzzer_error) {
        json_begin_object(writer);
        json_write_text(json_key(writer, "error"), test->fuzzer_error);
        json_end_object(writer);
    } else {
        json_write_text(writer, test->counterexample);
    }
}

static void write_test(JsonWriter *writer, const AikenTest *test) {
    static const char *const on_failure[] = {
        [AIKEN_MUST_PASS] = "fail_immediately",
        [AIKEN_MUST_FAIL] = "succeed_eventually",
        [AIKEN_MUST_FAIL_ONCE] = "succeed_immediately",
    };
    json_begin_object(writer);
    json_write_text(json_key(writer, "title"), test->test->name->text);
    json_write_text(json_key(writer, "status"), test->passed ? "pass" : "fail");
    json_write_text(json_key(writer, "on_failure"), on_failure[test->test->expectation]);
    (test->fuzzer ? write_property : write_unit)(writer, test);
    if (test->traces.count > 0) {
        json_begin_array(json_key(writer, "traces"));
        VEC_EACH (trace, test->traces) {
            json_write_str(writer, *trace);
        }
        json_end_array(writer);
    }
    json_end_object(writer);
}

void aiken_report_json(AikenTestList tests, uint32_t seed, Buffer *out) {
    JsonWriter writer = {.out = out, .indent = 2};
    json_begin_object(&writer);
    json_write_int(json_key(&writer, "seed"), seed);
    write_summary(&writer, tests);
    json_begin_array(json_key(&writer, "modules"));
    for (size_t first = 0; first < tests.count;) {
        AikenTestList module = module_at(tests, first);
        json_begin_object(&writer);
        json_write_text(json_key(&writer, "name"), module.items[0].test->module->name->text);
        write_summary(&writer, module);
        json_begin_array(json_key(&writer, "tests"));
        VEC_EACH (test, module) {
            write_test(&writer, test);
        }
        json_end_array(&writer);
        json_end_object(&writer);
        first += module.count;
    }
    json_end_array(&writer);
    json_end_object(&writer);
    buffer_add_byte(out, '\n');
}

Str aiken_report_schema(void) {
    return STR("{\n"
               "  \"$schema\": \"https://json-schema.org/draft/2020-12/schema\",\n"
               "  \"title\": \"The report of `tercet aiken check`\",\n"
               "  \"type\": \"object\",\n"
               "  \"required\": [\"seed\", \"summary\", \"modules\"],\n"
               "  \"properties\": {\n"
               "    \"seed\": {\"type\": \"integer\"},\n"
               "    \"summary\": {\"$ref\": \"#/$defs/summary\"},\n"
               "    \"modules\": {\"type\": \"array\", \"items\": {\"$ref\": \"#/$defs/module\"}}\n"
               "  },\n"
               "  \"$defs\": {\n"
               "    \"counts\": {\"type\": \"object\", \"additionalProperties\": {\"type\": "
               "\"integer\"}},\n"
               "    \"summary\": {\n"
               "      \"required\": [\"total\", \"passed\", \"failed\", \"kind\"],\n"
               "      \"properties\": {\"kind\": {\"$ref\": \"#/$defs/counts\"}},\n"
               "      \"additionalProperties\": {\"type\": \"integer\"}\n"
               "    },\n"
               "    \"module\": {\n"
               "      \"required\": [\"name\", \"summary\", \"tests\"],\n"
               "      \"properties\": {\n"
               "        \"name\": {\"type\": \"string\"},\n"
               "        \"summary\": {\"$ref\": \"#/$defs/summary\"},\n"
               "        \"tests\": {\"type\": \"array\", \"items\": {\"$ref\": \"#/$defs/test\"}}\n"
               "      }\n"
               "    },\n"
               "    \"test\": {\n"
               "      \"required\": [\"title\", \"status\", \"on_failure\"],\n"
               "      \"properties\": {\n"
               "        \"title\": {\"type\": \"string\"},\n"
               "        \"status\": {\"enum\": [\"pass\", \"fail\"]},\n"
               "        \"on_failure\": {\n"
               "          \"enum\": [\"fail_immediately\", \"succeed_eventually\", "
               "\"succeed_immediately\"]\n"
               "        },\n"
               "        \"execution_units\": {\"$ref\": \"#/$defs/counts\"},\n"
               "        \"assertion\": {\"type\": \"string\"},\n"
               "        \"iterations\": {\"type\": \"integer\"},\n"
               "        \"labels\": {\"$ref\": \"#/$defs/counts\"},\n"
               "        \"counterexample\": {\"type\": [\"string\", \"null\", \"object\"]},\n"
               "        \"traces\": {\"type\": \"array\", \"items\": {\"type\": \"string\"}}\n"
               "      }\n"
               "    }\n"
               "  }\n"
               "}\n");
}

static void write_each_as_cbor(JsonWriter *writer, const UplcConstant *list) {
    Arena *arena = writer->out->arena;
    json_begin_array(writer);
    UPLC_LIST_EACH (cell, uplc_data_content(list)) {
        Buffer cbor = {.arena = arena};
        uplc_data_encode(arena, uplc_head(cell), &cbor);
        json_write_str(writer, str_to_hex(arena, buffer_str(&cbor)));
    }
    json_end_array(writer);
}

void aiken_report_handler_calls(AikenTestList tests, Buffer *out) {
    VEC_EACH (test, tests) {
        Str name =
            str_format(out->arena, "%s.%s", test->test->module->name->text, test->test->name->text);
        VEC_EACH (cbor, test->handler_calls) {
            const char *problem = NULL;
            const UplcConstant *call = uplc_data_decode(out->arena, *cbor, &problem);
            if (!call) {
                continue;
            }
            const UplcConstant *parts = uplc_data_content(call);
            JsonWriter writer = {.out = out};
            json_begin_object(&writer);
            Str title = uplc_bytes_value(uplc_data_content(uplc_head(parts)));
            json_write_str(json_key(&writer, "title"), title);
            json_write_str(json_key(&writer, "test"), name);
            parts = uplc_tail(parts);
            write_each_as_cbor(json_key(&writer, "parameters"), uplc_head(parts));
            write_each_as_cbor(json_key(&writer, "arguments"), uplc_head(uplc_tail(parts)));
            json_end_object(&writer);
            buffer_add_byte(out, '\n');
        }
    }
}

// Text

static const char *amount(const Page *page, int64_t units) {
    Arena *arena = page->out->arena;
    if (page->style.plain_numbers) {
        return str_format(arena, "%14lld", (long long)units).data;
    }
    const char *scale = " KMBT";
    int64_t divisor = 1;
    for (; units / divisor >= 1000 && scale[1]; scale++) {
        divisor *= 1000;
    }
    if (divisor == 1) {
        return str_format(arena, "%8lld", (long long)units).data;
    }
    long long hundredths = units % divisor * 100 / divisor;
    return str_format(arena, "%3lld.%02lld %c", (long long)(units / divisor), hundredths, *scale)
        .data;
}

static int compare_shares(const void *left, const void *right) {
    const AikenLabel *a = left;
    const AikenLabel *b = right;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : str_compare(a->text, b->text);
}

static void write_labels(const Page *page, const AikenTest *test) {
    Arena *arena = page->out->arena;
    size_t count = test->labels.count;
    AikenLabel *labels = arena_copy(arena, test->labels.items, count * sizeof(AikenLabel));
    qsort(labels, count, sizeof(AikenLabel), compare_shares);
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += labels[i].count;
    }
    total = MAX(page->style.labels_per_test ? test->iterations : total, 1);
    heading(page, NULL, "· with coverage");
    for (size_t i = 0; i < count; i++) {
        size_t tenths = (labels[i].count * 1000 + total / 2) / total;
        Str share = str_format(arena, "| %3zu.%zu%%  ", tenths / 10, tenths % 10);
        quote(page, NULL, share.data, labels[i].text);
    }
}

static void write_findings(const Page *page, const AikenTest *test) {
    if (test->assertion.is_present) {
        write_assertion(page, &test->assertion, test->test->expectation != AIKEN_MUST_PASS);
    } else if (test->fuzzer_error) {
        heading(page, RED, "× the fuzzer failed");
        quote(page, RED, "│ ", str_from(test->fuzzer_error));
    } else if (test->counterexample) {
        const char *colour = test->passed ? GREEN : RED;
        heading(page, colour, test->passed ? "★ counterexample" : "× counterexample");
        quote(page, colour, "│ ", str_from(test->counterexample));
    } else if (test->fuzzer && !test->passed) {
        heading(page, RED, "× no counterexample found");
    }
    if (test->fuzzer && test->passed && test->labels.count > 0) {
        write_labels(page, test);
    }
    if (test->traces.count > 0) {
        heading(page, NULL, "· with traces");
    }
    VEC_EACH (trace, test->traces) {
        quote(page, NULL, "| ", *trace);
    }
}

static void write_result(const Page *page, const AikenTest *test) {
    heading(page, test->passed ? GREEN : RED, test->passed ? "PASS" : "FAIL");
    if (test->fuzzer) {
        buffer_printf(page->out, " [after %zu test%s] ", test->iterations,
                      test->iterations == 1 ? "" : "s");
    } else {
        buffer_add_text(page->out, " [mem: ");
        paint(page, CYAN, amount(page, test->cost.memory));
        buffer_add_text(page->out, ", cpu: ");
        paint(page, CYAN, amount(page, test->cost.cpu));
        buffer_add_text(page->out, "] ");
    }
    paint(page, BLUE, test->test->name->text);
    if (!test->passed) {
        Span span = test->test->span;
        Str place = str_format(page->out->arena, "  %s:%u", span.source->path,
                               source_position(span.source, span.start).line);
        paint(page, GREY, place.data);
    }
    write_findings(page, test);
}

void aiken_report_text(AikenTestList tests, AikenReportStyle style, Buffer *out) {
    Page page = {out, style, "    │ "};
    for (size_t first = 0; first < tests.count;) {
        AikenTestList module = module_at(tests, first);
        paint(&page, GREY, "\n    ┍━ ");
        paint(&page, BLUE, module.items[0].test->module->name->text);
        VEC_EACH (test, module) {
            write_result(&page, test);
        }
        Tally sum = tally(module);
        paint(&page, GREY, "\n    ┕━ ");
        if (sum.properties > 0) {
            buffer_printf(out, "with --seed=%u → ", style.seed);
        }
        buffer_printf(out, "%zu test%s | %zu passed | %zu failed\n", module.count,
                      module.count == 1 ? "" : "s", sum.passed, module.count - sum.passed);
        first += module.count;
    }
    buffer_add_text(out, tests.count > 0 ? "\n" : "");
}
