// What a column of a trace is for, going by its heading.
#pragma once

#include "scene/table/heading.h"

typedef enum column_role {
    // The first four are what may be judged, from the surest: a trace's coordinates all have one of them.
    ROLE_POSITION,
    ROLE_UNKNOWN,
    ROLE_VELOCITY,
    ROLE_QUANTITY, // such as an energy or a target
    ROLE_COUNTER,  // such as a frame's number
    ROLE_NAME,
    ROLE_TIME,
    ROLE_STEP, // the time since the row before
} column_role;

// A position and its velocity agree in stem, axis and `is_angle`: ball.posX and ball_vx.
typedef struct column_meaning {
    column_role role;
    char stem[MAX_HEADING_BYTES]; // the words that say none of the rest
    char axis;                    // x, y, z or 0
    bool is_angle;
    bool is_unsigned; // a speed
    double seconds;   // in its unit of time; 0 if it names none
    char unit[MAX_HEADING_BYTES];
} column_meaning;

// `unit` is from a row of units, or "".
column_meaning log_heading_meaning(const char *text, const char *unit);
