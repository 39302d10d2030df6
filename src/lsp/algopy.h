// What the server's files on Algorand Python share.
#pragma once

#include "algorand/algopy/body/body.h"
#include "lsp/language.h"

// The `state` of an analysis.
typedef struct {
    LspAnalysis *analysis;
    Arena *arena;
    Program *program;
    Map bodies; // by UserFunction, a copy of its Body
    VEC(Mention) mentions;
    StrList library; // the lines of library_describe, once they are needed
} LspAlgopyState;

// What a name stands for.
typedef struct {
    LspKind kind;
    Span definition;
    LspDescription description;
} LspAlgopyMeaning;

// The `observe` of a compilation, whose data is the state.
void lsp_algopy_observe(const Mention *mention, void *data);
// Fills `analysis->mentions`, whose subjects are meanings.
void lsp_algopy_index(LspAlgopyState *state);
uint32_t lsp_algopy_complete(LspAnalysis *analysis, Span word);
