// The public springs. Each kind of value is a space, which says how to subtract and add; the rest is shared.
#include "base/quat.h"
#include "base/status.h"
#include "kickdrift/math.h"
#include "spring/chase.h"

#include <float.h>
#include <string.h>

typedef struct space {
    int floats, axes;
    bool (*admit)(float *point); // puts it in standard form, or returns false
    void (*subtract)(const float *to, const float *from, double *offset);
    void (*add)(const float *from, const double *offset, float *to);
    bool wraps, curved;
} space;

// Any of the public structs, unpacked.
typedef struct spring_state {
    float value[4], velocity[3], target[4];
    bool at_rest;
    kd_tuning tuning;
    double private_[6]; // the offsets, then the velocities
} spring_state;

static bool number_admit(float *point) {
    return isfinite(*point);
}

static void number_subtract(const float *to, const float *from, double *offset) {
    *offset = (double)*to - *from;
}

static void number_add(const float *from, const double *offset, float *to) {
    *to = (float)(*from + *offset);
}

static bool vector_admit(float *point) {
    return v3_is_finite((kd_vec3){point[0], point[1], point[2]});
}

static void vector_subtract(const float *to, const float *from, double *offset) {
    for (int i = 0; i < 3; i++)
        number_subtract(to + i, from + i, offset + i);
}

static void vector_add(const float *from, const double *offset, float *to) {
    for (int i = 0; i < 3; i++)
        number_add(from + i, offset + i, to + i);
}

// The float nearest pi is a little above it, and must not flip from side to side.
static float standard_angle(double radians) {
    return (float)(fabs(radians) <= (float)KD_PI ? radians : kd_wrap_angle(radians));
}

static bool angle_admit(float *point) {
    if (!isfinite(*point))
        return false;
    *point = standard_angle(*point);
    return true;
}

static void angle_subtract(const float *to, const float *from, double *offset) {
    *offset = kd_wrap_angle((double)*to - *from);
}

static void angle_add(const float *from, const double *offset, float *to) {
    *to = standard_angle(*from + *offset);
}

static kd_quat as_quat(const float *point) {
    return (kd_quat){point[0], point[1], point[2], point[3]};
}

// One that is unit to within rounding is left alone, so that admitting it again does not move it.
static bool rotation_admit(float *point) {
    kd_quat q = as_quat(point);
    if (!quat_is_rotation(q))
        return false;
    if (fabsf(quat_length(q) - 1) > 1e-6f)
        q = quat_normalised(q);
    memcpy(point, &q, sizeof q);
    return true;
}

static void rotation_subtract(const float *to, const float *from, double *offset) {
    kd_vec3 turn = kd_quat_to_turn(quat_multiply(as_quat(to), quat_inverse(as_quat(from))));
    offset[0] = turn.x;
    offset[1] = turn.y;
    offset[2] = turn.z;
}

static void rotation_add(const float *from, const double *offset, float *to) {
    kd_vec3 turn = {(float)offset[0], (float)offset[1], (float)offset[2]};
    kd_quat q = quat_multiply(kd_quat_from_turn(turn), as_quat(from));
    memcpy(to, &q, sizeof q);
}

static const space numbers = {1, 1, number_admit, number_subtract, number_add};
static const space vectors = {3, 3, vector_admit, vector_subtract, vector_add};
static const space angles = {1, 1, angle_admit, angle_subtract, angle_add, .wraps = true};
static const space rotations = {4, 3, rotation_admit, rotation_subtract, rotation_add, true, true};

static bool same_point(const space *in, const float *a, const float *b) {
    bool same = true;
    for (int i = 0; i < in->floats; i++)
        same &= a[i] == b[i];
    return same;
}

// The precise offset is believed while it still rounds to the value, which the user may have written.
static void find_offset(const space *in, const spring_state *state, double *offset) {
    float implied[4];
    memcpy(offset, state->private_, (size_t)in->axes * sizeof *offset);
    in->add(state->target, offset, implied);
    double square = 0;
    for (int i = 0; i < in->axes; i++)
        square += offset[i] * offset[i];
    if (!same_point(in, implied, state->value) || (in->wraps && square > KD_PI * KD_PI))
        in->subtract(state->value, state->target, offset);
}

// Checks the state, and gives its motion behind a still target.
static kd_status begin_chase(const space *in, spring_state *state, kd_chase *chase) {
    KD_TRY(kd_tuning_check(&state->tuning));
    KD_REQUIRE(in->admit(state->value), "value must be finite, and a quaternion must not be zero");
    KD_REQUIRE(in->admit(state->target), "the last target must be finite, and a quaternion must not be zero");
    double offset[3];
    find_offset(in, state, offset);
    chase->count = in->axes;
    for (int i = 0; i < in->axes; i++) {
        KD_REQUIRE(isfinite(state->velocity[i]), "velocity must be finite");
        double precise = state->private_[in->axes + i];
        chase->axes[i] =
            (kd_axis){offset[i], (float)precise == state->velocity[i] ? precise : state->velocity[i], 0};
    }
    return KD_OK;
}

// Measures the offset from a target that has jumped by `move`.
static void rebase(const space *in, const spring_state *state, const float *target, const double *move,
                   kd_chase *chase) {
    double offset[3];
    if (in->curved) // turns do not add
        in->subtract(state->value, target, offset);
    else
        for (int i = 0; i < in->axes; i++)
            offset[i] = chase->axes[i].offset - move[i];
    for (int i = 0; i < in->axes; i++)
        chase->axes[i].offset = in->wraps ? kd_wrap_angle(offset[i]) : offset[i];
}

