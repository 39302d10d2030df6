// The module `algopy.op`: one row for each op, with the signature that the stubs give it.
#include "algorand/algopy/builders/op.h"

// clang-format off
const Member op_functions[] = {
    {"addw(a: UInt64 | int, b: UInt64 | int, /) -> tuple[UInt64, UInt64]", build_op, "addw"},
    {"app_opted_in(a: Account | UInt64 | int, b: Application | UInt64 | int, /) -> bool", build_op, "app_opted_in"},
    {"arg(a: UInt64 | int, /) -> Bytes", build_op, "args"},
    {"balance(a: Account | UInt64 | int, /) -> UInt64", build_op, "balance"},
    {"base64_decode(e: op.Base64, a: BytesBacked | bytes, /) -> Bytes", build_op, "base64_decode"},
    {"bitlen(a: UInt64 | BytesBacked | int | bytes, /) -> UInt64", build_op, "bitlen"},
    {"bsqrt(a: BigUInt | int, /) -> BigUInt", build_op, "bsqrt"},
    {"btoi(a: BytesBacked | bytes, /) -> UInt64", build_op, "btoi"},
    {"bzero(a: UInt64 | int, /) -> Bytes", build_op, "bzero"},
    {"concat(a: BytesBacked | bytes, b: BytesBacked | bytes, /) -> Bytes", build_op, "concat"},
    {"divmodw(a: UInt64 | int, b: UInt64 | int, c: UInt64 | int, d: UInt64 | int, /) -> tuple[UInt64, UInt64, UInt64, UInt64]", build_op, "divmodw"},
    {"divw(a: UInt64 | int, b: UInt64 | int, c: UInt64 | int, /) -> UInt64", build_op, "divw"},
    {"ecdsa_pk_decompress(v: op.ECDSA, a: BytesBacked | bytes, /) -> tuple[Bytes, Bytes]", build_op, "ecdsa_pk_decompress"},
    {"ecdsa_pk_recover(v: op.ECDSA, a: BytesBacked | bytes, b: UInt64 | int, c: BytesBacked | bytes, d: BytesBacked | bytes, /) -> tuple[Bytes, Bytes]", build_op, "ecdsa_pk_recover"},
    {"ecdsa_verify(v: op.ECDSA, a: BytesBacked | bytes, b: BytesBacked | bytes, c: BytesBacked | bytes, d: BytesBacked | bytes, e: BytesBacked | bytes, /) -> bool", build_op, "ecdsa_verify"},
    {"ed25519verify(a: BytesBacked | bytes, b: BytesBacked | bytes, c: BytesBacked | bytes, /) -> bool", build_op, "ed25519verify"},
    {"ed25519verify_bare(a: BytesBacked | bytes, b: BytesBacked | bytes, c: BytesBacked | bytes, /) -> bool", build_op, "ed25519verify_bare"},
    {"err(message?: str | None, /) -> Never", build_err},
    {"exit(a: UInt64 | int, /) -> Never", build_op, "return"},
    {"exp(a: UInt64 | int, b: UInt64 | int, /) -> UInt64", build_op, "exp"},
    {"expw(a: UInt64 | int, b: UInt64 | int, /) -> tuple[UInt64, UInt64]", build_op, "expw"},
    {"extract(a: BytesBacked | bytes, b: UInt64 | int, c: UInt64 | int, /) -> Bytes", build_extract, "extract3"},
    {"extract_uint16(a: BytesBacked | bytes, b: UInt64 | int, /) -> UInt64", build_op, "extract_uint16"},
    {"extract_uint32(a: BytesBacked | bytes, b: UInt64 | int, /) -> UInt64", build_op, "extract_uint32"},
    {"extract_uint64(a: BytesBacked | bytes, b: UInt64 | int, /) -> UInt64", build_op, "extract_uint64"},
    {"falcon_verify(a: BytesBacked | bytes, b: BytesBacked | bytes, c: BytesBacked | bytes, /) -> bool", build_op, "falcon_verify"},
    {"gaid(a: UInt64 | int, /) -> UInt64", build_op, "gaids"},
    {"getbit(a: UInt64 | BytesBacked | int | bytes, b: UInt64 | int, /) -> bool", build_op, "getbit"},
    {"getbyte(a: BytesBacked | bytes, b: UInt64 | int, /) -> UInt64", build_op, "getbyte"},
    {"gload_bytes(a: UInt64 | int, b: UInt64 | int, /) -> Bytes", build_op, "gloadss"},
    {"gload_uint64(a: UInt64 | int, b: UInt64 | int, /) -> UInt64", build_op, "gloadss"},
    {"itob(a: UInt64 | int, /) -> Bytes", build_op, "itob"},
    {"keccak256(a: BytesBacked | bytes, /) -> Bytes", build_op, "keccak256"},
    {"mimc(c: op.MiMCConfigurations, a: BytesBacked | bytes, /) -> Bytes", build_op, "mimc"},
    {"min_balance(a: Account | UInt64 | int, /) -> UInt64", build_op, "min_balance"},
    {"mulw(a: UInt64 | int, b: UInt64 | int, /) -> tuple[UInt64, UInt64]", build_op, "mulw"},
    {"online_stake() -> UInt64", build_op, "online_stake"},
    {"poseidon2(c: op.Poseidon2Configurations, a: BytesBacked | bytes, /) -> Bytes", build_op, "poseidon2"},
    {"replace(a: BytesBacked | bytes, b: UInt64 | int, c: BytesBacked | bytes, /) -> Bytes", build_op, "replace3"},
    {"select_bytes(a: BytesBacked | bytes, b: BytesBacked | bytes, c: bool | UInt64 | int, /) -> Bytes", build_op, "select"},
    {"select_uint64(a: UInt64 | int, b: UInt64 | int, c: bool | UInt64 | int, /) -> UInt64", build_op, "select"},
    {"setbit_bytes(a: BytesBacked | bytes, b: UInt64 | int, c: bool, /) -> Bytes", build_op, "setbit"},
    {"setbit_uint64(a: UInt64 | int, b: UInt64 | int, c: bool, /) -> UInt64", build_op, "setbit"},
    {"setbyte(a: BytesBacked | bytes, b: UInt64 | int, c: UInt64 | int, /) -> Bytes", build_op, "setbyte"},
    {"sha256(a: BytesBacked | bytes, /) -> Bytes", build_op, "sha256"},
    {"sha3_256(a: BytesBacked | bytes, /) -> Bytes", build_op, "sha3_256"},
    {"sha512(a: BytesBacked | bytes, /) -> Bytes", build_op, "sha512"},
    {"sha512_256(a: BytesBacked | bytes, /) -> Bytes", build_op, "sha512_256"},
    {"shl(a: UInt64 | int, b: UInt64 | int, /) -> UInt64", build_op, "shl"},
    {"shr(a: UInt64 | int, b: UInt64 | int, /) -> UInt64", build_op, "shr"},
    {"sqrt(a: UInt64 | int, /) -> UInt64", build_op, "sqrt"},
    {"substring(a: BytesBacked | bytes, b: UInt64 | int, c: UInt64 | int, /) -> Bytes", build_op, "substring3"},
    {"sumhash512(a: BytesBacked | bytes, /) -> Bytes", build_op, "sumhash512"},
    {"vrf_verify(s: op.VrfVerify, a: BytesBacked | bytes, b: BytesBacked | bytes, c: BytesBacked | bytes, /) -> tuple[Bytes, bool]", build_op, "vrf_verify"},
    {0},
};

