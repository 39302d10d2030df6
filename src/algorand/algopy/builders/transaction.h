// What the builders of group transactions, inner transactions and ABI calls share.
#pragma once

#include "algorand/algopy/builders/exports.h"

// The parameters that describe an inner transaction, in parts that several signatures share.
#define PARAMETERS_PROGRAMS                                                                        \
    "approval_program?: Bytes | bytes | tuple, clear_state_program?: Bytes | bytes | tuple, "      \
    "global_num_uint?: UInt64 | int, global_num_bytes?: UInt64 | int, "                            \
    "local_num_uint?: UInt64 | int, local_num_bytes?: UInt64 | int, "                              \
    "extra_program_pages?: UInt64 | int, "
#define PARAMETERS_COMMON                                                                          \
    "sender?: Account | str, fee?: UInt64 | int, note?: String | Bytes | str | bytes, "            \
    "rekey_to?: Account | str"

// What submitting an inner transaction of that type gives.
const PyType *inner_result_type(Library *library, int txn_type);

// Sets a field in `fields`, in its old place if it has one.
void inner_set(Library *library, AwstTxnValueList *fields, AwstTxnField field, AwstExpr *value);
// The same for an argument named as in those signatures. Any other is passed over.
void inner_set_argument(Library *library, AwstTxnValueList *fields, Argument argument);
// NULL if the field is not set.
AwstExpr *inner_get(AwstTxnValueList fields, AwstTxnField field);
// The field that `gtxn` and `itxn` call `name`, or TXN_FIELD_COUNT.
AwstTxnField transaction_field_named(const char *name);

Builder *inner_submit(Library *library, Builder *fields, Span span);
// The value that the ABI method called by a submitted transaction returned.
AwstExpr *inner_returned_value(Library *library, const WType *wtype, AwstExpr *submitted,
                               Span span);
