// Aiken source as it was written: the parser's output, read by the checker and the formatter.
//
// Nothing is resolved or desugared here. Parentheses and braces around a single expression leave no
// node. The tree does not change once it is parsed.
#pragma once

#include "core/bigint.h"
#include "core/context.h"

typedef struct AikenSyntax AikenSyntax;
typedef struct AikenSyntaxPattern AikenSyntaxPattern;
typedef struct AikenAnnotation AikenAnnotation;

typedef VEC(const AikenSyntax *) AikenSyntaxList;
typedef VEC(const AikenSyntaxPattern *) AikenSyntaxPatternList;
typedef VEC(const AikenAnnotation *) AikenAnnotationList;

// One identifier. An absent one has a NULL name.
typedef struct {
    const Name *name;
    Span span;
} AikenWord;

typedef VEC(AikenWord) AikenWordList;

typedef enum {
    AIKEN_OR,
    AIKEN_AND,
    AIKEN_EQUAL,
    AIKEN_NOT_EQUAL,
    AIKEN_LESS,
    AIKEN_LESS_EQUAL,
    AIKEN_GREATER,
    AIKEN_GREATER_EQUAL,
    AIKEN_ADD,
    AIKEN_SUBTRACT,
    AIKEN_MULTIPLY,
    AIKEN_DIVIDE,
    AIKEN_MODULO,
} AikenOperator;

typedef enum {
    AIKEN_LEVEL_PIPE,
    AIKEN_LEVEL_OR,
    AIKEN_LEVEL_AND,
    AIKEN_LEVEL_COMPARISON,
    AIKEN_LEVEL_SUM,
    AIKEN_LEVEL_PRODUCT,
    AIKEN_LEVEL_OPERAND,
} AikenLevel;

const char *aiken_operator_text(AikenOperator operation);
AikenLevel aiken_operator_level(AikenOperator operation);

// ---- Literals

typedef enum {
    AIKEN_DECIMAL,
    AIKEN_GROUPED, // 1_000
    AIKEN_HEXADECIMAL,
} AikenNotation;

typedef struct {
    BigInt value;
    AikenNotation notation;
} AikenInteger;

typedef enum {
    AIKEN_BYTES_TEXT,  // "abc"
    AIKEN_BYTES_HEX,   // #"616263"
    AIKEN_BYTES_ARRAY, // #[97, 98, 99]
} AikenBytesForm;

typedef enum {
    AIKEN_NO_CURVE,
    AIKEN_CURVE_G1,
    AIKEN_CURVE_G2,
} AikenCurve;

typedef struct {
    Str value;
    AikenBytesForm form;
    AikenCurve curve;
    AikenNotation notation;  // of an array's elements
    const uint32_t *offsets; // where each of them starts
} AikenBytes;

// ---- Annotations

typedef enum {
    AIKEN_ANNOTATION_NAMED,    // module.Name<arguments>
    AIKEN_ANNOTATION_VARIABLE, // a
    AIKEN_ANNOTATION_HOLE,     // _
    AIKEN_ANNOTATION_TUPLE,
    AIKEN_ANNOTATION_PAIR,
    AIKEN_ANNOTATION_FUNCTION, // the result is the last argument
} AikenAnnotationKind;

struct AikenAnnotation {
    AikenAnnotationKind kind;
    Span span;
    AikenWord module;
    AikenWord name;
    AikenAnnotationList arguments;
};

// ---- Patterns

typedef enum {
    AIKEN_SYNTAX_PATTERN_VARIABLE,
    AIKEN_SYNTAX_PATTERN_DISCARD,
    AIKEN_SYNTAX_PATTERN_INTEGER,
    AIKEN_SYNTAX_PATTERN_BYTES,
    AIKEN_SYNTAX_PATTERN_AS,
    AIKEN_SYNTAX_PATTERN_LIST,
    AIKEN_SYNTAX_PATTERN_TUPLE,
    AIKEN_SYNTAX_PATTERN_PAIR,
    AIKEN_SYNTAX_PATTERN_CONSTRUCTOR,
} AikenSyntaxPatternKind;

// The argument of a call, of a record or of a constructor pattern.
typedef struct {
    Span span;
    AikenWord label;
    union {
        const AikenSyntax *value;
        const AikenSyntaxPattern *pattern;
    };
} AikenArgument;

typedef VEC(AikenArgument) AikenArgumentList;

