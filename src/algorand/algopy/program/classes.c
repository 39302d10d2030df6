// Works out from its bases what a class is, and its method resolution order.
#include "algorand/algopy/body/body.h"

// What a class's list of bases amounts to.
typedef struct {
    UserClassList classes;
    ClassKind kind; // CLASS_INVALID until a base decides it
    PyTypeKind record_kind;
    bool is_protocol;
    bool has_error;
} Bases;

UserClass *class_create(Module *module, const PyNode *node) {
    Arena *arena = module->program->arena;
    const char *name = node->class_def.name->text;
    Span last = node->class_def.name_span;
    if (node->class_def.bases.count) {
        last = span_join(last, VEC_LAST(node->class_def.bases)->span);
    }
    if (node->class_def.keywords.count) {
        last = span_join(last, VEC_LAST(node->class_def.keywords)->span);
    }
    return ARENA_MAKE(arena, UserClass, .module = module, .node = node, .name = name,
                      .id = str_format(arena, "%s.%s", module->name->text, name).data,
                      .span = header_span(node, last));
}

static void decide_kind(Scope *scope, Bases *bases, ClassKind kind, Span span) {
    if (bases->kind != CLASS_INVALID && (bases->kind != kind || kind == CLASS_RECORD)) {
        library_error(scope->library, span, "this base cannot be combined with those before it");
        bases->has_error = true;
    } else {
        bases->kind = kind;
    }
}

static void add_class_base(Scope *scope, const UserClass *class, Bases *bases, UserClass *base,
                           Span span) {
    if (class->lists_abc && base->kind == CLASS_CONTRACT) {
        library_error(scope->library, span,
                      "`%s` derives from `ABC`, so it must be listed before it", base->name);
    } else if (base->module == class->module && base->span.start > class->span.start) {
        library_error(scope->library, span, "`%s` must be defined before a class derives from it",
                      base->name);
    }
    VEC_EACH (earlier, bases->classes) {
        if (*earlier == base) {
            library_error(scope->library, span, "`%s` is listed twice", base->name);
            return;
        }
    }
    decide_kind(scope, bases, base->kind, span);
    if (bases->kind == base->kind) {
        VEC_PUSH(scope->program->arena, &bases->classes, base);
    }
}

static void add_record_base(Scope *scope, Bases *bases, PyTypeKind kind, Span span) {
    decide_kind(scope, bases, CLASS_RECORD, span);
    bases->record_kind = kind;
}

static void add_base(Scope *scope, UserClass *class, Bases *bases, const PyNode *node) {
    Program *program = scope->program;
    if (node->kind == PY_NAME && name_is(node->name.id, "object") &&
        node == VEC_LAST(class->node->class_def.bases)) {
        return;
    }
    bool is_subscript = node->kind == PY_SUBSCRIPT;
    Builder *base = expression_build(scope, is_subscript ? node->subscript.value : node);
    Marker marker = library_marker(base);
    Standard standard = reference_standard(base);
    if (standard == STANDARD_GENERIC) {
        return; // its type variables have been refused where they were made
    }
    if (standard == STANDARD_ABC) {
        class->lists_abc = true;
    } else if (standard == STANDARD_PROTOCOL) {
        bases->is_protocol = true;
    } else if (standard == STANDARD_NAMED_TUPLE) {
        add_record_base(scope, bases, PYTYPE_NAMED_TUPLE, node->span);
    } else if (marker == MARKER_STRUCT || marker == MARKER_ARC4_STRUCT) {
        add_record_base(scope, bases, marker == MARKER_STRUCT ? PYTYPE_STRUCT : PYTYPE_ARC4_STRUCT,
                        node->span);
    } else if (marker == MARKER_ARC4_CLIENT) {
        decide_kind(scope, bases, CLASS_CLIENT, node->span);
    } else if (marker == MARKER_CONTRACT || marker == MARKER_ARC4_CONTRACT) {
        bool is_arc4 = marker == MARKER_ARC4_CONTRACT;
        add_class_base(scope, class, bases,
                       is_arc4 ? program->arc4_contract_class : program->contract_class,
                       node->span);
    } else if (reference_class(base) && !is_subscript) {
        add_class_base(scope, class, bases, reference_class(base), node->span);
    } else {
        if (!builder_is_poison(base)) {
            library_error(scope->library, node->span, "a class cannot derive from `%.*s`",
                          STR_ARG(span_text(node->span)));
        }
        bases->has_error = true;
    }
}

static bool is_in_a_tail(const UserClassList *lists, size_t count, const UserClass *class) {
    for (size_t list = 0; list < count; list++) {
        for (size_t index = 1; index < lists[list].count; index++) {
            if (lists[list].items[index] == class) {
                return true;
            }
        }
    }
    return false;
}

