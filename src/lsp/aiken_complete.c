// Completion for Aiken. The checker says which locals or fields the unknown word could have been.
#include "cardano/aiken/syntax/lexer.h"
#include "lsp/aiken.h"

static void offer(LspAnalysis *analysis, const Name *name, AikenMention meaning) {
    static const LspKind kinds[] = {
        [AIKEN_MENTION_LOCAL] = LSP_VARIABLE, [AIKEN_MENTION_VALUE] = LSP_FUNCTION,
        [AIKEN_MENTION_TYPE] = LSP_TYPE,      [AIKEN_MENTION_CONSTRUCTOR] = LSP_CONSTRUCTOR,
        [AIKEN_MENTION_FIELD] = LSP_FIELD,    [AIKEN_MENTION_MODULE] = LSP_MODULE,
    };
    LspKind kind = kinds[meaning.kind];
    if (meaning.kind == AIKEN_MENTION_VALUE && meaning.value->kind != AIKEN_DECLARE_FUNCTION) {
        if (meaning.value->kind != AIKEN_DECLARE_CONSTANT) {
            return;
        }
        kind = LSP_CONSTANT;
    }
    lsp_offer(analysis, name_str(name), kind,
              lsp_aiken_describe(analysis->context->arena, &meaning));
}

static void offer_member(LspAnalysis *analysis, const AikenModule *module, const Name *name,
                         const Name *shown) {
    const LspAikenState *state = analysis->state;
    AikenMentionList members =
        lsp_aiken_members(analysis->context->arena, module, name, module != state->module);
    if (members.count > 0) {
        offer(analysis, shown, VEC_LAST(members));
    }
}

static void offer_members(LspAnalysis *analysis, const AikenModule *module) {
    const Map *const tables[] = {&module->values_by_name, &module->types_by_name,
                                 &module->constructors_by_name};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        MAP_EACH (entry, *tables[i]) {
            offer_member(analysis, module, entry->key, entry->key);
        }
    }
}

static const AikenMention *find_unknown(const LspAikenState *state, Span word,
                                        AikenMentionKind kind) {
    const AikenMention *found = NULL;
    VEC_EACH (mention, state->mentions) {
        found = mention->kind == kind && lsp_same_place(mention->span, word) ? mention : found;
    }
    return found;
}

static void complete_after_dot(LspAnalysis *analysis, Span word) {
    const LspAikenState *state = analysis->state;
    const AikenMention *unknown = find_unknown(state, word, AIKEN_MENTION_UNKNOWN_FIELD);
    const AikenConstructor *record = unknown ? unknown->constructor : NULL;
    for (size_t i = 0; record && i < record->fields.count; i++) {
        if (record->fields.items[i].label) {
            offer(analysis, record->fields.items[i].label,
                  (AikenMention){AIKEN_MENTION_FIELD, .constructor = record, .index = i});
        }
    }
    Str owner = span_text(lsp_word_at(word.source, word.start - 1));
    VEC_EACH (import, state->module->syntax->imports) {
        const AikenModule *module = aiken_world_find(state->world, import);
        if (module && str_equal(name_str(aiken_import_alias(analysis->context, import)), owner)) {
            offer_members(analysis, module);
        }
    }
}

static void complete_name(LspAnalysis *analysis, Span word) {
#define KEYWORD_TEXT(kind, text) text,
    static const char *const keywords[] = {AIKEN_KEYWORDS(KEYWORD_TEXT)};
#undef KEYWORD_TEXT
    const LspAikenState *state = analysis->state;
    const AikenMention *unknown = find_unknown(state, word, AIKEN_MENTION_UNKNOWN_VARIABLE);
    for (size_t i = 0; unknown && i < unknown->in_scope->count; i++) {
        const AikenLocal *local = unknown->in_scope->items[i];
        offer(analysis, local->name, (AikenMention){AIKEN_MENTION_LOCAL, .local = local});
    }
    offer_members(analysis, state->module);
    VEC_EACH (import, state->module->syntax->imports) {
        const AikenModule *module = aiken_world_find(state->world, import);
        if (module) {
            offer(analysis, aiken_import_alias(analysis->context, import),
                  (AikenMention){AIKEN_MENTION_MODULE, .module = module});
            VEC_EACH (name, import->names) {
                offer_member(analysis, module, name->name.name,
                             name->alias.name ? name->alias.name : name->name.name);
            }
        }
    }
    offer_members(analysis, state->world->prelude);
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        lsp_offer(analysis, str_from(keywords[i]), LSP_KEYWORD, (LspDescription){0});
    }
}

static bool is_in_comment(const AikenFile *file, Span word) {
    const AikenCommentList lists[] = {file->comments, file->doc_comments, file->module_comments};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        VEC_EACH (comment, lists[i]) {
            if (comment->start <= word.start && word.end <= comment->end) {
                return true;
            }
        }
    }
    return false;
}

// The module whose `.{ }` holds the word, or NULL.
static const AikenModule *module_imported_from(const LspAikenState *state, Span word) {
    VEC_EACH (import, state->module->syntax->imports) {
        VEC_EACH (name, import->names) {
            if (lsp_same_place(name->name.span, word)) {
                return aiken_world_find(state->world, import);
            }
        }
    }
    return NULL;
}

uint32_t lsp_aiken_complete(LspAnalysis *analysis, Span word) {
    const LspAikenState *state = analysis->state;
    if (!state || is_in_comment(state->module->syntax, word)) {
        return word.start;
    }
    uint32_t line_start = word.start - source_position(word.source, word.start).byte_column;
    Str before = span_text((Span){word.source, line_start, word.start});
    const AikenModule *exporter = module_imported_from(state, word);
    if (exporter) {
        offer_members(analysis, exporter);
    } else if (str_starts_with(before, STR("use "))) {
        MAP_EACH (entry, state->world->modules) {
            if (entry->value != state->module && str_find(before, STR(".")) < 0) {
                offer(analysis, entry->key,
                      (AikenMention){AIKEN_MENTION_MODULE, .module = entry->value});
            }
        }
        return line_start + (uint32_t)strlen("use ");
    } else if (str_ends_with(before, STR(".")) && !str_ends_with(before, STR(".."))) {
        complete_after_dot(analysis, word);
    } else {
        complete_name(analysis, word);
    }
    return word.start;
}
