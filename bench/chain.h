// The chain that both sides swing: pinned at the origin, level at first, with a load at its far end.
#pragma once

#define CHAIN_LINKS 100
#define CHAIN_LENGTH 10.0
#define CHAIN_PARTICLE_MASS 0.1
#define CHAIN_LOAD 100.0
#define CHAIN_STEPS 600
#define CHAIN_DT (1.0 / 60)

// Where each particle was after each step.
typedef struct chain_trace {
    float at[CHAIN_STEPS][CHAIN_LINKS + 1][2];
} chain_trace;

void chipmunk_swing_chain(int substeps, chain_trace *trace);
