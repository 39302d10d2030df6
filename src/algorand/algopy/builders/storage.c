// Using storage proxies. All have the same few actions on a place, and differ in what picks it: an
// account for local state, a key for a map, both, or nothing.
#include "algorand/algopy/builders/storage.h"

// A call names four accounts at most, after its sender at index 0.
#define LAST_ACCOUNT_INDEX 4
#define ACCOUNT "account: Account | UInt64 | int"

static bool is_local(const PyType *proxy) {
    return proxy->kind == PYTYPE_LOCAL_STATE || proxy->kind == PYTYPE_LOCAL_MAP;
}

static const char *existence_comment(Library *library, const Builder *self) {
    const Proxy *proxy = self->data;
    const PyType *type = self->type;
    bool is_member = proxy && proxy->member;
    const char *name = type == &pytype_box_ref ? type->name : pytype_generic(type->kind)->name;
    return str_format(library->arena, "check %s%s%s exists%s", is_member ? "self." : "",
                      is_member ? proxy->member : name, type->key ? " entry" : "",
                      is_local(type) ? " for account" : "")
        .data;
}

static AwstExpr *entry_key(Library *library, Builder *map, AwstExpr *key, Span span) {
    return AWST_NEW(library->arena, MapPrefixedKeyExpression, span, map->type->wtype,
                    .prefix = map->expr, .key = key);
}

// `selectors` are checked already: the account, then the key, as far as the proxy takes them.
static Builder *place_of(Library *library, Builder *self, Builder *const *selectors, Span span) {
    const PyType *type = self->type;
    Builder *account = is_local(type) ? *selectors++ : NULL;
    Builder *key = type->key ? *selectors : NULL;
    int64_t index = 0;
    if ((account && builder_is_poison(account)) || (key && builder_is_poison(key)) ||
        !storage_check(library, type, span)) {
        return builder_poison(library, span);
    }
    if (account && expr_constant_value(account->expr, &index) && index > LAST_ACCOUNT_INDEX) {
        return library_error(library, account->span, "an account's index is from 0 to %d",
                             LAST_ACCOUNT_INDEX);
    }
    AwstExpr *full_key = key ? entry_key(library, self, key->expr, span) : self->expr;
    return builder_of_expr(library, type->item,
                           storage_place(library, type, full_key, account ? account->expr : NULL,
                                         existence_comment(library, self), span));
}

static Builder *proxy_index(Library *library, Builder *self, Builder *index, Span span) {
    const PyType *type = self->type;
    Builder *selectors[] = {index, index};
    if (type->kind == PYTYPE_LOCAL_MAP) {
        if (!index->type || !pytype_is_tuple(index->type) || index->type->items.count != 2) {
            return library_error(library, index->span, "expected an account and a key, found %s",
                                 builder_describe(library, index));
        }
        BuilderList pair = builder_tuple_items(library, index);
        selectors[0] = pair.items[0];
        selectors[1] = pair.items[1];
    }
    if (is_local(type)) {
        selectors[0] = signature_check(library, selectors[0], "Account | UInt64 | int", NULL);
    }
    if (type->key) {
        selectors[is_local(type)] = signature_check(library, selectors[1], "Key", type);
    }
    return place_of(library, self, selectors, span);
}

static Builder *exists(Library *library, Builder *place, Span span) {
    return builder_is_poison(place)
               ? place
               : builder_of_test(library, AWST_NEW(library->arena, StateExists, span, &wtype_bool,
                                                   .field = place->expr));
}

static Builder *proxy_contains(Library *library, Builder *self, Builder *item, Span span) {
    return exists(library, proxy_index(library, self, item, span), span);
}

static Builder *proxy_truth(Library *library, Builder *self, bool negate, Span span) {
    return builder_truth(library, exists(library, place_of(library, self, NULL, span), span),
                         negate, span);
}

static Builder *build_value(Call *call) {
    return place_of(call->library, call->self, call->values, call->span);
}

static Builder *build_get(Call *call) {
    Builder *fallback = call->values[call->arguments.count - 1];
    return call_result(call,
                       AWST_NEW(call->library->arena, StateGet, call->span, call->result->wtype,
                                .field = build_value(call)->expr, .fallback = fallback->expr));
}

static Builder *build_maybe(Call *call) {
    return call_result(call, AWST_NEW(call->library->arena, StateGetEx, call->span,
                                      call->result->wtype, .field = build_value(call)->expr));
}

// The proxy for one entry of a map. The member's tag is its kind.
static Builder *build_entry(Call *call) {
    const PyType *type = pytype_container(call->library, (PyTypeKind)call->member->tag, NULL,
                                          call->type->item, 0, call->span);
    return builder_of_expr(call->library, type,
                           entry_key(call->library, call->self, call->values[0]->expr, call->span));
}

static Builder *build_box_length(Call *call) {
    Library *library = call->library;
    AwstExpr *key = call->type->key
                        ? entry_key(library, call->self, call->values[0]->expr, call->span)
                        : call->self->expr;
    return build_checked_op(call, "box_len", AWST_LIST(library->arena, key),
                            existence_comment(library, call->self));
}

