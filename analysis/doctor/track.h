// What a log keeps of each thing that moves. For the doctor's own files only.
#pragma once

#include "analysis/doctor/log.h"

// The time is in seconds since the log's first row. The velocity is NaN if the log has none.
typedef struct log_sample {
    double time, position, velocity;
} log_sample;

// Consecutive rows. Times never fall, but may repeat. Positions are finite.
typedef struct sample_list {
    log_sample *items;
    size_t count, capacity;
} sample_list;

// One coordinate of one thing, without the rows that leave it empty.
typedef struct series {
    // The first rows exactly, up to a restart or a value that is not finite: 16,384 if things are few.
    sample_list opening;
    size_t row_count;
} series;

typedef struct track {
    const char *name;
    series *series; // by coordinate
} track;

struct motion_log {
    const char *source;
    log_coordinate coordinates[MAX_LOG_COORDINATES];
    size_t coordinate_count;
    track *tracks; // in order of appearance: the first things, as many as memory allows
    size_t track_count, track_limit;
    double origin; // the time of the first row
    size_t row_count;
    size_t spare_samples; // how many more the lists may grow by
    uint16_t *slots;      // a hash table of names: the index of a track plus 1, or 0
    arena memory;
};

// NULL if the log follows no thing of this name.
track *motion_log_find(const motion_log *log, const char *name);
