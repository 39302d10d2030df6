// Making storage proxies, and the contract members that they and plain values become.
#include "algorand/algopy/builders/storage.h"

// Marks `self.x` for a member that holds a plain value.
static const Proxy field_mark;

static bool check_storable(Library *library, const PyType *type, Span span) {
    // The back end reports `None`, which lets other errors in its uses show first.
    if (!type || type == &pytype_none) {
        return true;
    }
    const WType *wtype = pytype_wtype(library, type, span);
    if (wtype && !wtype_is_persistable(wtype) && type != &pytype_poison) {
        library_error(library, span, "`%s` cannot be kept in storage", type->name);
    }
    return wtype && wtype_is_persistable(wtype);
}

bool storage_check(Library *library, const PyType *proxy, Span span) {
    return check_storable(library, proxy->key, span) && check_storable(library, proxy->item, span);
}

static Builder *report_unplaced(Library *library, Builder *self) {
    const Proxy *proxy = self->data;
    return library_error(library, self->span,
                         "a `%s` with %s must be assigned straight to a member, in `__init__`",
                         self->type->name, proxy->initial_value ? "an initial value" : "no key");
}

static AwstExpr *unplaced_resolve(Library *library, Builder *self) {
    return report_unplaced(library, self)->expr;
}

static Builder *unplaced_member(Library *library, Builder *self, const char *name, Span span) {
    return report_unplaced(library, self);
}

// A declaration that means nothing until it is a member's.
static const BuilderActions unplaced_actions = {.member = unplaced_member,
                                                .resolve = unplaced_resolve};

static const PyType *proxy_type(const Call *call, const PyType *key, const PyType *item) {
    if (call->type == &pytype_box_ref) {
        return call->type;
    }
    const PyType *type =
        pytype_container(call->library, call->type->kind, key, item, 0, call->span);
    if (!call->type->generic && !pytype_fits(type, call->type)) {
        return library_error(call->library, call->span, "the arguments make a `%s`, not a `%s`",
                             type->name, call->type->name)
            ->type;
    }
    return type;
}

// The member's tag is the number of types that it takes.
Builder *build_proxy(Call *call) {
    Library *library = call->library;
    size_t count = (size_t)call->member->tag;
    Proxy *proxy = ARENA_MAKE(library->arena, Proxy, .is_declaration = true);
    const PyType *item = count ? builder_named_type(call->values[count - 1]) : &pytype_bytes;
    if (!item) {
        proxy->initial_value = builder_value(library, call->values[0]);
        item = proxy->initial_value->type;
        if (!call->type->generic && pytype_fits(item, call->type->item)) {
            item = call->type->item;
        }
    }
    const PyType *type =
        proxy_type(call, count == 2 ? builder_named_type(call->values[0]) : NULL, item);
    if (type == &pytype_poison) {
        return builder_poison(library, call->span);
    }
    if (call->values[count]) {
        proxy->key =
            expr_cast(library, call->values[count]->span, type->wtype, call->values[count]->expr);
    }
    if (type->kind == PYTYPE_GLOBAL_STATE || type->kind == PYTYPE_LOCAL_STATE) {
        proxy->description = call_text(call, count + 1);
    }
    VEC_EACH (argument, call->written) {
        if (proxy->initial_value && argument->name && !pytype_is_literal(argument->value->type)) {
            return library_error(library, argument->value->span,
                                 "with an initial value, `%s` must be a literal", argument->name);
        }
    }
    bool usable = proxy->key && !proxy->initial_value;
    return ARENA_MAKE(library->arena, Builder,
                      .actions = usable ? &type->class->actions : &unplaced_actions, .type = type,
                      .span = call->span, .expr = usable ? proxy->key : NULL, .data = proxy);
}

bool storage_is_declaration(const Builder *value) {
    const Proxy *proxy = value->type && pytype_is_storage_proxy(value->type) ? value->data : NULL;
    return proxy && proxy->is_declaration;
}

bool storage_is_field(const Builder *builder) {
    return builder->data == &field_mark;
}

static AwstStorageKind kind_of(const PyType *proxy) {
    if (proxy->wtype == &wtype_box_key) {
        return AWST_STORAGE_BOX;
    }
    return proxy->kind == PYTYPE_LOCAL_STATE || proxy->kind == PYTYPE_LOCAL_MAP
               ? AWST_STORAGE_LOCAL
               : AWST_STORAGE_GLOBAL;
}

AwstExpr *storage_place(Library *library, const PyType *proxy, AwstExpr *key, AwstExpr *account,
                        const char *comment, Span span) {
    const WType *wtype = proxy->item->wtype;
    switch (kind_of(proxy)) {
    case AWST_STORAGE_BOX:
        return AWST_NEW(library->arena, BoxValueExpression, span, wtype, key, comment);
    case AWST_STORAGE_LOCAL:
        return AWST_NEW(library->arena, AppAccountStateExpression, span, wtype, key, comment,
                        account);
    default:
        return AWST_NEW(library->arena, AppStateExpression, span, wtype, key, comment);
    }
}

static AwstExpr *key_from_name(Library *library, const WType *wtype, const char *name, Span span) {
    return expr_bytes(library, span, wtype, str_from(name), AWST_ENCODING_UTF8);
}

AwstNode *storage_define_proxy(Library *library, Builder *value, const char *name, Span span,
                               AwstStmt **initialise) {
    const Proxy *proxy = value->data;
    const PyType *type = value->type;
    AwstExpr *key = proxy->key ? proxy->key : key_from_name(library, type->wtype, name, span);
    *initialise = NULL;
    if (key->kind != AWST_BYTES_CONSTANT) {
        library_error(library, value->span, "the key of a contract's member must be a constant");
        return NULL;
    }
    if (!storage_check(library, type, value->span)) {
        return NULL;
    }
    if (proxy->initial_value) {
        *initialise = AWST_NEW(library->arena, AssignmentStatement, span, NULL,
                               .target = storage_place(library, type, key, NULL, NULL, span),
                               .value = proxy->initial_value->expr);
    }
    const char *description =
        proxy->description && proxy->description[0] ? proxy->description : NULL;
    return AWST_NEW(library->arena, AppStorageDefinition, span, NULL, .member_name = name,
                    .kind = kind_of(type), .storage_wtype = type->item->wtype,
                    .key_wtype = type->key ? type->key->wtype : NULL, .key = key,
                    .description = description);
}

AwstNode *storage_define_field(Library *library, const PyType *type, const char *name, Span span) {
    if (!check_storable(library, type, span)) {
        return NULL;
    }
    return AWST_NEW(library->arena, AppStorageDefinition, span, NULL, .member_name = name,
                    .kind = AWST_STORAGE_GLOBAL, .storage_wtype = type->wtype,
                    .key = key_from_name(library, &wtype_state_key, name, span));
}

Builder *storage_member(Library *library, const PyType *type, const AwstNode *definition,
                        Span span) {
    const char *name = definition->app_storage_definition.member_name;
    AwstExpr *key = awst_clone(library->arena, definition->app_storage_definition.key);
    key->span = span;
    if (pytype_is_storage_proxy(type)) {
        Builder *proxy = builder_of_expr(library, type, key);
        proxy->data = ARENA_MAKE(library->arena, Proxy, .member = name);
        return proxy;
    }
    const char *comment = str_format(library->arena, "check self.%s exists", name).data;
    Builder *field = builder_of_expr(
        library, type,
        AWST_NEW(library->arena, AppStateExpression, span, type->wtype, key, comment));
    field->data = &field_mark;
    return field;
}
