// The file from which a run can go on. docs/snapshots.md describes it.
#pragma once

#include "cli/flags.h"
#include "scene/simulation.h"

extern const flag checkpoint_flag, checkpoint_every_flag, resume_flag;

typedef struct checkpoint {
    const char *path; // NULL if the run keeps none
    bool resumes;
    uint64_t fingerprint;
    double interval, due; // by the stopwatch
} checkpoint;

// Follows the flags, for a simulation that has taken no step: with --resume it is loaded from the file. A
// failure is bad input, and no file is changed.
bool checkpoint_open(checkpoint *self, const arguments *args, const document *scene, simulation *sim,
                     problem *out);

// Refuses an output that would replace the checkpoint, or what an earlier part of the run wrote.
bool checkpoint_check_output(const checkpoint *self, const char *path, problem *out);

// Makes signals wait for the run, and saves it, so that a disk too full is found at once.
bool checkpoint_begin(checkpoint *self, const simulation *sim, problem *out);

bool checkpoint_write(checkpoint *self, const simulation *sim, problem *out);
bool checkpoint_write_if_due(checkpoint *self, const simulation *sim, problem *out);
