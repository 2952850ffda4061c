// Finds motion that depends on the frame rate.
#pragma once

#include "analysis/doctor/log.h"

// Adds a finding for each thing that differs between logs at different rates, and notes on the other logs.
void compare_rates(motion_log *const *logs, size_t count, diagnosis *result);
