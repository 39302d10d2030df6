// What the two halves of the AWST reader share: json_read.c has the nodes, and json_read_value.c
// the references, locations and scalars.
#pragma once

#include "algorand/awst/json.h"
#include "algorand/awst/schema.h"

// A value, and the way to it from the root.
typedef struct JsonPlace JsonPlace;

struct JsonPlace {
    const Json *value; // NULL if the key is missing
    const JsonPlace *parent;
    const char *key; // or NULL, with an index
    size_t index;
};

typedef struct {
    Context *context;
    Arena *arena;
    const Json *annotations;
    WTypeTable types;
    Map shared;      // id -> Json
    Map kinds;       // name -> AwstKind
    Map built_nodes; // Json -> node, or the Json itself while it is being read
    Map built_types;
    Map files;       // path -> what is known of that file
    Map evaluations; // the id of a SingleEvaluation -> its node
    int64_t evaluation_count;
} AwstReader;

_Noreturn PRINTF_LIKE(3, 4) void awst_reader_fail(AwstReader *reader, const JsonPlace *place,
                                                  const char *format, ...);
// Finds the parts that others refer to, and the lines that locations name.
void awst_reader_survey(AwstReader *reader, const Json *value);
// These two follow a reference.
JsonPlace awst_reader_member(AwstReader *reader, const JsonPlace *object, const char *key);
JsonPlace awst_reader_child(AwstReader *reader, const JsonPlace *parent, size_t index);
void awst_reader_expect(AwstReader *reader, const JsonPlace *place, JsonKind kind);

static inline bool awst_reader_is_absent(const JsonPlace *place) {
    return !place->value || place->value->kind == JSON_NULL;
}

const char *awst_read_text(AwstReader *reader, const JsonPlace *place);
int64_t awst_read_int(AwstReader *reader, const JsonPlace *place);
unsigned awst_read_enumeration(AwstReader *reader, const JsonPlace *place, const char *name,
                               Str text);
Span awst_read_location(AwstReader *reader, const JsonPlace *place);
// For the shapes that hold no node, type or list.
void awst_read_scalar(AwstReader *reader, const JsonPlace *place, const AwstFieldInfo *info,
                      void *field);

// derive.c: the type of an expression whose JSON has none, or NULL if its parts do not fit it.
const WType *awst_derive_type(WTypeTable *types, const AwstExpr *expr);
