#include "analysis/curve.h"

#include <math.h>

void envelope_add(envelope *curve, double time, double value) {
    if (!isfinite(value))
        return;
    double slice = curve->span > 0 ? time / curve->span * ENVELOPE_BINS : 0;
    envelope_bin *bin = &curve->bins[slice < ENVELOPE_BINS ? (size_t)slice : ENVELOPE_BINS - 1];
    if (!bin->used || value < bin->low.y)
        bin->low = (curve_point){time, value};
    if (!bin->used || value > bin->high.y)
        bin->high = (curve_point){time, value};
    bin->used = true;
}

size_t envelope_points(const envelope *curve, curve_point *points) {
    size_t count = 0;
    for (const envelope_bin *bin = curve->bins; bin < curve->bins + ENVELOPE_BINS; bin++) {
        if (!bin->used)
            continue;
        bool rising = bin->low.x < bin->high.x;
        points[count++] = rising ? bin->low : bin->high;
        if (bin->low.x != bin->high.x)
            points[count++] = rising ? bin->high : bin->low;
    }
    return count;
}

// By more than about a fiftieth of a turn.
static bool has_turned(curve_point from, curve_point to) {
    return fabs(from.x * to.y - from.y * to.x) > 0.11 * (from.x * to.x + from.y * to.y);
}

static size_t slot(size_t index) {
    return index < TRAIL_HALF ? index : TRAIL_HALF + index % TRAIL_HALF;
}

void trail_add(trail *path, double time, curve_point position, curve_point velocity) {
    path->newest = position;
    if (path->kept > 0 && time - path->kept_time < path->span / 400 && !has_turned(path->heading, velocity))
        return;
    path->points[slot(path->kept++)] = position;
    path->heading = velocity;
    path->kept_time = time;
}

size_t trail_points(const trail *path, curve_point *points) {
    size_t count = 0;
    for (size_t i = 0; i < path->kept; i++) {
        if (i == TRAIL_HALF && path->kept > 2 * TRAIL_HALF) {
            points[count++] = (curve_point){NAN, NAN};
            i = path->kept - TRAIL_HALF;
        }
        points[count++] = path->points[slot(i)];
    }
    if (count > 0)
        points[count++] = path->newest;
    return count;
}
