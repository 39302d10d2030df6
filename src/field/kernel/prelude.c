// The types and small functions that stand before the stages of a kernel.
#include "field/kernel/emit.h"

static const char *const TYPES[DTYPE_COUNT] = {
    [DTYPE_BOOL] = "u8",     [DTYPE_INT8] = "i8",     [DTYPE_INT16] = "i16",
    [DTYPE_INT32] = "i32",   [DTYPE_INT64] = "i64",   [DTYPE_UINT8] = "u8",
    [DTYPE_UINT16] = "u16",  [DTYPE_UINT32] = "u32",  [DTYPE_UINT64] = "u64",
    [DTYPE_FLOAT32] = "f32", [DTYPE_FLOAT64] = "f64",
};

static const char COMMON[] =
    "typedef signed char i8; typedef short i16; typedef int i32; typedef long long i64;\n"
    "typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;\n"
    "typedef unsigned long long u64; typedef float f32; typedef double f64;\n"
    "typedef union { i64 integer; f64 real; } Slot;\n"
    "typedef struct { const u16 *any; i64 by_vector, step; } Flags;\n"
    "static const i64 nothing;\n"
    "#define INLINE static inline __attribute__((always_inline))\n"
    "#define VECTOR(T, bytes) T __attribute__((vector_size(bytes)))\n"
    "#define TYPES(T) typedef VECTOR(T, LANES * sizeof(T)) v##T; \\\n"
    "    typedef v##T loose_v##T __attribute__((aligned(1))); \\\n"
    "    typedef T loose_##T __attribute__((aligned(1)));\n"
    "TYPES(i8) TYPES(i16) TYPES(i32) TYPES(i64) TYPES(u8) TYPES(u16) TYPES(u32) TYPES(u64)\n"
    "TYPES(f32) TYPES(f64)\n"
    "#define CONVERT __builtin_convertvector\n"
    "#define MIN(a, b) ((a) < (b) ? (a) : (b))\n"
    "#define SAME(lane, x) x\n"
    "#define SPLAT(T, x) ((v##T){EACH(SAME, x)})\n"
    "#define LANE(lane, x) lane\n"
    "#define IOTA(T) ((v##T){EACH(LANE, 0)})\n"
    // SSE2 cannot compare 64-bit lanes, and gcc 12 crashes if it sees where such a mask came from.
    "#if defined(__x86_64__) && !defined(__AVX2__)\n"
    "#define MASK(I, m) ({ v##I hidden = m; __asm__(\"\" : \"+m\"(hidden)); hidden; })\n"
    "#else\n"
    "#define MASK(I, m) (m)\n"
    "#endif\n"
    "#define SELECT(T, I, m, a, b) \\\n"
    "    ((v##T)(((v##I)(a) & MASK(I, m)) | ((v##I)(b) & ~MASK(I, m))))\n"
    "#define FIRST(T, p) (*(const loose_##T *)(p))\n"
    "#define AT(lane, T) FIRST(T, p + offsets[lane])\n"
    "#define ALL ((1u << LANES) - 1)\n"
    "#define SPREAD(T, bits) ((v##T)((SPLAT(T, bits) & (1 << IOTA(T))) != 0))\n"
    "#define IF_ACTIVE(lane, T) FIRST(T, bits >> lane & 1 ? p + lane * sizeof(T) : (i64)&nothing)\n"
    "#define MEMORY(T) \\\n"
    "    INLINE v##T gather_##T(i64 p, const i64 *offsets) { return (v##T){EACH(AT, T)}; } \\\n"
    "    INLINE void scatter_##T(i64 p, const i64 *offsets, unsigned bits, v##T x) { \\\n"
    "        for (int lane = 0; lane < LANES; lane++) \\\n"
    "            if (bits >> lane & 1) *(loose_##T *)(p + offsets[lane]) = x[lane]; \\\n"
    "    } \\\n"
    "    INLINE v##T load_##T(i64 p, unsigned bits) { \\\n"
    "        return IS_ALL(bits) ? *(const loose_v##T *)p : load_some_##T(p, bits); \\\n"
    "    } \\\n"
    "    INLINE void store_##T(i64 p, unsigned bits, v##T x) { \\\n"
    "        if (IS_ALL(bits)) *(loose_v##T *)p = x; else store_some_##T(p, bits, x); \\\n"
    "    }\n"
    "#define IS_ALL(bits) (__builtin_constant_p(bits) && bits == ALL)\n"
    "#define LANE_BY_LANE(T) \\\n"
    "    INLINE v##T load_some_##T(i64 p, unsigned bits) { return (v##T){EACH(IF_ACTIVE, T)}; } "
    "\\\n"
    "    INLINE void store_some_##T(i64 p, unsigned bits, v##T x) { \\\n"
    "        for (int lane = 0; lane < LANES; lane++) \\\n"
    "            if (bits >> lane & 1) ((loose_##T *)p)[lane] = x[lane]; \\\n"
    "    }\n"
    "#define MASKED(T, Element, bytes, load, store) \\\n"
    "    typedef union { VECTOR(Element, bytes) wide; v##T lanes; } Masked_##T; \\\n"
    "    INLINE v##T load_some_##T(i64 p, unsigned bits) { \\\n"
    "        return (Masked_##T){load((void *)p, (VECTOR(Element, bytes)){0}, bits)}.lanes; \\\n"
    "    } \\\n"
    "    INLINE void store_some_##T(i64 p, unsigned bits, v##T x) { \\\n"
    "        store((void *)p, (Masked_##T){.lanes = x}.wide, bits); \\\n"
    "    }\n"
    "#define STREAM(T, p, bits, x) if ((bits) == ALL && (p) % sizeof(v##T) == 0) \\\n"
    "    __asm__(\"vmovntdq %1, %0\" : \"=m\"(*(v##T *)(p)) : \"v\"(x)); else store_##T(p, bits, "
    "x)\n"
    "#define ON_LANES(slot, op, dtype, T, a, b) ({ v##T x = a, y = b; \\\n"
    "    ((void (*)(int, int, int, void *, void *))slot.integer)(op, dtype, LANES, &x, &y); x; })\n"
    "#define CALL(slot, T, bytes, a, b) ({ \\\n"
    "    typedef VECTOR(T, bytes) Wide; \\\n"
    "    union { Wide wide; v##T lanes; } x = {{0}}, y = {{0}}; x.lanes = a; y.lanes = b; \\\n"
    "    x.wide = ((Wide(*)(Wide, Wide))slot.integer)(x.wide, y.wide); x.lanes; })\n"
    "#define OVERFLOWED(x) ((x == __builtin_inff()) | (x == -__builtin_inff()))\n"
    "#define ANY(x) ({ i64 some = 0; for (int lane = 0; lane < LANES; lane++) some |= x[lane]; "
    "some; })\n"
    "#define INSTRUCTION(text, T, a) ({ v##T x; __asm__(text : \"=v\"(x) : \"v\"(a)); x; })\n"
    "#define ROOT(lane, function) function(x[lane])\n"
    "#define ROOTS(function, T, a) ({ v##T x = a; (v##T){EACH(ROOT, function)}; })\n"
    "INLINE unsigned lanes_between(i64 low, i64 high) {\n"
    "    return (1u << MIN(high, LANES)) - (1u << (low < 0 ? 0 : low));\n"
    "}\n"
    "INLINE i64 clamp(i64 x, i64 low, i64 high) { x = MIN(x, high); return x < low ? low : x; }\n";

