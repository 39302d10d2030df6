// What the server asks of a front end. Nothing here knows the protocol.
#pragma once

#include "core/context.h"

// Stands for the word at the cursor during completion, so that the code parses and names nothing.
#define LSP_PLACEHOLDER "word_being_completed"

typedef enum {
    LSP_MODULE,
    LSP_CLASS,
    LSP_METHOD,
    LSP_FIELD,
    LSP_CONSTRUCTOR,
    LSP_TYPE,
    LSP_FUNCTION,
    LSP_VARIABLE,
    LSP_CONSTANT,
    LSP_KEYWORD,
} LspKind;

// One word of source, and what it means. Mentions of one thing have the same definition.
typedef struct {
    Span span;
    Span definition;     // of its name; empty for a whole file, and NO_SPAN if it is built in
    bool is_label;       // in `Record { word }`, the word is both a label and a variable
    const char *fixed;   // why it cannot be renamed, or NULL
    const void *subject; // the language's own
} LspMention;

typedef struct LspSymbol LspSymbol;
typedef VEC(LspSymbol) LspSymbolList;

struct LspSymbol {
    LspKind kind;
    Span span;
    Span name;
    LspSymbolList children;
};

// Each part may be NULL.
typedef struct {
    const char *code;
    const char *doc;
} LspDescription;

typedef struct {
    LspKind kind;
    LspDescription description;
} LspCompletion;

typedef enum {
    LSP_DIAGNOSE,    // all that is built with the file, without mentions
    LSP_INDEX_FILE,  // the file and its imports
    LSP_INDEX_WHOLE, // also the files that import it, where the language can find them
} LspDepth;

// One run of a front end, whose diagnostics go to the context.
typedef struct {
    Context *context;
    const char *path;
    Map unsaved; // text (Str *) by absolute path, that of `path` too
    LspDepth depth;

    const Source *source;     // of `path`; NULL if it is not text
    VEC(LspMention) mentions; // of several at one place, the last says most
    Span imports;             // an import may be inserted at its start
    Map completions;          // LspCompletion by its text
    void *state;              // the language's own; NULL if only the file's syntax was checked
} LspAnalysis;

typedef struct {
    const char *name; // as Markdown's code blocks give it
    const char *suffix;
    bool resolves_links; // in the paths of its files
    // Whether the file is in this language after all. Optional.
    bool (*accepts)(Arena *arena, Str text);
    // The folder whose files are diagnosed together, or NULL. Optional.
    const char *(*project)(Arena *arena, const char *path);
    void (*analyse)(LspAnalysis *analysis);
    LspDescription (*describe)(const LspAnalysis *analysis, const LspMention *mention);
    // The source has LSP_PLACEHOLDER at `word`. Returns where the text to replace starts.
    uint32_t (*complete)(LspAnalysis *analysis, Span word);
    // Texts that might finish a line that is being typed, for a parser that drops a broken one.
    // Optional.
    StrList (*endings)(Arena *arena, Str line);
    LspSymbolList (*outline)(Context *context, const Source *source);
    // Optional.
    bool (*format)(Context *context, const Source *source, Str *formatted);
} LspLanguage;

extern const LspLanguage lsp_aiken;
extern const LspLanguage lsp_algopy;

// The first offer of a text hides later ones.
void lsp_offer(LspAnalysis *analysis, Str text, LspKind kind, LspDescription description);
// The word around an offset or just before it, which may be empty.
Span lsp_word_at(const Source *source, uint32_t offset);

static inline bool lsp_same_place(Span a, Span b) {
    return a.source && a.source == b.source && a.start == b.start && a.end == b.end;
}

// The name that `span` starts with.
static inline Span lsp_leading_name(Span span, const Name *name) {
    return (Span){span.source, span.start, span.start + (uint32_t)name->length};
}
