// What the files that describe a compiled program share.
#pragma once

#include "algorand/avm/lower/unit.h"
#include "algorand/avm/stack/code.h"
#include "core/json.h"

typedef struct {
    Teal teal;
    Str ir[2]; // before and after optimisation, if asked for
    // Assembled with zero for the template variables that have no value.
    AvmProgram instructions;
    Str bytecode;
    bool is_complete; // whether all of them had one
} CompiledProgram;

typedef struct {
    const AwstNode *root;
    CompiledProgram programs[2]; // approval and clear, or a logic signature's one
    size_t program_count;
    Map templates; // name -> WType
    bool is_active;
    bool has_failed;
} Compiled;

// source_map.c. Paths are written relative to `folder`.
Str output_source_map(Arena *arena, const CompiledProgram *program, const char *folder);
// Where programs with template variables count offsets from, since their blocks vary in size.
uint32_t output_pc_base(const CompiledProgram *program);

// arc56.c and arc32.c
Str output_arc56(Unit *unit, const Compiled *compiled, const Map *template_values);
Str output_arc32(Unit *unit, const Compiled *compiled);

// methods.c
// What an argument defaults to: exactly one of these is set.
typedef struct {
    const AwstAppStorageDefinition *state;
    const AwstNode *method;
    Str literal; // encoded
    bool is_literal;
} DefaultValue;

// False if the parameter has none. Stops if it cannot be used.
bool output_default_value(Unit *unit, const AwstNode *root, const AwstNode *method,
                          const AwstNode *parameter, DefaultValue *value);
const char *output_parameter_description(const AwstNode *method, const AwstNode *parameter);
// The Emit and EmitFields nodes that the method can reach.
AwstList output_events(Unit *unit, const AwstNode *root, const AwstNode *method);

void output_optional_text(JsonWriter *json, const char *key, const char *text);

static inline bool output_is_struct(const WType *type) {
    return type->kind == WTYPE_ARC4_STRUCT || type->named;
}
