// Account, and arc4.Address.
#include "algorand/algopy/builders/classes.h"
#include "algorand/avm/teal/address.h"

static Builder *address_from_literal(Library *library, const PyType *type, Builder *literal) {
    Str text = {0};
    builder_str_value(literal, &text);
    if (!avm_address_parse(library->arena, text, &(Str){0})) {
        return library_error(
            library, literal->span,
            "this is not an address: expected %d characters of base 32 with a right checksum",
            AVM_ADDRESS_CHARACTERS);
    }
    return builder_of_expr(library, type,
                           AWST_NEW(library->arena, AddressConstant, literal->span, type->wtype,
                                    .value = str_copy(library->arena, text).data));
}

static AwstExpr *zero_address(Library *library, const PyType *type, Span span) {
    return expr_op(library, span, type->wtype, "global", "ZeroAddress", (AwstList){0});
}

static Builder *address_truth(Library *library, Builder *self, bool negate, Span span) {
    return builder_of_test(library,
                           expr_compare_bytes(library, span, self->expr, truth_comparison(negate),
                                              zero_address(library, self->type, span)));
}

static Builder *build_address(Call *call) {
    Library *library = call->library;
    Span span = call->span;
    Builder *value = call->values[0];
    if (!value) {
        return call_result(call, zero_address(library, call->type, span));
    }
    if (value->type != &pytype_bytes) {
        return call_result(call, expr_cast(library, span, call->type->wtype, value->expr));
    }
    AwstExpr *bytes = expr_once(library, value->expr);
    AwstExpr *test = expr_compare_numbers(library, span, expr_uint64(library, span, ADDRESS_BYTES),
                                          AWST_EQ, expr_len(library, span, bytes));
    return call_result(call, bytes_checked_cast(library, call->type->wtype, bytes, test,
                                                "Address length is 32 bytes"));
}

static Builder *build_is_opted_in(Call *call) {
    Library *library = call->library;
    if (call->values[0]->type == &pytype_application) {
        return build_op(call);
    }
    AwstExpr *holding =
        expr_op(library, call->span, wtype_maybe(library, &wtype_uint64), "asset_holding_get",
                "AssetBalance", AWST_LIST(library->arena, call->self->expr, call->values[0]->expr));
    return call_result(call, AWST_NEW(library->arena, TupleItemExpression, call->span, &wtype_bool,
                                      .base = holding, .index = 1));
}

static Builder *build_account_parameter(Call *call) {
    return build_checked_op(call, "acct_params_get",
                            AWST_LIST(call->library->arena, call->self->expr), "account funded");
}

#define PARAMETER(signature, field)                                                                \
    { signature, build_account_parameter, .immediate = field }

static const Member account_members[] = {
    PARAMETER("balance -> UInt64", "AcctBalance"),
    PARAMETER("min_balance -> UInt64", "AcctMinBalance"),
    PARAMETER("auth_address -> Account", "AcctAuthAddr"),
    PARAMETER("total_num_uint -> UInt64", "AcctTotalNumUint"),
    PARAMETER("total_num_byte_slice -> UInt64", "AcctTotalNumByteSlice"),
    PARAMETER("total_extra_app_pages -> UInt64", "AcctTotalExtraAppPages"),
    PARAMETER("total_apps_created -> UInt64", "AcctTotalAppsCreated"),
    PARAMETER("total_apps_opted_in -> UInt64", "AcctTotalAppsOptedIn"),
    PARAMETER("total_assets_created -> UInt64", "AcctTotalAssetsCreated"),
    PARAMETER("total_assets -> UInt64", "AcctTotalAssets"),
    PARAMETER("total_boxes -> UInt64", "AcctTotalBoxes"),
    PARAMETER("total_box_bytes -> UInt64", "AcctTotalBoxBytes"),
    {"is_opted_in(asset_or_app: Asset | Application, /) -> bool", build_is_opted_in,
     "app_opted_in"},
    MEMBERS_ENCODED,
    {0},
};

const PyClass class_account = {
    .actions = {.members = account_members, .truth = address_truth, .compare = compare_as_bytes},
    .constructor = {"Account(value?: Bytes | str, /) -> Self", build_address},
    .type_members = convertible_type_members,
    .literal = PYTYPE_STR_LITERAL,
    .from_literal = address_from_literal,
    .bytes_backed = true,
};

static Builder *address_compare(Library *library, Builder *self, AwstComparison op, Builder *other,
                                Span span) {
    if (other->type == &pytype_account) {
        other = builder_of_expr(library, self->type,
                                expr_cast(library, other->span, self->type->wtype, other->expr));
    }
    return compare_as_bytes(library, self, op, other, span);
}

static const Member address_members[] = {
    {"native -> Account", build_cast}, MEMBERS_STATIC_ARRAY, {0}};

const PyClass class_arc4_address = {
    .actions = {.members = address_members,
                .index = sequence_index,
                .truth = address_truth,
                .iterate = sequence_iterate,
                .compare = address_compare},
    .constructor = {"Address(value?: Account | Bytes | str, /) -> Self", build_address},
    .type_members = encoded_type_members,
    .literal = PYTYPE_STR_LITERAL,
    .from_literal = address_from_literal,
    .bytes_backed = true,
};
