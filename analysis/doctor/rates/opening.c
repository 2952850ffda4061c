#include "analysis/doctor/rates/opening.h"

#include <math.h>

// A retreat by less than this share of the way come so far is noise.
#define SMALLEST_TURN 0.05

opening opening_over(const log_sample *rows, size_t count) {
    double low = rows[0].position, high = low, duration = rows[count - 1].time - rows[0].time;
    for (size_t i = 1; i < count; i++) {
        low = fmin(low, rows[i].position);
        high = fmax(high, rows[i].position);
    }
    return (opening){rows, count, duration, count > 1 ? duration / (double)(count - 1) : 0, high - low};
}

opening opening_of(const sample_list *list) {
    const log_sample *first = list->items, *last = first + list->count - 1;
    while (first < last && first[1].position == first->position)
        first++;
    while (last > first && last[-1].position == last->position)
        last--;
    return opening_over(first, (size_t)(last - first) + 1);
}

// The last row at or before the time, or else the first.
static size_t row_before(const opening *motion, double time) {
    size_t low = 0, high = motion->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(opening_time(motion, middle) <= time ? &low : &high) = middle;
    }
    return low;
}

opening opening_until(const opening *motion, double duration) {
    return opening_over(motion->rows, row_before(motion, duration) + 1);
}

double opening_at(const opening *motion, double time) {
    size_t row = row_before(motion, time);
    const log_sample *before = &motion->rows[row];
    if (time < 0 || row + 1 == motion->count)
        return before->position;
    double share = (time - opening_time(motion, row)) / (before[1].time - before->time);
    return before->position + share * (before[1].position - before->position);
}

size_t opening_turns(const opening *motion, size_t most, size_t *turns) {
    const log_sample *rows = motion->rows;
    size_t farthest = 0, count = 0;
    double heading = 0, reach = 0;
    for (size_t i = 1; i < motion->count && count < most; i++) {
        double onward = rows[i].position - rows[farthest].position;
        bool turns_back = heading * onward < 0;
        reach = fmax(reach, fabs(rows[i].position - rows[0].position));
        if (onward == 0 || (turns_back && fabs(onward) < SMALLEST_TURN * reach))
            continue;
        if (turns_back)
            turns[count++] = farthest;
        heading = copysign(1, onward);
        farthest = i;
    }
    return count;
}

double opening_turn(const opening *motion, size_t nth) {
    size_t turns[MOST_TURNS];
    return opening_turns(motion, nth, turns) == nth ? opening_time(motion, turns[nth - 1]) : motion->duration;
}

size_t opening_changes(const opening *motion) {
    size_t changes = 0;
    for (size_t i = 1; i < motion->count; i++)
        changes += motion->rows[i].position != motion->rows[i - 1].position;
    return changes;
}

bool moves_enough(const opening_pair *pair) {
    return opening_changes(&pair->coarse) >= FEWEST_FRAMES && opening_changes(&pair->fine) >= FEWEST_FRAMES &&
           pair->fine.step > 0;
}