static const Member acct_params_get_members[] = {
    {"acct_balance(a: Account | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "acct_params_get", "AcctBalance"},
    {"acct_min_balance(a: Account | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "acct_params_get", "AcctMinBalance"},
    {"acct_auth_addr(a: Account | UInt64 | int, /) -> tuple[Account, bool]", build_op, "acct_params_get", "AcctAuthAddr"},
    {"acct_total_num_uint(a: Account | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "acct_params_get", "AcctTotalNumUint"},
    {"acct_total_num_byte_slice(a: Account | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "acct_params_get", "AcctTotalNumByteSlice"},
    {"acct_total_extra_app_pages(a: Account | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "acct_params_get", "AcctTotalExtraAppPages"},
    {"acct_total_apps_created(a: Account | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "acct_params_get", "AcctTotalAppsCreated"},
    {"acct_total_apps_opted_in(a: Account | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "acct_params_get", "AcctTotalAppsOptedIn"},
    {"acct_total_assets_created(a: Account | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "acct_params_get", "AcctTotalAssetsCreated"},
    {"acct_total_assets(a: Account | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "acct_params_get", "AcctTotalAssets"},
    {"acct_total_boxes(a: Account | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "acct_params_get", "AcctTotalBoxes"},
    {"acct_total_box_bytes(a: Account | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "acct_params_get", "AcctTotalBoxBytes"},
    {"acct_incentive_eligible(a: Account | UInt64 | int, /) -> tuple[bool, bool]", build_op, "acct_params_get", "AcctIncentiveEligible"},
    {"acct_last_proposed(a: Account | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "acct_params_get", "AcctLastProposed"},
    {"acct_last_heartbeat(a: Account | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "acct_params_get", "AcctLastHeartbeat"},
    {0},
};

static const Member app_box_members[] = {
    {"create(a: Application | UInt64 | int, b: BytesBacked | bytes, c: UInt64 | int, /) -> bool", build_op, "app_box_create"},
    {"delete(a: Application | UInt64 | int, b: BytesBacked | bytes, /) -> bool", build_op, "app_box_del"},
    {"extract(a: Application | UInt64 | int, b: BytesBacked | bytes, c: UInt64 | int, d: UInt64 | int, /) -> Bytes", build_op, "app_box_extract"},
    {"get(a: Application | UInt64 | int, b: BytesBacked | bytes, /) -> tuple[Bytes, bool]", build_op, "app_box_get"},
    {"length(a: Application | UInt64 | int, b: BytesBacked | bytes, /) -> tuple[UInt64, bool]", build_op, "app_box_len"},
    {"put(a: Application | UInt64 | int, b: BytesBacked | bytes, c: BytesBacked | bytes, /) -> None", build_op, "app_box_put"},
    {"replace(a: Application | UInt64 | int, b: BytesBacked | bytes, c: UInt64 | int, d: BytesBacked | bytes, /) -> None", build_op, "app_box_replace"},
    {"resize(a: Application | UInt64 | int, b: BytesBacked | bytes, c: UInt64 | int, /) -> None", build_op, "app_box_resize"},
    {"splice(a: Application | UInt64 | int, b: BytesBacked | bytes, c: UInt64 | int, d: UInt64 | int, e: BytesBacked | bytes, /) -> None", build_op, "app_box_splice"},
    {0},
};

static const Member app_global_members[] = {
    {"get_bytes(a: BytesBacked | bytes, /) -> Bytes", build_op, "app_global_get"},
    {"get_uint64(a: BytesBacked | bytes, /) -> UInt64", build_op, "app_global_get"},
    {"get_ex_bytes(a: Application | UInt64 | int, b: BytesBacked | bytes, /) -> tuple[Bytes, bool]", build_op, "app_global_get_ex"},
    {"get_ex_uint64(a: Application | UInt64 | int, b: BytesBacked | bytes, /) -> tuple[UInt64, bool]", build_op, "app_global_get_ex"},
    {"delete(a: BytesBacked | bytes, /) -> None", build_op, "app_global_del"},
    {"put(a: BytesBacked | bytes, b: UInt64 | BytesBacked | int | bytes, /) -> None", build_op, "app_global_put"},
    {0},
};

static const Member app_local_members[] = {
    {"get_bytes(a: Account | UInt64 | int, b: BytesBacked | bytes, /) -> Bytes", build_op, "app_local_get"},
    {"get_uint64(a: Account | UInt64 | int, b: BytesBacked | bytes, /) -> UInt64", build_op, "app_local_get"},
    {"get_ex_bytes(a: Account | UInt64 | int, b: Application | UInt64 | int, c: BytesBacked | bytes, /) -> tuple[Bytes, bool]", build_op, "app_local_get_ex"},
    {"get_ex_uint64(a: Account | UInt64 | int, b: Application | UInt64 | int, c: BytesBacked | bytes, /) -> tuple[UInt64, bool]", build_op, "app_local_get_ex"},
    {"delete(a: Account | UInt64 | int, b: BytesBacked | bytes, /) -> None", build_op, "app_local_del"},
    {"put(a: Account | UInt64 | int, b: BytesBacked | bytes, c: UInt64 | BytesBacked | int | bytes, /) -> None", build_op, "app_local_put"},
    {0},
};

static const Member app_params_get_members[] = {
    {"app_approval_program(a: Application | UInt64 | int, /) -> tuple[Bytes, bool]", build_op, "app_params_get", "AppApprovalProgram"},
    {"app_clear_state_program(a: Application | UInt64 | int, /) -> tuple[Bytes, bool]", build_op, "app_params_get", "AppClearStateProgram"},
    {"app_global_num_uint(a: Application | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "app_params_get", "AppGlobalNumUint"},
    {"app_global_num_byte_slice(a: Application | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "app_params_get", "AppGlobalNumByteSlice"},
    {"app_local_num_uint(a: Application | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "app_params_get", "AppLocalNumUint"},
    {"app_local_num_byte_slice(a: Application | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "app_params_get", "AppLocalNumByteSlice"},
    {"app_extra_program_pages(a: Application | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "app_params_get", "AppExtraProgramPages"},
    {"app_creator(a: Application | UInt64 | int, /) -> tuple[Account, bool]", build_op, "app_params_get", "AppCreator"},
    {"app_address(a: Application | UInt64 | int, /) -> tuple[Account, bool]", build_op, "app_params_get", "AppAddress"},
    {"app_version(a: Application | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "app_params_get", "AppVersion"},
    {"app_size_sponsor(a: Application | UInt64 | int, /) -> tuple[Account, bool]", build_op, "app_params_get", "AppSizeSponsor"},
    {"app_foreign_box_reads(a: Application | UInt64 | int, /) -> tuple[bool, bool]", build_op, "app_params_get", "AppForeignBoxReads"},
    {"app_family_box_access(a: Application | UInt64 | int, /) -> tuple[bool, bool]", build_op, "app_params_get", "AppFamilyBoxAccess"},
    {0},
};

static const Member app_params_set_members[] = {
    {"app_foreign_box_reads(a: bool | UInt64 | int, /) -> None", build_op, "app_params_set", "AppForeignBoxReads"},
    {"app_family_box_access(a: bool | UInt64 | int, /) -> None", build_op, "app_params_set", "AppFamilyBoxAccess"},
    {0},
};

static const Member asset_holding_get_members[] = {
    {"asset_balance(a: Account | UInt64 | int, b: Asset | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "asset_holding_get", "AssetBalance"},
    {"asset_frozen(a: Account | UInt64 | int, b: Asset | UInt64 | int, /) -> tuple[bool, bool]", build_op, "asset_holding_get", "AssetFrozen"},
    {0},
};

static const Member asset_params_get_members[] = {
    {"asset_total(a: Asset | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "asset_params_get", "AssetTotal"},
    {"asset_decimals(a: Asset | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "asset_params_get", "AssetDecimals"},
    {"asset_default_frozen(a: Asset | UInt64 | int, /) -> tuple[bool, bool]", build_op, "asset_params_get", "AssetDefaultFrozen"},
    {"asset_unit_name(a: Asset | UInt64 | int, /) -> tuple[Bytes, bool]", build_op, "asset_params_get", "AssetUnitName"},
    {"asset_name(a: Asset | UInt64 | int, /) -> tuple[Bytes, bool]", build_op, "asset_params_get", "AssetName"},
    {"asset_url(a: Asset | UInt64 | int, /) -> tuple[Bytes, bool]", build_op, "asset_params_get", "AssetURL"},
    {"asset_metadata_hash(a: Asset | UInt64 | int, /) -> tuple[Bytes, bool]", build_op, "asset_params_get", "AssetMetadataHash"},
    {"asset_manager(a: Asset | UInt64 | int, /) -> tuple[Account, bool]", build_op, "asset_params_get", "AssetManager"},
    {"asset_reserve(a: Asset | UInt64 | int, /) -> tuple[Account, bool]", build_op, "asset_params_get", "AssetReserve"},
    {"asset_freeze(a: Asset | UInt64 | int, /) -> tuple[Account, bool]", build_op, "asset_params_get", "AssetFreeze"},
    {"asset_clawback(a: Asset | UInt64 | int, /) -> tuple[Account, bool]", build_op, "asset_params_get", "AssetClawback"},
    {"asset_creator(a: Asset | UInt64 | int, /) -> tuple[Account, bool]", build_op, "asset_params_get", "AssetCreator"},
    {0},
};

static const Member block_members[] = {
    {"blk_seed(a: UInt64 | int, /) -> Bytes", build_op, "block", "BlkSeed"},
    {"blk_timestamp(a: UInt64 | int, /) -> UInt64", build_op, "block", "BlkTimestamp"},
    {"blk_proposer(a: UInt64 | int, /) -> Account", build_op, "block", "BlkProposer"},
    {"blk_fees_collected(a: UInt64 | int, /) -> UInt64", build_op, "block", "BlkFeesCollected"},
    {"blk_bonus(a: UInt64 | int, /) -> UInt64", build_op, "block", "BlkBonus"},
    {"blk_branch(a: UInt64 | int, /) -> Bytes", build_op, "block", "BlkBranch"},
    {"blk_fee_sink(a: UInt64 | int, /) -> Account", build_op, "block", "BlkFeeSink"},
    {"blk_protocol(a: UInt64 | int, /) -> Bytes", build_op, "block", "BlkProtocol"},
    {"blk_txn_counter(a: UInt64 | int, /) -> UInt64", build_op, "block", "BlkTxnCounter"},
    {"blk_proposer_payout(a: UInt64 | int, /) -> UInt64", build_op, "block", "BlkProposerPayout"},
    {"blk_branch512(a: UInt64 | int, /) -> Bytes", build_op, "block", "BlkBranch512"},
    {"blk_sha512_256_txn_commitment(a: UInt64 | int, /) -> Bytes", build_op, "block", "BlkSha512_256TxnCommitment"},
    {"blk_sha256_txn_commitment(a: UInt64 | int, /) -> Bytes", build_op, "block", "BlkSha256TxnCommitment"},
    {"blk_sha512_txn_commitment(a: UInt64 | int, /) -> Bytes", build_op, "block", "BlkSha512TxnCommitment"},
    {0},
};

static const Member box_members[] = {
    {"create(a: BytesBacked | bytes, b: UInt64 | int, /) -> bool", build_op, "box_create"},
    {"delete(a: BytesBacked | bytes, /) -> bool", build_op, "box_del"},
    {"extract(a: BytesBacked | bytes, b: UInt64 | int, c: UInt64 | int, /) -> Bytes", build_op, "box_extract"},
    {"get(a: BytesBacked | bytes, /) -> tuple[Bytes, bool]", build_op, "box_get"},
    {"length(a: BytesBacked | bytes, /) -> tuple[UInt64, bool]", build_op, "box_len"},
    {"put(a: BytesBacked | bytes, b: BytesBacked | bytes, /) -> None", build_op, "box_put"},
    {"replace(a: BytesBacked | bytes, b: UInt64 | int, c: BytesBacked | bytes, /) -> None", build_op, "box_replace"},
    {"resize(a: BytesBacked | bytes, b: UInt64 | int, /) -> None", build_op, "box_resize"},
    {"splice(a: BytesBacked | bytes, b: UInt64 | int, c: UInt64 | int, d: BytesBacked | bytes, /) -> None", build_op, "box_splice"},
    {0},
};

static const Member elliptic_curve_members[] = {
    {"add(g: op.EC, a: BytesBacked | bytes, b: BytesBacked | bytes, /) -> Bytes", build_op, "ec_add"},
    {"map_to(g: op.EC, a: BytesBacked | bytes, /) -> Bytes", build_op, "ec_map_to"},
    {"scalar_mul_multi(g: op.EC, a: BytesBacked | bytes, b: BytesBacked | bytes, /) -> Bytes", build_op, "ec_multi_scalar_mul"},
    {"pairing_check(g: op.EC, a: BytesBacked | bytes, b: BytesBacked | bytes, /) -> bool", build_op, "ec_pairing_check"},
    {"scalar_mul(g: op.EC, a: BytesBacked | bytes, b: BytesBacked | bytes, /) -> Bytes", build_op, "ec_scalar_mul"},
    {"subgroup_check(g: op.EC, a: BytesBacked | bytes, /) -> bool", build_op, "ec_subgroup_check"},
    {0},
};

const Member op_global_members[] = {
    {"min_txn_fee -> UInt64", build_op, "global", "MinTxnFee"},
    {"min_balance -> UInt64", build_op, "global", "MinBalance"},
    {"max_txn_life -> UInt64", build_op, "global", "MaxTxnLife"},
    {"zero_address -> Account", build_op, "global", "ZeroAddress"},
    {"group_size -> UInt64", build_op, "global", "GroupSize"},
    {"logic_sig_version -> UInt64", build_op, "global", "LogicSigVersion"},
    {"round -> UInt64", build_op, "global", "Round"},
    {"latest_timestamp -> UInt64", build_op, "global", "LatestTimestamp"},
    {"current_application_id -> Application", build_op, "global", "CurrentApplicationID"},
    {"creator_address -> Account", build_op, "global", "CreatorAddress"},
    {"current_application_address -> Account", build_op, "global", "CurrentApplicationAddress"},
    {"group_id -> Bytes", build_op, "global", "GroupID"},
    {"opcode_budget() -> UInt64", build_op, "global", "OpcodeBudget"},
    {"caller_application_id -> UInt64", build_op, "global", "CallerApplicationID"},
    {"caller_application_address -> Account", build_op, "global", "CallerApplicationAddress"},
    {"asset_create_min_balance -> UInt64", build_op, "global", "AssetCreateMinBalance"},
    {"asset_opt_in_min_balance -> UInt64", build_op, "global", "AssetOptInMinBalance"},
    {"genesis_hash -> Bytes", build_op, "global", "GenesisHash"},
    {"payouts_enabled -> bool", build_op, "global", "PayoutsEnabled"},
    {"payouts_go_online_fee -> UInt64", build_op, "global", "PayoutsGoOnlineFee"},
    {"payouts_percent -> UInt64", build_op, "global", "PayoutsPercent"},
    {"payouts_min_balance -> UInt64", build_op, "global", "PayoutsMinBalance"},
    {"payouts_max_balance -> UInt64", build_op, "global", "PayoutsMaxBalance"},
    {0},
};

static const Member itxn_create_members[] = {
    {"begin() -> None", build_op, "itxn_begin"},
    {"next() -> None", build_op, "itxn_next"},
    {"submit() -> None", build_op, "itxn_submit"},
    {"set_sender(a: Account, /) -> None", build_op, "itxn_field", "Sender"},
    {"set_fee(a: UInt64 | int, /) -> None", build_op, "itxn_field", "Fee"},
    {"set_note(a: BytesBacked | bytes, /) -> None", build_op, "itxn_field", "Note"},
    {"set_receiver(a: Account, /) -> None", build_op, "itxn_field", "Receiver"},
    {"set_amount(a: UInt64 | int, /) -> None", build_op, "itxn_field", "Amount"},
    {"set_close_remainder_to(a: Account, /) -> None", build_op, "itxn_field", "CloseRemainderTo"},
    {"set_vote_pk(a: BytesBacked | bytes, /) -> None", build_op, "itxn_field", "VotePK"},
    {"set_selection_pk(a: BytesBacked | bytes, /) -> None", build_op, "itxn_field", "SelectionPK"},
    {"set_vote_first(a: UInt64 | int, /) -> None", build_op, "itxn_field", "VoteFirst"},
    {"set_vote_last(a: UInt64 | int, /) -> None", build_op, "itxn_field", "VoteLast"},
    {"set_vote_key_dilution(a: UInt64 | int, /) -> None", build_op, "itxn_field", "VoteKeyDilution"},
    {"set_type(a: BytesBacked | bytes, /) -> None", build_op, "itxn_field", "Type"},
    {"set_type_enum(a: UInt64 | int, /) -> None", build_op, "itxn_field", "TypeEnum"},
    {"set_xfer_asset(a: Asset | UInt64 | int, /) -> None", build_op, "itxn_field", "XferAsset"},
    {"set_asset_amount(a: UInt64 | int, /) -> None", build_op, "itxn_field", "AssetAmount"},
    {"set_asset_sender(a: Account, /) -> None", build_op, "itxn_field", "AssetSender"},
    {"set_asset_receiver(a: Account, /) -> None", build_op, "itxn_field", "AssetReceiver"},
    {"set_asset_close_to(a: Account, /) -> None", build_op, "itxn_field", "AssetCloseTo"},
    {"set_application_id(a: Application | UInt64 | int, /) -> None", build_op, "itxn_field", "ApplicationID"},
    {"set_on_completion(a: UInt64 | int, /) -> None", build_op, "itxn_field", "OnCompletion"},
    {"set_application_args(a: BytesBacked | bytes, /) -> None", build_op, "itxn_field", "ApplicationArgs"},
    {"set_accounts(a: Account, /) -> None", build_op, "itxn_field", "Accounts"},
    {"set_approval_program(a: BytesBacked | bytes, /) -> None", build_op, "itxn_field", "ApprovalProgram"},
    {"set_clear_state_program(a: BytesBacked | bytes, /) -> None", build_op, "itxn_field", "ClearStateProgram"},
    {"set_rekey_to(a: Account, /) -> None", build_op, "itxn_field", "RekeyTo"},
    {"set_config_asset(a: Asset | UInt64 | int, /) -> None", build_op, "itxn_field", "ConfigAsset"},
    {"set_config_asset_total(a: UInt64 | int, /) -> None", build_op, "itxn_field", "ConfigAssetTotal"},
    {"set_config_asset_decimals(a: UInt64 | int, /) -> None", build_op, "itxn_field", "ConfigAssetDecimals"},
    {"set_config_asset_default_frozen(a: bool, /) -> None", build_op, "itxn_field", "ConfigAssetDefaultFrozen"},
    {"set_config_asset_unit_name(a: BytesBacked | bytes, /) -> None", build_op, "itxn_field", "ConfigAssetUnitName"},
    {"set_config_asset_name(a: BytesBacked | bytes, /) -> None", build_op, "itxn_field", "ConfigAssetName"},
    {"set_config_asset_url(a: BytesBacked | bytes, /) -> None", build_op, "itxn_field", "ConfigAssetURL"},
    {"set_config_asset_metadata_hash(a: BytesBacked | bytes, /) -> None", build_op, "itxn_field", "ConfigAssetMetadataHash"},
    {"set_config_asset_manager(a: Account, /) -> None", build_op, "itxn_field", "ConfigAssetManager"},
    {"set_config_asset_reserve(a: Account, /) -> None", build_op, "itxn_field", "ConfigAssetReserve"},
    {"set_config_asset_freeze(a: Account, /) -> None", build_op, "itxn_field", "ConfigAssetFreeze"},
    {"set_config_asset_clawback(a: Account, /) -> None", build_op, "itxn_field", "ConfigAssetClawback"},
    {"set_freeze_asset(a: Asset | UInt64 | int, /) -> None", build_op, "itxn_field", "FreezeAsset"},
    {"set_freeze_asset_account(a: Account, /) -> None", build_op, "itxn_field", "FreezeAssetAccount"},
    {"set_freeze_asset_frozen(a: bool, /) -> None", build_op, "itxn_field", "FreezeAssetFrozen"},
    {"set_assets(a: UInt64 | int, /) -> None", build_op, "itxn_field", "Assets"},
    {"set_applications(a: UInt64 | int, /) -> None", build_op, "itxn_field", "Applications"},
    {"set_global_num_uint(a: UInt64 | int, /) -> None", build_op, "itxn_field", "GlobalNumUint"},
    {"set_global_num_byte_slice(a: UInt64 | int, /) -> None", build_op, "itxn_field", "GlobalNumByteSlice"},
    {"set_local_num_uint(a: UInt64 | int, /) -> None", build_op, "itxn_field", "LocalNumUint"},
    {"set_local_num_byte_slice(a: UInt64 | int, /) -> None", build_op, "itxn_field", "LocalNumByteSlice"},
    {"set_extra_program_pages(a: UInt64 | int, /) -> None", build_op, "itxn_field", "ExtraProgramPages"},
    {"set_nonparticipation(a: bool, /) -> None", build_op, "itxn_field", "Nonparticipation"},
    {"set_state_proof_pk(a: BytesBacked | bytes, /) -> None", build_op, "itxn_field", "StateProofPK"},
    {"set_approval_program_pages(a: BytesBacked | bytes, /) -> None", build_op, "itxn_field", "ApprovalProgramPages"},
    {"set_clear_state_program_pages(a: BytesBacked | bytes, /) -> None", build_op, "itxn_field", "ClearStateProgramPages"},
    {"set_reject_version(a: UInt64 | int, /) -> None", build_op, "itxn_field", "RejectVersion"},
    {0},
};

static const Member json_ref_members[] = {
    {"json_string(a: BytesBacked | bytes, b: BytesBacked | bytes, /) -> Bytes", build_op, "json_ref", "JSONString"},
    {"json_uint64(a: BytesBacked | bytes, b: BytesBacked | bytes, /) -> UInt64", build_op, "json_ref", "JSONUint64"},
    {"json_object(a: BytesBacked | bytes, b: BytesBacked | bytes, /) -> Bytes", build_op, "json_ref", "JSONObject"},
    {0},
};

static const Member scratch_members[] = {
    {"load_bytes(a: UInt64 | int, /) -> Bytes", build_op, "loads"},
    {"load_uint64(a: UInt64 | int, /) -> UInt64", build_op, "loads"},
    {"store(a: UInt64 | int, b: UInt64 | BytesBacked | int | bytes, /) -> None", build_op, "stores"},
    {0},
};

static const Member voter_params_get_members[] = {
    {"voter_balance(a: Account | UInt64 | int, /) -> tuple[UInt64, bool]", build_op, "voter_params_get", "VoterBalance"},
    {"voter_incentive_eligible(a: Account | UInt64 | int, /) -> tuple[bool, bool]", build_op, "voter_params_get", "VoterIncentiveEligible"},
    {0},
};

// The transaction being run, one of its group, the last inner one, and one of the last inner group.
const Member op_txn_members[] = {
#define FIELD(Field, only, name, attribute, type) {#name " -> " #type, build_op, "txn", #Field},
#define ARRAY(Field, only, name, attribute, type) {#name "(a: UInt64 | int, /) -> " #type, build_op, "txnas", #Field},
#include "algorand/algopy/builders/transaction.def"
    {0},
};

static const Member gtxn_members[] = {
#define FIELD(Field, only, name, attribute, type) {#name "(a: UInt64 | int, /) -> " #type, build_op, "gtxns", #Field},
#define ARRAY(Field, only, name, attribute, type) {#name "(a: UInt64 | int, b: UInt64 | int, /) -> " #type, build_op, "gtxnsas", #Field},
#include "algorand/algopy/builders/transaction.def"
    {0},
};

static const Member itxn_members[] = {
#define FIELD(Field, only, name, attribute, type) {#name "() -> " #type, build_op, "itxn", #Field},
#define ARRAY(Field, only, name, attribute, type) {#name "(a: UInt64 | int, /) -> " #type, build_op, "itxnas", #Field},
#include "algorand/algopy/builders/transaction.def"
    {0},
};

static const Member gitxn_members[] = {
#define FIELD(Field, only, name, attribute, type) {#name "(t: int, /) -> " #type, build_op, "gitxn", #Field},
#define ARRAY(Field, only, name, attribute, type) {#name "(t: int, a: UInt64 | int, /) -> " #type, build_op, "gitxnas", #Field},
#include "algorand/algopy/builders/transaction.def"
    {0},
};

#define OPTION(name) {name " -> Self", build_option, .immediate = name}
#define OPTIONS(name, ...) \
    {name, &(const PyType){PYTYPE_OP_OPTION, "op." name, &(const PyClass){.type_members = (const Member[]){__VA_ARGS__, {0}}}}}

const Export op_exports[] = {
    OPTIONS("Base64", OPTION("URLEncoding"), OPTION("StdEncoding")),
    OPTIONS("EC", OPTION("BN254g1"), OPTION("BN254g2"), OPTION("BLS12_381g1"), OPTION("BLS12_381g2")),
    OPTIONS("ECDSA", OPTION("Secp256k1"), OPTION("Secp256r1")),
    OPTIONS("MiMCConfigurations", OPTION("BN254Mp110"), OPTION("BLS12_381Mp111")),
    OPTIONS("Poseidon2Configurations", OPTION("BN254t2"), OPTION("BLS12_381t2")),
    OPTIONS("VrfVerify", OPTION("VrfAlgorand")),
    {"AcctParamsGet", .members = acct_params_get_members},
    {"AppBox", .members = app_box_members},
    {"AppGlobal", .members = app_global_members},
    {"AppLocal", .members = app_local_members},
    {"AppParamsGet", .members = app_params_get_members},
    {"AppParamsSet", .members = app_params_set_members},
    {"AssetHoldingGet", .members = asset_holding_get_members},
    {"AssetParamsGet", .members = asset_params_get_members},
    {"Block", .members = block_members},
    {"Box", .members = box_members},
    {"EllipticCurve", .members = elliptic_curve_members},
    {"GITxn", .members = gitxn_members},
    {"GTxn", .members = gtxn_members},
    {"Global", .members = op_global_members},
    {"ITxn", .members = itxn_members},
    {"ITxnCreate", .members = itxn_create_members},
    {"JsonRef", .members = json_ref_members},
    {"Scratch", .members = scratch_members},
    {"Txn", .members = op_txn_members},
    {"VoterParamsGet", .members = voter_params_get_members},
    {0},
};
// clang-format on
