// Asset and Application, which are both held as their id.
#include "algorand/algopy/builders/classes.h"

static Builder *resource_of_id(Library *library, const PyType *type, Builder *id) {
    return builder_is_poison(id)
               ? id
               : builder_of_expr(library, type,
                                 expr_cast(library, id->span, type->wtype, id->expr));
}

static Builder *resource_from_literal(Library *library, const PyType *type, Builder *literal) {
    return resource_of_id(library, type, builder_convert_literal(library, literal, &pytype_uint64));
}

static Builder *resource_compare(Library *library, Builder *self, AwstComparison op, Builder *other,
                                 Span span) {
    AwstExpr *right = is_equality(op) ? operand_as(library, other, self->type) : NULL;
    if (!right) {
        return NULL;
    }
    return builder_of_test(library, expr_compare_numbers(library, span, self->expr, op, right));
}

static Builder *build_resource(Call *call) {
    return call->values[0] ? resource_of_id(call->library, call->type, call->values[0])
                           : build_argument_or_zero(call);
}

static Builder *build_asset_parameter(Call *call) {
    return build_checked_op(call, "asset_params_get",
                            AWST_LIST(call->library->arena, call->self->expr), "asset exists");
}

static Builder *build_holding(Call *call) {
    return build_checked_op(
        call, "asset_holding_get",
        AWST_LIST(call->library->arena, call->values[0]->expr, call->self->expr),
        "account opted into asset");
}

static Builder *build_application_parameter(Call *call) {
    return build_checked_op(call, "app_params_get",
                            AWST_LIST(call->library->arena, call->self->expr),
                            "application exists");
}

#define ASSET(signature, field)                                                                    \
    { signature, build_asset_parameter, .immediate = field }
#define APPLICATION(signature, field)                                                              \
    { signature, build_application_parameter, .immediate = field }

static const Member asset_members[] = {
    {"id -> UInt64", build_cast},
    ASSET("total -> UInt64", "AssetTotal"),
    ASSET("decimals -> UInt64", "AssetDecimals"),
    ASSET("default_frozen -> bool", "AssetDefaultFrozen"),
    ASSET("unit_name -> Bytes", "AssetUnitName"),
    ASSET("name -> Bytes", "AssetName"),
    ASSET("url -> Bytes", "AssetURL"),
    ASSET("metadata_hash -> Bytes", "AssetMetadataHash"),
    ASSET("manager -> Account", "AssetManager"),
    ASSET("reserve -> Account", "AssetReserve"),
    ASSET("freeze -> Account", "AssetFreeze"),
    ASSET("clawback -> Account", "AssetClawback"),
    ASSET("creator -> Account", "AssetCreator"),
    {"balance(account: Account, /) -> UInt64", build_holding, .immediate = "AssetBalance"},
    {"frozen(account: Account, /) -> bool", build_holding, .immediate = "AssetFrozen"},
    {0},
};

static const Member application_members[] = {
    {"id -> UInt64", build_cast},
    APPLICATION("approval_program -> Bytes", "AppApprovalProgram"),
    APPLICATION("clear_state_program -> Bytes", "AppClearStateProgram"),
    APPLICATION("global_num_uint -> UInt64", "AppGlobalNumUint"),
    APPLICATION("global_num_bytes -> UInt64", "AppGlobalNumByteSlice"),
    APPLICATION("local_num_uint -> UInt64", "AppLocalNumUint"),
    APPLICATION("local_num_bytes -> UInt64", "AppLocalNumByteSlice"),
    APPLICATION("extra_program_pages -> UInt64", "AppExtraProgramPages"),
    APPLICATION("creator -> Account", "AppCreator"),
    APPLICATION("address -> Account", "AppAddress"),
    APPLICATION("version -> UInt64", "AppVersion"),
    {0},
};

const PyClass class_asset = {
    .actions = {.members = asset_members, .truth = uint64_truth, .compare = resource_compare},
    .constructor = {"Asset(asset_id?: UInt64 | int, /) -> Self", build_resource},
    .literal = PYTYPE_INT_LITERAL,
    .from_literal = resource_from_literal,
};

const PyClass class_application = {
    .actions = {.members = application_members, .truth = uint64_truth, .compare = resource_compare},
    .constructor = {"Application(application_id?: UInt64 | int, /) -> Self", build_resource},
    .literal = PYTYPE_INT_LITERAL,
    .from_literal = resource_from_literal,
};
