// Curves of any length in bounded memory. Keeping every nth point would alias an oscillation into a slow
// wave that is not there; these two do not.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct curve_point {
    double x, y;
} curve_point;

#define ENVELOPE_BINS 300

typedef struct envelope_bin {
    bool used;
    curve_point low, high;
} envelope_bin;

// A value against time, as its lowest and highest point in each slice of the span. Set `span`, zero the rest.
typedef struct envelope {
    double span;
    envelope_bin bins[ENVELOPE_BINS];
} envelope;

// Passes over a value that is not finite.
void envelope_add(envelope *curve, double time, double value);

#define ENVELOPE_POINTS (2 * ENVELOPE_BINS)

// Writes at most ENVELOPE_POINTS, in order of time, and returns how many.
size_t envelope_points(const envelope *curve, curve_point *points);

#define TRAIL_HALF 1000

// A path in the plane, with points where it bends. Of a long one, the beginning and the end are kept.
// Set `span`, zero the rest.
typedef struct trail {
    double span;
    size_t kept;
    curve_point points[2 * TRAIL_HALF]; // the second half is a ring
    curve_point newest, heading;
    double kept_time;
} trail;

void trail_add(trail *path, double time, curve_point position, curve_point velocity);

#define TRAIL_POINTS (2 * TRAIL_HALF + 2)

// Writes at most TRAIL_POINTS, with a NaN where a part is left out, and returns how many.
size_t trail_points(const trail *path, curve_point *points);
