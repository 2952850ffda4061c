#include "analysis/doctor/rates/law.h"

#include <math.h>

#define PI 3.14159265358979323846
// No swing's size is trusted beyond this share.
#define FINEST_SWING 0.003

// The vertex of the parabola through a turn and its neighbours, since a frame seldom lands on the peak.
static curve_point peak_near(const log_sample *row) {
    double before = row->time - row[-1].time, after = row[1].time - row->time;
    double rise = (row->position - row[-1].position) / before,
           fall = (row[1].position - row->position) / after;
    double bend = (fall - rise) / (before + after), slope = rise + bend * before;
    if (!isnormal(bend))
        return (curve_point){row->time, row->position};
    return (curve_point){row->time - slope / (2 * bend), row->position - slope * slope / (4 * bend)};
}

law law_of_swings(const opening *motion) {
    size_t turns[MOST_TURNS], count = opening_turns(motion, MOST_TURNS, turns);
    if (count < 4)
        return (law){.misfit = INFINITY};
    curve_point swings[MOST_TURNS - 1]; // the logarithm of each one's size, against time
    for (size_t i = 0; i + 1 < count; i++) {
        curve_point from = peak_near(&motion->rows[turns[i]]), to = peak_near(&motion->rows[turns[i + 1]]);
        swings[i] = (curve_point){(from.x + to.x) / 2, log(fabs(to.y - from.y))};
    }
    size_t last = count - 2;
    double span = swings[last].x - swings[0].x, decay = (swings[0].y - swings[last].y) / span;
    double scatter = FINEST_SWING, frequency = PI * (double)last / span;
    for (size_t i = 1; i < last; i++)
        scatter = fmax(scatter, fabs(swings[i].y - swings[0].y + decay * (swings[i].x - swings[0].x)));
    return (law){.damping = {2 * decay, 4 * scatter / span},
                 .stiffness = {frequency * frequency + decay * decay, 0},
                 .step = opening_until(motion, opening_time(motion, turns[count - 1])).step,
                 .misfit = scatter};
}