static Builder *build_box_create(Call *call) {
    Library *library = call->library;
    if (call->values[0] && call->written.items[0].value->type == &pytype_bool) {
        library_error(library, call->values[0]->span, "expected a size, found `bool`");
    }
    AwstExpr *size = call->values[0] ? call->values[0]->expr
                                     : expr_size_of(library, call->span, call->type->item->wtype);
    return call_result(
        call, EXPR_OP(library, call->span, &wtype_bool, "box_create", call->self->expr, size));
}

// clang-format off
#define KEY "String | Bytes | str | bytes"
#define MEMBER_KEY {"key -> Bytes", build_cast}
#define MEMBER_KEY_PREFIX {"key_prefix -> Bytes", build_cast}
#define MEMBER_MAYBE(selectors) {"maybe(" selectors ") -> tuple[Item, bool]", build_maybe}
#define MEMBERS_BOX \
    MEMBER_KEY, MEMBER_MAYBE(""), {"length -> UInt64", build_box_length}, \
    {"extract(start_index: UInt64 | int, length: UInt64 | int) -> Bytes", build_op, "box_extract"}, \
    {"resize(new_size: UInt64 | int) -> None", build_op, "box_resize"}, \
    {"replace(start_index: UInt64 | int, value: Bytes | bytes) -> None", build_op, "box_replace"}, \
    {"splice(start_index: UInt64 | int, length: UInt64 | int, value: Bytes | bytes) -> None", build_op, "box_splice"}
#define MAP_CONSTRUCTOR(name) \
    {name "(key_type: type, value_type: type, /, *, key_prefix?: " KEY ")", build_proxy, .tag = 2}
// clang-format on

static const Member global_state_members[] = {
    MEMBER_KEY,
    {"value -> Item", build_value},
    {"get(default: Item) -> Item", build_get},
    MEMBER_MAYBE(""),
    {0},
};

const PyClass class_global_state = {
    .actions = {.members = global_state_members, .truth = proxy_truth},
    .constructor = {"GlobalState(type_or_value: object, /, *, key?: " KEY ", description?: str)",
                    build_proxy, .tag = 1},
};

static const Member local_state_members[] = {
    MEMBER_KEY,
    {"get(" ACCOUNT ", default: Item) -> Item", build_get},
    MEMBER_MAYBE(ACCOUNT),
    {0},
};

const PyClass class_local_state = {
    .actions = {.members = local_state_members, .index = proxy_index, .contains = proxy_contains},
    .constructor = {"LocalState(type_: type, /, *, key?: " KEY ", description?: str)", build_proxy,
                    .tag = 1},
};

static const Member box_members[] = {
    MEMBERS_BOX,
    {"value -> Item", build_value},
    {"get(*, default: Item) -> Item", build_get},
    {"create(*, size?: UInt64 | int) -> bool", build_box_create},
    {"ref -> BoxRef", build_cast},
    {0},
};

const PyClass class_box = {
    .actions = {.members = box_members, .truth = proxy_truth},
    .constructor = {"Box(type_: type, /, *, key?: " KEY ")", build_proxy, .tag = 1},
};

static const Member box_ref_members[] = {
    MEMBERS_BOX,
    {"get(*, default: Bytes | bytes) -> Bytes", build_get},
    {"create(*, size: UInt64 | int) -> bool", build_box_create},
    {"delete() -> bool", build_op, "box_del"},
    {"put(value: Bytes | bytes) -> None", build_op, "box_put"},
    {0},
};

const PyClass class_box_ref = {
    .actions = {.members = box_ref_members, .truth = proxy_truth},
    .constructor = {"BoxRef(*, key?: " KEY ")", build_proxy},
};

static const Member global_map_members[] = {
    MEMBER_KEY_PREFIX,
    {"get(key: Key, *, default: Item) -> Item", build_get},
    MEMBER_MAYBE("key: Key"),
    {"state(key: Key)", build_entry, .tag = PYTYPE_GLOBAL_STATE},
    {0},
};

const PyClass class_global_map = {
    .actions = {.members = global_map_members, .index = proxy_index, .contains = proxy_contains},
    .constructor = MAP_CONSTRUCTOR("GlobalMap"),
};

static const Member local_map_members[] = {
    MEMBER_KEY_PREFIX,
    {"get(" ACCOUNT ", key: Key, *, default: Item) -> Item", build_get},
    MEMBER_MAYBE(ACCOUNT ", key: Key"),
    {"state(key: Key)", build_entry, .tag = PYTYPE_LOCAL_STATE},
    {0},
};

const PyClass class_local_map = {
    .actions = {.members = local_map_members, .index = proxy_index, .contains = proxy_contains},
    .constructor = MAP_CONSTRUCTOR("LocalMap"),
};

static const Member box_map_members[] = {
    MEMBER_KEY_PREFIX,
    {"get(key: Key, *, default: Item) -> Item", build_get},
    MEMBER_MAYBE("key: Key"),
    {"length(key: Key) -> UInt64", build_box_length},
    {"box(key: Key)", build_entry, .tag = PYTYPE_BOX},
    {0},
};

const PyClass class_box_map = {
    .actions = {.members = box_map_members, .index = proxy_index, .contains = proxy_contains},
    .constructor = MAP_CONSTRUCTOR("BoxMap"),
};