// Only for kernels whose lanes are few enough for 64-bit indices.
static const char WIDE_INDICES[] =
    "INLINE vi64 clamp_lanes(vi64 x, i64 low, i64 high) {\n"
    "    x = SELECT(i64, i64, (vi64)(x > high), SPLAT(i64, high), x);\n"
    "    return SELECT(i64, i64, (vi64)(x < low), SPLAT(i64, low), x);\n"
    "}\n";

// Interleaving the first half of the rows with the second, log2(n) times, transposes a block.
static const char TRANSPOSE[] =
    "#if defined(__clang__)\n"
    "#define SHUFFLE(V, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)\n"
    "#else\n"
    "#define SHUFFLE(V, a, b, ...) __builtin_shuffle(a, b, (V){__VA_ARGS__})\n"
    "#endif\n";

const char *prelude_type(DType dtype) {
    return TYPES[dtype];
}

static void write_interleave(int lanes, int round, int row, Buffer *out) {
    buffer_printf(out, "            V r%d_%d = SHUFFLE(V, r%d_%d, r%d_%d", round + 1, row, round,
                  row / 2, round, row / 2 + lanes / 2);
    for (int lane = 0; lane < lanes; lane++) {
        buffer_printf(out, ", %d", row % 2 * lanes / 2 + lane / 2 + lane % 2 * lanes);
    }
    buffer_add_text(out, ");\n");
}

