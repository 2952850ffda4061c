// A frame passes through snapping, the clamp and the scale, in whole nanoseconds, and is then cut into steps.
// Each division carries its remainder to the next frame, so nothing is lost to rounding.
#include "kickdrift/clock.h"

#include "base/status.h"
#include "clock/fraction.h"

#include <limits.h>
#include <math.h>

#define NS_PER_SECOND UINT64_C(1000000000)
#define LONGEST_NS (UINT64_C(1) << 62) // 146 years
#define MOST_SNAPPED_REFRESHES 16

typedef struct kd_clock_private clock_state;

static uint64_t lesser(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static double seconds_of(uint64_t ns) {
    return (double)ns / 1e9;
}

// Rounds up, or a limit of 1/30 s would cut into the frames of a 30 Hz display.
static uint64_t limit_ns(double seconds) {
    return seconds < seconds_of(LONGEST_NS) ? (uint64_t)ceil(seconds * 1e9 - 1e-3) : LONGEST_NS;
}

static bool is_fixed(const clock_state *state) {
    return state->rate[0] != 0;
}

static double fixed_steps_seconds(const clock_state *state, uint64_t steps) {
    return (double)steps * (double)state->rate[1] / (double)state->rate[0];
}

// The phase counts in units that make both a nanosecond (rate[0]) and a step whole numbers.
static uint64_t step_units(const clock_state *state) {
    return state->rate[1] * NS_PER_SECOND;
}

// The phase runs this far ahead, so that a timestamp a hair short of a step's end still brings the step.
static uint64_t head_start(const clock_state *state) {
    uint64_t share = step_units(state) / 8192, two_ns = 2 * state->rate[0];
    return share > two_ns ? share : two_ns;
}

static kd_status check_rate(double rate) {
    KD_REQUIRE(rate >= 1e-6 && rate <= 1e6, "the clock's rate must be from 1e-6 to 1e6 steps a second");
    return KD_OK;
}

static kd_status check_max_step(double max_step) {
    KD_REQUIRE(max_step >= 1e-6, "the clock's max_step must be 1e-6 seconds or more");
    return KD_OK;
}

static kd_clock new_clock(kd_status failure) {
    return (kd_clock){{.failure = failure, .scale = {1, 1}, .max_steps = INT_MAX}};
}

kd_clock kd_clock_fixed(double rate) {
    kd_clock clock = new_clock(check_rate(rate));
    clock_state *state = &clock.private_;
    if (state->failure)
        return clock;
    kd_fraction_of(rate, state->rate);
    state->dt = fixed_steps_seconds(state, 1);
    state->phase = head_start(state);
    state->max_frame = limit_ns(2 * state->dt > 0.25 ? 2 * state->dt : 0.25);
    return clock;
}

kd_clock kd_clock_variable(double max_step) {
    kd_clock clock = new_clock(check_max_step(max_step));
    clock_state *state = &clock.private_;
    if (state->failure)
        return clock;
    state->max_step = limit_ns(max_step);
    state->max_frame = limit_ns(1.0 / 30);
    return clock;
}

kd_status kd_clock_status(const kd_clock *clock) {
    KD_REQUIRE(clock && clock->private_.max_steps > 0,
               "the clock must come from kd_clock_fixed or kd_clock_variable");
    return clock->private_.failure;
}

// Unsigned, since two int64 timestamps can be further apart than an int64 holds.
static uint64_t time_since_latest(clock_state *state, int64_t now) {
    if (state->started && now <= state->latest)
        return 0;
    uint64_t frame = state->started ? (uint64_t)now - (uint64_t)state->latest : 0;
    state->started = true;
    state->latest = now;
    return frame;
}

static uint64_t snap(clock_state *state, uint64_t frame) {
    if (state->display[0] == 0)
        return frame;
    double period = 1e9 * (double)state->display[1] / (double)state->display[0];
    double refreshes = floor((double)frame / period + 0.5), error = (double)frame - refreshes * period;
    if (refreshes < 1 || refreshes > MOST_SNAPPED_REFRESHES || fabs(error) > period / 4)
        return frame;

    // Settling only whole refreshes leaves the balance near 0, where jitter cannot tip it back.
    double balance = (double)state->unsnapped + error;
    if (fabs(balance) >= period)
        refreshes += balance > 0 ? 1 : -1;
    uint64_t snapped = kd_scale_exactly((uint64_t)refreshes, state->display[1] * NS_PER_SECOND,
                                        state->display[0], &state->display_carry);
    state->unsnapped += (int64_t)frame - (int64_t)snapped;
    return snapped;
}

static uint64_t clamp_and_scale(clock_state *state, uint64_t frame) {
    uint64_t top = state->scale[0], bottom = state->scale[1];
    uint64_t kept = lesser(frame, lesser(state->max_frame, LONGEST_NS / (top / bottom + 1)));
    state->dropped = seconds_of(frame - kept) * (double)top / (double)bottom;
    return kd_scale_exactly(kept, top, bottom, &state->scale_carry);
}

static int cut_fixed_steps(clock_state *state, uint64_t frame) {
    uint64_t due = kd_scale_exactly(frame, state->rate[0], step_units(state), &state->phase);
    uint64_t steps = lesser(due, (uint64_t)state->max_steps);
    double over_cap = fixed_steps_seconds(state, due - steps);
    state->dropped += over_cap;
    state->frame_dt = seconds_of(frame) - over_cap;
    state->elapsed += steps;
    return (int)steps;
}

static int cut_variable_steps(clock_state *state, uint64_t frame) {
    uint64_t due = (frame + state->max_step - 1) / state->max_step;
    uint64_t steps = lesser(due, (uint64_t)state->max_steps);
    uint64_t kept = lesser(frame, steps * state->max_step);
    state->dropped += seconds_of(frame - kept);
    state->frame_dt = seconds_of(kept);
    state->dt = steps > 0 ? state->frame_dt / (double)steps : 0;
    state->elapsed += lesser(kept, UINT64_MAX - state->elapsed);
    return (int)steps;
}

static int give_single_step(clock_state *state) {
    state->single_steps--;
    if (!is_fixed(state))
        return cut_variable_steps(state, lesser(state->max_step, limit_ns(1.0 / 60)));
    state->frame_dt = state->dt;
    state->elapsed++;
    return 1;
}

int kd_clock_tick(kd_clock *clock, int64_t now_ns) {
    if (kd_clock_status(clock))
        return 0;
    clock_state *state = &clock->private_;
    uint64_t frame = time_since_latest(state, now_ns);
    frame = clamp_and_scale(state, state->paused ? 0 : snap(state, frame));
    if (state->single_steps > 0)
        return give_single_step(state);
    int steps = is_fixed(state) ? cut_fixed_steps(state, frame) : cut_variable_steps(state, frame);
    state->total_dropped += state->dropped;
    return steps;
}

int kd_clock_tick_seconds(kd_clock *clock, double now) {
    if (!(fabs(now) <= 9.2e9))
        return -1;
    double whole = floor(now); // apart, since now * 1e9 would round a large timestamp again
    return kd_clock_tick(clock,
                         (int64_t)whole * (int64_t)NS_PER_SECOND + (int64_t)floor((now - whole) * 1e9 + 0.5));
}

// NULL reads as a clock that was never made.
static const clock_state *state_of(const kd_clock *clock) {
    static const clock_state none;
    return clock ? &clock->private_ : &none;
}

double kd_clock_dt(const kd_clock *clock) {
    return state_of(clock)->dt;
}

float kd_clock_alpha(const kd_clock *clock) {
    const clock_state *state = state_of(clock);
    if (!is_fixed(state))
        return 1;
    uint64_t past_step = state->phase - lesser(state->phase, head_start(state));
    return (float)((double)past_step / (double)step_units(state));
}

double kd_clock_frame_dt(const kd_clock *clock) {
    return state_of(clock)->frame_dt;
}

double kd_clock_time(const kd_clock *clock) {
    const clock_state *state = state_of(clock);
    return is_fixed(state) ? fixed_steps_seconds(state, state->elapsed) : seconds_of(state->elapsed);
}

double kd_clock_dropped(const kd_clock *clock) {
    return state_of(clock)->dropped;
}

double kd_clock_total_dropped(const kd_clock *clock) {
    return state_of(clock)->total_dropped;
}

kd_status kd_clock_set_max_frame(kd_clock *clock, double seconds) {
    KD_TRY(kd_clock_status(clock));
    KD_REQUIRE(seconds >= 1e-6, "the clock's max_frame must be 1e-6 seconds or more");
    clock->private_.max_frame = limit_ns(seconds);
    return KD_OK;
}

kd_status kd_clock_set_max_steps(kd_clock *clock, int steps) {
    KD_TRY(kd_clock_status(clock));
    KD_REQUIRE(steps >= 1, "the clock's max_steps must be 1 or more");
    clock->private_.max_steps = steps;
    return KD_OK;
}

// A carry belongs to its denominator. It stays if the value does, so a setter may be called every frame.
static void set_fraction(double value, uint64_t fraction[2], uint64_t *carry) {
    uint64_t before_top = fraction[0], before_bottom = fraction[1];
    kd_fraction_of(value, fraction);
    if (fraction[0] != before_top || fraction[1] != before_bottom)
        *carry = 0;
}

kd_status kd_clock_set_scale(kd_clock *clock, double scale) {
    KD_TRY(kd_clock_status(clock));
    KD_REQUIRE(scale >= 0 && scale <= 1e6, "the clock's scale must be from 0 to 1e6");
    set_fraction(scale, clock->private_.scale, &clock->private_.scale_carry);
    return KD_OK;
}

double kd_clock_scale(const kd_clock *clock) {
    const uint64_t *scale = state_of(clock)->scale;
    return scale[0] == 0 ? 0 : (double)scale[0] / (double)scale[1];
}

kd_status kd_clock_set_display_rate(kd_clock *clock, double rate) {
    KD_TRY(kd_clock_status(clock));
    KD_REQUIRE(rate == 0 || (rate >= 1 && rate <= 1e4),
               "the clock's display rate must be from 1 to 1e4 Hz, or 0 for no snapping");
    set_fraction(rate, clock->private_.display, &clock->private_.display_carry);
    return KD_OK;
}

void kd_clock_set_paused(kd_clock *clock, bool paused) {
    if (!clock)
        return;
    clock->private_.paused = paused;
    if (!paused)
        clock->private_.single_steps = 0;
}

bool kd_clock_is_paused(const kd_clock *clock) {
    return state_of(clock)->paused;
}

void kd_clock_single_step(kd_clock *clock) {
    if (!clock)
        return;
    clock->private_.paused = true;
    if (clock->private_.single_steps < INT_MAX)
        clock->private_.single_steps++;
}

void kd_clock_resync(kd_clock *clock) {
    if (clock)
        clock->private_.started = false;
}
