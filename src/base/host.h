#pragma once

#include "kickdrift/base.h"

#define KD_MAX_THREADS 256

kd_status kd_host_check(const kd_host *host);
