// Loop IR as C, in the vector extension that gcc and clang share.
//
// The vectors are explicit, so that the compiler needs few passes and has no choices that could
// change a result. The code includes no header and links to nothing: functions reach it in slots.
#pragma once

#include "field/kernel/loops.h"
#include "field/kernel/target.h"

// A flag is a mask of the lanes for which it holds, so that one pass can take several regions that
// lie end to end along the vector dimension. `any` has each flag's union over the box. The vector
// of indices from LANES * n has its masks at the address `by_vector + n * step`, and after them a
// word that is nonzero if each is all or nothing.
typedef struct {
    const uint16_t *any;
    uint64_t by_vector;
    int64_t step;
} StageFlags;

// `stage_N`. It returns whether a check failed. `box` has a range for each loop, outermost first.
// `rows` has room for CSource.row_bytes per index of the vectors that the box touches.
typedef int StageFunction(const Scalar *slots, const IndexRange *box, const StageFlags *flags,
                          char *rows);
// `transpose_4` and `transpose_8`, by element size. The counts are multiples of the lanes.
typedef void TransposeFunction(const char *from, char *to, int64_t rows, int64_t columns);

// A maths function that the code calls.
typedef struct {
    ScalarOp op;
    DType dtype;
    int vector_bytes;
} CImport;

typedef struct {
    Str text;
    int lanes;
    size_t row_bytes;
    // After the program's own slots come one for emit_apply_to_lanes, and then one for each import.
    VEC(CImport) imports;
} CSource;

typedef struct {
    const Target *target;
    bool has_vector_maths; // SLEEF is installed
    bool with_lines;       // `#line` directives point each statement at the user's source
} EmitOptions;

CSource emit_c(Context *context, const LoopProgram *program, EmitOptions options);

// What the code calls for an operation with no vector version. `a` is also the result.
void emit_apply_to_lanes(int op, int dtype, int lanes, char *a, const char *b);

// For emit.c, from prelude.c.
const char *prelude_type(DType dtype);
// `dtypes` has a bit for each one that is used.
void prelude_write(const Target *target, int lanes, unsigned dtypes, unsigned transposes,
                   Buffer *out);
