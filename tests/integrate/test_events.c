#include "tests/integrate/systems.h"

typedef struct logbook {
    double level;
    int count;
    double times[16];
} logbook;

static double height(const kd_state *state, void *user) {
    return state->position[0] - (user ? ((logbook *)user)->level : 0);
}

static bool note(const kd_state *state, void *user) {
    logbook *book = user;
    EXPECT(book->count < (int)KD_COUNT_OF(book->times));
    book->times[book->count++] = state->time;
    return false;
}

static kd_integrator *start_watching(kd_integrator_def def, const kd_event *events, size_t count) {
    def.events = events;
    def.event_count = count;
    return start(def);
}

TEST(every_method_stops_on_the_floor) {
    FOR_EACH_METHOD (method) {
        kd_integrator *integrator = start_watching(fall_def(method, 0.003), &(kd_event){.value = height}, 1);
        EXPECT_OK(kd_integrator_advance(integrator, INFINITY));
        EXPECT(kd_integrator_get_stats(integrator).stop_event == 0);
        EXPECT_NEAR(kd_integrator_state(integrator).position[0], 0, 1e-14);
        EXPECT_NEAR(kd_integrator_state(integrator).time, 1,
                    kd_method_describe(method)->order > 1 ? 1e-14 : 0.003);

        EXPECT_OK(kd_integrator_advance(integrator, 2));
        EXPECT(kd_integrator_get_stats(integrator).stop_event == -1 &&
               kd_integrator_state(integrator).time == 2);
        kd_integrator_destroy(integrator);
    }
}

// An adaptive step is soon longer than a whole bounce.
TEST(a_ball_bounces_at_the_right_times) {
    const kd_method methods[] = {KD_POSITION_VERLET, KD_RK4, KD_DOPRI5, KD_DOP853};
    for (size_t m = 0; m < KD_COUNT_OF(methods); m++) {
        kd_integrator *integrator =
            start_watching(fall_def(methods[m], 0.3), &(kd_event){.value = height}, 1);
        for (int bounce = 0; bounce < 10; bounce++) {
            EXPECT_OK(kd_integrator_advance(integrator, 10));
            kd_state state = kd_integrator_state(integrator);
            EXPECT_NEAR(state.time, 3 - 2 * pow(0.5, bounce), 1e-10);
            EXPECT_OK(
                kd_integrator_set_state(integrator, state.time, NULL, (double[]){-0.5 * state.velocity[0]}));
        }
        kd_integrator_destroy(integrator);
    }
}

TEST(crossings_are_told_apart_by_direction_either_way_in_time) {
    for (int way = -1; way <= 1; way += 2) {
        logbook either = {0}, rising = {0}, falling = {0};
        const kd_event events[] = {{height, note, KD_CROSSING_EITHER, &either},
                                   {height, note, KD_CROSSING_RISING, &rising},
                                   {height, note, KD_CROSSING_FALLING, &falling}};
        kd_integrator *watched = start_watching(oscillator_def(KD_DOP853, 0), events, 3);
        kd_integrator *plain = start(oscillator_def(KD_DOP853, 0));
        EXPECT_OK(kd_integrator_advance(watched, way * 15));
        EXPECT_OK(kd_integrator_advance(plain, way * 15));
        EXPECT(either.count == 5 && rising.count == 2 && falling.count == 3);
        for (int k = 0; k < 5; k++) {
            EXPECT_NEAR(either.times[k], way * (k + 0.5) * KD_PI, 1e-8);
            EXPECT((k % 2 ? rising : falling).times[k / 2] == either.times[k]);
        }
        EXPECT(kd_integrator_state(watched).position[0] == kd_integrator_state(plain).position[0]);
        kd_integrator_destroy(watched);
        kd_integrator_destroy(plain);
    }
}

TEST(crossings_after_a_stop_wait_their_turn) {
    logbook above = {.level = 1}, level = {0}, below = {.level = -1};
    const kd_event events[] = {{height, note, .user = &below},
                               {.value = height},
                               {height, note, .user = &above},
                               {height, note, .user = &level}};
    kd_integrator *integrator = start_watching(fall_def(KD_RK4, 5), events, 4);
    EXPECT_OK(kd_integrator_advance(integrator, 5));
    EXPECT(kd_integrator_get_stats(integrator).stop_event == 1);
    EXPECT(above.count == 1 && level.count == 1 && below.count == 0);

    kd_state state;
    EXPECT_OK(kd_integrator_sample(integrator, 0.5, &state));
    EXPECT_NEAR(state.position[0], 3.75, 1e-14);
    EXPECT_FAILURE(kd_integrator_sample(integrator, 1.5, &state), KD_CODE_INVALID, "last step");

    EXPECT_OK(kd_integrator_advance(integrator, 5));
    EXPECT(above.count == 1 && level.count == 1 && below.count == 1);
    EXPECT_NEAR(below.times[0], sqrt(1.2), 1e-14);
    kd_integrator_destroy(integrator);
}

TEST(a_crossing_on_the_end_of_a_step_counts_once) {
    logbook book = {0};
    kd_integrator *integrator =
        start_watching(fall_def(KD_VELOCITY_VERLET, 0.25), &(kd_event){height, note, .user = &book}, 1);
    EXPECT_OK(kd_integrator_advance(integrator, 2));
    EXPECT(book.count == 1 && book.times[0] == 1);
    kd_integrator_destroy(integrator);
}
