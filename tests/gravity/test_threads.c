#include "tests/gravity/swarm.h"

static swarm bodies;

// The accelerations, then the energy.
static void compute(kd_host host, double *results) {
    kd_gravity *gravity = swarm_gravity(&bodies, host);
    EXPECT_OK(kd_gravity_accelerations(gravity, bodies.position, results));
    EXPECT_OK(kd_gravity_energy(gravity, &bodies.state, results + bodies.state.count));
    kd_gravity_destroy(gravity);
}

static void run_backward(kd_task_fn *task, int count, void *context, void *loops) {
    ++*(int *)loops;
    while (count-- > 0)
        task(count, context);
}

TEST(every_host_gives_the_same_bits) {
    static const size_t counts[] = {3, 13, 66, 333, 701};
    static double want[3 * SWARM_CAPACITY], got[3 * SWARM_CAPACITY];
    int loops = 0;
    for (size_t c = 0; c < 2 * KD_COUNT_OF(counts); c++) {
        swarm_fill(&bodies, counts[c / 2], c % 2 ? 0.3 : 0, c % 2 ? 0.2 : 0);
        size_t bytes = (bodies.state.count + 1) * sizeof(double);
        compute((kd_host){.threads = 5, .jobs = {run_backward, &loops}}, want);
        for (int host = 0; host < TEST_HOST_COUNT; host++) {
            compute(test_host(host), got);
            EXPECT_THAT(same_bits(got, want, bytes), "host %d differs for %zu bodies", host, counts[c / 2]);
        }
    }
    EXPECT(loops > 0);
}
