// When a fault is plain enough in a log to be asked for. All is measured on the first axis, before rounding.
#include "tests/doctor/trial.h"

#include <float.h>

// The coarsest rounding of a position near the start, in the loop's units.
static double resolution(const trial *drawn) {
    double of_float = drawn->is_single_precision ? FLT_EPSILON * (fabs(drawn->offset[0]) + drawn->scale) : 0;
    return fmax(fmax(drawn->grain, of_float) / drawn->scale, 1e-9);
}

typedef struct passage {
    double range, longest_move;
    int reversals;
} passage;

static passage survey_frames(const loop *game, size_t first, size_t end) {
    passage seen = {0};
    double low = game->frames[first].x[0], high = low, last_move = 0;
    for (size_t i = first + 1; i < end; i++) {
        double x = game->frames[i].x[0], move = x - game->frames[i - 1].x[0];
        low = fmin(low, x);
        high = fmax(high, x);
        seen.longest_move = fmax(seen.longest_move, fabs(move));
        seen.reversals += move * last_move < 0;
        last_move = move != 0 ? move : last_move;
    }
    seen.range = high - low;
    return seen;
}

// Between two shares of the run.
static passage survey(const loop *game, double from, double to) {
    return survey_frames(game, (size_t)(from * game->count), (size_t)(to * game->count));
}

static double growth(const loop *game) {
    return survey(game, 2.0 / 3, 1).range / survey(game, 0, 1.0 / 3).range;
}

// It ends as no number, or reaches a million times its size.
static bool explodes(const loop *game) {
    return !isfinite(game->frames[game->count - 1].x[0]) || survey(game, 0, 1).range >= 1e6;
}

// Four swings or more, of 20 roundings or more, and the last third is 1.3 to 20 times as wide as the first.
static bool gains_energy(const loop *game, double grain) {
    passage first = survey(game, 0, 1.0 / 3), last = survey(game, 2.0 / 3, 1);
    return survey(game, 0, 1).reversals >= 8 && last.reversals >= 2 && first.range >= 20 * grain &&
           growth(game) >= 1.3 && growth(game) <= 20;
}

// The second half stays within 3% of the whole range. Each of its halves turns back ten times or more and
// spans four roundings or more, and the later is at least 0.7 as wide as the earlier.
static bool jitters(const loop *game, double grain) {
    passage earlier = survey(game, 0.5, 0.75), later = survey(game, 0.75, 1);
    return survey(game, 0.5, 1).range <= 0.03 * survey(game, 0, 1).range && earlier.reversals >= 10 &&
           later.reversals >= 10 && fmin(earlier.range, later.range) >= 4 * grain &&
           later.range >= 0.7 * earlier.range;
}

// The pause moves it 20 roundings or more, and ten times as far as any frame before.
static bool teleports(const loop *game, double grain) {
    size_t after = game->first_after_pause;
    double jump = fabs(game->frames[after].x[0] - game->frames[after - 1].x[0]);
    return jump >= 20 * grain && jump >= 10 * survey_frames(game, 0, after).longest_move;
}

// At some time the two are apart by a tenth of the range, 20 roundings, and three of the slow run's longest
// moves.
static bool depends_on_rate(const loop *slow, const loop *fast, double grain) {
    double apart = 0;
    const frame *next = fast->frames + 1, *last = fast->frames + fast->count - 1;
    for (const frame *now = slow->frames; now < slow->frames + slow->count && now->time <= last->time;
         now++) {
        while (next->time < now->time)
            next++;
        double share = (next->time - now->time) / (next->time - next[-1].time);
        apart = fmax(apart, fabs(next->x[0] + share * (next[-1].x[0] - next->x[0]) - now->x[0]));
    }
    passage whole = survey(slow, 0, 1);
    return apart >= 0.1 * whole.range && apart >= 20 * grain && apart >= 3 * whole.longest_move;
}

// Uneven frames can pump a sound method's swing, and then it is not healthy.
static bool keeps_its_swing(const trial *drawn) {
    for (int i = 0; i < drawn->run_count; i++)
        if (fabs(growth(&drawn->runs[i]) - 1) > 0.05)
            return false;
    return true;
}

bool trial_shows_its_label(const trial *drawn) {
    const loop *game = &drawn->runs[0];
    double grain = resolution(drawn);
    switch (drawn->family->fault) {
    case FAULT_EXPLODES: return explodes(game);
    case FAULT_GAINS_ENERGY: return gains_energy(game, grain);
    case FAULT_FRAME_RATE_DEPENDENT: return depends_on_rate(game, &drawn->runs[1], grain);
    case FAULT_JITTERS: return jitters(game, grain);
    case FAULT_TELEPORTS: return teleports(game, grain);
    default: return !(drawn->family->traits & SWINGS) || keeps_its_swing(drawn);
    }
}
