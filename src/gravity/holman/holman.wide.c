// A step of the Wisdom-Holman map, with a planet in each lane.
#include "gravity/holman/holman.h"

#include "base/wide.h"
#include "gravity/kepler/lanes.h"

// A kick above this part of the centre's pull is no perturbation.
#define STRONGEST_KICK 0.5

typedef struct triple {
    wide_double x, y, z;
} triple;

KD_WIDE_INLINE triple load_triple(const double *at, size_t stride) {
    return (triple){wd_load(at), wd_load(at + stride), wd_load(at + 2 * stride)};
}

KD_WIDE_INLINE triple splat_triple(const double *at, size_t stride) {
    return (triple){wd_splat(at[0]), wd_splat(at[stride]), wd_splat(at[2 * stride])};
}

KD_WIDE_INLINE void store_triple(double *at, size_t stride, triple a) {
    wd_store(at, a.x);
    wd_store(at + stride, a.y);
    wd_store(at + 2 * stride, a.z);
}

KD_WIDE_INLINE triple add_scaled(triple a, wide_double factor, triple b) {
    return (triple){a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
}

KD_WIDE_INLINE triple minus(triple a, triple b) {
    return (triple){a.x - b.x, a.y - b.y, a.z - b.z};
}

KD_WIDE_INLINE wide_double dot(triple a, triple b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

KD_WIDE_INLINE wide_double slots_from(size_t slot) {
    static const double lanes[KD_MAX_DOUBLE_LANES] = {0, 1, 2, 3};
    return wd_load(lanes) + (double)(ptrdiff_t)slot;
}

// The lanes from `slot` on that hold planets.
KD_WIDE_INLINE double_mask planet_lanes(const kd_jacobi *frame, size_t slot) {
    return wd_less(slots_from(slot), wd_splat((double)(ptrdiff_t)frame->planets));
}

KD_WIDE_INLINE size_t first_lane(double_mask where) {
    size_t lane = 0;
    while (!(wd_lanes_set(where) >> lane & 1))
        lane++;
    return lane;
}

static void drift(const kd_jacobi *frame, const double *from, double *to, double h) {
    size_t stride = frame->stride;
    // The spare lanes too, so that a carry holds the same bits at every width.
    for (size_t i = 0; i < frame->barycentre; i += DOUBLE_LANES) {
        triple x = load_triple(from + i, stride), v = load_triple(from + 3 * stride + i, stride);
        kepler_lanes state = {{x.x, x.y, x.z}, {v.x, v.y, v.z}};
        kepler_drift(wd_load(frame->mu + i), wd_splat(h), &state);
        store_triple(to + i, stride, (triple){state.x[0], state.x[1], state.x[2]});
        store_triple(to + 3 * stride + i, stride, (triple){state.v[0], state.v[1], state.v[2]});
    }
    for (size_t slot = frame->barycentre; slot < frame->slots; slot++) {
        for (size_t x = slot, v = slot + 3 * stride; x < 3 * stride; x += stride, v += stride) {
            to[x] = from[x] + h * from[v];
            to[v] = from[v];
        }
    }
}

// Returns the slot of the first planet whose kick is too strong, or else the number of planets.
static size_t kick_planets(kd_stepper *stepper, double *columns, double time, double h) {
    const kd_jacobi *frame = stepper->map_work;
    size_t stride = frame->stride, shaken = frame->planets;
    double *velocity = columns + 3 * stride;
    kd_from_jacobi(frame, columns, stepper->x);
    kd_evaluate(stepper, time, stepper->x, NULL, stepper->dv);
    kd_to_jacobi(frame, stepper->dv, frame->pull);
    for (size_t i = 0; i < frame->planets; i += DOUBLE_LANES) {
        triple x = load_triple(columns + i, stride);
        wide_double r2 = dot(x, x);
        double_mask real = planet_lanes(frame, i);
        wide_double kepler = wd_keep(real, wd_load(frame->mu + i) / (r2 * wd_sqrt(r2)));
        triple a = add_scaled(load_triple(frame->pull + i, stride), kepler, x);
        store_triple(velocity + i, stride, add_scaled(load_triple(velocity + i, stride), wd_splat(h), a));
        double_mask strong = wd_less(STRONGEST_KICK * STRONGEST_KICK * kepler * kepler * r2, dot(a, a));
        if (wd_any(strong) && shaken == frame->planets)
            shaken = i + first_lane(strong);
    }
    for (size_t i = frame->barycentre; i < 3 * stride; i += stride)
        velocity[i] += h * frame->pull[i];
    return shaken;
}

static void kick(kd_stepper *stepper, double *columns, double time, double h) {
    kick_planets(stepper, columns, time, h);
}

// Over a step each planet, with its Hill sphere, stays within a shell about the centre.
typedef struct shells {
    double *inner, *outer;
} shells;

static shells measure_shells(const kd_jacobi *frame, const double *position, double h) {
    size_t stride = frame->stride;
    shells all = {frame->scratch, frame->scratch + stride};
    for (size_t i = 0; i < frame->planets; i += DOUBLE_LANES) {
        triple x = load_triple(position + i, stride), v = load_triple(position + 3 * stride + i, stride);
        wide_double r = wd_sqrt(dot(x, x));
        wide_double reach = wd_load(frame->hill + i) * r + fabs(h) / 2 * wd_sqrt(dot(v, v));
        wd_store(all.inner + i, r - reach);
        wd_store(all.outer + i, r + reach);
    }
    return all;
}

// Mostly a shell is the planet's alone, and then no pair needs a look.
static bool shares_its_shell(const kd_jacobi *frame, shells all, size_t host) {
    for (size_t i = 0; i < frame->planets; i += DOUBLE_LANES) {
        double_mask others = planet_lanes(frame, i) & ~wd_equal(slots_from(i), wd_splat((double)host));
        if (wd_any(others & wd_at_most(wd_load(all.inner + i), wd_splat(all.outer[host])) &
                   wd_at_most(wd_splat(all.inner[host]), wd_load(all.outer + i))))
            return true;
    }
    return false;
}

// Looks for a planet that passes through another's Hill sphere, along a straight line over the step.
static void watch_hill_spheres(const kd_jacobi *frame, kd_point *point, double time, double h) {
    size_t stride = frame->stride;
    const double *position = kd_holman_columns(frame, point), *velocity = position + 3 * stride;
    shells all = measure_shells(frame, position, h);
    wide_double half_step = wd_splat(fabs(h) / 2);
    for (size_t host = 0; host < frame->planets; host++) {
        if (frame->hill[host] == 0 || !shares_its_shell(frame, all, host))
            continue;
        triple x = splat_triple(position + host, stride), v = splat_triple(velocity + host, stride);
        wide_double radius2 = frame->hill[host] * frame->hill[host] * dot(x, x);
        for (size_t i = 0; i < frame->planets; i += DOUBLE_LANES) {
            triple gap = minus(load_triple(position + i, stride), x);
            triple rate = minus(load_triple(velocity + i, stride), v);
            // Most are too far off to need the division, as (a + b)^2 <= 2 a^2 + 2 b^2.
            wide_double gap2 = dot(gap, gap), spare = 0.5 * gap2 - half_step * half_step * dot(rate, rate);
            double_mask near = wd_less(spare, radius2) & wd_less(wd_zero(), gap2) & planet_lanes(frame, i);
            if (!wd_any(near))
                continue;
            wide_double nearest = wd_clamp(-dot(gap, rate) / dot(rate, rate), -half_step, half_step);
            triple miss = add_scaled(gap, nearest, rate);
            double_mask inside = near & wd_less(dot(miss, miss), radius2);
            if (wd_any(inside)) {
                kd_holman_note_approach(point, time, frame->offset[host],
                                        frame->offset[i + first_lane(inside)]);
                return;
            }
        }
    }
}

// The offset of the body with mass that is nearest to the one at `offset`.
static size_t nearest_mass(const kd_gravity *gravity, const double *position, size_t offset) {
    const kd_bodies *groups[] = {&gravity->movers, &gravity->anchors};
    size_t nearest = offset;
    double least = INFINITY;
    for (size_t group = 0; group < KD_COUNT_OF(groups); group++) {
        for (size_t i = 0; i < groups[group]->count; i++) {
            const double *at = position + offset, *other = position + groups[group]->offset[i];
            double x = at[0] - other[0], y = at[1] - other[1], z = at[2] - other[2];
            if (other != at && x * x + y * y + z * z < least) {
                least = x * x + y * y + z * z;
                nearest = groups[group]->offset[i];
            }
        }
    }
    return nearest;
}

static bool are_finite(const kd_jacobi *frame, const double *columns) {
    double_mask spoiled = ~wd_finite(wd_zero());
    for (size_t i = 0; i < frame->planets; i += DOUBLE_LANES) {
        triple x = load_triple(columns + i, frame->stride);
        triple v = load_triple(columns + 3 * frame->stride + i, frame->stride);
        spoiled |= ~wd_finite(dot(x, x) + dot(v, v)) & planet_lanes(frame, i);
    }
    return !wd_any(spoiled);
}

static bool holman_step(kd_stepper *stepper, kd_point *from, kd_point *to, double h) {
    const kd_jacobi *frame = stepper->map_work;
    if (h != 0 && from->carry[KD_MAP_STEP] == h) {
        kd_holman_frame(stepper, from);
        memcpy(to->carry, from->carry, (KD_MAP_HEADER + frame->stride) * sizeof(double));
        drift(frame, kd_holman_columns(frame, from), kd_holman_columns(frame, to), h);
    } else {
        if (!kd_holman_enter(stepper, from, to, h))
            return false;
        memcpy(to->carry, from->carry, KD_MAP_HEADER * sizeof(double));
        drift(frame, kd_holman_columns(frame, to), kd_holman_columns(frame, to), h / 2);
    }
    to->carry[KD_MAP_STEP] = h;
    to->carry[KD_MAP_UNREAD] = 1;
    to->has_force = false;

    double *columns = kd_holman_columns(frame, to), middle = from->time + h / 2;
    if (frame->unperturbed)
        return are_finite(frame, columns);
    if (to->carry[KD_MAP_APPROACHED] == 0)
        watch_hill_spheres(frame, to, middle, h);
    size_t shaken = kick_planets(stepper, columns, middle, h);
    if (shaken < frame->planets && to->carry[KD_MAP_APPROACHED] == 0) {
        size_t offset = frame->offset[shaken];
        kd_holman_note_approach(to, middle, offset, nearest_mass(stepper->map->user, stepper->x, offset));
    }
    return are_finite(frame, columns);
}

const kd_holman_kernels KD_WIDE_NAME(kd_holman) = {holman_step, drift, kick};