struct AikenSyntaxPattern {
    AikenSyntaxPatternKind kind;
    Span span;
    union {
        const Name *name; // VARIABLE, DISCARD
        AikenInteger integer;
        const AikenBytes *bytes;
        struct {
            const AikenSyntaxPattern *pattern;
            AikenWord name;
        } as;
        struct {
            AikenSyntaxPatternList items;
            const AikenSyntaxPattern *tail; // of a list
        } list;                             // LIST, TUPLE, PAIR
        struct {
            AikenWord module; // module.Type.Name, where both prefixes are optional
            AikenWord type;
            AikenWord name;
            AikenArgumentList arguments;
            Span spread; // of `..`, or NO_SPAN
            bool has_braces;
        } constructor;
    };
};

// A pattern with an optional annotation: the left of a `let`, or a function's parameter.
typedef struct {
    Span span;
    AikenWord label; // of a parameter that is called by another name
    const AikenSyntaxPattern *pattern;
    const AikenAnnotation *annotation;
    const AikenSyntax *via; // of a test's parameter
    const char *doc;
} AikenBinder;

typedef VEC(AikenBinder) AikenBinderList;

// ---- Expressions

typedef enum {
    AIKEN_SYNTAX_ERROR, // stands for what did not parse
    AIKEN_SYNTAX_INTEGER,
    AIKEN_SYNTAX_BYTES,
    AIKEN_SYNTAX_STRING,
    AIKEN_SYNTAX_NAME,
    AIKEN_SYNTAX_HOLE, // `_` as an argument, which makes the call a capture
    AIKEN_SYNTAX_LIST,
    AIKEN_SYNTAX_TUPLE,
    AIKEN_SYNTAX_PAIR,
    AIKEN_SYNTAX_CALL, // also `Name { label: value }`
    AIKEN_SYNTAX_UPDATE,
    AIKEN_SYNTAX_MEMBER,
    AIKEN_SYNTAX_INDEX,
    AIKEN_SYNTAX_LAMBDA,
    AIKEN_SYNTAX_OPERATOR, // an operator as a function
    AIKEN_SYNTAX_NOT,
    AIKEN_SYNTAX_NEGATE,
    AIKEN_SYNTAX_QUESTION,
    AIKEN_SYNTAX_CHAIN, // operators of one level
    AIKEN_SYNTAX_PIPELINE,
    AIKEN_SYNTAX_AND,
    AIKEN_SYNTAX_OR,
    AIKEN_SYNTAX_IF,
    AIKEN_SYNTAX_WHEN,
    AIKEN_SYNTAX_BLOCK,
    AIKEN_SYNTAX_ASSIGNMENT,
    AIKEN_SYNTAX_TRACE, // always an item of a block: the later items are its continuation
    AIKEN_SYNTAX_FAIL,
    AIKEN_SYNTAX_TODO,
} AikenSyntaxKind;

typedef struct {
    AikenOperator operation;
    const AikenSyntax *operand;
} AikenSyntaxLink;

typedef struct {
    const AikenSyntax *condition;
    const AikenBinder *is; // `is pattern: Type`, whose pattern may be NULL
    const AikenSyntax *body;
} AikenSyntaxBranch;

typedef struct {
    Span span;
    AikenSyntaxPatternList patterns;
    const AikenSyntax *body;
} AikenSyntaxClause;

struct AikenSyntax {
    AikenSyntaxKind kind;
    Span span;
    union {
        AikenInteger integer;
        const AikenBytes *bytes;
        Str string;
        const Name *name;           // NAME, HOLE
        AikenOperator operation;    // OPERATOR
        const AikenSyntax *operand; // NOT, NEGATE, QUESTION; the optional message of FAIL and TODO
        // TUPLE, PAIR, AND, OR, BLOCK; the label and arguments of TRACE
        AikenSyntaxList items;
        struct {
            AikenSyntaxList items;
            const AikenSyntax *tail;
        } list;
        struct {
            AikenSyntaxList stages;
            bool on_one_line;
        } pipeline;
        struct {
            const AikenSyntax *callee;
            AikenArgumentList arguments;
            const AikenSyntax *base; // of an UPDATE
            bool has_holes;
        } call; // CALL, UPDATE
        struct {
            const AikenSyntax *owner;
            AikenWord label;
            uint32_t index; // from 0
        } member;           // MEMBER, INDEX
        struct {
            AikenBinderList parameters;
            const AikenAnnotation *result;
            const AikenSyntax *body;
        } lambda;
        struct {
            const AikenSyntax *first;
            VEC(AikenSyntaxLink) links;
        } chain;
        struct {
            VEC(AikenSyntaxBranch) branches;
            const AikenSyntax *otherwise;
        } conditional;
        struct {
            const AikenSyntax *subject;
            VEC(AikenSyntaxClause) clauses;
        } when;
        struct {
            AikenBinderList binders; // none in `expect condition`
            const AikenSyntax *value;
            const char *comment; // the `///` line above an `expect`
            bool is_expect;
            bool is_backpass;
        } assignment;
    };
};

