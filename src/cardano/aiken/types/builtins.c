// What Aiken source cannot declare: the primitive types, and the module `aiken/builtin`.
#include "cardano/aiken/types/checker.h"

#define PLAIN(name, builtin, signature)                                                            \
    { name, builtin, signature, AIKEN_BUILTIN_PLAIN }

// The names and types are those of Aiken v1.1.23.
static const AikenBuiltin builtins[] = {
    PLAIN("add_integer", UPLC_ADD_INTEGER, "fn(Int, Int) -> Int"),
    PLAIN("subtract_integer", UPLC_SUBTRACT_INTEGER, "fn(Int, Int) -> Int"),
    PLAIN("multiply_integer", UPLC_MULTIPLY_INTEGER, "fn(Int, Int) -> Int"),
    PLAIN("divide_integer", UPLC_DIVIDE_INTEGER, "fn(Int, Int) -> Int"),
    PLAIN("quotient_integer", UPLC_QUOTIENT_INTEGER, "fn(Int, Int) -> Int"),
    PLAIN("remainder_integer", UPLC_REMAINDER_INTEGER, "fn(Int, Int) -> Int"),
    PLAIN("mod_integer", UPLC_MOD_INTEGER, "fn(Int, Int) -> Int"),
    PLAIN("equals_integer", UPLC_EQUALS_INTEGER, "fn(Int, Int) -> Bool"),
    PLAIN("less_than_integer", UPLC_LESS_THAN_INTEGER, "fn(Int, Int) -> Bool"),
    PLAIN("less_than_equals_integer", UPLC_LESS_THAN_EQUALS_INTEGER, "fn(Int, Int) -> Bool"),
    PLAIN("append_bytearray", UPLC_APPEND_BYTE_STRING, "fn(ByteArray, ByteArray) -> ByteArray"),
    PLAIN("cons_bytearray", UPLC_CONS_BYTE_STRING, "fn(Int, ByteArray) -> ByteArray"),
    PLAIN("slice_bytearray", UPLC_SLICE_BYTE_STRING, "fn(Int, Int, ByteArray) -> ByteArray"),
    PLAIN("length_of_bytearray", UPLC_LENGTH_OF_BYTE_STRING, "fn(ByteArray) -> Int"),
    PLAIN("count_set_bits", UPLC_COUNT_SET_BITS, "fn(ByteArray) -> Int"),
    PLAIN("find_first_set_bit", UPLC_FIND_FIRST_SET_BIT, "fn(ByteArray) -> Int"),
    PLAIN("index_bytearray", UPLC_INDEX_BYTE_STRING, "fn(ByteArray, Int) -> Int"),
    PLAIN("equals_bytearray", UPLC_EQUALS_BYTE_STRING, "fn(ByteArray, ByteArray) -> Bool"),
    PLAIN("less_than_bytearray", UPLC_LESS_THAN_BYTE_STRING, "fn(ByteArray, ByteArray) -> Bool"),
    PLAIN("less_than_equals_bytearray", UPLC_LESS_THAN_EQUALS_BYTE_STRING,
          "fn(ByteArray, ByteArray) -> Bool"),
    PLAIN("sha2_256", UPLC_SHA2_256, "fn(ByteArray) -> ByteArray"),
    PLAIN("sha3_256", UPLC_SHA3_256, "fn(ByteArray) -> ByteArray"),
    PLAIN("blake2b_224", UPLC_BLAKE2B_224, "fn(ByteArray) -> ByteArray"),
    PLAIN("blake2b_256", UPLC_BLAKE2B_256, "fn(ByteArray) -> ByteArray"),
    PLAIN("keccak_256", UPLC_KECCAK_256, "fn(ByteArray) -> ByteArray"),
    PLAIN("ripemd_160", UPLC_RIPEMD_160, "fn(ByteArray) -> ByteArray"),
    PLAIN("complement_bytearray", UPLC_COMPLEMENT_BYTE_STRING, "fn(ByteArray) -> ByteArray"),
    PLAIN("verify_ed25519_signature", UPLC_VERIFY_ED25519_SIGNATURE,
          "fn(ByteArray, ByteArray, ByteArray) -> Bool"),
    PLAIN("verify_ecdsa_secp256k1_signature", UPLC_VERIFY_ECDSA_SECP256K1_SIGNATURE,
          "fn(ByteArray, ByteArray, ByteArray) -> Bool"),
    PLAIN("verify_schnorr_secp256k1_signature", UPLC_VERIFY_SCHNORR_SECP256K1_SIGNATURE,
          "fn(ByteArray, ByteArray, ByteArray) -> Bool"),
    PLAIN("append_string", UPLC_APPEND_STRING, "fn(String, String) -> String"),
    PLAIN("equals_string", UPLC_EQUALS_STRING, "fn(String, String) -> Bool"),
    PLAIN("encode_utf8", UPLC_ENCODE_UTF8, "fn(String) -> ByteArray"),
    PLAIN("decode_utf8", UPLC_DECODE_UTF8, "fn(ByteArray) -> String"),
    PLAIN("if_then_else", UPLC_IF_THEN_ELSE, "fn(Bool, a, a) -> a"),
    PLAIN("choose_void", UPLC_CHOOSE_UNIT, "fn(Data, a) -> a"),
    PLAIN("debug", UPLC_TRACE, "fn(String, a) -> a"),
    PLAIN("fst_pair", UPLC_FST_PAIR, "fn(Pair<a, b>) -> a"),
    PLAIN("snd_pair", UPLC_SND_PAIR, "fn(Pair<a, b>) -> b"),
    PLAIN("choose_list", UPLC_CHOOSE_LIST, "fn(List<a>, b, b) -> b"),
    PLAIN("cons_list", UPLC_MK_CONS, "fn(a, List<a>) -> List<a>"),
    PLAIN("head_list", UPLC_HEAD_LIST, "fn(List<a>) -> a"),
    PLAIN("tail_list", UPLC_TAIL_LIST, "fn(List<a>) -> List<a>"),
    PLAIN("null_list", UPLC_NULL_LIST, "fn(List<a>) -> Bool"),
    PLAIN("choose_data", UPLC_CHOOSE_DATA, "fn(Data, a, a, a, a, a) -> a"),
    PLAIN("constr_data", UPLC_CONSTR_DATA, "fn(Int, List<Data>) -> Data"),
    PLAIN("map_data", UPLC_MAP_DATA, "fn(List<Pair<Data, Data>>) -> Data"),
    PLAIN("list_data", UPLC_LIST_DATA, "fn(List<Data>) -> Data"),
    PLAIN("i_data", UPLC_I_DATA, "fn(Int) -> Data"),
    PLAIN("b_data", UPLC_B_DATA, "fn(ByteArray) -> Data"),
    PLAIN("un_constr_data", UPLC_UN_CONSTR_DATA, "fn(Data) -> Pair<Int, List<Data>>"),
    {"unconstr_index", UPLC_UN_CONSTR_DATA, "fn(Data) -> Int", AIKEN_BUILTIN_CONSTR_INDEX},
    {"unconstr_fields", UPLC_UN_CONSTR_DATA, "fn(Data) -> List<Data>", AIKEN_BUILTIN_CONSTR_FIELDS},
    PLAIN("un_list_data", UPLC_UN_LIST_DATA, "fn(Data) -> List<Data>"),
    PLAIN("un_map_data", UPLC_UN_MAP_DATA, "fn(Data) -> List<Pair<Data, Data>>"),
    PLAIN("un_i_data", UPLC_UN_I_DATA, "fn(Data) -> Int"),
    PLAIN("un_b_data", UPLC_UN_B_DATA, "fn(Data) -> ByteArray"),
    PLAIN("serialise_data", UPLC_SERIALISE_DATA, "fn(Data) -> ByteArray"),
    PLAIN("equals_data", UPLC_EQUALS_DATA, "fn(Data, Data) -> Bool"),
    PLAIN("new_pair", UPLC_MK_PAIR_DATA, "fn(Data, Data) -> Pair<Data, Data>"),
    PLAIN("new_list", UPLC_MK_NIL_DATA, "fn() -> List<Data>"),
    PLAIN("new_pairs", UPLC_MK_NIL_PAIR_DATA, "fn() -> List<Pair<Data, Data>>"),
    PLAIN("bls12_381_g1_add", UPLC_G1_ADD, "fn(G1Element, G1Element) -> G1Element"),
    PLAIN("bls12_381_g1_neg", UPLC_G1_NEG, "fn(G1Element) -> G1Element"),
    PLAIN("bls12_381_g1_scalar_mul", UPLC_G1_SCALAR_MUL, "fn(Int, G1Element) -> G1Element"),
    PLAIN("bls12_381_g1_equal", UPLC_G1_EQUAL, "fn(G1Element, G1Element) -> Bool"),
    PLAIN("bls12_381_g1_compress", UPLC_G1_COMPRESS, "fn(G1Element) -> ByteArray"),
    PLAIN("bls12_381_g1_uncompress", UPLC_G1_UNCOMPRESS, "fn(ByteArray) -> G1Element"),
    PLAIN("bls12_381_g1_hash_to_group", UPLC_G1_HASH_TO_GROUP,
          "fn(ByteArray, ByteArray) -> G1Element"),
    PLAIN("bls12_381_g2_add", UPLC_G2_ADD, "fn(G2Element, G2Element) -> G2Element"),
    PLAIN("bls12_381_g2_neg", UPLC_G2_NEG, "fn(G2Element) -> G2Element"),
    PLAIN("bls12_381_g2_scalar_mul", UPLC_G2_SCALAR_MUL, "fn(Int, G2Element) -> G2Element"),
    PLAIN("bls12_381_g2_equal", UPLC_G2_EQUAL, "fn(G2Element, G2Element) -> Bool"),
    PLAIN("bls12_381_g2_compress", UPLC_G2_COMPRESS, "fn(G2Element) -> ByteArray"),
    PLAIN("bls12_381_g2_uncompress", UPLC_G2_UNCOMPRESS, "fn(ByteArray) -> G2Element"),
    PLAIN("bls12_381_g2_hash_to_group", UPLC_G2_HASH_TO_GROUP,
          "fn(ByteArray, ByteArray) -> G2Element"),
    PLAIN("bls12_381_miller_loop", UPLC_MILLER_LOOP,
          "fn(G1Element, G2Element) -> MillerLoopResult"),
    PLAIN("bls12_381_mul_miller_loop_result", UPLC_MUL_ML_RESULT,
          "fn(MillerLoopResult, MillerLoopResult) -> MillerLoopResult"),
    PLAIN("bls12_381_final_verify", UPLC_FINAL_VERIFY,
          "fn(MillerLoopResult, MillerLoopResult) -> Bool"),
    PLAIN("integer_to_bytearray", UPLC_INTEGER_TO_BYTE_STRING, "fn(Bool, Int, Int) -> ByteArray"),
    PLAIN("bytearray_to_integer", UPLC_BYTE_STRING_TO_INTEGER, "fn(Bool, ByteArray) -> Int"),
    PLAIN("and_bytearray", UPLC_AND_BYTE_STRING, "fn(Bool, ByteArray, ByteArray) -> ByteArray"),
    PLAIN("or_bytearray", UPLC_OR_BYTE_STRING, "fn(Bool, ByteArray, ByteArray) -> ByteArray"),
    PLAIN("xor_bytearray", UPLC_XOR_BYTE_STRING, "fn(Bool, ByteArray, ByteArray) -> ByteArray"),
    PLAIN("read_bit", UPLC_READ_BIT, "fn(ByteArray, Int) -> Bool"),
    PLAIN("write_bits", UPLC_WRITE_BITS, "fn(ByteArray, List<Int>, Bool) -> ByteArray"),
    PLAIN("replicate_byte", UPLC_REPLICATE_BYTE, "fn(Int, Int) -> ByteArray"),
    PLAIN("shift_bytearray", UPLC_SHIFT_BYTE_STRING, "fn(ByteArray, Int) -> ByteArray"),
    PLAIN("rotate_bytearray", UPLC_ROTATE_BYTE_STRING, "fn(ByteArray, Int) -> ByteArray"),
};

