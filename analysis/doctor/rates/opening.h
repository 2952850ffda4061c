// One coordinate from the moment it begins to move, which is where two logs are lined up.
#pragma once

#include "analysis/doctor/track.h"

// No stretch of fewer frames than this is compared.
#define FEWEST_FRAMES 7
// Frame rates that are closer than this count as one.
#define LEAST_RATIO 1.05

typedef struct opening {
    const log_sample *rows;
    size_t count;
    double duration;
    double step;  // the mean length of a frame
    double range; // from the lowest position to the highest
} opening;

// One coordinate in two logs. The coarse one has the longer frames.
typedef struct opening_pair {
    opening coarse, fine;
} opening_pair;

opening opening_over(const log_sample *rows, size_t count);

// Leaves out the wait before the first change and the rest after the last. The list must have a row.
opening opening_of(const sample_list *list);

// The rows of the first `duration` seconds.
opening opening_until(const opening *motion, double duration);

// Times count from the first row.
static inline double opening_time(const opening *motion, size_t row) {
    return motion->rows[row].time - motion->rows[0].time;
}

// Linear between rows, and constant beyond them.
double opening_at(const opening *motion, double time);

#define MOST_TURNS 12

// Writes the rows of its first `most` turns, and returns how many it has.
size_t opening_turns(const opening *motion, size_t most, size_t *turns);

// When it turns back for the nth time, from 1 to MOST_TURNS, or its duration if it never does.
double opening_turn(const opening *motion, size_t nth);

// In how many frames the position changes.
size_t opening_changes(const opening *motion);

// Whether both move in enough frames to be compared.
bool moves_enough(const opening_pair *pair);
