#include "tests/gravity/swarm.h"

#include <string.h>

#define COUNT 3001
#define CHECK_EVERY 17

typedef enum shape {
    CUBE,
    PLUMMER,
    CLUMPS,
    DISC,
    LATTICE,
    OUTLIER,
    COINCIDENT,
    SHAPE_COUNT
} shape;

static swarm bodies;
static double found[3 * COUNT], again[3 * COUNT];

// Moves a point from the cube of side 4.
static void reshape(shape kind, size_t i, double *at, kd_random *random) {
    double length = sqrt(at[0] * at[0] + at[1] * at[1] + at[2] * at[2]);
    double radius = 1 / sqrt(pow(kd_random_between(random, 1e-9, 0.999), -2.0 / 3) - 1);
    size_t site[3] = {i % 15, i / 15 % 15, i / 225};
    for (size_t axis = 0; axis < 3; axis++) {
        if (kind == PLUMMER)
            at[axis] *= radius / length;
        if (kind == CLUMPS)
            at[axis] = sin((double)(i % 11 * (axis + 1))) + at[axis] * radius * 0.002 * (double)(1 + i % 11);
        if (kind == DISC)
            at[axis] *= axis == 2 ? 0 : radius;
        if (kind == LATTICE)
            at[axis] = (double)site[axis] + 0.01 * at[axis];
        if (kind == OUTLIER && i == 0)
            at[axis] *= 1e60;
        if (kind == COINCIDENT && i % 3 == 0)
            at[axis] = 0.3;
    }
}

static void fill(shape kind, size_t count, double error, double odd_share) {
    swarm_fill(&bodies, count, odd_share, odd_share);
    kd_random random = {7};
    for (size_t i = 0; i < count; i++)
        reshape(kind, i, bodies.position + 3 * i, &random);
    bodies.def.softening = kind == COINCIDENT ? 0.01 : 0;
    bodies.def.forces = KD_FORCES_TREE;
    bodies.def.force_error = error;
}

static void accelerate(kd_host host, double *acceleration) {
    kd_gravity *gravity = swarm_gravity(&bodies, host);
    EXPECT_OK(kd_gravity_accelerations(gravity, bodies.position, acceleration));
    kd_gravity_destroy(gravity);
}

static double rms_error(size_t every) {
    accelerate((kd_host){0}, found);
    double sum = 0, checked = 0;
    for (size_t i = 0; i < bodies.def.count; i += every) {
        double exact[3], *a = found + 3 * i;
        swarm_acceleration(&bodies, i, exact);
        double miss = hypot(hypot(a[0] - exact[0], a[1] - exact[1]), a[2] - exact[2]);
        sum += miss == 0 ? 0 : pow(miss / hypot(hypot(exact[0], exact[1]), exact[2]), 2);
        checked++;
    }
    return sqrt(sum / checked);
}

TEST(the_error_asked_for_is_met_on_every_shape) {
    const double asked[] = {1e-2, 2e-3, 1e-4, 1e-6};
    for (shape kind = CUBE; kind < SHAPE_COUNT; kind++) {
        for (size_t i = 0; i < KD_COUNT_OF(asked); i++) {
            fill(kind, COUNT, asked[i], 0);
            double error = rms_error(CHECK_EVERY);
            EXPECT_THAT(error <= asked[i], "shape %d: asked for %g and got %g", (int)kind, asked[i], error);
        }
    }
}

TEST(fixed_and_massless_bodies_play_their_parts_in_force_and_energy) {
    for (size_t count = 1; count < 1000; count += 1 + count / 2) {
        fill(PLUMMER, count, 1e-4, count > 9 ? 0.3 : 0);
        bodies.def.softening = count % 2 ? 0.05 : 0;
        EXPECT(rms_error(1) <= 1e-4);
        double energy, exact, scale = swarm_energy(&bodies, false, &exact);
        kd_gravity *gravity = swarm_gravity(&bodies, (kd_host){0});
        EXPECT_OK(kd_gravity_energy(gravity, &bodies.state, &energy));
        EXPECT_NEAR(energy, exact, 1e-5 * scale);
        kd_gravity_destroy(gravity);
    }
}

TEST(momentum_is_kept_to_rounding) {
    fill(CLUMPS, COUNT, 1e-2, 0);
    accelerate((kd_host){0}, found);
    for (size_t axis = 0; axis < 3; axis++) {
        double sum = 0, scale = 0;
        for (size_t i = 0; i < COUNT; i++) {
            sum += bodies.mass[i] * found[3 * i + axis];
            scale += fabs(bodies.mass[i] * found[3 * i + axis]);
        }
        EXPECT_NEAR(sum, 0, 1e-14 * scale);
    }
}

TEST(the_bits_depend_on_neither_the_host_nor_earlier_calls) {
    fill(PLUMMER, COUNT, 2e-3, 0.1);
    accelerate(test_host(0), found);
    for (int host = 1; host < TEST_HOST_COUNT; host++) {
        kd_gravity *gravity = swarm_gravity(&bodies, test_host(host));
        EXPECT_OK(kd_gravity_accelerations(gravity, bodies.velocity, again));
        EXPECT_OK(kd_gravity_accelerations(gravity, bodies.position, again));
        EXPECT(same_bits(found, again, sizeof found));
        kd_gravity_destroy(gravity);
    }
}

TEST(memory_is_bounded_and_each_refusal_is_survived) {
    fill(CUBE, SWARM_CAPACITY, 2e-3, 0);
    kd_gravity *gravity = NULL;
    for (long refuse = 1; !gravity; refuse++) {
        test_heap heap = {.refuse = refuse};
        bodies.def.host.allocator = test_heap_allocator(&heap);
        EXPECT(!kd_gravity_create(&bodies.def, &gravity) == (heap.allocations < refuse));
        EXPECT(heap.peak_bytes <= (size_t)300 * SWARM_CAPACITY);
        kd_gravity_destroy(gravity);
        EXPECT(heap.live == 0);
    }
}

TEST(bad_input_is_named) {
    fill(CUBE, 100, 0, 0);
    kd_gravity *gravity;
    EXPECT_FAILURE(kd_gravity_create(&bodies.def, &gravity), KD_CODE_INVALID, "def.force_error");
    bodies.def.force_error = 1e-3;
    gravity = swarm_gravity(&bodies, (kd_host){0});
    bodies.position[40] = NAN;
    double energy;
    EXPECT_FAILURE(kd_gravity_accelerations(gravity, bodies.position, found), KD_CODE_NOT_FINITE, "position");
    EXPECT_FAILURE(kd_gravity_energy(gravity, &bodies.state, &energy), KD_CODE_NOT_FINITE, "energy");
    kd_gravity_destroy(gravity);
}
