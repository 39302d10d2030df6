// The user's program as declarations: modules, their names, classes and functions.
//
// Modules are bound eagerly, in the order in which Python would run them. Everything else is worked
// out on first use, so declarations may refer to each other in any order.
#pragma once

#include "algorand/algopy/algopy.h"
#include "algorand/algopy/builder.h"
#include "python/parser.h"

typedef struct Module Module;
typedef struct UserClass UserClass;
typedef struct UserFunction UserFunction;
typedef VEC(Module *) ModuleList;
typedef VEC(UserClass *) UserClassList;
typedef VEC(UserFunction *) UserFunctionList;

// Of something that is worked out on first use.
typedef enum {
    PROGRESS_WAITING,
    PROGRESS_STARTED,
    PROGRESS_DONE,
} Progress;

// The names of `typing` and `abc` that mean something to us.
typedef enum {
    STANDARD_NONE,
    STANDARD_OTHER,
    STANDARD_ABC,
    STANDARD_ABSTRACT_METHOD,
    STANDARD_ANNOTATED,
    STANDARD_ASSERT_TYPE,
    STANDARD_CAST,
    STANDARD_CLASS_VAR,
    STANDARD_FINAL,
    STANDARD_FINAL_DECORATOR,
    STANDARD_GENERIC,
    STANDARD_LITERAL,
    STANDARD_LITERAL_STRING,
    STANDARD_NAMED_TUPLE,
    STANDARD_NEVER,
    STANDARD_OVERRIDE,
    STANDARD_PROTOCOL,
    STANDARD_REVEAL_TYPE,
    STANDARD_TUPLE,
    STANDARD_TYPE_ALIAS,
    STANDARD_TYPE_CHECKING,
    STANDARD_UNION,
} Standard;

typedef enum {
    SYMBOL_POISON,      // its error has been reported
    SYMBOL_UNAVAILABLE, // from an import whose failure was silenced
    SYMBOL_CONSTANT,
    SYMBOL_ALIAS,
    SYMBOL_CLASS,
    SYMBOL_FUNCTION,
    SYMBOL_MODULE,
    SYMBOL_LIBRARY,
    SYMBOL_STANDARD,
    SYMBOL_PENDING, // imported from a module that was still being bound
} SymbolKind;

typedef struct {
    SymbolKind kind;
    const Name *name;
    Span span;
    Module *module; // that it is, or else that it belongs to or comes from
    bool is_final;
    Progress progress;  // of an alias or a pending import
    const PyNode *node; // what an alias stands for
    Builder *value;     // of a constant, a library name, or an alias that is valid
    UserClass *class;
    UserFunction *function;
    Standard standard;
} Symbol;

// A `# type: ignore` comment.
typedef struct {
    Span span;
    StrList codes; // none for all
    bool used;
} Ignore;

typedef enum {
    MODULE_SOURCE,
    MODULE_NAMESPACE, // a folder without `__init__.py`
    MODULE_LIBRARY,
    MODULE_STANDARD,
} ModuleKind;

// How much a module needs one that it imports, the strongest first.
typedef enum {
    IMPORT_NAMES,         // `from module import name`
    IMPORT_MODULE,        // `import module`
    IMPORT_INDIRECT,      // inside a function, or a package on the way to a module
    IMPORT_TYPE_CHECKING, // under `if TYPE_CHECKING:`
    IMPORT_ANY,
} ImportStrength;

typedef struct {
    Module *module;
    ImportStrength strength;
    uint32_t offset; // of its first mention
} Import;

struct Module {
    Program *program;
    ModuleKind kind;
    const Name *name;
    const char *path;
    bool is_package;
    bool is_named; // on the command line, so that its programs are written
    Progress progress;
    PyFile file;
    const Source *source; // NULL if it could not be read
    Map symbols;          // Name -> Symbol
    ModuleList stars;     // imported with `*` before they were fully bound
    bool has_exports;
    NameList exports; // `__all__`
    Map ignores;      // the start of a line's text -> Ignore
    bool ignores_all;
    VEC(Import) imports;
    size_t found; // its place in a search from the named modules, from 1
    AwstList roots;
};

typedef enum {
    CLASS_INVALID,
    CLASS_RECORD, // a struct or a named tuple
    CLASS_CONTRACT,
    CLASS_CLIENT,
    CLASS_PROTOCOL, // allowed, and of no use
} ClassKind;

// `self.<name>`, where it is not a method.
typedef struct {
    const Name *name;
    UserClass *owner;
    Span span;
    UserFunction *definer; // the method whose assignment gives it a type or a key
    const PyType *type;    // NULL until known
    AwstNode *definition;  // an AppStorageDefinition; NULL until known
    bool is_final;
} StateMember;

// The keywords of a contract class or of `@logicsig`.
typedef struct {
    const char *name;
    bool scratch_slots[256];
    AwstOptionalInt avm_version;
    AwstOptionalBool autosalt;
    AwstOptionalBool validate_encoding;
    AwstNode *state_totals;
} ProgramOptions;

