#include "effects.h"

TEST(an_emitter_shorter_than_a_frame_emits_its_share) {
    kd_emitter_def def = kd_emitter_default();
    def.rate = 1000;
    def.duration = 0.0105;
    kd_emitter *emitter = played(&def, 10, 0.1);
    kd_particles p = kd_emitter_particles(emitter);
    EXPECT(p.count == 11);
    for (uint32_t id = 0; id < 11; id++)
        EXPECT_NEAR(p.age[slot_of(p, id)], 0.1 - 0.001 * id, 1e-8);
    EXPECT(!final_stats(emitter).emitting);
}

TEST(a_path_gets_the_same_even_trail_at_any_frame_rate) {
    for (int i = 0; i < 2 * FRAME_RATE_COUNT; i++) {
        int fps = frame_rates[i / 2];
        kd_emitter_def def = kd_emitter_default();
        def.rate = i % 2 ? 500 : 0;
        def.per_distance = i % 2 ? 0 : 2.5;
        def.life = (kd_range){5, 5};
        kd_emitter *emitter = make(&def);
        for (int frame = 1; frame <= fps; frame++) {
            double t = (double)frame / fps;
            EXPECT_OK(kd_emitter_move_to(emitter, (kd_vec3){(float)(200 * (i % 2 ? t : t * t))}));
            EXPECT_OK(kd_emitter_step(emitter, 1.0 / fps));
        }
        kd_particles p = kd_emitter_particles(emitter);
        EXPECT(p.count == 500);
        for (int k = 0; k < p.count; k++)
            EXPECT_NEAR(p.x[k], 0.4 * p.id[k], 1e-4);
        kd_emitter_destroy(emitter);
    }
}

TEST(a_teleport_leaves_no_trail_and_lends_no_speed) {
    kd_emitter_def def = kd_emitter_default();
    def.rate = 100;
    def.per_distance = 10;
    def.inherit_velocity = 1;
    kd_emitter *emitter = played(&def, 10, 0.1);
    EXPECT_OK(kd_emitter_teleport(emitter, (kd_vec3){50}));
    play(emitter, 10, 0.1);
    kd_particles p = kd_emitter_particles(emitter);
    EXPECT(p.count == 20);
    for (int i = 0; i < p.count; i++)
        EXPECT(p.x[i] == (p.id[i] < 10 ? 0 : 50) && p.vx[i] == 0);
    kd_emitter_destroy(emitter);
}

TEST(a_full_pool_drops_births_and_saves_none_up) {
    for (int i = 0; i < FRAME_RATE_COUNT; i++) {
        kd_emitter_def def = kd_emitter_default();
        def.capacity = 10;
        def.rate = 100;
        kd_emitter *emitter = played(&def, frame_rates[i], 1);
        EXPECT(kd_emitter_get_stats(emitter).dropped == 90);
        EXPECT_OK(kd_emitter_step(emitter, 0.505));
        kd_particles p = kd_emitter_particles(emitter);
        for (uint32_t id = 100; id < 110; id++)
            EXPECT_NEAR(p.age[slot_of(p, id)], 1.505 - 0.01 * id, 1e-7);
        kd_emitter_stats stats = final_stats(emitter);
        EXPECT(stats.born == 20 && stats.dropped == 131);
    }
}

TEST(a_pool_of_rate_times_life_is_enough) {
    kd_emitter_def def = kd_emitter_default();
    def.capacity = 10;
    def.rate = 100;
    def.life = (kd_range){0.1f, 0.1f};
    for (int i = 0; i < FRAME_RATE_COUNT; i++)
        EXPECT(final_stats(played(&def, frame_rates[i], 3)).dropped == 0);
}

TEST(the_same_particles_live_however_time_is_cut) {
    kd_random random = {1};
    for (int trial = 0; trial < 24; trial++) {
        kd_emitter_def def = busy_def();
        def.seed = (uint64_t)trial;
        def.capacity = trial % 2 ? 1000 : 20 + 20 * trial;
        kd_emitter *whole = make(&def), *cut = make(&def);
        EXPECT_OK(kd_emitter_move_to(whole, (kd_vec3){12}));
        EXPECT_OK(kd_emitter_step(whole, 3));
        for (double t = 0; t < 3;) {
            double dt = fmin(3 - t, floor(kd_random_between(&random, 0, 100)) / 1024);
            t += dt;
            EXPECT_OK(kd_emitter_move_to(cut, (kd_vec3){(float)(4 * t)}));
            EXPECT_OK(kd_emitter_step(cut, dt));
        }
        kd_particles p = kd_emitter_particles(whole), q = kd_emitter_particles(cut);
        EXPECT(p.count == q.count && p.count > 10);
        for (int i = 0; i < p.count; i++) {
            int k = slot_of(q, p.id[i]);
            EXPECT(p.life[i] == q.life[k] && q.age[k] < q.life[k]);
            EXPECT_NEAR(p.age[i], q.age[k], 1e-6);
            EXPECT_NEAR(p.x[i], q.x[k], 1e-4);
            EXPECT_NEAR(p.vy[i], q.vy[k], 1e-4);
        }
        uint64_t dropped = final_stats(whole).dropped;
        EXPECT(final_stats(cut).dropped == dropped && (dropped == 0) == (trial % 2));
    }
}

