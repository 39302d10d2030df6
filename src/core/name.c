#include "core/name.h"

#include "core/context.h"

#include <pthread.h>
#include <stdlib.h>

struct NameTable {
    pthread_mutex_t lock;
    Trap trap; // its own, so that running out of memory never leaves the lock held
    Arena *arena;
    Map names;
};

NameTable *name_table_create(void) {
    NameTable *table = calloc(1, sizeof(NameTable));
    if (!table || !(table->arena = arena_create(&table->trap))) {
        free(table);
        return NULL;
    }
    pthread_mutex_init(&table->lock, NULL);
    return table;
}

void name_table_destroy(NameTable *table) {
    pthread_mutex_destroy(&table->lock);
    arena_destroy(table->arena);
    free(table);
}

// NULL when out of memory.
static const Name *add_name(NameTable *table, Str text) {
    jmp_buf landing;
    table->trap.landing = &landing;
    if (setjmp(landing)) {
        table->trap.landing = NULL;
        return NULL;
    }
    Name *name = arena_alloc(table->arena, sizeof(Name) + text.length + 1);
    name->length = text.length;
    if (text.length) {
        memcpy(name->text, text.data, text.length);
    }
    map_put_str(table->arena, &table->names, name_str(name), name);
    table->trap.landing = NULL;
    return name;
}

const Name *name_intern(Context *context, Str text) {
    const Name **recent = &context->recent_names[str_hash(text) % COUNT_OF(context->recent_names)];
    if (*recent && str_equal(name_str(*recent), text)) {
        return *recent;
    }
    NameTable *table = context->names;
    pthread_mutex_lock(&table->lock);
    const Name *name = map_get_str(&table->names, text);
    if (!name) {
        name = add_name(table, text);
    }
    pthread_mutex_unlock(&table->lock);
    if (!name) {
        trap_raise(&context->trap, TRAP_OUT_OF_MEMORY);
    }
    *recent = name;
    return name;
}

const Name *name_from(Context *context, const char *text) {
    return name_intern(context, str_from(text));
}

const Name *name_format(Context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str text = str_vformat(context->arena, format, arguments);
    va_end(arguments);
    return name_intern(context, text);
}
