// The closed form of flow.c for many springs, with no branch on the regime and no exp, sin or division. The
// responses g and h are summed as series for a part of the frame, which is then doubled until it is the
// whole:
//
//     g(2t) = g (2 - 2 k h - c g)    and    h(2t) = h (2 - k h) + g^2.
//
// Time is counted in frames here, so k stands for stiffness dt^2 and c for damping dt. Smoothing is the
// motion of the velocity of a spring with no stiffness.
#include "spring/batch.h"

#include "base/wide.h"
#include "spring/axis.h"

// Vectors that go through the series side by side, since one alone would wait on its own last result.
#define GROUP (FLOAT_LANES == 1 ? 1 : 4)
#define STRIDE ((size_t)GROUP * FLOAT_LANES)
#ifdef __GNUC__
#define EACH(j) _Pragma("GCC unroll 4") for (int j = 0; j < GROUP; j++) // NOLINT(bugprone-macro-parentheses)
#else
#define EACH(j) for (int j = 0; j < GROUP; j++) // NOLINT(bugprone-macro-parentheses)
#endif

// Two doublings cover c and sqrt(k) up to 4. Stiffer lanes take more, and beyond these are left to flow.c.
#define MOST_C 4096.0f
#define MOST_K 256.0f

// What a frame does, in terms of the offset x, the velocity v and the target's move m:
//     value += v coast - x pull + m drag,    velocity += m lift - x spring - v brake.
typedef struct weights {
    wide_float coast, pull, drag, lift, spring, brake;
} weights;

KD_WIDE_INLINE void double_time(wide_float k, wide_float c, wide_float *g, wide_float *h) {
    wide_float pull = k * *h, both = 2.0f - pull;
    *h = *h * both + *g * *g;
    *g = *g * (both - pull - c * *g);
}

// Sums M^n / (n + 1)! as a + b M for a quarter of the time, where M^2 = -c M - k, and doubles that twice.
KD_WIDE_INLINE void respond(const wide_float *k, const wide_float *c, wide_float *g, wide_float *h) {
    // 1 / (4^(n + 1) (n + 1)!)
    static const float terms[] = {1 / 4.0f,           1 / 32.0f,           1 / 384.0f,      1 / 6144.0f,
                                  1 / 122880.0f,      1 / 2949120.0f,      1 / 82575360.0f, 1 / 2642411520.0f,
                                  1 / 95126814720.0f, 1 / 3805072588800.0f};
    wide_float a[GROUP], b[GROUP];
    EACH(j) a[j] = wf_splat(terms[8]), b[j] = wf_splat(terms[9]);
    for (int n = 7; n >= 0; n--)
        EACH(j) {
            wide_float next = terms[n] - k[j] * b[j];
            b[j] = a[j] - c[j] * b[j];
            a[j] = next;
        }
    EACH(j) a[j] -= c[j] * b[j];
    EACH(j) double_time(k[j], c[j], &a[j], &b[j]);
    EACH(j) double_time(k[j], c[j], &a[j], &b[j]);
    EACH(j) g[j] = a[j], h[j] = b[j];
}

KD_WIDE_INLINE float_mask exceeds(wide_float k, wide_float c, float most_k, float most_c) {
    return wf_less(wf_splat(most_k), k) | wf_less(wf_splat(most_c), c);
}

// Each lane is halved only as often as it needs, so that its bits do not depend on its neighbours.
static void respond_stiffly(const wide_float *k, const wide_float *c, wide_float *g, wide_float *h) {
    wide_float part[GROUP], part_k[GROUP], part_c[GROUP];
    EACH(j) {
        part[j] = wf_splat(1);
        part_k[j] = wf_min(k[j], wf_splat(MOST_K));
        part_c[j] = wf_min(c[j], wf_splat(MOST_C));
        for (float_mask stiff; wf_any(stiff = exceeds(part_k[j], part_c[j], 16, 4));) {
            wide_float scale = wf_select(stiff, wf_splat(0.5f), wf_splat(1));
            part[j] *= scale;
            part_k[j] *= scale * scale;
            part_c[j] *= scale;
        }
    }
    respond(part_k, part_c, g, h);
    EACH(j) {
        g[j] *= part[j];
        h[j] *= part[j] * part[j];
        for (float_mask brief; wf_any(brief = wf_less(part[j], wf_splat(1))); part[j] *= 2.0f) {
            wide_float next_g = g[j], next_h = h[j];
            double_time(k[j], c[j], &next_g, &next_h);
            g[j] = wf_select(brief, next_g, g[j]);
            h[j] = wf_select(brief, next_h, h[j]);
        }
    }
}

static void set_lane(wide_float *vector, int lane, double number) {
    float lanes[FLOAT_LANES];
    wf_store(lanes, *vector);
    lanes[lane] = (float)number;
    *vector = wf_load(lanes);
}

static weights weigh_in_doubles(weights w, unsigned lanes, const kd_spring_batch *springs, size_t first,
                                double dt) {
    for (int lane = 0; lane < FLOAT_LANES; lane++) {
        if (!(lanes >> lane & 1))
            continue;
        size_t i = first + (size_t)lane;
        kd_flow flow =
            kd_flow_over(springs->rate ? (kd_law){springs->rate[i], 1, false}
                                       : (kd_law){springs->stiffness[i], springs->damping[i], true},
                         dt);
        set_lane(&w.coast, lane, flow.to_offset.velocity);
        set_lane(&w.pull, lane, 1 - flow.to_offset.offset);
        set_lane(&w.drag, lane, 1 + flow.to_offset.target_velocity / dt);
        set_lane(&w.lift, lane, flow.to_velocity.target_velocity / dt);
        set_lane(&w.spring, lane, -flow.to_velocity.offset);
        set_lane(&w.brake, lane, 1 - flow.to_velocity.velocity);
    }
    return w;
}

