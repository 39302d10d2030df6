// The BLS12-381 builtins of CIP-381 and CIP-133, on blst.
//
// A point is kept in affine form, which is unique, so that equal points have equal bytes.
#include "cardano/uplc/bls.h"

#include "cardano/uplc/call.h"

#ifdef TERCET_HAVE_BLST

#include <blst.h>

enum {
    G1_COMPRESSED_SIZE = 48,
    G2_COMPRESSED_SIZE = 96,
    MAX_DOMAIN_TAG_LENGTH = 255,
    MAX_SCALAR_BITS = 4096,
    GROUP_ORDER_BITS = 255,
};

static const char group_order[] =
    "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001";

// A point that is being computed with. A zeroed one is the identity.
typedef struct {
    bool in_g1;
    union {
        blst_p2 g2;
        blst_p1 g1;
    };
} Point;

static const void *payload(const Object *object) {
    return object->words;
}

static Point point_load(const Object *object) {
    Point point = {.in_g1 = object_kind(object) == OBJECT_G1};
    if (point.in_g1) {
        blst_p1_from_affine(&point.g1, payload(object));
    } else {
        blst_p2_from_affine(&point.g2, payload(object));
    }
    return point;
}

static Object *point_allocate(UplcHeap *heap, bool in_g1) {
    return in_g1 ? object_new_blob(heap, OBJECT_G1, sizeof(blst_p1_affine))
                 : object_new_blob(heap, OBJECT_G2, sizeof(blst_p2_affine));
}

static const Object *point_store(UplcHeap *heap, const Point *point) {
    Object *object = point_allocate(heap, point->in_g1);
    if (point->in_g1) {
        blst_p1_to_affine((void *)object->words, &point->g1);
    } else {
        blst_p2_to_affine((void *)object->words, &point->g2);
    }
    return object;
}

static void point_add(Point *sum, Point other) {
    if (sum->in_g1) {
        blst_p1_add_or_double(&sum->g1, &sum->g1, &other.g1);
    } else {
        blst_p2_add_or_double(&sum->g2, &sum->g2, &other.g2);
    }
}

static Point point_multiply(Arena *scratch, const Object *factor, const Object *object) {
    BigInt order = {0};
    bigint_parse(scratch, str_from(group_order), 16, &order);
    BigInt reduced = bigint_modulo(scratch, uplc_integer_value(factor), order);
    blst_scalar scalar;
    blst_scalar_from_bendian(&scalar,
                             (const byte *)bigint_to_bytes(scratch, reduced, sizeof(scalar)).data);
    Point point = point_load(object);
    if (point.in_g1) {
        blst_p1_mult(&point.g1, &point.g1, scalar.b, GROUP_ORDER_BITS);
    } else {
        blst_p2_mult(&point.g2, &point.g2, scalar.b, GROUP_ORDER_BITS);
    }
    return point;
}

const UplcConstant *uplc_bls_uncompress(UplcHeap *heap, UplcTypeKind group, Str bytes,
                                        const char **error) {
    bool in_g1 = group == UPLC_G1;
    if (bytes.length != (in_g1 ? G1_COMPRESSED_SIZE : G2_COMPRESSED_SIZE)) {
        *error = in_g1 ? "a G1 element has 48 bytes" : "a G2 element has 96 bytes";
        return NULL;
    }
    Object *point = point_allocate(heap, in_g1);
    void *affine = point->words;
    const byte *input = (const byte *)bytes.data;
    bool is_valid =
        in_g1 ? blst_p1_uncompress(affine, input) == BLST_SUCCESS && blst_p1_affine_in_g1(affine)
              : blst_p2_uncompress(affine, input) == BLST_SUCCESS && blst_p2_affine_in_g2(affine);
    *error = is_valid ? NULL : "the bytes are not a compressed point of the group";
    return is_valid ? point : NULL;
}

const UplcConstant *uplc_bls_compress(UplcHeap *heap, const UplcConstant *point) {
    bool in_g1 = object_kind(point) == OBJECT_G1;
    Object *bytes =
        object_new_blob(heap, OBJECT_BYTES, in_g1 ? G1_COMPRESSED_SIZE : G2_COMPRESSED_SIZE);
    if (in_g1) {
        blst_p1_affine_compress((byte *)bytes->words, payload(point));
    } else {
        blst_p2_affine_compress((byte *)bytes->words, payload(point));
    }
    return bytes;
}