static void add_constructor(Checker *checker, AikenTypeDefinition *owner, const char *name) {
    size_t index = owner->constructors.count;
    AikenConstructor constructor = {
        .name = name_from(checker->context, name), .owner = owner, .index = index, .tag = index};
    VEC_EACH (parameter, owner->parameters) {
        VEC_PUSH(checker->arena, &constructor.fields, (AikenField){.type = *parameter});
    }
    VEC_PUSH(checker->arena, &owner->constructors, constructor);
}

static void declare_primitive(Checker *checker, AikenTypeKind kind, const char *name) {
    AikenTypeDefinition *definition = ARENA_MAKE(checker->arena, AikenTypeDefinition,
                                                 .module = checker->module, .is_public = true);
    definition->name = name_from(checker->context, name);
    size_t count = kind == AIKEN_TYPE_PAIR ? 2 : kind == AIKEN_TYPE_LIST;
    for (size_t i = 0; i < count; i++) {
        const Name *letter = name_from(checker->context, i ? "b" : "a");
        VEC_PUSH(checker->arena, &definition->parameters,
                 aiken_type_generic(checker->arena, letter));
    }
    definition->type = aiken_term_build(checker, kind, definition->parameters.items, count);
    if (kind == AIKEN_TYPE_BOOL) {
        add_constructor(checker, definition, "False");
        add_constructor(checker, definition, "True");
    } else if (kind == AIKEN_TYPE_VOID || kind == AIKEN_TYPE_PAIR) {
        add_constructor(checker, definition, name);
    }
    VEC_EACH (constructor, definition->constructors) {
        aiken_declare_constructor(checker, constructor);
    }
    map_put(checker->arena, &checker->module->types_by_name, definition->name, definition);
}

