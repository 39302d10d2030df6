// The builders behind the rows of op_table.c.
#pragma once

#include "algorand/algopy/builders/exports.h"

Builder *build_extract(Call *call);
Builder *build_err(Call *call);
// One of the names that an op takes as an immediate, such as `op.EC.BN254g1`.
Builder *build_option(Call *call);
