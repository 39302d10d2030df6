// Storage proxies: GlobalState, LocalState, Box and their maps. A proxy's value is its key.
#pragma once

#include "algorand/algopy/builders/classes.h"

// The `data` of a proxy's builder, which has none if it came from a variable or a call.
typedef struct {
    const char *member; // its name in the contract, if it was reached as `self.<member>`

    // The rest describes a direct call of the constructor.
    bool is_declaration;
    AwstExpr *key; // NULL if the member's name is to be the key
    const char *description;
    Builder *initial_value;
} Proxy;

// The constructors: the types come first, then `key` or `key_prefix`, then `description`.
Builder *build_proxy(Call *call);

// The place of the value under `key`. `account` is for local state only, and `comment` may be NULL.
AwstExpr *storage_place(Library *library, const PyType *proxy, AwstExpr *key, AwstExpr *account,
                        const char *comment, Span span);
// False after reporting that the proxy's keys or values cannot be stored.
bool storage_check(Library *library, const PyType *proxy, Span span);
