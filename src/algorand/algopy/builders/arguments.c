// Matches a call's arguments with parameters, by Python's rules.
#include "algorand/algopy/builder.h"

#define NO_PLACE SIZE_MAX

typedef struct {
    Library *library;
    const char *callee;
    ParameterList parameters;
    bool *filled;
    size_t next_position;
} Matcher;

static size_t place_positional(Matcher *matcher) {
    size_t place = matcher->next_position;
    if (place == matcher->parameters.count || matcher->parameters.items[place].keyword_only) {
        return NO_PLACE;
    }
    matcher->next_position += !matcher->parameters.items[place].variadic;
    return place;
}

static size_t place_keyword(Matcher *matcher, const char *name, Span span) {
    Suggestion suggestion = {.wrong = str_from(name)};
    for (size_t place = 0; place < matcher->parameters.count; place++) {
        const Parameter *parameter = &matcher->parameters.items[place];
        if (strcmp(parameter->name, name) != 0 || parameter->variadic) {
            continue;
        }
        if (parameter->positional_only || matcher->filled[place]) {
            library_error(matcher->library, span,
                          matcher->filled[place] ? "`%s` is given the argument `%s` twice"
                                                 : "`%s` takes `%s` by position only",
                          matcher->callee, name);
            return NO_PLACE;
        }
        return place;
    }
    VEC_EACH (parameter, matcher->parameters) {
        if (!parameter->positional_only && !parameter->variadic) {
            suggestion_offer(&suggestion, str_from(parameter->name));
        }
    }
    Diagnostic *error = diagnostic_error(matcher->library->context, span,
                                         "`%s` has no parameter `%s`", matcher->callee, name);
    diagnostic_suggest(error, &suggestion);
    return NO_PLACE;
}

static void report_surplus(const Matcher *matcher, ArgumentList arguments, Span span) {
    size_t given = 0;
    VEC_EACH (argument, arguments) {
        given += argument->name == NULL;
    }
    size_t most = matcher->next_position;
    Diagnostic *error = diagnostic_error(matcher->library->context, span,
                                         "`%s` takes %zu positional argument%s at most, found %zu",
                                         matcher->callee, most, most == 1 ? "" : "s", given);
    if (most < matcher->parameters.count) {
        diagnostic_hint(error, "pass the others by name, as in `%s=...`",
                        matcher->parameters.items[most].name);
    }
}

static bool report_missing(const Matcher *matcher, Span span) {
    StrList missing = {0};
    Arena *arena = matcher->library->arena;
    for (size_t place = 0; place < matcher->parameters.count; place++) {
        const Parameter *parameter = &matcher->parameters.items[place];
        if (!matcher->filled[place] && !parameter->optional && !parameter->variadic) {
            VEC_PUSH(arena, &missing, str_from(parameter->name));
        }
    }
    if (missing.count) {
        library_error(matcher->library, span, "`%s` needs the argument%s `%s`", matcher->callee,
                      missing.count == 1 ? "" : "s", str_join(arena, missing, STR("`, `")).data);
    }
    return missing.count > 0;
}

size_t *builder_match_arguments(Library *library, const char *callee, ParameterList parameters,
                                ArgumentList arguments, Span span) {
    Matcher matcher = {.library = library, .callee = callee, .parameters = parameters};
    matcher.filled = ARENA_ARRAY(library->arena, bool, parameters.count);
    size_t *places = ARENA_ARRAY(library->arena, size_t, arguments.count);
    bool valid = true;
    for (size_t i = 0; i < arguments.count; i++) {
        Argument argument = arguments.items[i];
        places[i] = argument.name ? place_keyword(&matcher, argument.name, argument.value->span)
                                  : place_positional(&matcher);
        if (places[i] != NO_PLACE) {
            matcher.filled[places[i]] = true;
            continue;
        }
        if (!argument.name) {
            report_surplus(&matcher, arguments, span);
            return NULL;
        }
        valid = false;
    }
    // A misspelt keyword also leaves its parameter out, which is not worth a second error.
    return valid && !report_missing(&matcher, span) ? places : NULL;
}
