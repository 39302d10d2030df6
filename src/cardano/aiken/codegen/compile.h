// The passes that turn one entry of a library into UPLC. Validators and tests take the same ones.
#pragma once

#include "cardano/aiken/air/program.h"
#include "cardano/uplc/code.h"

// All that is made for it lies in `arena`.
AirProgram *air_program_create(Context *context, Arena *arena, const AirLibrary *library,
                               AirFunction *entry, AirOptions options);

// The three stages, in order.
void air_program_prepare(AirProgram *program);
void air_program_optimize(AirProgram *program);
const UplcCode *air_program_generate(AirProgram *program);

// All of the above.
const UplcCode *aiken_compile(Context *context, Arena *arena, const AirLibrary *library,
                              AirFunction *entry, AirOptions options);
