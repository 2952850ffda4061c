// A scene that moves once a frame, as it looks on several displays at the same moments.
#pragma once

#include "analysis/doctor/experiments/displays.h"

#define MAX_GLIMPSES 120

// The rows as a cloud, so that particles need not be matched one to one.
typedef struct glimpse {
    double time, count;
    double center[3], spread, speed;
    double lag; // behind the target
} glimpse;

typedef struct viewing {
    double rate;
    glimpse glimpses[MAX_GLIMPSES];
    size_t count;
    outcome ending;

    // Against the fastest display, as roots of mean squares:
    double gap;
    double relative_gap; // to the lag, or to the size of the cloud
    double gap_in_time;  // how long the motion takes to cover it
} viewing;

typedef struct screening {
    viewing displays[DISPLAY_COUNT + 1]; // the last is the scene's own
    const viewing *worst;                // of those that are not paused
    const viewing *failed;               // or NULL
} screening;

// Fails as experiment_run does.
bool screening_run(const patient *subject, const scene_change *change, const monitor *watch, screening *made,
                   problem *out);
