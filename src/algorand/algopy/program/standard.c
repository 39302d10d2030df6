// The few modules of Python's standard library that a contract may import.
#include "algorand/algopy/program/program.h"

typedef struct {
    const char *name;
    Standard meaning;
} StandardName;

static const StandardName meanings[] = {
    {"ABC", STANDARD_ABC},
    {"abstractmethod", STANDARD_ABSTRACT_METHOD},
    {"Annotated", STANDARD_ANNOTATED},
    {"assert_type", STANDARD_ASSERT_TYPE},
    {"cast", STANDARD_CAST},
    {"ClassVar", STANDARD_CLASS_VAR},
    {"Final", STANDARD_FINAL},
    {"final", STANDARD_FINAL_DECORATOR},
    {"Generic", STANDARD_GENERIC},
    {"Literal", STANDARD_LITERAL},
    {"LiteralString", STANDARD_LITERAL_STRING},
    {"NamedTuple", STANDARD_NAMED_TUPLE},
    {"Never", STANDARD_NEVER},
    {"NoReturn", STANDARD_NEVER},
    {"Optional", STANDARD_UNION},
    {"override", STANDARD_OVERRIDE},
    {"Protocol", STANDARD_PROTOCOL},
    {"reveal_type", STANDARD_REVEAL_TYPE},
    {"Tuple", STANDARD_TUPLE},
    {"TypeAlias", STANDARD_TYPE_ALIAS},
    {"TYPE_CHECKING", STANDARD_TYPE_CHECKING},
    {"Union", STANDARD_UNION},
};

#define COLLECTION_NAMES                                                                           \
    "AsyncGenerator AsyncIterable AsyncIterator Awaitable ByteString Callable Collection "         \
    "Container Coroutine Generator Hashable ItemsView Iterable Iterator KeysView Mapping "         \
    "MappingView MutableMapping MutableSequence MutableSet Reversible Sequence Set Sized "         \
    "ValuesView"

#define TYPING_NAMES                                                                               \
    COLLECTION_NAMES                                                                               \
    " AbstractSet Annotated Any AnyStr AsyncContextManager BinaryIO ChainMap ClassVar "            \
    "Concatenate ContextManager Counter DefaultDict Deque Dict Final ForwardRef FrozenSet "        \
    "Generic IO List Literal LiteralString Match NamedTuple Never NewType NoReturn NotRequired "   \
    "Optional OrderedDict ParamSpec ParamSpecArgs ParamSpecKwargs Pattern Protocol ReadOnly "      \
    "Required Self SupportsAbs SupportsBytes SupportsComplex SupportsFloat SupportsIndex "         \
    "SupportsInt SupportsRound TYPE_CHECKING Text TextIO Tuple Type TypeAlias TypeAliasType "      \
    "TypeGuard TypeIs TypeVar TypeVarTuple TypedDict Union Unpack assert_never assert_type cast "  \
    "clear_overloads dataclass_transform final get_args get_origin get_overloads get_type_hints "  \
    "is_typeddict no_type_check overload override reveal_type runtime_checkable"

static const struct {
    const char *module;
    const char *names; // separated by spaces; NULL for any name at all
} modules[] = {
    {"typing", TYPING_NAMES},
    {"typing_extensions", TYPING_NAMES " Buffer Doc deprecated"},
    {"abc", "ABC ABCMeta abstractclassmethod abstractmethod abstractproperty abstractstaticmethod"},
    {"collections.abc", COLLECTION_NAMES " Buffer"},
    {"__future__", "annotations"},
    {"collections", NULL},
    {"sys", NULL},
    {"types", NULL},
};

static ptrdiff_t find_module(const char *module) {
    for (size_t index = 0; index < COUNT_OF(modules); index++) {
        if (strcmp(modules[index].module, module) == 0) {
            return (ptrdiff_t)index;
        }
    }
    return -1;
}

bool standard_has_module(const char *module) {
    return find_module(module) >= 0;
}

static bool has_word(const char *words, const char *word) {
    size_t length = strlen(word);
    for (const char *at = strstr(words, word); at; at = strstr(at + 1, word)) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

Standard standard_lookup(const char *module, const char *name) {
    const char *names = modules[find_module(module)].names;
    if (!names) {
        return STANDARD_OTHER;
    }
    if (!has_word(names, name)) {
        return STANDARD_NONE;
    }
    for (size_t index = 0; index < COUNT_OF(meanings); index++) {
        if (strcmp(meanings[index].name, name) == 0) {
            return meanings[index].meaning;
        }
    }
    return STANDARD_OTHER;
}

StrList standard_names(Arena *arena, const char *module) {
    const char *names = modules[find_module(module)].names;
    return names ? str_split(arena, str_from(names), ' ') : (StrList){0};
}
