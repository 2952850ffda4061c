// Solves one section of a linkage, by an active set: rows at their bounds are held, and the rest solved
// exactly.
#include "world/rigid/linkage.h"

#define FREEING_ROUNDS 4 // after these, rows are only held, so the rounds come to an end
#define MOST_ROUNDS 16
#define CURVING_ROUNDS 4
#define CURVING_TOLERANCE 1e-4 // m/s

typedef struct solver {
    const kd_section *section;
    kd_awake_joint *joints;
    kd_limb *limbs;
    kd_row *rows;
    float h;
} solver;

static void push(const solver *with, const kd_row *row, double impulse) {
    for (int side = 0; side < 2; side++) {
        kd_limb *limb = &with->limbs[row->limbs[side]];
        double along = (side ? -impulse : impulse) * limb->mobility.linear;
        limb->x += along * row->gauge.direction.x;
        limb->y += along * row->gauge.direction.y;
        limb->spin += impulse * limb->spin_mobility * row->gauge.levers[side];
    }
}

static double shortfall(const solver *with, const kd_row *row) {
    const kd_limb *a = &with->limbs[row->limbs[0]], *b = &with->limbs[row->limbs[1]];
    const kd_gauge *gauge = &row->gauge;
    double rate = gauge->direction.x * (a->x - b->x) + gauge->direction.y * (a->y - b->y) +
                  gauge->levers[0] * a->spin + gauge->levers[1] * b->spin;
    return row->target - row->curving - row->softness * row->impulse - rate;
}

// L D L^T. A held row has no pivot, and drops out.
static void factor(const solver *with) {
    kd_row *rows = with->rows;
    KD_FOR_SPAN(i, with->section->rows) {
        kd_row *row = &rows[i];
        row->inverse_pivot = 0;
        if (row->held)
            continue;
        double scaled[KD_WIDEST_ENVELOPE + KD_ROLE_COUNT]; // the row of L D
        double least = row->softness + row->caution, pivot = kd_row_coupling(with->limbs, row, row) + least;
        for (uint32_t j = row->first; j < i; j++) {
            const kd_row *earlier = &rows[j];
            double sum = 0;
            if (!earlier->held) {
                sum = kd_row_coupling(with->limbs, row, earlier);
                for (uint32_t k = row->first > earlier->first ? row->first : earlier->first; k < j; k++)
                    sum -= scaled[k - row->first] * earlier->factors[k - earlier->first];
            }
            scaled[j - row->first] = sum;
            row->factors[j - row->first] = sum * earlier->inverse_pivot;
            pivot -= sum * row->factors[j - row->first];
        }
        row->inverse_pivot = 1 / (pivot > least ? pivot : least);
    }
}

static void find_changes(const solver *with) {
    kd_row *rows = with->rows;
    kd_span span = with->section->rows;
    KD_FOR_SPAN(i, span) {
        kd_row *row = &rows[i];
        row->change = 0;
        if (row->held)
            continue;
        double sum = shortfall(with, row);
        for (uint32_t j = row->first; j < i; j++)
            sum -= row->factors[j - row->first] * rows[j].change;
        row->change = sum;
    }
    KD_FOR_SPAN(i, span)
    rows[i].change *= rows[i].inverse_pivot;
    for (uint32_t i = span.end; i-- > span.begin;)
        for (uint32_t j = rows[i].first; j < i && !rows[i].held; j++)
            rows[j].change -= rows[i].factors[j - rows[i].first] * rows[i].change;
}

static void set_impulse(const solver *with, kd_row *row, double impulse) {
    push(with, row, impulse - row->impulse);
    row->impulse = impulse;
}

// Makes the changes; or, if any would pass a bound, only holds those rows there, and says so.
static bool make_changes(const solver *with) {
    bool clipped = false;
    KD_FOR_SPAN(i, with->section->rows) {
        kd_row *row = &with->rows[i];
        double wanted = row->impulse + row->change;
        if (wanted < row->low || wanted > row->high) {
            set_impulse(with, row, wanted < row->low ? row->low : row->high);
            clipped = row->held = true;
        }
    }
    if (!clipped)
        KD_FOR_SPAN(i, with->section->rows)
    set_impulse(with, &with->rows[i], with->rows[i].impulse + with->rows[i].change);
    return clipped;
}

// Lets go of the held rows that would leave their bounds, and says whether there were any.
static bool free_rows(const solver *with) {
    bool any = false;
    KD_FOR_SPAN(i, with->section->rows) {
        kd_row *row = &with->rows[i];
        if (!row->held || row->low == row->high)
            continue;
        double lack = shortfall(with, row);
        if (row->impulse == row->low ? lack > 0 : lack < 0) {
            row->held = false;
            any = true;
        }
    }
    return any;
}

// Works out how the gauges would curve at the present velocities, and gives the largest change.
static double follow_curves(const solver *with) {
    double largest = 0, h = with->h;
    KD_FOR_SPAN(i, with->section->rows) {
        kd_row *row = &with->rows[i];
        if (!row->curves)
            continue;
        const kd_limb *a = &with->limbs[row->limbs[0]], *b = &with->limbs[row->limbs[1]];
        kd_vec2 shift = {(float)(h * (a->x - b->x)), (float)(h * (a->y - b->y))};
        float turns[2] = {(float)(h * a->spin), (float)(h * b->spin)};
        double curving = kd_gauge_curving(&row->gauge, &with->joints[row->joint].pose, shift, turns) / h;
        if (fabs(curving - row->curving) > largest)
            largest = fabs(curving - row->curving);
        row->curving = curving;
    }
    return largest;
}

