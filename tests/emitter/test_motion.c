#include "effects.h"

static kd_emitter_def one_particle(kd_vec3 position, kd_vec3 velocity) {
    kd_emitter_def def = kd_emitter_default();
    def.rate = 0.01;
    def.life = (kd_range){50, 50};
    def.position = position;
    def.velocity = velocity;
    return def;
}

// Where the first particle is after some whole seconds.
static kd_vec3 position_after(const kd_emitter_def *def, int fps, int seconds) {
    kd_emitter *emitter = played(def, fps, seconds);
    kd_particles p = kd_emitter_particles(emitter);
    int slot = slot_of(p, 0);
    kd_vec3 position = {p.x[slot], p.y[slot], p.z[slot]};
    kd_emitter_destroy(emitter);
    return position;
}

TEST(gravity_drag_and_wind_are_exact) {
    kd_emitter_def def = one_particle((kd_vec3){0}, (kd_vec3){10});
    def.gravity.y = -10;
    def.drag = 2;
    def.wind.z = 3;
    double reach = (1 - exp(-2)) / 2;
    for (int i = 0; i < FRAME_RATE_COUNT; i++) {
        kd_vec3 end = position_after(&def, frame_rates[i], 1);
        EXPECT_NEAR(end.x, 10 * reach, 3e-5);
        EXPECT_NEAR(end.y, -5 * (1 - reach), 3e-5);
        EXPECT_NEAR(end.z, 3 * (1 - reach), 3e-5);
    }
}

TEST(a_ball_bounces_on_time_and_comes_to_rest) {
    kd_emitter_def def = one_particle((kd_vec3){0, 3.2f}, (kd_vec3){0});
    def.gravity.y = -10;
    def.planes[def.plane_count++] = (kd_bounce_plane){.normal = {0, 2}, .restitution = 0.5f};
    for (int i = 0; i < FRAME_RATE_COUNT; i++) {
        // It lands at 0.8 s, leaves at 4 m/s, and has made all its bounces by 2.4 s.
        EXPECT_NEAR(position_after(&def, frame_rates[i], 1).y, 4 * 0.2 - 5 * 0.04, 1e-4);
        EXPECT_NEAR(position_after(&def, frame_rates[i], 3).y, 0, 1e-6);
    }
}

TEST(friction_stops_a_slide_where_coulomb_says) {
    kd_emitter_def def = one_particle((kd_vec3){0}, (kd_vec3){5});
    def.gravity.y = -10;
    def.planes[def.plane_count++] =
        (kd_bounce_plane){.normal = {0, 1}, .restitution = 0.5f, .friction = 0.5f};
    for (int i = 0; i < FRAME_RATE_COUNT; i++)
        EXPECT_NEAR(position_after(&def, frame_rates[i], 2).x, 2.5, 0.025);
}

TEST(nothing_leaks_from_a_corner) {
    kd_emitter_def def = busy_def();
    def.planes[def.plane_count++] = (kd_bounce_plane){{0, -1}, {1, 1}, 0.8f, 0.1f};
    def.planes[def.plane_count++] = (kd_bounce_plane){{0, -1}, {-1, 1}, 0, 0};
    kd_emitter *emitter = played(&def, 30, 2);
    kd_particles p = kd_emitter_particles(emitter);
    for (int i = 0; i < p.count; i++)
        EXPECT(p.y[i] + 1 >= fabsf(p.x[i]) - 1e-5f);
    EXPECT(final_stats(emitter).alive > 100);
}

TEST(an_attractor_holds_a_circular_orbit) {
    kd_emitter_def def = one_particle((kd_vec3){1}, (kd_vec3){0, 1});
    def.attractors[def.attractor_count++] = (kd_attractor){.strength = powf(1.25f, 1.5f), .radius = 0.5f};
    for (int i = 0; i < FRAME_RATE_COUNT; i++) {
        kd_vec3 end = position_after(&def, frame_rates[i], 3);
        EXPECT_NEAR(end.x, cos(3), 1e-4);
        EXPECT_NEAR(end.y, sin(3), 1e-4);
    }
}

static void spring_and_ramps(const kd_particles *p, double time, float *ax, float *ay, float *az,
                             void *stiffness) {
    for (int i = 0; i < p->count; i++) {
        ax[i] -= *(float *)stiffness * p->x[i];
        ay[i] += (float)time;
        az[i] += p->age[i];
    }
}

