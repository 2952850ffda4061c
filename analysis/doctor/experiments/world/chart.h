// One run of a world, watched step by step: which faults it showed, when, and how badly.
#pragma once

#include "analysis/doctor/experiments/patient.h"
#include "analysis/doctor/experiments/world/tremor.h"

typedef unsigned fault_set;

#define FAULT_BIT(which) (1u << (which))

// When a measure first passed its limit, and what then moved fastest.
typedef struct onset {
    double time, value, speed;
    char fastest[LABEL_SIZE];
} onset;

typedef struct chart {
    fault_set faults;
    outcome run;
    inspection start;
    double work; // done, in substeps of one particle
    bool was_ever_left_alone, was_judged_at_rest;

    // Energy that nothing supplied.
    onset blast, gain;
    bool blast_was_supplied; // so it was told by speed alone, and may be the scene's own doing
    double most_gain, most_gain_time, kinetic_before_gain;

    web_stretch stretch; // at its worst
    double stretch_time;

    passage_through passage; // the first
    double passage_time, passage_speed;

    tremor tremor; // at the end
    double tremor_began;
    double followed_speed; // its mean, over the same time

    envelope speeds, gains, strains;
} chart;

// What a run may cost. Zero is no limit.
typedef struct chart_limits {
    double work, until;
    fault_set enough;     // it ends once it has shown all of these, or explodes
    const char *followed; // the name of a row, or NULL
} chart_limits;

// Fails as experiment_run does.
bool chart_run(const patient *subject, const scene_change *changes, size_t change_count, chart_limits limits,
               const monitor *watch, chart *made, problem *out);

double chart_work_of_step(const inspection *start, int substeps);
