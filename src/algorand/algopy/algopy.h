// The Algorand Python compiler: a table of passes from source files to the back end's outputs.
#pragma once

#include "algorand/awst/awst.h"
#include "core/pipeline.h"

#define ALGOPY_PUYA_VERSION "5.10"

// The value of a template variable: bytes, or else a number.
typedef struct {
    const char *name;
    bool is_bytes;
    Str bytes;
    BigInt number;
} TemplateValue;

// A switch that only the back end reads, under its name in puya's options.
typedef struct {
    const char *name;
    bool value;
} BackendSwitch;

typedef struct Mention Mention;

typedef struct {
    CStringList paths; // files and folders
    bool check_only;   // stop before the back end, and write nothing
    bool warnings_are_errors;
    bool resources_by_index;
    bool validate_abi_return;

    bool native_backend;
    const char *out_dir;   // or NULL
    const char *puya_path; // or NULL, to search PATH
    const char *log_level; // of the back end
    bool output_arc56;
    bool output_client;
    bool output_awst;
    bool output_awst_json;
    bool output_source_annotations;
    int64_t debug_level;
    int64_t optimization_level;
    int64_t avm_version;
    const char *coalescing_strategy;
    const char *template_prefix;
    VEC(TemplateValue) template_values;
    VEC(BackendSwitch) switches;

    // For editors.
    Map unsaved; // text (Str *) by absolute path, read in place of the file
    void (*observe)(const Mention *mention, void *data);
    void *observer_data;
} AlgopyOptions;

typedef struct Program Program;

// The state of algopy_pipeline. Fill in the options, and leave the rest zero.
typedef struct {
    AlgopyOptions options;
    Program *program;
    CStringList log; // what the back end had to say besides its errors, such as the files written
} AlgopyCompilation;

extern const Pipeline algopy_pipeline;

// Reads `NAME=VALUE`, where the value is a number, 0x and hex digits, True, False or a "string".
bool algopy_parse_template_value(Arena *arena, Str text, TemplateValue *value);
