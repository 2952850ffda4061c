// Between real coordinates and those of the Wisdom-Holman map.
#include "gravity/holman/holman.h"

#include "base/status.h"

#include <string.h>

// The corrector of order 11 (Wisdom, Holman and Touma 1996; Wisdom 2006). Stage i drifts by i sqrt(7/40).
#define CORRECTOR_DRIFT 0.418330013267037773989086
#define CORRECTOR_STAGES 5
static const double corrector_kicks[CORRECTOR_STAGES] = {
    0.07259339474884273867425318, -0.03812161368128865050864761, 0.01230907859201994631754456,
    -0.002348721529229535418830733, 0.0002036157964785465130163282};

typedef enum direction {
    TO_REAL = -1,
    TO_MAP = 1
} direction;

static const kd_holman_kernels *kernels_for(kd_simd simd) {
    return KD_WIDE_SELECT(kd_holman, simd);
}

static kd_step_fn *choose_step(kd_simd simd) {
    return kernels_for(simd)->step;
}

// Each stage is drift(a), kick(-b), drift(-2a), kick(b), drift(a), with neighbouring drifts joined. The
// columns stand `lead` after `time` at first, and at `time` in the end.
static void correct(kd_stepper *stepper, double *columns, double time, double lead, double h, direction way) {
    const kd_holman_kernels *kernels = kernels_for(stepper->simd);
    const kd_jacobi *frame = stepper->map_work;
    for (int stage = -CORRECTOR_STAGES; stage <= CORRECTOR_STAGES && !frame->unperturbed; stage++) {
        if (stage == 0)
            continue;
        double a = stage * CORRECTOR_DRIFT * fabs(h);
        double b = way * fabs(h) * (stage < 0 ? -corrector_kicks[-stage - 1] : corrector_kicks[stage - 1]);
        kernels->drift(frame, columns, columns, a - lead);
        kernels->kick(stepper, columns, time + a, -b);
        kernels->drift(frame, columns, columns, -2 * a);
        kernels->kick(stepper, columns, time - a, b);
        lead = -a;
    }
    if (lead != 0)
        kernels->drift(frame, columns, columns, -lead);
}

kd_jacobi *kd_holman_frame(const kd_stepper *stepper, const kd_point *point) {
    kd_jacobi *frame = stepper->map_work;
    const kd_gravity *gravity = stepper->map->user;
    if (frame->slots == 0 ||
        memcmp(frame->order, kd_holman_order(point), gravity->count * sizeof(double)) != 0)
        kd_jacobi_arrange(frame, gravity, kd_holman_order(point));
    return frame;
}

static bool read_point(kd_stepper *stepper, kd_point *point) {
    const kd_jacobi *frame = kd_holman_frame(stepper, point);
    double h = point->carry[KD_MAP_STEP];
    memcpy(frame->scratch, kd_holman_columns(frame, point), 6 * frame->stride * sizeof(double));
    correct(stepper, frame->scratch, point->time, -h / 2, h, TO_REAL);
    kd_from_jacobi(frame, frame->scratch, point->x);
    kd_from_jacobi(frame, frame->scratch + 3 * frame->stride, point->v);
    bool finite = true;
    for (size_t i = 0; i < stepper->count; i++)
        finite = finite && isfinite(point->x[i]) && isfinite(point->v[i]);
    return finite;
}

bool kd_holman_enter(kd_stepper *stepper, kd_point *from, kd_point *to, double h) {
    if (!kd_point_read(stepper, from))
        return false;
    kd_jacobi *frame = stepper->map_work;
    kd_jacobi_sort(frame, stepper->map->user, from->x, kd_holman_order(to));
    kd_jacobi_arrange(frame, stepper->map->user, kd_holman_order(to));
    double *columns = kd_holman_columns(frame, to);
    kd_to_jacobi(frame, from->x, columns);
    kd_to_jacobi(frame, from->v, columns + 3 * frame->stride);

    // Spare lanes follow the last planet, whose orbit is no harder to solve than its own.
    for (double *column = columns; column < columns + 6 * frame->stride; column += frame->stride)
        for (size_t slot = frame->planets; slot < frame->barycentre; slot++)
            column[slot] = column[slot - 1];
    correct(stepper, columns, from->time, 0, h, TO_MAP);
    return true;
}

void kd_holman_note_approach(kd_point *point, double time, size_t offset, size_t other_offset) {
    if (point->carry[KD_MAP_APPROACHED] != 0)
        return;
    size_t body = offset / 3, other = other_offset / 3;
    point->carry[KD_MAP_APPROACHED] = 1;
    point->carry[KD_MAP_APPROACH_TIME] = time;
    point->carry[KD_MAP_APPROACH_BODY] = (double)(body < other ? body : other);
    point->carry[KD_MAP_APPROACH_OTHER] = (double)(body < other ? other : body);
}

static bool accepts(const kd_map *map, const unsigned char *carry) {
    double unread; // saving reads the point, and so the motion that was checked is the true one
    memcpy(&unread, carry + KD_MAP_UNREAD * sizeof unread, sizeof unread);
    if (unread != 0)
        return false;
    size_t bodies = map->count / 3;
    for (size_t i = KD_MAP_APPROACH_BODY; i < KD_MAP_HEADER + bodies; i++) {
        double body;
        memcpy(&body, carry + i * sizeof body, sizeof body);
        if (!(body >= 0 && body < (double)bodies))
            return false;
    }
    return true;
}

static bool any_pulls(const kd_bodies *bodies) {
    for (size_t i = 0; i < bodies->count; i++)
        if (bodies->gm[i] > 0)
            return true;
    return false;
}

static kd_status check_system(const kd_gravity *gravity) {
    if (!any_pulls(&gravity->movers) && !any_pulls(&gravity->anchors))
        KD_FAIL(KD_CODE_UNSUPPORTED, "wisdom-holman needs a body with mass for the others to orbit");
    return KD_OK;
}

kd_map kd_holman_map(const kd_gravity *gravity, const kd_integrator_def *system) {
    return (kd_map){.force = system->acceleration,
                    .user = system->user,
                    .count = system->count,
                    .refusal = check_system(gravity),
                    .carry_count = KD_MAP_HEADER + 7 * kd_jacobi_stride(gravity->count),
                    .work_count = kd_jacobi_size(gravity->count),
                    .choose_step = choose_step,
                    .accepts = accepts,
                    .read = read_point};
}
