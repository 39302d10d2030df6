// `# type: ignore`. It silences the diagnostics that carry one of mypy's codes, and no others.
#include "algorand/algopy/program/program.h"

// Where one of these is all that a comment names and nothing is wrong on its line, mypy would find
// nothing either. For other codes mypy is stricter than we are, so the comment may have its use.
static const char *const fully_checked_codes[] = {
    "attr-defined",   "call-arg", "empty-body", "import-not-found", "name-defined", "no-redef",
    "no-untyped-def", "operator", "override",   "return",           "return-value",
};

static bool skip_word(Str *text, Str word) {
    *text = str_trim(*text);
    if (!str_starts_with(*text, word)) {
        return false;
    }
    *text = str_trim(str_slice(*text, word.length, text->length));
    return true;
}

static bool parse_comment(Arena *arena, Str text, StrList *codes) {
    if (!skip_word(&text, STR("#")) || !skip_word(&text, STR("type:")) ||
        !skip_word(&text, STR("ignore"))) {
        return false;
    }
    if (!skip_word(&text, STR("["))) {
        return text.length == 0 || text.data[0] == '#';
    }
    ptrdiff_t end = str_find(text, STR("]"));
    if (end > 0) {
        *codes = str_split(arena, str_slice(text, 0, (size_t)end), ',');
        VEC_EACH (code, *codes) {
            *code = str_trim(*code);
        }
    }
    return end >= 0;
}

static const void *line_key(const Source *source, uint32_t line) {
    return source_line(source, line).data;
}

void ignores_collect(Module *module) {
    Arena *arena = module->program->arena;
    PyNodeList body = module->file.module->module.body;
    VEC_EACH (comment, module->file.comments) {
        StrList codes = {0};
        if (!parse_comment(arena, span_text(*comment), &codes)) {
            continue;
        }
        if (body.count == 0 || comment->start < body.items[0]->span.start) {
            module->ignores_all |= codes.count == 0;
            continue;
        }
        uint32_t line = source_position(module->source, comment->start).line;
        Ignore *ignore = ARENA_MAKE(arena, Ignore, .span = *comment, .codes = codes);
        map_put(arena, &module->ignores, line_key(module->source, line), ignore);
    }
}

static bool names_code(const Ignore *ignore, const char *code) {
    VEC_EACH (named, ignore->codes) {
        bool is_family = str_is(*named, "import") && str_starts_with(str_from(code), *named);
        if (str_is(*named, code) || is_family) {
            return true;
        }
    }
    return ignore->codes.count == 0;
}

// Any error counts as a use of the comments on its lines: one mistake gets one report.
bool ignores_cover(Module *module, Span span, const char *code) {
    if (module->ignores.entries.count == 0) {
        return code && module->ignores_all;
    }
    bool covered = module->ignores_all;
    uint32_t last = source_position(span.source, span.end).line;
    for (uint32_t line = source_position(span.source, span.start).line; line <= last; line++) {
        Ignore *ignore = map_get(&module->ignores, line_key(span.source, line));
        if (ignore) {
            ignore->used = true;
            covered |= code && names_code(ignore, code);
        }
    }
    return code && covered;
}

static bool keep_unless_silenced(Diagnostic *diagnostic, void *data) {
    Program *program = data;
    Module *module = map_get(&program->modules_by_source, diagnostic->span.source);
    return !module || diagnostic->severity != SEVERITY_ERROR ||
           !ignores_cover(module, diagnostic->span, diagnostic->code);
}

static bool is_surely_unused(const Ignore *ignore) {
    size_t checked = 0;
    VEC_EACH (code, ignore->codes) {
        for (size_t index = 0; index < COUNT_OF(fully_checked_codes); index++) {
            checked += str_is(*code, fully_checked_codes[index]);
        }
    }
    return !ignore->used && checked > 0 && checked == ignore->codes.count;
}

static void report_unused(Program *program, const Module *module) {
    MAP_EACH (entry, module->ignores) {
        const Ignore *ignore = entry->value;
        if (is_surely_unused(ignore)) {
            Diagnostic *error = library_complain(program->library, ignore->span, "unused-ignore",
                                                 "this comment has no error to silence");
            diagnostic_hint(error, "remove it");
        }
    }
}

void ignores_apply(Program *program) {
    Context *context = program->context;
    diagnostic_filter(context, keep_unless_silenced, program);
    // After another error, the one that a comment is meant for may not have come to light.
    if (context->error_count == 0) {
        MAP_EACH (entry, program->modules_by_source) {
            report_unused(program, entry->value);
        }
    }
}
