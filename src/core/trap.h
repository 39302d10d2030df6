// The way out of a compilation that cannot go on. See context_protect.
#pragma once

#include "core/base.h"

#include <setjmp.h>

typedef enum {
    TRAP_NONE,
    TRAP_STOPPED, // after a diagnostic that says why
    TRAP_OUT_OF_MEMORY,
} TrapReason;

typedef struct {
    jmp_buf *landing; // of the innermost protected call
} Trap;

_Noreturn static inline void trap_raise(Trap *trap, TrapReason reason) {
    longjmp(*trap->landing, (int)reason);
}