TEST(counts_are_right_after_hours) {
    kd_emitter_def def = kd_emitter_default();
    def.prewarm = 30 * 3600;
    def.rate = 120;
    kd_emitter *emitter = make(&def);
    for (uint64_t frame = 1; frame <= 50000; frame++) {
        EXPECT_OK(kd_emitter_step(emitter, 1.0 / 60));
        EXPECT(kd_emitter_get_stats(emitter).born == UINT64_C(120) * 30 * 3600 + 2 * frame);
    }
    kd_emitter_destroy(emitter);
}

TEST(enormous_frames_and_rates_take_bounded_time) {
    const float lives[] = {1e-6f, 1, 1e9f};
    for (int i = 0; i < 6; i++) {
        kd_emitter_def def = busy_def();
        def.capacity = 50;
        def.rate = def.per_distance = 1e9;
        def.life.max = lives[i / 2];
        def.planes[0].normal.y = 1;
        def.plane_count = i % 2;
        def.max_substep = def.life.max;
        kd_emitter *emitter = make(&def);
        EXPECT_OK(kd_emitter_move_to(emitter, (kd_vec3){1e8f}));
        EXPECT_OK(kd_emitter_step(emitter, 1e8));
        kd_emitter_stats stats = final_stats(emitter);
        EXPECT_NEAR((double)(stats.born + stats.dropped), 2e17, 1e11);
    }
}

TEST(bursts_loop_and_a_stopped_emitter_finishes) {
    kd_emitter_def def = kd_emitter_default();
    def.rate = 0;
    def.duration = 0.5;
    def.bursts[def.burst_count++] = (kd_burst){0, 5};
    def.bursts[def.burst_count++] = (kd_burst){0.25, 2};
    EXPECT(final_stats(played(&def, 7, 2)).born == 7);
    def.loop = true;
    kd_emitter *emitter = played(&def, 7, 2);
    kd_emitter_stop(emitter);
    EXPECT(kd_emitter_get_stats(emitter).born == 28 && !kd_emitter_get_stats(emitter).finished);
    play(emitter, 60, 1);
    EXPECT(kd_emitter_get_stats(emitter).born == 28 && kd_emitter_get_stats(emitter).finished);
    kd_emitter_start(emitter);
    play(emitter, 10, 0.1);
    EXPECT_OK(kd_emitter_burst(emitter, 1000));
    kd_emitter_stats stats = final_stats(emitter);
    EXPECT(stats.alive == 1000 && stats.dropped == 5 && stats.emitting);
}

TEST(a_changing_rate_emits_its_integral) {
    kd_emitter_def def = kd_emitter_default();
    kd_emitter *emitter = make(&def);
    for (int frame = 0; frame < 603; frame++) {
        def.rate = 3 * (frame % 3);
        EXPECT_OK(kd_emitter_set_def(emitter, &def));
        EXPECT_OK(kd_emitter_step(emitter, 1.0 / 60));
    }
    EXPECT(final_stats(emitter).born == 31); // 30.15, and the first is at 0
}

TEST(a_large_pool_keeps_true_ages_and_deaths) {
    kd_emitter_def def = kd_emitter_default();
    def.capacity = 80000;
    def.rate = 36000;
    def.life = (kd_range){2, 2};
    def.speed = (kd_range){0, 1};
    def.prewarm = 2;
    kd_emitter *widest = played(&def, 60, 0.5);
    def.host = test_host(0);
    kd_emitter *scalar = played(&def, 60, 0.5);
    expect_same_bits(widest, scalar);
    kd_particles p = kd_emitter_particles(widest);
    EXPECT(p.count == 71999); // the one born at 0.5 s has just died
    for (int i = 0; i < p.count; i++)
        EXPECT_NEAR(p.age[i], 2.5 - p.id[i] / def.rate, 2e-6);
    kd_emitter_destroy(widest);
    kd_emitter_destroy(scalar);
}
