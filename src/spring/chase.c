#include "spring/chase.h"

#include <float.h>
#include <math.h>

#define SLICE_SECONDS 1e-3
#define MOST_SLICES 256

// Motion smaller than this ends even with settling off, before it reaches the slow subnormal numbers.
#define NEGLIGIBLE 1e-30

static kd_law law_of(const kd_tuning *tuning) {
    bool inertia = tuning->mass > 0;
    double unit = inertia ? tuning->mass : tuning->damping;
    return (kd_law){tuning->stiffness / unit, tuning->damping / unit, inertia};
}

// The squared length of each of the three vectors.
static kd_axis squares_of(const kd_chase *chase) {
    kd_axis sum = {0};
    for (const kd_axis *axis = chase->axes; axis < chase->axes + chase->count; axis++) {
        sum.offset += axis->offset * axis->offset;
        sum.velocity += axis->velocity * axis->velocity;
        sum.target_velocity += axis->target_velocity * axis->target_velocity;
    }
    return sum;
}

// The energy, as the offset that would hold all of it, only falls. So a value that is passing through the
// target is not at rest, and one that is at rest would be found so by any later frame too.
static bool has_settled(const kd_chase *chase, kd_law law, double settle) {
    kd_axis squares = squares_of(chase);
    double kinetic = law.inertia && squares.velocity > 0 ? squares.velocity / law.k : 0;
    return squares.target_velocity == 0 && squares.offset + kinetic <= settle * settle;
}

// The energy about the steady lag only falls too, which bounds the speed from now on.
static bool may_reach(const kd_chase *chase, kd_law law, double speed) {
    double energy = 0;
    for (const kd_axis *axis = chase->axes; axis < chase->axes + chase->count; axis++) {
        double pull = law.k * axis->offset + law.c * axis->target_velocity;
        double closing = axis->velocity - axis->target_velocity;
        energy += law.inertia ? closing * closing + pull * pull / law.k : pull * pull;
    }
    return !(sqrt(squares_of(chase).target_velocity) + sqrt(energy) < speed);
}

// If the offset and both velocities lie along one line, finds each axis's share of a length along it.
static bool find_line(const kd_chase *chase, double shares[3]) {
    kd_axis squares = squares_of(chase), along = {0}, pick = {0};
    if (squares.offset > 0)
        pick.offset = 1 / sqrt(squares.offset);
    else if (squares.velocity > 0)
        pick.velocity = 1 / sqrt(squares.velocity);
    else if (squares.target_velocity > 0)
        pick.target_velocity = 1 / sqrt(squares.target_velocity);
    for (int i = 0; i < chase->count; i++) {
        double direction = kd_axis_dot(pick, chase->axes[i]);
        along.velocity += direction * chase->axes[i].velocity;
        along.target_velocity += direction * chase->axes[i].target_velocity;
        shares[i] = chase->count == 1 ? 1 : fabs(direction);
    }
    const double nearly_all = 1 - 1e-12;
    return along.velocity * along.velocity >= nearly_all * squares.velocity &&
           along.target_velocity * along.target_velocity >= nearly_all * squares.target_velocity;
}

static void advance_without_speed_limit(kd_chase *chase, kd_law law, const kd_flow *flow, bool no_overshoot,
                                        double dt) {
    for (kd_axis *axis = chase->axes; axis < chase->axes + chase->count; axis++)
        *axis =
            no_overshoot ? kd_axis_after_limited(law, *axis, dt, INFINITY, true) : kd_flow_apply(flow, *axis);
}

static double shrink_to(double most, double square) {
    return square > most * most ? most / sqrt(square) : 1;
}

// Turning at the speed limit has no closed form. Each slice moves freely, and is then cut down to the limit.
static void advance_in_slices(kd_chase *chase, kd_law law, const kd_tuning *tuning, double dt) {
    int slices = dt < MOST_SLICES * SLICE_SECONDS ? (int)(dt / SLICE_SECONDS) + 1 : MOST_SLICES;
    double slice = dt / slices;
    kd_flow flow = kd_flow_over(law, slice);
    for (int n = 0; n < slices; n++) {
        kd_chase before = *chase;
        advance_without_speed_limit(chase, law, &flow, tuning->no_overshoot, slice);
        double moves[3], square = 0;
        for (int i = 0; i < chase->count; i++) {
            moves[i] = chase->axes[i].offset - before.axes[i].offset + before.axes[i].target_velocity * slice;
            square += moves[i] * moves[i];
        }
        double excess = 1 - shrink_to(tuning->max_speed * slice, square);
        double slowing = shrink_to(tuning->max_speed, squares_of(chase).velocity);
        for (int i = 0; i < chase->count; i++) {
            chase->axes[i].offset -= excess * moves[i];
            chase->axes[i].velocity *= slowing;
        }
    }
}

static void advance(kd_chase *chase, kd_law law, const kd_tuning *tuning, double dt) {
    double shares[3];
    if (tuning->max_speed == 0 || !may_reach(chase, law, tuning->max_speed)) {
        kd_flow flow = kd_flow_over(law, dt);
        advance_without_speed_limit(chase, law, &flow, tuning->no_overshoot, dt);
    } else if (find_line(chase, shares)) {
        for (int i = 0; i < chase->count; i++)
            chase->axes[i] = kd_axis_after_limited(law, chase->axes[i], dt, shares[i] * tuning->max_speed,
                                                   tuning->no_overshoot);
    } else {
        advance_in_slices(chase, law, tuning, dt);
    }
}

bool kd_chase_advance(kd_chase *chase, const kd_tuning *tuning, double dt) {
    kd_law law = law_of(tuning);
    advance(chase, law, tuning, dt);
    bool settled = has_settled(chase, law, tuning->settle);
    for (kd_axis *axis = chase->axes; axis < chase->axes + chase->count; axis++) {
        if (settled || (fabs(axis->offset) < NEGLIGIBLE && fabs(axis->velocity) < NEGLIGIBLE))
            axis->offset = axis->velocity = 0;
        else if (law.k == 0 && fabs(axis->velocity) < NEGLIGIBLE)
            axis->velocity = 0;
    }
    return has_settled(chase, law, 0);
}

static bool rests_after(kd_chase chase, const kd_tuning *tuning, float seconds) {
    return kd_chase_advance(&chase, tuning, seconds);
}

// Rest is for good, so the first float at which it holds can be found by bisection.
float kd_chase_settling_time(const kd_chase *chase, const kd_tuning *tuning) {
    if (has_settled(chase, law_of(tuning), tuning->settle))
        return 0;
    float moving = 0, resting = 1;
    while (!rests_after(*chase, tuning, resting)) {
        if (resting > FLT_MAX / 2)
            return INFINITY;
        moving = resting;
        resting *= 2;
    }
    for (;;) {
        float middle = moving + (resting - moving) / 2;
        if (middle == moving || middle == resting)
            return resting;
        *(rests_after(*chase, tuning, middle) ? &resting : &moving) = middle;
    }
}