static void take_rounds(const solver *with, double tolerance) {
    bool stale = true;
    for (int round = 0, curved = 0; round < MOST_ROUNDS; round++) {
        if (stale)
            factor(with);
        find_changes(with);
        stale = make_changes(with);
        if (stale)
            continue;
        bool unsettled = curved < CURVING_ROUNDS && follow_curves(with) > tolerance;
        curved++;
        stale = round < FREEING_ROUNDS && free_rows(with);
        if (!stale && !unsettled)
            return;
    }
}

// A body at the end of a linkage cannot turn without shifting itself or its partner. That multiplies its
// inertia by at least this.
static double sluggishness(const solver *with, const kd_row *row, int side) {
    const kd_limb *limb = &with->limbs[row->limbs[side]], *partner = &with->limbs[row->limbs[!side]];
    if (!limb->is_end || row->gauge.type != KD_GAUGE_FIXED)
        return 1;
    const kd_vec2 *arms = with->joints[row->joint].pose.arms;
    double yielding = limb->mobility.linear + partner->mobility.linear +
                      partner->mobility.angular * v2_dot(arms[!side], arms[!side]);
    return 1 + limb->mobility.angular * v2_dot(arms[side], arms[side]) / yielding;
}

// Tension makes a link swing as if on a spring of stiffness force . arm. Where that is too quick for the
// substep, just enough damping steadies it (Andrews, Teichmann and Kry, 2017).
static void steady_limbs(const solver *with) {
    KD_FOR_SPAN(i, with->section->limbs)
    with->limbs[i].tautness = 0;
    KD_FOR_SPAN(i, with->section->rows) {
        const kd_row *row = &with->rows[i];
        for (int side = 0; side < 2; side++) {
            float reach = v2_dot(row->gauge.direction, with->joints[row->joint].pose.arms[side]);
            with->limbs[row->limbs[side]].tautness +=
                (side ? -reach : reach) * row->impulse / sluggishness(with, row, side);
        }
    }
    KD_FOR_SPAN(i, with->section->limbs) {
        kd_limb *limb = &with->limbs[i];
        double quickness = limb->tautness * with->h * limb->spin_mobility; // (omega h)^2
        if (quickness > 1) {
            limb->spin /= quickness;
            limb->spin_mobility /= quickness;
        }
    }
}

static void load_section(const kd_world *world, const solver *with) {
    KD_FOR_SPAN(i, with->section->limbs) {
        kd_limb *limb = &with->limbs[i];
        limb->x = limb->state->velocity.x;
        limb->y = limb->state->velocity.y;
        limb->spin = limb->state->spin;
        limb->spin_mobility = limb->mobility.angular;
    }
    KD_FOR_SPAN(i, with->section->joints) {
        kd_awake_joint *joint = &with->joints[i];
        joint->pose = kd_joint_pose_after(&joint->start, with->limbs[joint->limbs[0]].state,
                                          with->limbs[joint->limbs[1]].state);
    }
    KD_FOR_SPAN(i, with->section->rows) {
        kd_row *row = &with->rows[i];
        const kd_awake_joint *joint = &with->joints[row->joint];
        row->gauge = kd_joint_gauge(kd_joint_at(world, joint->index), &joint->pose, row->role);
    }
}

// Adds the rows' impulses to their joints' totals.
static void tally(const solver *with) {
    KD_FOR_SPAN(i, with->section->rows) {
        const kd_row *row = &with->rows[i];
        kd_awake_joint *joint = &with->joints[row->joint];
        float impulse = (float)row->impulse;
        joint->impulse = v2_add_scaled(joint->impulse, impulse, row->gauge.direction);
        joint->angular_impulse += row->gauge.type == KD_GAUGE_ANGLE ? impulse : 0;
        joint->motor_impulse += row->role == KD_ROLE_MOTOR ? impulse : 0;
    }
}

static void store_limbs(const solver *with) {
    KD_FOR_SPAN(i, with->section->limbs) {
        const kd_limb *limb = &with->limbs[i];
        if (!limb->moves)
            continue;
        limb->state->velocity = (kd_vec2){(float)limb->x, (float)limb->y};
        limb->state->spin = (float)limb->spin;
    }
}

static solver solver_for(const kd_world *world, const kd_linkages *all, const kd_section *section) {
    return (solver){section, all->joints.items, all->limbs.items, all->rows.items, world->step.h};
}

static void repeat_impulses(const solver *with) {
    KD_FOR_SPAN(i, with->section->rows)
    push(with, &with->rows[i], with->rows[i].impulse);
}

void kd_warm_section(const kd_world *world, const kd_linkages *all, const kd_section *section) {
    solver with = solver_for(world, all, section);
    load_section(world, &with);
    repeat_impulses(&with);
    store_limbs(&with);
}

void kd_solve_section(const kd_world *world, const kd_linkages *all, const kd_section *section,
                      bool relaxing) {
    solver with = solver_for(world, all, section);
    load_section(world, &with);
    if (!relaxing && !section->soft) {
        steady_limbs(&with);
        repeat_impulses(&with);
    }
    KD_FOR_SPAN(i, section->rows) {
        kd_row *row = &with.rows[i];
        kd_aim_row(world, all, row, section->soft, relaxing);
        row->held = row->impulse <= row->low || row->impulse >= row->high;
        if (row->held)
            set_impulse(&with, row, row->impulse <= row->low ? row->low : row->high);
    }
    take_rounds(&with, CURVING_TOLERANCE * world->contents.settings.units_per_meter);
    if (relaxing)
        tally(&with);
    store_limbs(&with);
}
