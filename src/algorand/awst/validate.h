// Checks on finished AWST.
#pragma once

#include "algorand/awst/awst.h"

// Calls context_bug if a required child is absent, or is the front end's stand-in for an error.
void awst_verify(Context *context, AwstList roots);

// Checks that `puya` makes too, for runs that stop before it. The tree may have gaps where the
// front end has reported errors.
void awst_validate(Context *context, AwstList roots);
