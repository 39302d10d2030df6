// The plain twin of the kernels: it follows the definition of each node, one point at a time.
#pragma once

#include "field/itir/call.h"

// `extents` gives, by node id, the levels of each scan and the neighbours of each reduction. A read
// outside a field stops the context before any output is written.
void itir_interpret(Context *context, const ItirStencil *stencil, const KernelCall *call,
                    const IndexRange *extents);