// ---- Declarations

typedef struct {
    AikenWord name;
    AikenWord alias;
    Span span;
} AikenImportedName;

// Imports of one module under one name are merged into the first of them.
typedef struct {
    Span span;
    const Name *path; // aiken/collection/list
    AikenWord alias;
    VEC(AikenImportedName) names;
} AikenImport;

typedef struct {
    Span span;
    bool is_list; // else a tag
    uint64_t tag;
    AikenNotation notation;
} AikenDecorator;

typedef VEC(AikenDecorator) AikenDecoratorList;

typedef struct {
    Span span;
    AikenWord label;
    const AikenAnnotation *annotation;
    const char *doc;
} AikenSyntaxField;

typedef struct {
    Span span;
    AikenWord name;
    AikenDecoratorList decorators;
    VEC(AikenSyntaxField) fields;
    const char *doc;
} AikenSyntaxConstructor;

typedef enum {
    AIKEN_DECLARE_FUNCTION,
    AIKEN_DECLARE_CONSTANT,
    AIKEN_DECLARE_TEST,
    AIKEN_DECLARE_BENCH,
    AIKEN_DECLARE_HANDLER,
    AIKEN_DECLARE_VALIDATOR,
    AIKEN_DECLARE_TYPE,
    AIKEN_DECLARE_ALIAS,
} AikenDeclarationKind;

typedef enum {
    AIKEN_MUST_PASS,
    AIKEN_MUST_FAIL,      // `fail`: on every input
    AIKEN_MUST_FAIL_ONCE, // `fail once`: on some input
} AikenExpectation;

typedef struct AikenDeclaration AikenDeclaration;
typedef VEC(AikenDeclaration *) AikenDeclarationList;

struct AikenDeclaration {
    AikenDeclarationKind kind;
    Span span;
    Span head; // all but the body
    AikenWord name;
    const char *doc;
    bool is_public;
    AikenBinderList parameters;
    const AikenAnnotation *annotation; // a result, a constant's type, or what an alias stands for
    const AikenSyntax *body;
    AikenExpectation expectation;
    // A likely syntax error that Aiken's grammar reads in another way, as `f(a b)` is `f` and then
    // a block. Its text is NULL if there is none.
    Label slip;

    AikenDeclarationList handlers; // ends with `else`
    bool is_implicit;              // an `else` handler that was left out, and fails

    AikenWordList type_parameters;
    AikenDecoratorList decorators;
    VEC(AikenSyntaxConstructor) constructors;
    bool is_opaque;
    bool is_record; // its one constructor is not spelt out
};

// A validator with this many handlers leaves nothing to `else`.
enum {
    AIKEN_PURPOSE_COUNT = 6
};

// Spans of comments leave out the slashes.
typedef VEC(Span) AikenCommentList;

typedef struct {
    const Source *source;
    VEC(AikenImport) imports;
    AikenDeclarationList declarations;
    AikenCommentList comments;
    AikenCommentList doc_comments;
    AikenCommentList module_comments;
    VEC(uint32_t) empty_lines; // offsets
    bool has_errors;
} AikenFile;

// Reports every syntax error, and returns what did parse. With `library_only`, as for a dependency,
// tests, benchmarks and validators are left out.
NEVER_NULL AikenFile *aiken_parse(Context *context, const Source *source, bool library_only);
// For a file that will not be checked: reports each slip as an error, and says if there is one.
bool aiken_report_slips(Context *context, const AikenFile *file);

// As S-expressions, for `--emit`.
void aiken_syntax_dump(Context *context, const AikenFile *file, Buffer *out);

const char *aiken_declaration_keyword(AikenDeclarationKind kind);
bool aiken_is_keyword(Str word);
bool aiken_is_variable_name(Str word);
// As a literal: in quotes, with escapes.
Str aiken_quote(Arena *arena, Str text);
// "st", "nd", "rd" or "th"
const char *aiken_ordinal_suffix(uint64_t number);

static inline bool aiken_is_upper_name(const Name *name) {
    return name->text[0] >= 'A' && name->text[0] <= 'Z';
}
