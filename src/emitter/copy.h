#pragma once

#include "kickdrift/emitter.h"

// From now on `to` behaves as `from` would, bit for bit. Both were created with the same capacity and host.
void kd_emitter_copy(kd_emitter *to, const kd_emitter *from);
