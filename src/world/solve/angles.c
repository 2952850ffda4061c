// Holds angles within their limits, one after another and then back again. One sweep alone is not symmetric,
// and feeds energy to stiff angles that share particles.
//
// A correction follows the gradient as the substep began (SHAKE: Ryckaert, Ciccotti and Berendsen 1977),
// which keeps angular momentum exactly and takes no energy from a swing. Where the gradient has since turned
// far, it follows the present one, which is always stable.
#include "kickdrift/math.h"
#include "world/angle.h"

#define POINTS KD_MOST_ANGLE_POINTS
#define LEAST_AGREEMENT 0.98f // the square of the cosine between the two gradients
#define LARGEST_TURN 0.5f     // in one correction, since a gradient says little about more
#define CLEARANCE 0.05f       // from a limit, beyond which a first-order guess shows that it is not reached

// An angle and its gradient by each of a row's movers.
typedef struct reading {
    float angle;
    kd_vec3 gradient[POINTS];
} reading;

typedef struct row {
    kd_angle_gauge gauge;
    float min, max, compliance, damping;
    uint32_t movers[POINTS], mover_count; // each only once
    uint8_t mover_of_point[POINTS];

    // For one substep the angle is taken as line.angle + remainder + line.gradient . (shift - before).
    reading line;
    float remainder;
    float yield;    // the turn that a unit push gives
    float lateness; // the share of the substep's turn that the limits feel
    float pushed;   // so far
} row;

typedef struct angles {
    KD_LIST(row) rows;
} angles;

static row row_of(const kd_world *world, const kd_angle *angle) {
    row made = {angle->gauge, angle->min, angle->max, angle->compliance, angle->damping};
    for (uint32_t point = 0; point < kd_angle_point_count(angle->gauge.form); point++) {
        uint32_t mover = world->roster.mover_of[angle->particles[point]], place = 0;
        while (place < made.mover_count && made.movers[place] != mover)
            place++;
        made.movers[place] = mover;
        made.mover_count += place == made.mover_count;
        made.mover_of_point[point] = (uint8_t)place;
    }
    return made;
}

static kd_status plan_angles(kd_world *world, void *self) {
    angles *stage = self;
    KD_FOR_EACH (index, KD_TABLE(world, ANGLE)) {
        const kd_angle *angle = kd_record(world, KD_KIND_ANGLE, index);
        if (!kd_any_awake(world, angle->particles, kd_angle_point_count(angle->gauge.form)))
            continue;
        if (!KD_ROOM(&world->plan.memory, stage->rows, 3))
            return kd_out_of_memory();
        for (size_t arm = 0; arm < 2 && angle->gauge.form == KD_ANGLE_HINGED; arm++) {
            kd_angle slant = kd_hinge_slant(angle, arm);
            stage->rows.items[stage->rows.count++] = row_of(world, &slant);
        }
        stage->rows.items[stage->rows.count++] = row_of(world, angle);
    }
    return KD_OK;
}

static reading read_row(const kd_step *step, const row *r, const kd_vec4 *shifts, float near) {
    kd_vec3 points[POINTS] = {0}, gradient[POINTS];
    uint32_t count = kd_angle_point_count(r->gauge.form), first = r->movers[0];
    for (uint32_t point = 1; point < count; point++) {
        uint32_t mover = r->movers[r->mover_of_point[point]];
        points[point] =
            v3_add(kd_gap_at_start(step, first, mover), v3_sub(shifts[mover].xyz, shifts[first].xyz));
    }
    reading result = {kd_gauge_angle(&r->gauge, points, near, gradient)};
    for (uint32_t point = 0; point < count; point++) {
        kd_vec3 *sum = &result.gradient[r->mover_of_point[point]];
        *sum = v3_add(*sum, gradient[point]);
    }
    return result;
}

// How far a unit push along one gradient turns the angle that has the other.
static float response(const kd_step *step, const row *r, const reading *a, const reading *b) {
    float sum = 0;
    for (uint32_t i = 0; i < r->mover_count; i++)
        sum += step->shift[r->movers[i]].w * v3_dot(a->gradient[i], b->gradient[i]);
    return sum;
}

// In this substep, to first order.
static float turn_so_far(const kd_step *step, const row *r) {
    float turn = 0;
    for (uint32_t i = 0; i < r->mover_count; i++)
        turn += v3_dot(r->line.gradient[i],
                       v3_sub(step->shift[r->movers[i]].xyz, step->before[r->movers[i]].xyz));
    return turn;
}

// There an unsigned angle is the tip of a cone, and its gradient swings round too fast to be of use later.
static bool is_stiffly_in_line(const row *r) {
    return !kd_angle_is_signed(r->gauge.form) && r->lateness > 0.1f &&
           (r->max < CLEARANCE || r->min > (float)KD_PI - CLEARANCE);
}

static void linearise(const kd_step *step, row *r) {
    r->line = read_row(step, r, step->before, (r->min + r->max) / 2);
    r->yield = response(step, r, &r->line, &r->line);
    r->remainder = r->pushed = 0;

    // A stiff spring acts by the angle at the end of the substep, which is stable. A soft one acts by that
    // at its start, which loses no energy.
    r->lateness = r->yield > 0 ? r->yield / (r->yield + r->compliance / (step->h * step->h)) : 1;

    float start = r->line.angle, reach = 2 * fabsf(turn_so_far(step, r)) + CLEARANCE;
    if (start - reach > r->min && start + reach < r->max)
        return;
    reading now = read_row(step, r, step->shift, start);
    float mixed = response(step, r, &r->line, &now), present = response(step, r, &now, &now);
    bool agrees = mixed > 0 && (mixed / r->yield) * (mixed / present) > LEAST_AGREEMENT;
    if (!agrees || is_stiffly_in_line(r)) {
        r->line = now;
        r->line.angle = start;
        r->yield = present;
        r->lateness = 1;
    }
    r->remainder = now.angle - start - turn_so_far(step, r);
}

// Takes back the row's earlier push, and gives the one that its damper and its limits now ask for together.
static void correct(kd_step *step, row *r) {
    if (!(r->yield > 0))
        return;
    float drag = r->damping * step->h, undamped = 1 / (1 + drag * r->yield);
    float turn = undamped * (turn_so_far(step, r) - r->yield * r->pushed);
    float angle = r->line.angle + r->lateness * (r->remainder + turn);
    float resistance = r->lateness * r->yield + r->compliance / (undamped * step->h * step->h);
    float by_limits = (kd_clampf(angle, r->min, r->max) - angle) / resistance, most = LARGEST_TURN / r->yield;
    float push = kd_clampf(by_limits, -most, most) - drag * turn;
    for (uint32_t i = 0; i < r->mover_count && push != r->pushed; i++)
        kd_push(step, r->movers[i], push - r->pushed, r->line.gradient[i]);
    r->pushed = push;
}

static void solve_angles(kd_world *world, void *self) {
    const angles *stage = self;
    for (uint32_t i = 0; i < stage->rows.count; i++) {
        linearise(&world->step, &stage->rows.items[i]);
        correct(&world->step, &stage->rows.items[i]);
    }
    for (uint32_t i = stage->rows.count; i-- > 0;) {
        row *r = &stage->rows.items[i];
        if (is_stiffly_in_line(r) && r->compliance == 0 && r->damping == 0)
            linearise(&world->step, r); // the others may have bent it another way
        correct(&world->step, r);
    }
}

const kd_stage kd_angle_stage = {.size = sizeof(angles), .plan = plan_angles, .solve = solve_angles};