struct UserClass {
    Module *module;     // NULL for the library's two contract classes
    const PyNode *node; // likewise
    const char *name;
    const char *id; // "package.module.Class"
    Span span;      // of its header
    Progress progress;
    ClassKind kind;
    const PyType *record;

    Map names;            // Name -> the PyNode that first defines it in the body
    UserClassList order;  // of method resolution, itself first
    Map methods;          // Name -> UserFunction: its own, in the order written
    Map members;          // Name -> StateMember: likewise
    AbiMethodList routed; // once known
    bool is_arc4;
    bool lists_abc;
    bool has_unknown_base; // so that a missing member is no news
    ProgramOptions options;
};

typedef struct {
    Module *module;
    const char *id;
    AwstNode *node;
} Target;

struct UserFunction {
    Module *module;     // NULL for a method of the library's contract classes
    const PyNode *node; // likewise
    UserClass *owner;   // NULL for a free function
    const Name *name;
    const char *id;
    Span header; // from `def` to the colon
    Span span;   // the same, with its decorators

    Progress declaration;
    Marker marker; // of its decorator
    Span marker_span;
    bool is_abstract;
    bool is_final;
    bool is_override;
    AwstOptionalBool inlined;
    const Name *self_name;
    ParameterList parameters; // without `self`
    PyTypeList parameter_types;
    AwstList arguments;
    const PyType *result;
    AwstNode *config;        // of an ARC-4 method
    ProgramOptions *options; // of a logic signature

    Progress definition;
    AwstNode *built; // a Subroutine or a ContractMethod; NULL for an abstract method without a body
};

struct Program {
    Context *context;
    Arena *arena;
    Library *library;
    const AlgopyOptions *options;

    CStringList search_path;
    bool searches_environment; // whether site-packages have been added
    Map modules;               // Name -> Module
    Map modules_by_source;
    ModuleList named;
    ModuleList ordered;         // all of the user's, once they are built
    VEC(Symbol *) declarations; // those that the modules make, in the order bound
    UserClass *contract_class;
    UserClass *arc4_contract_class;

    AwstList roots;
    VEC(Target) targets; // the roots to write outputs for
};

typedef struct Body Body;

// Where an expression or an annotation stands.
typedef struct {
    Program *program;
    Library *library;
    Module *module;
    Body *body;             // NULL outside a function
    const UserClass *class; // whose body it stands in directly, or NULL
    bool is_constant;       // the value of a module's constant
    bool is_annotation;
} Scope;

// A name or an attribute that has just been worked out.
struct Mention {
    const Scope *scope;
    const Name *name;
    Span span;
    const Builder *value;
    const PyNode *attribute; // NULL for a plain name
    const Builder *owner;    // of the attribute
};

// Shows it to `options->observe`, if that is set.
static inline void mention_observe(Mention mention) {
    const AlgopyOptions *options = mention.scope->program->options;
    if (options->observe) {
        options->observe(&mention, options->observer_data);
    }
}

static inline Scope module_scope(Module *module) {
    return (Scope){module->program, module->program->library, .module = module};
}

// For the decorators and the signature.
static inline Scope function_scope(const UserFunction *function) {
    Scope scope = module_scope(function->module);
    scope.class = function->owner;
    return scope;
}

static inline Scope class_scope(const UserClass *class) {
    Scope scope = module_scope(class->module);
    scope.class = class;
    return scope;
}

// sources.c

// Finds the files that the options name, and parses them.
void program_read_sources(Program *program);
// The module of that name, parsed but not bound, or NULL.
Module *program_find_module(Program *program, const Name *name, Span blame);

// encodings.c

// Between UTF-8 and an encoding under Python's name for it. False if that cannot be done exactly.
bool encoding_convert(Arena *arena, Str text, Str encoding, bool to_utf8, Str *result);
// As source_load, but it honours a `coding:` comment.
Source *encoding_load_source(Context *context, const char *path, Span blame);

// environment.c

// Appends the site-packages of the active Python environment.
void environment_add_paths(Arena *arena, CStringList *paths);

// binding.c

void module_bind(Module *module);
// From the start of a compound statement to its colon, which comes next after `last_part`.
Span header_span(const PyNode *statement, Span last_part);

// platform.c

// False unless `test` asks about `sys.version_info` or `sys.platform`.
bool platform_decide(Module *module, const PyNode *test, bool *holds);

// symbols.c

// NULL if there is none. It is never SYMBOL_PENDING once the modules are bound.
Symbol *module_lookup(Module *module, const Name *name, Span span);
// The symbol that a dotted name has so far, or NULL. It reports nothing.
Symbol *module_peek(Module *module, const PyNode *node);
void module_suggest(Module *module, Suggestion *suggestion);
// Adds a name to `symbols`, and complains if it stands for something else there.
void symbol_define(Module *module, Map *symbols, const Name *name, Symbol *symbol, Span span);
Symbol *symbol_create(Module *module, SymbolKind kind, const Name *name, Span span);
// What a pending import stands for, or NULL while that is unknown. Others stand for themselves.
Symbol *symbol_follow(Symbol *symbol);

// imports.c