TEST(a_force_acts_on_each_particle_from_its_birth) {
    kd_emitter_def def = one_particle((kd_vec3){1}, (kd_vec3){0});
    def.rate = 333;
    def.force = spring_and_ramps;
    def.user = &(float){4};
    kd_emitter *emitter = played(&def, 7, 1);
    kd_particles p = kd_emitter_particles(emitter);
    for (int i = 0; i < p.count; i++) {
        double birth = p.id[i] / 333.0, age = 1 - birth;
        EXPECT_NEAR(p.x[i], cos(2 * age), 1e-4);
        EXPECT_NEAR(p.vy[i], (1 - birth * birth) / 2, 1e-5);
        EXPECT_NEAR(p.vz[i], age * age / 2, 1e-5);
    }
    *(float *)def.user = NAN;
    EXPECT_FAILURE(kd_emitter_step(emitter, 0.1), KD_CODE_NOT_FINITE, "force");
    EXPECT(final_stats(emitter).alive == 0);
}

typedef struct moments {
    double square_offset, rise;
} moments;

static moments sample_source(kd_source source, int dimensions) {
    kd_emitter_def def = kd_emitter_default();
    def.capacity = 20000;
    def.source = source;
    def.dimensions = dimensions;
    def.radius = 1;
    def.half_size = (kd_vec3){1, 1, 1};
    def.cone_angle = 1;
    def.speed = (kd_range){1, 1};
    kd_emitter *emitter = make(&def);
    EXPECT_OK(kd_emitter_burst(emitter, def.capacity));
    kd_particles p = kd_emitter_particles(emitter);
    moments mean = {0};
    for (int i = 0; i < p.count; i++) {
        EXPECT_NEAR(p.vx[i] * p.vx[i] + p.vy[i] * p.vy[i] + p.vz[i] * p.vz[i], 1, 1e-5);
        EXPECT(dimensions == 3 || (p.z[i] == 0 && p.vz[i] == 0));
        EXPECT(source != KD_SOURCE_CONE || p.vy[i] >= cos(1) - 1e-6);
        mean.square_offset += (p.x[i] * p.x[i] + p.y[i] * p.y[i] + p.z[i] * p.z[i]) / (double)p.count;
        mean.rise += p.vy[i] / (double)p.count;
    }
    kd_emitter_destroy(emitter);
    return mean;
}

TEST(sources_are_filled_evenly) {
    const moments exact[][2] = {
        [KD_SOURCE_POINT] = {{0, 0}, {0, 0}},
        [KD_SOURCE_BOX] = {{2.0 / 3, 1}, {1, 1}},
        [KD_SOURCE_SPHERE] = {{0.5, 0}, {0.6, 0}},
        [KD_SOURCE_CONE] = {{1.0 / 3, sin(1)}, {0.5, (1 + cos(1)) / 2}},
    };
    for (int i = 0; i < 8; i++) {
        moments mean = sample_source((kd_source)(i / 2), 2 + i % 2);
        EXPECT_NEAR(mean.square_offset, exact[i / 2][i % 2].square_offset, 0.015);
        EXPECT_NEAR(mean.rise, exact[i / 2][i % 2].rise, 0.015);
    }
}

TEST(particles_inherit_the_emitters_velocity) {
    kd_emitter_def def = one_particle((kd_vec3){0}, (kd_vec3){1});
    def.inherit_velocity = 0.5f;
    kd_emitter *emitter = make(&def);
    EXPECT_OK(kd_emitter_move_to(emitter, (kd_vec3){2}));
    play(emitter, 4, 0.25);
    EXPECT(kd_emitter_particles(emitter).vx[0] == 5);
    kd_emitter_destroy(emitter);
}

TEST(vertices_follow_the_keys) {
    kd_emitter_def def = kd_emitter_default();
    def.rate = 100;
    def.velocity.z = 1;
    def.size = (kd_range){2, 2};
    def.spin = (kd_range){3, 3};
    def.keys[def.key_count++] = (kd_life_key){0.25f, 1, {1, 0, 0, 1}};
    def.keys[def.key_count++] = (kd_life_key){0.75f, 3, {0, 0, 1, 0}};
    kd_emitter *emitter = played(&def, 60, 2);
    kd_emitter_vertex vertices[90];
    int count;
    EXPECT_FAILURE(kd_emitter_get_vertices(emitter, NULL, 90, &count), KD_CODE_INVALID, "room");
    EXPECT_OK(kd_emitter_get_vertices(emitter, vertices, 90, &count));
    EXPECT(count > 90 && count == kd_emitter_particles(emitter).count);
    for (int i = 0; i < 90; i++) {
        double age = kd_emitter_particles(emitter).age[i], blend = fmin(1, fmax(0, 2 * age - 0.5));
        EXPECT_NEAR(vertices[i].position.z, age, 1e-5);
        EXPECT_NEAR(vertices[i].rotation, 3 * age, 1e-5);
        EXPECT_NEAR(vertices[i].size, 2 + 4 * blend, 1e-5);
        EXPECT_NEAR(vertices[i].color.b, blend, 1e-5);
        EXPECT_NEAR(vertices[i].color.a, 1 - blend, 1e-5);
    }
    kd_emitter_destroy(emitter);
}
