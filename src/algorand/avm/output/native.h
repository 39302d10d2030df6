// The native back end: from AWST to TEAL, bytecode, source maps and descriptions of contracts.
#pragma once

#include "algorand/avm/teal/teal.h"
#include "algorand/awst/awst.h"
#include "core/file.h"

#define NATIVE_DEFAULT_VERSION 11

typedef struct {
    const char *id;
    const char *folder;
    Str arc56; // filled in for a contract that has a router
} NativeTarget;

typedef struct {
    VEC(NativeTarget) targets;
    int64_t optimization_level;
    int64_t debug_level;
    int64_t avm_version;
    const char *template_prefix;
    Map template_values; // AvmValue pointers, by their whole name
    bool only_checks;    // takes every program as a target, for its errors
    bool validate_abi_args;
    bool output_teal;
    bool output_bytecode;
    bool output_source_map;
    bool output_arc32;
    bool output_arc56;
    bool output_ssa_ir;
    bool output_destructured_ir;
} NativeOptions;

// Sets the switch that puya's options call `name`. False if it is on and we have no such output.
bool native_set_switch(NativeOptions *options, const char *name, bool value);

// Gives the files to write, which are of no use if it has reported an error.
OutputFileList native_compile(Context *context, AwstList roots, NativeOptions *options);