void aiken_declare_primitives(Checker *checker) {
    for (AikenTypeKind kind = AIKEN_TYPE_INT; kind <= AIKEN_TYPE_PAIR; kind++) {
        const char *name = aiken_type_builtin_name(kind);
        if (name) {
            declare_primitive(checker, kind, name);
        }
    }
}

void aiken_declare_builtins(Checker *checker, AikenModule *module) {
    // The signatures go through the parser as the right sides of aliases.
    Buffer text = {.arena = checker->scratch};
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        buffer_add_text(&text, "type T = ");
        buffer_add_text(&text, builtins[i].signature);
        buffer_add_byte(&text, '\n');
    }
    const Source *source = source_create(checker->context, "<builtins>", buffer_str(&text));
    AikenDeclarationList signatures = aiken_parse(checker->context, source, true)->declarations;
    for (size_t i = 0; i < signatures.count; i++) {
        AikenValue *value =
            ARENA_MAKE(checker->arena, AikenValue, .kind = AIKEN_DECLARE_FUNCTION, .module = module,
                       .builtin = &builtins[i], .is_public = true);
        value->name = name_from(checker->context, builtins[i].name);
        value->type = aiken_check_annotation(checker, signatures.items[i]->annotation);
        map_put(checker->arena, &module->values_by_name, value->name, value);
    }
    module->is_checked = true;
}
