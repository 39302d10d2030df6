// Every limit on input, with its reason. docs/limits.md lists them for users.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Keeps offsets in 32 bits, and lies far above any real source file.
#define LIMIT_SOURCE_BYTES ((size_t)64 << 20)

// One message from an editor, which holds a source file in JSON's escapes; and its header.
#define LIMIT_LSP_MESSAGE_BYTES (4 * LIMIT_SOURCE_BYTES)
#define LIMIT_LSP_HEADER_BYTES 4096

// Bounds the recursion of parsers. Lists, pipelines, `elif` chains and sums are not nesting.
#define LIMIT_NESTING 2000

// GMP aborts when it runs out of memory, so the size of a result is checked before it is made.
#define LIMIT_INTEGER_BITS ((size_t)1 << 28)

// JSON trees are walked recursively, and may describe syntax nested LIMIT_NESTING deep.
#define LIMIT_JSON_NESTING 20000

// Past this many of a severity, further diagnostics are noise: they are counted, not shown.
#define LIMIT_DIAGNOSTICS 1000

// What a scenario may add to the AVM's budget: as much as a node's simulation allows.
#define LIMIT_AVM_EXTRA_BUDGET 320000

// The stack of a compiler thread. It is only reserved: pages are committed as they are touched.
#define LIMIT_STACK_BYTES ((size_t)1 << 30)

// Field indices lie within this of zero, and one shift spans at most the second, so that no sum of
// them overflows.
#define LIMIT_FIELD_INDEX ((int64_t)1 << 60)
#define LIMIT_FIELD_SHIFT 2147483647

// A tuple of fields that holds another twice doubles with each line. This also bounds its depth.
#define LIMIT_FIELD_TUPLE_SIZE 2000

// Field operators are inlined, so a few lines of nested calls can describe any amount of work.
#define LIMIT_FIELD_NODES 1000000

// The operations of one kernel, once neighbour reductions are unrolled. The C compiler needs
// minutes for this many; ICON's largest operators have a few thousand.
#define LIMIT_KERNEL_OPERATIONS 200000
// The boxes into which `concat_where` may cut one loop. Each is checked against every operation.
#define LIMIT_KERNEL_REGIONS 10000

// The kernel cache drops its least recently used entries past this size.
#define LIMIT_KERNEL_CACHE_BYTES ((int64_t)256 << 20)

// Keeps offsets between a UPLC program's terms in 32 bits. A script on chain has under 33,000.
#define LIMIT_UPLC_TERMS (1 << 27)

// Constants are walked recursively along their type. The ledger allows a type 32 parts.
#define LIMIT_UPLC_TYPE_SIZE 256

// The text of a term or a constant. One that shares its parts may be exponentially long.
#define LIMIT_UPLC_TEXT_BYTES LIMIT_SOURCE_BYTES

// What a UPLC run may hold at once. Under a test's budget, a runaway one could fill any machine.
#define LIMIT_UPLC_LIVE_BYTES ((size_t)1 << 30)

// An int, str or bytes that Algorand Python works out when compiling. A value on the AVM has 2^15.
#define LIMIT_ALGOPY_CONSTANT_BITS ((size_t)1 << 23)

// The items of a tuple or an array that are each given a node. A box holds 2^15 bytes.
#define LIMIT_ALGOPY_ITEMS 65536

// Looking for a near name takes a pass over all names, and past this many errors nobody reads it.
#define LIMIT_SUGGESTING_ERRORS 100

// An Aiken type can double in size with each line, and so can the cases of a `when` with each
// column. These bound the steps of one walk over a type, and of the check of one pattern.
#define LIMIT_AIKEN_TYPE_STEPS 1000000
#define LIMIT_AIKEN_MATCH_STEPS 10000000

// The tokens of one Aiken file that are read again to find where Aiken blames a syntax error. Their
// number doubles with each call around the error. Past this, the mistake itself is blamed.
#define LIMIT_AIKEN_REREAD_TOKENS 200000

// An Aiken package, packed or unpacked. The standard library has 100 files and 1 MiB.
#define LIMIT_AIKEN_PACKAGE_BYTES ((size_t)512 << 20)
#define LIMIT_AIKEN_PACKAGE_FILES 50000

// The cpu budget of one Aiken constant: that of 1,000 transactions, and some seconds of work.
#define LIMIT_AIKEN_CONSTANT_CPU ((int64_t)10000000000000)

// The nodes of one `when`'s decision tree, which can grow exponentially. A script has room for far
// fewer.
#define LIMIT_AIKEN_DECISIONS 1000000

// The name of a type in a blueprint. Only a type that grows without end comes near it.
#define LIMIT_AIKEN_SCHEMA_KEY 16384
