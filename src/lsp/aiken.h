// What the server's files on Aiken share.
#pragma once

#include "cardano/aiken/project/project.h"
#include "lsp/language.h"

// The `state` of an analysis. A file that is no module of a project has none.
typedef struct {
    const AikenWorld *world;
    const AikenModule *module;
    AikenMentionList mentions;
} LspAikenState;

// aiken_index.c

// Fills `analysis->mentions`.
void lsp_aiken_index(LspAnalysis *analysis, const AikenProject *project);
LspDescription lsp_aiken_describe(Arena *arena, const AikenMention *mention);
// What a module has under a name, with no span: a constructor, a type and a value at most.
AikenMentionList lsp_aiken_members(Arena *arena, const AikenModule *module, const Name *name,
                                   bool only_public);

// aiken_complete.c

uint32_t lsp_aiken_complete(LspAnalysis *analysis, Span word);
