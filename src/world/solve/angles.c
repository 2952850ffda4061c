// Holds angles within their limits, one after another.
//
// A correction follows the gradient as the substep began (SHAKE: Ryckaert, Ciccotti and Berendsen 1977),
// which keeps angular momentum exactly and takes no energy from a swing. Where the gradient has since turned
// far, it follows the present one, which is always stable.
#include "world/angle.h"

#define POINTS KD_MOST_ANGLE_POINTS
#define LEAST_AGREEMENT 0.98f // the square of the cosine between the two gradients
#define LARGEST_TURN 0.5f     // in one correction, since a gradient says little about more
#define CLEARANCE 0.05f       // from a limit, beyond which a first-order guess shows that it is not reached

typedef struct row {
    kd_angle_gauge gauge;
    float min, max, compliance, damping;
    uint32_t movers[POINTS], mover_count; // each only once
    uint8_t mover_of_point[POINTS];
} row;

typedef struct angles {
    KD_LIST(row) rows;
} angles;

// An angle and its gradient by each of a row's movers.
typedef struct reading {
    float angle;
    kd_vec3 gradient[POINTS];
} reading;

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

static void push(kd_step *step, const row *r, float size, const reading *along) {
    for (uint32_t i = 0; i < r->mover_count; i++)
        kd_push(step, r->movers[i], size, along->gradient[i]);
}

// In this substep, to first order.
static float turn_so_far(const kd_step *step, const row *r, const reading *before) {
    float turn = 0;
    for (uint32_t i = 0; i < r->mover_count; i++)
        turn += v3_dot(before->gradient[i],
                       v3_sub(step->shift[r->movers[i]].xyz, step->before[r->movers[i]].xyz));
    return turn;
}

static void hold_within_limits(kd_step *step, const row *r, const reading *before, float own) {
    reading now = read_row(step, r, step->shift, before->angle);
    float softness = r->compliance / (step->h * step->h);
    float mixed = response(step, r, before, &now), present = response(step, r, &now, &now);
    bool agrees = mixed > 0 && (mixed / own) * (mixed / present) > LEAST_AGREEMENT;
    float undamped = 1 / (1 + r->damping * step->h * own); // the share of a push that the damper leaves
    float yield = undamped * (agrees ? mixed : present);
    if (!(yield > 0))
        return;

    // A stiff spring acts by the angle at the end of the substep, which is stable. A soft one acts by that
    // at its start, which loses no energy.
    float lateness = agrees ? yield / (yield + softness) : 1;
    float angle = before->angle + lateness * (now.angle - before->angle);
    float resistance = lateness * yield + softness, most = LARGEST_TURN / yield;
    float size = (kd_clampf(angle, r->min, r->max) - angle) / resistance;
    if (size != 0)
        push(step, r, undamped * kd_clampf(size, -most, most), agrees ? before : &now);
}

static void solve_row(kd_step *step, const row *r) {
    reading before = read_row(step, r, step->before, (r->min + r->max) / 2);
    float own = response(step, r, &before, &before), turn = turn_so_far(step, r, &before);
    if (r->damping > 0) {
        float drag = r->damping * step->h;
        push(step, r, -drag * turn / (1 + drag * own), &before);
    }
    float reach = 2 * fabsf(turn) + CLEARANCE;
    if (before.angle - reach < r->min || before.angle + reach > r->max)
        hold_within_limits(step, r, &before, own);
}

static void solve_angles(kd_world *world, void *self) {
    const angles *stage = self;
    for (uint32_t i = 0; i < stage->rows.count; i++)
        solve_row(&world->step, &stage->rows.items[i]);
}

const kd_stage kd_angle_stage = {.size = sizeof(angles), .plan = plan_angles, .solve = solve_angles};