KD_WIDE_INLINE void move_springs(const kd_springs_frame *frame, size_t i, weights w, wide_float stiffness,
                                 bool smoothing) {
    const kd_spring_batch *s = &frame->springs;
    wide_float target = wf_load(frame->targets + i), last = frame->jumped ? target : wf_load(s->target + i);
    wide_float value = wf_load(s->value + i), carry = wf_load(s->carry + i), v = wf_load(s->velocity + i);
    wide_float move = target - last, x = value - last + carry;

    // Kahan's summation: changes too small for the value pile up in the carry.
    wide_float step = v * w.coast + move * w.drag - x * w.pull, change = step + carry, next = value + change;
    carry = change - (next - value);
    v = (smoothing ? wf_zero() : v - v * w.brake) + (move * w.lift - x * w.spring);

    // The test of chase.c, times the stiffness.
    x += step;
    wide_float spare = s->settle * s->settle - x * x;
    float_mask settled = wf_at_most(wf_zero(), spare) & wf_equal(move, wf_zero());
    if (!smoothing)
        settled &= wf_at_most(v * v, spare * stiffness);
    float_mask moving = ~settled & (wf_less(wf_splat(KD_SPRINGS_NEGLIGIBLE / 1000), wf_abs(v)));
    wf_store(s->value + i, wf_select(settled, target, next));
    wf_store(s->carry + i, wf_keep(~settled, carry));
    wf_store(s->velocity + i, wf_keep(moving, v));
    wf_store(s->target + i, target);
}

KD_WIDE_INLINE weights weigh(wide_float stiffness, wide_float k, wide_float c, wide_float g, wide_float h,
                             float dt, bool smoothing) {
    wide_float slowing = c * g, impulse = stiffness * dt;
    if (smoothing)
        return (weights){
            .pull = slowing, .drag = c * h, .lift = stiffness * g, .spring = stiffness * (1.0f - slowing)};
    return (weights){g * dt, k * h, 1.0f - g - c * h, impulse * h, impulse * g, k * h + slowing};
}

// Returns whether two doublings are enough.
KD_WIDE_INLINE bool load_group(const kd_springs_frame *frame, size_t first, bool smoothing,
                               wide_float *stiffness, wide_float *k, wide_float *c) {
    const kd_spring_batch *s = &frame->springs;
    wide_float most_k = wf_zero(), most_c = wf_zero();
    EACH(j) {
        size_t i = first + (size_t)j * FLOAT_LANES;
        stiffness[j] = wf_load((smoothing ? s->rate : s->stiffness) + i);
        k[j] = smoothing ? wf_zero() : stiffness[j] * frame->dt * frame->dt;
        c[j] = (smoothing ? stiffness[j] : wf_load(s->damping + i)) * frame->dt;
        most_k = wf_max(most_k, k[j]);
        most_c = wf_max(most_c, c[j]);
    }
    return !wf_any(exceeds(most_k, most_c, 16, 4));
}

// Does groups for as long as they are gentle, and returns where it stopped. It makes no call, so that the
// loop keeps its registers.
KD_WIDE_INLINE size_t advance_gentle_groups(kd_springs_frame frame, size_t first, bool smoothing) {
    wide_float stiffness[GROUP], k[GROUP], c[GROUP], g[GROUP], h[GROUP];
    for (; frame.springs.count - first >= STRIDE && load_group(&frame, first, smoothing, stiffness, k, c);
         first += STRIDE) {
        respond(k, c, g, h);
        EACH(j)
        move_springs(&frame, first + (size_t)j * FLOAT_LANES,
                     weigh(stiffness[j], k[j], c[j], g[j], h[j], frame.dt, smoothing), stiffness[j],
                     smoothing);
    }
    return first;
}

static void advance_stiff_group(const kd_springs_frame *frame, size_t first, bool smoothing) {
    wide_float stiffness[GROUP], k[GROUP], c[GROUP], g[GROUP], h[GROUP];
    load_group(frame, first, smoothing, stiffness, k, c);
    respond_stiffly(k, c, g, h);
    EACH(j) {
        size_t i = first + (size_t)j * FLOAT_LANES;
        weights w = weigh(stiffness[j], k[j], c[j], g[j], h[j], frame->dt, smoothing);
        // Smoothing's velocity needs all the digits of 1 - c g, which are lost sooner.
        unsigned extreme = wf_lanes_set(exceeds(k[j], c[j], MOST_K, smoothing ? 16 : MOST_C));
        if (extreme)
            w = weigh_in_doubles(w, extreme, &frame->springs, i, frame->dt);
        move_springs(frame, i, w, stiffness[j], smoothing);
    }
}

static size_t advance(const kd_springs_frame *frame, size_t first) {
    bool smoothing = frame->springs.rate != NULL;
    for (;; first += STRIDE) {
        first = smoothing ? advance_gentle_groups(*frame, first, true)
                          : advance_gentle_groups(*frame, first, false);
        if (frame->springs.count - first < STRIDE)
            return first;
        advance_stiff_group(frame, first, smoothing);
    }
}

static size_t skip_valid(const float *numbers, size_t first, size_t count, float lowest) {
    for (; count - first >= STRIDE; first += STRIDE) {
        float_mask valid = ~(float_mask){0};
        EACH(j) {
            wide_float some = wf_load(numbers + first + j * FLOAT_LANES);
            valid &= wf_at_most(wf_splat(lowest), some) & wf_at_most(some, wf_splat(KD_SPRINGS_LARGEST));
        }
        if (!wf_all(valid))
            break;
    }
    return first;
}

const kd_springs_kernels KD_WIDE_NAME(kd_springs_kernel) = {skip_valid, advance};