// Python's C3 linearisation. False if the bases admit no consistent order.
static bool linearise(Arena *arena, UserClass *class, UserClassList bases) {
    size_t count = bases.count + 1;
    UserClassList *lists = ARENA_ARRAY(arena, UserClassList, count);
    for (size_t index = 0; index < bases.count; index++) {
        lists[index] = bases.items[index]->order;
    }
    lists[bases.count] = bases;
    for (;;) {
        UserClass *next = NULL;
        bool finished = true;
        for (size_t index = 0; index < count && !next; index++) {
            finished &= lists[index].count == 0;
            if (lists[index].count && !is_in_a_tail(lists, count, lists[index].items[0])) {
                next = lists[index].items[0];
            }
        }
        if (!next) {
            return finished;
        }
        VEC_PUSH(arena, &class->order, next);
        for (size_t index = 0; index < count; index++) {
            if (lists[index].count && lists[index].items[0] == next) {
                lists[index].items++;
                lists[index].count--;
            }
        }
    }
}

static ClassKind settle_kind(Scope *scope, UserClass *class, const Bases *bases) {
    Context *context = scope->program->context;
    if (bases->kind == CLASS_INVALID && bases->is_protocol && !bases->has_error) {
        return CLASS_PROTOCOL;
    }
    if (bases->kind == CLASS_INVALID && !bases->has_error) {
        Diagnostic *error = diagnostic_error(context, class->span,
                                             "`%s` is no kind of class that compiles", class->name);
        diagnostic_hint(error, "derive it from `ARC4Contract`, `Contract`, `Struct`, `arc4.Struct` "
                               "or `typing.NamedTuple`");
    } else if ((bases->kind == CLASS_CLIENT) != bases->is_protocol && !bases->has_error) {
        diagnostic_error(context, class->span,
                         "`arc4.ARC4Client` and `typing.Protocol` must be listed together");
        return CLASS_INVALID;
    }
    if (!linearise(scope->program->arena, class, bases->classes)) {
        Diagnostic *error = diagnostic_error(
            context, class->span, "the bases of `%s` have no consistent order", class->name);
        diagnostic_hint(error, "list each class before those that it derives from");
        return CLASS_INVALID;
    }
    return bases->kind;
}

static void collect_names(Arena *arena, UserClass *class) {
    VEC_EACH (item, class->node->class_def.body) {
        const PyNode *statement = *item;
        const Name *name = statement->kind == PY_FUNCTION_DEF ? statement->function_def.name : NULL;
        if (statement->kind == PY_ANN_ASSIGN && statement->ann_assign.target->kind == PY_NAME) {
            name = statement->ann_assign.target->name.id;
        }
        if (name && !map_get(&class->names, name)) {
            map_put(arena, &class->names, name, statement);
        }
    }
}

void class_declare(UserClass *class) {
    if (class->progress != PROGRESS_WAITING) {
        return;
    }
    class->progress = PROGRESS_STARTED;
    Scope scope = module_scope(class->module);
    const PyNode *node = class->node;
    VEC_EACH (decorator, node->class_def.decorator_list) {
        library_error(scope.library, (*decorator)->span, "a class cannot have a decorator");
    }
    if (node->class_def.type_params.count) {
        library_error(scope.library, class->span, "a class cannot have type parameters");
    }
    Bases bases = {0};
    VEC_EACH (base, node->class_def.bases) {
        add_base(&scope, class, &bases, *base);
    }
    VEC_PUSH(scope.program->arena, &class->order, class);
    collect_names(scope.program->arena, class);
    class->kind = settle_kind(&scope, class, &bases);
    class->has_unknown_base = bases.has_error;
    VEC_EACH (base, bases.classes) {
        class->is_arc4 |= (*base)->is_arc4;
        class->has_unknown_base |= (*base)->has_unknown_base;
    }
    if (class->kind == CLASS_RECORD) {
        record_declare(class, bases.record_kind);
    } else if (class->kind == CLASS_CONTRACT || class->kind == CLASS_CLIENT) {
        options_read_program(&scope, node->class_def.keywords, true, &class->options);
        class_collect_members(class);
    }
    class->progress = PROGRESS_DONE;
}

UserFunction *class_find_method(const UserClass *class, const Name *name, size_t start) {
    UserFunction *method = NULL;
    for (size_t index = start; !method && index < class->order.count; index++) {
        method = map_get(&class->order.items[index]->methods, name);
    }
    return method;
}

StateMember *class_find_member(const UserClass *class, const Name *name, size_t start) {
    StateMember *member = NULL;
    for (size_t index = start; !member && index < class->order.count; index++) {
        member = map_get(&class->order.items[index]->members, name);
    }
    return member;
}

Map class_resolve_methods(Arena *arena, const UserClass *class) {
    Map resolved = {0};
    VEC_EACH (ancestor, class->order) {
        MAP_EACH (entry, (*ancestor)->methods) {
            if (!map_get(&resolved, entry->key)) {
                function_declare(entry->value);
                map_put(arena, &resolved, entry->key, entry->value);
            }
        }
    }
    return resolved;
}

bool class_derives_from(const UserClass *class, const UserClass *base) {
    VEC_EACH (ancestor, class->order) {
        if (*ancestor == base) {
            return true;
        }
    }
    return false;
}
