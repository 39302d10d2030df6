// TEAL's literals, and the pooling of those that `int`, `byte`, `addr` and `method` push.
#pragma once

#include "algorand/avm/teal/teal.h"

// Decimal, 0x, 0o, 0b or a leading 0 for octal; or the name of a transaction type or an action.
bool teal_parse_integer(Arena *arena, Str word, uint64_t *value);
// 0x and hex, a quoted string, or base64(...), b64(...), base32(...) or b32(...).
bool teal_parse_bytes(Arena *arena, Str word, Str *bytes);

// `loose` lists the pushes that came from pseudo-instructions. As algod's assembler does, this
// moves each value that several of them push into a block at the start, the commonest first,
// unless the program has a block of its own for that type.
void teal_pool_constants(Arena *arena, AvmProgram *program, const uint32_t *loose, size_t count);
// `intc 2` becomes `intc_2`, and likewise `bytec` and `arg`.
void teal_shorten(AvmInstruction *instruction);
