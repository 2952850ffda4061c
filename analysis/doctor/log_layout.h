// Which columns of a trace hold the time, the names and the motion, going by its header and its opening.
#pragma once

#include "analysis/doctor/log_file.h"
#include "scene/table/sheet.h"

#define MAX_NAME_COLUMNS 2

typedef struct log_layout {
    size_t time;
    bool time_is_step; // and so is summed
    double time_unit;  // in seconds
    size_t names[MAX_NAME_COLUMNS], name_count;
    log_coordinate coordinates[MAX_LOG_COORDINATES];
    size_t positions[MAX_LOG_COORDINATES], velocities[MAX_LOG_COORDINATES], coordinate_count;
} log_layout;

header_clues log_layout_clues(const log_file_options *options);

// Previews the table, and tells it which columns are wanted.
bool log_layout_choose(sheet *table, log_file_options options, log_layout *layout, diagnosis *notes,
                       problem *out);