static kd_status end_chase(const space *in, const kd_chase *chase, spring_state *state) {
    bool finite = true;
    for (int i = 0; i < in->axes; i++) {
        state->private_[i] = chase->axes[i].offset;
        state->private_[in->axes + i] = chase->axes[i].velocity;
        state->velocity[i] = (float)chase->axes[i].velocity;
        finite &= isfinite(state->velocity[i]) != 0;
    }
    in->add(state->target, state->private_, state->value);
    if (!finite || !in->admit(state->value))
        KD_FAIL(KD_CODE_NOT_FINITE, "the spring's value or velocity would be too large for a float");
    return KD_OK;
}

// A target's velocity is its move over dt, which any shorter dt could overflow.
static bool is_instant(double dt) {
    return dt < FLT_TRUE_MIN;
}

static kd_status update(const space *in, spring_state *state, const void *new_target, double dt,
                        bool jumped) {
    KD_REQUIRE(dt >= 0 && dt <= FLT_MAX, "dt, or the time ahead, must be finite as a float, and 0 or more");
    float target[4] = {0};
    memcpy(target, new_target, (size_t)in->floats * sizeof *target);
    KD_REQUIRE(in->admit(target), "target must be finite, and a quaternion must not be zero");
    kd_chase chase;
    KD_TRY(begin_chase(in, state, &chase));
    if (is_instant(dt))
        return KD_OK;
    if (!same_point(in, target, state->target)) {
        double move[3];
        in->subtract(target, state->target, move);
        if (jumped)
            rebase(in, state, target, move, &chase);
        else
            for (int i = 0; i < in->axes; i++)
                chase.axes[i].target_velocity = move[i] / dt;
        memcpy(state->target, target, sizeof target);
    }
    state->at_rest = kd_chase_advance(&chase, &state->tuning, dt);
    return end_chase(in, &chase, state);
}

static kd_status find_settling_time(const space *in, spring_state state, float *seconds) {
    kd_chase chase;
    KD_TRY(begin_chase(in, &state, &chase));
    *seconds = kd_chase_settling_time(&chase, &state.tuning);
    return KD_OK;
}

// `public` has the true sizes.
#define COPY_MOTION(to, from, public)                                                                        \
    do {                                                                                                     \
        memcpy(&(to)->value, &(from)->value, sizeof(public)->value);                                         \
        memcpy(&(to)->velocity, &(from)->velocity, sizeof(public)->velocity);                                \
        memcpy(&(to)->target, &(from)->target, sizeof(public)->target);                                      \
        memcpy(&(to)->private_, &(from)->private_, sizeof(public)->private_);                                \
        (to)->at_rest = (from)->at_rest;                                                                     \
    } while (0)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_SPRING(type, point, in)                                                                       \
    static spring_state type##_unpack(const type *spring) {                                                  \
        spring_state state = {.tuning = spring->tuning};                                                     \
        COPY_MOTION(&state, spring, spring);                                                                 \
        return state;                                                                                        \
    }                                                                                                        \
    static kd_status type##_update(type *spring, point target, double dt, bool jumped) {                     \
        KD_REQUIRE(spring, "spring must not be NULL");                                                       \
        spring_state state = type##_unpack(spring);                                                          \
        KD_TRY(update(&in, &state, &target, dt, jumped));                                                    \
        if (!is_instant(dt))                                                                                 \
            COPY_MOTION(spring, &state, spring);                                                             \
        return KD_OK;                                                                                        \
    }                                                                                                        \
    type type##_at(point value, kd_tuning tuning) {                                                          \
        float standard[4];                                                                                   \
        memcpy(standard, &value, sizeof value);                                                              \
        if (in.admit(standard))                                                                              \
            memcpy(&value, standard, sizeof value);                                                          \
        return (type){.value = value, .target = value, .at_rest = true, .tuning = tuning};                   \
    }                                                                                                        \
    kd_status type##_follow(type *spring, point target, double dt) {                                         \
        return type##_update(spring, target, dt, false);                                                     \
    }                                                                                                        \
    kd_status type##_jump(type *spring, point target, double dt) {                                           \
        return type##_update(spring, target, dt, true);                                                      \
    }                                                                                                        \
    kd_status type##_predict(const type *spring, double seconds, point *value) {                             \
        KD_REQUIRE(spring &&value, "spring and value must not be NULL");                                     \
        type later = *spring;                                                                                \
        KD_TRY(type##_jump(&later, later.target, seconds));                                                  \
        *value = later.value;                                                                                \
        return KD_OK;                                                                                        \
    }                                                                                                        \
    kd_status type##_settling_time(const type *spring, float *seconds) {                                     \
        KD_REQUIRE(spring &&seconds, "spring and seconds must not be NULL");                                 \
        return find_settling_time(&in, type##_unpack(spring), seconds);                                      \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_SPRING(kd_spring, float, numbers)
DEFINE_SPRING(kd_spring_vec3, kd_vec3, vectors)
DEFINE_SPRING(kd_spring_angle, float, angles)
DEFINE_SPRING(kd_spring_quat, kd_quat, rotations)
