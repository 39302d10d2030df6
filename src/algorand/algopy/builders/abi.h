// What events and calls to other applications share: ARC-4 signatures and arguments.
#pragma once

#include "algorand/algopy/builders/transaction.h"

// The MethodSignature of a method of the user's.
AwstNode *abi_method_signature(Library *library, const AbiMethod *method, Span span);
// The arguments for a `signature` given as text, whose types the back end reads. Literals take
// their plain types. Transactions are arguments of calls only.
AwstList abi_plain_arguments(Library *library, Str signature, BuilderList arguments, bool is_call);
// What `compile_contract(contract)` gives.
Builder *compiled_contract(Library *library, const char *contract, Span span);
