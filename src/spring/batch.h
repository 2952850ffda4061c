// The kernels behind kd_spring_batch.
#pragma once

#include "base/dispatch.h"
#include "kickdrift/spring.h"

// No product of two numbers this large overflows a float.
#define KD_SPRINGS_LARGEST 1e15f

// Motion smaller than this ends even with settling off, before its square is a slow subnormal number.
#define KD_SPRINGS_NEGLIGIBLE 1e-15f

typedef struct kd_springs_frame {
    kd_spring_batch springs;
    const float *targets;
    float dt;
    bool jumped;
} kd_springs_frame;

// Each does as many whole vectors as fit from `first` on, and returns where it stopped.
typedef struct kd_springs_kernels {
    // Stops early at a fault. `lowest` is 0 or -KD_SPRINGS_LARGEST.
    size_t (*skip_valid)(const float *numbers, size_t first, size_t count, float lowest);
    size_t (*advance)(const kd_springs_frame *frame, size_t first);
} kd_springs_kernels;

KD_WIDE_DECLARE(kd_springs_kernels, kd_springs_kernel);
