// Reads a trace as people and programs save it, in one pass and in bounded memory.
#pragma once

#include "analysis/doctor/log.h"
#include "scene/table/byte_source.h"

// All zero leaves both to the header.
typedef struct log_file_options {
    double time_unit;        // in seconds
    const char *time_column; // its heading
} log_file_options;

#define LOG_TIME_UNITS "s, ms, us or ns"

// The seconds in a unit such as "ms" or "milliseconds"; 0 if it is none.
double log_time_unit(const char *name);

// `name` stands for the file in messages. What had to be assumed or left out is noted in `notes`.
// NULL on failure.
motion_log *log_file_read(byte_source source, const char *name, log_file_options options, diagnosis *notes,
                          problem *out);