// An `import` or `from ... import` statement of `module`, whose names go into `symbols`.
// `at_most` is how strong an import can be where it stands.
void import_bind(Module *module, Map *symbols, const PyNode *statement, ImportStrength at_most);
// Binds the packages that hold the module, and then the module.
void import_packages_of(Module *module);
void import_report_missing_name(Module *module, const Name *name, Span span, bool may_ignore);

// order.c

void module_note_import(Module *importer, Module *module, ImportStrength strength, Span span);
void program_order_modules(Program *program);

// standard.c

bool standard_has_module(const char *module);
// STANDARD_NONE if the module has no such name.
Standard standard_lookup(const char *module, const char *name);
StrList standard_names(Arena *arena, const char *module);

// ignores.c

void ignores_collect(Module *module);
// Whether a complaint with this code would be silenced there.
bool ignores_cover(Module *module, Span span, const char *code);
// Drops what is silenced, and reports comments that silence nothing.
void ignores_apply(Program *program);

// diagnostics.c

// Sorts them by place, drops repeats, and makes warnings errors if the options say so.
void diagnostics_finish(Program *program);

// annotations.c

// &pytype_poison after an error.
const PyType *annotation_type(Scope *scope, const PyNode *node);
// For a variable: also takes `ClassVar[T]`, `Final[T]`, and `Final` alone, for which it returns
// NULL.
const PyType *annotation_variable_type(Scope *scope, const PyNode *node, bool *is_final);
// The same for a field of a class, where `Final` needs its type.
const PyType *annotation_field_type(Scope *scope, const PyNode *node, bool *is_final);
// The same for a module's constant, whose annotation may use types that only Python has. It gives
// poison for those, and reports only names that are not defined.
const PyType *annotation_constant_type(Scope *scope, PyNode *node, bool *is_final);
// `base[...]`, where `base` is a type or a name from `typing`.
const PyType *annotation_subscript(Scope *scope, Builder *base, const PyNode *node);
// The type or class that an alias stands for, or NULL if it is invalid.
Builder *alias_value(Symbol *alias);

// options.c: keywords of decorators and classes. Each reports what is wrong, and leaves its target.

void option_bool(Scope *scope, const PyNode *keyword, AwstOptionalBool *value);
void option_text(Scope *scope, const PyNode *keyword, const char **value);
// The index of the value among `choices`, which ends with NULL; or -1.
int option_choice(Scope *scope, const PyNode *keyword, const char *const *choices);
void option_validate_encoding(Scope *scope, const PyNode *keyword, AwstOptionalBool *value);
// The index of the keyword's name among `names`, which ends with NULL; or -1 after reporting it.
int option_find(Scope *scope, const PyNode *keyword, const char *owner, const char *const *names);
void options_read_program(Scope *scope, PyNodeList keywords, bool is_contract,
                          ProgramOptions *options);
AwstIntList options_reserved_slots(Arena *arena, const bool slots[256]);

// classes.c

UserClass *class_create(Module *module, const PyNode *node);
void class_declare(UserClass *class);
bool class_derives_from(const UserClass *class, const UserClass *base);
// The first in `class->order`, from position `start` on; or NULL.
UserFunction *class_find_method(const UserClass *class, const Name *name, size_t start);
StateMember *class_find_member(const UserClass *class, const Name *name, size_t start);
// Name -> UserFunction: what each of the class's method names resolves to.
Map class_resolve_methods(Arena *arena, const UserClass *class);

// records.c

void record_declare(UserClass *class, PyTypeKind kind);

// members.c

// Collects the methods and the state of a contract, or the methods of a client.
void class_collect_members(UserClass *class);

// overrides.c

void class_check_overrides(UserClass *class);

// functions.c

UserFunction *function_create(Module *module, UserClass *owner, const PyNode *node);
// Reads its decorators and its signature.
void function_declare(UserFunction *function);
// Whether the body is only a docstring, `pass` or `...`.
bool function_is_trivial(const UserFunction *function);

// arc4_methods.c

// The configuration that a decorator gives; `call` is NULL if it has no arguments.
AwstNode *arc4_method_config(UserFunction *method, const PyNode *call);
// NULL for a method that the router does not reach.
const AbiMethod *arc4_method_describe(Program *program, const UserClass *class,
                                      UserFunction *method);
// Those of a contract, with the method that is supplied when nothing else creates it.
AbiMethodList arc4_contract_methods(Program *program, UserClass *class);

#define DEFAULT_CREATE_METHOD "__algopy_default_create"

// contracts.c

void program_declare_library_classes(Program *program);
// Builds the class's methods. Returns its Contract, or NULL if it is abstract.
AwstNode *contract_build(UserClass *class);
// Makes each contract among the roots, which are in their final order, call its `__init__`.
void program_add_init_calls(Program *program);

// docstrings.c

// The text that opens a body, or NULL.
const char *docstring_text(PyNodeList body);
// A MethodDocumentation, from a docstring in reST, Google, NumPy or Epydoc style. It takes NULL.
AwstNode *docstring_parse(Arena *arena, const char *text);