static const Object *hash_to_group(const Call *call, bool in_g1) {
    Str message = call_bytes(call, 0);
    Str tag = call_bytes(call, 1);
    if (tag.length > MAX_DOMAIN_TAG_LENGTH) {
        return call_fail(call, "the domain tag is longer than 255 bytes");
    }
    Point point = {.in_g1 = in_g1};
    if (in_g1) {
        blst_hash_to_g1(&point.g1, (const byte *)message.data, message.length,
                        (const byte *)tag.data, tag.length, NULL, 0);
    } else {
        blst_hash_to_g2(&point.g2, (const byte *)message.data, message.length,
                        (const byte *)tag.data, tag.length, NULL, 0);
    }
    return point_store(call->heap, &point);
}

static const Object *multi_scalar_multiply(const Call *call, bool in_g1) {
    Point sum = {.in_g1 = in_g1};
    const Object *points = call->arguments[1];
    UPLC_LIST_EACH (scalars, call->arguments[0]) {
        if (!integer_fits_bits(uplc_head(scalars), MAX_SCALAR_BITS)) {
            return call_fail(call, "a scalar has more than 4,096 bits");
        }
        if (!uplc_list_is_empty(points)) {
            point_add(&sum, point_multiply(call->scratch, uplc_head(scalars), uplc_head(points)));
            points = uplc_tail(points);
        }
    }
    return point_store(call->heap, &sum);
}

// `builtin` is that of G1 which does the same as the one called.
static const Object *call_in_group(const Call *call, UplcBuiltin builtin, bool in_g1) {
    const Object *const *arguments = call->arguments;
    const char *error = NULL;
    Point point;
    switch (builtin) {
    case UPLC_G1_ADD:
        point = point_load(arguments[0]);
        point_add(&point, point_load(arguments[1]));
        return point_store(call->heap, &point);
    case UPLC_G1_NEG:
        point = point_load(arguments[0]);
        in_g1 ? blst_p1_cneg(&point.g1, true) : blst_p2_cneg(&point.g2, true);
        return point_store(call->heap, &point);
    case UPLC_G1_SCALAR_MUL:
        if (call->target.protocol >= 11 && !integer_fits_bits(arguments[0], MAX_SCALAR_BITS)) {
            return call_fail(call, "the scalar has more than 4,096 bits");
        }
        point = point_multiply(call->scratch, arguments[0], arguments[1]);
        return point_store(call->heap, &point);
    case UPLC_G1_EQUAL:
        return object_bool(str_equal(call_bytes(call, 0), call_bytes(call, 1)));
    case UPLC_G1_COMPRESS:
        return uplc_bls_compress(call->heap, arguments[0]);
    case UPLC_G1_UNCOMPRESS: {
        const Object *result =
            uplc_bls_uncompress(call->heap, in_g1 ? UPLC_G1 : UPLC_G2, call_bytes(call, 0), &error);
        return result ? result : call_fail(call, error);
    }
    default:
        return hash_to_group(call, in_g1);
    }
}

const Object *call_bls_builtin(const Call *call) {
    UplcBuiltin builtin = call->builtin;
    if (builtin <= UPLC_G1_HASH_TO_GROUP) {
        return call_in_group(call, builtin, true);
    }
    if (builtin <= UPLC_G2_HASH_TO_GROUP) {
        return call_in_group(call, (UplcBuiltin)(builtin - UPLC_G2_ADD + UPLC_G1_ADD), false);
    }
    if (builtin >= UPLC_G1_MULTI_SCALAR_MUL) {
        return multi_scalar_multiply(call, builtin == UPLC_G1_MULTI_SCALAR_MUL);
    }
    const void *first = payload(call->arguments[0]);
    const void *second = payload(call->arguments[1]);
    if (builtin == UPLC_FINAL_VERIFY) {
        return object_bool(blst_fp12_finalverify(first, second));
    }
    Object *result = object_new_blob(call->heap, OBJECT_MILLER_RESULT, sizeof(blst_fp12));
    if (builtin == UPLC_MILLER_LOOP) {
        blst_miller_loop((void *)result->words, second, first);
    } else {
        blst_fp12_mul((void *)result->words, first, second);
    }
    return result;
}

#else

static const char missing[] =
    "BLS12-381 needs blst: install `libblst` and `libblst-headers` from conda-forge, and build "
    "Tercet again";

const UplcConstant *uplc_bls_uncompress(UplcHeap *heap, UplcTypeKind group, Str bytes,
                                        const char **error) {
    (void)heap;
    (void)group;
    (void)bytes;
    *error = missing;
    return NULL;
}

// Without blst no point can have been made.
const UplcConstant *uplc_bls_compress(UplcHeap *heap, const UplcConstant *point) {
    return uplc_bytes(heap, object_bytes(point));
}

const Object *call_bls_builtin(const Call *call) {
    return machine_stop(call->machine, UPLC_UNSUPPORTED, "%s", missing);
}

#endif