static void write_transpose(const Target *target, int size, Buffer *out) {
    int lanes = MIN(target->vector_bytes / size, 8);
    buffer_printf(out,
                  "void transpose_%d(const i%d *from, i%d *to, i64 rows, i64 columns) {\n"
                  "    typedef VECTOR(i%d, %d) V;\n"
                  "    for (i64 row = 0; row < rows; row += %d)\n"
                  "        for (i64 column = 0; column < columns; column += %d) {\n",
                  size, 8 * size, 8 * size, 8 * size, lanes * size, lanes, lanes);
    for (int row = 0; row < lanes; row++) {
        buffer_printf(out,
                      "            V r0_%d = *(const V *)(from + (row + %d) * columns + column);\n",
                      row, row);
    }
    int round = 0;
    for (; 1 << round < lanes; round++) {
        for (int row = 0; row < lanes; row++) {
            write_interleave(lanes, round, row, out);
        }
    }
    for (int row = 0; row < lanes; row++) {
        buffer_printf(out, "            *(V *)(to + (column + %d) * rows + row) = r%d_%d;\n", row,
                      round, row);
    }
    buffer_add_text(out, "        }\n}\n");
}

static void write_partial_access(const Target *target, int lanes, DType dtype, Buffer *out) {
    if (target->vector_bytes < 64) {
        buffer_printf(out, "LANE_BY_LANE(%s)\n", TYPES[dtype]);
        return;
    }
    static const char *const ELEMENTS[] = {
        [1] = "char", [2] = "short", [4] = "int", [8] = "long long"};
    static const char *const MODES[] = {[1] = "qi", [2] = "hi", [4] = "si", [8] = "di"};
    size_t size = dtype_size(dtype);
    size_t bytes = MAX((size_t)lanes * size, 16);
    buffer_printf(out,
                  "MASKED(%s, %s, %zu, __builtin_ia32_loaddqu%s%zu_mask, "
                  "__builtin_ia32_storedqu%s%zu_mask)\n",
                  TYPES[dtype], ELEMENTS[size], bytes, MODES[size], 8 * bytes, MODES[size],
                  8 * bytes);
}

void prelude_write(const Target *target, int lanes, unsigned dtypes, unsigned transposes,
                   Buffer *out) {
    buffer_printf(out, "#define LANES %d\n#define LANE_BITS %d\n#define EACH(f, x) f(0, x)", lanes,
                  __builtin_ctz((unsigned)lanes));
    for (int lane = 1; lane < lanes; lane++) {
        buffer_printf(out, ", f(%d, x)", lane);
    }
    buffer_add_byte(out, '\n');
    buffer_add_text(out, COMMON);
    if (lanes * 8 == target->vector_bytes) {
        buffer_add_text(out, WIDE_INDICES);
    }
    dtypes |= (dtypes >> DTYPE_BOOL & 1) << DTYPE_UINT8;
    for (DType dtype = DTYPE_INT8; dtype < DTYPE_COUNT; dtype++) {
        if (dtypes >> dtype & 1) {
            write_partial_access(target, lanes, dtype, out);
            buffer_printf(out, "MEMORY(%s)\n", TYPES[dtype]);
        }
    }
    buffer_add_text(out, transposes ? TRANSPOSE : "");
    for (int size = 4; size <= 8; size *= 2) {
        if (transposes & (unsigned)size) {
            write_transpose(target, size, out);
        }
    }
}
