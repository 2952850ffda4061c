// A pointer's velocity. A line through its recent path would give the velocity of 50 ms ago, so the fit is a
// parabola wherever there is enough path to support one.
#include "base/status.h"
#include "base/vec3.h"
#include "kickdrift/ballistic.h"

#define MILLISECOND UINT64_C(1000000)
#define WINDOW (100 * MILLISECOND)
#define PAUSE (50 * MILLISECOND)
#define KEPT_SPACING (4 * MILLISECOND)   // so that the ring spans the window at any rate of reports
#define FITTED_SPACING (2 * MILLISECOND) // closer reports tell more of delivery than of motion
#define SHORTEST_CURVE 0.025             // seconds of path
#define LAST_STRETCH 0.015               // seconds
#define RING (sizeof((kd_pointer *)0)->private_.times / sizeof(int64_t))

typedef struct kd_pointer_private reports;

// Right for any two timestamps in order, however far apart.
static uint64_t between(int64_t earlier, int64_t later) {
    return (uint64_t)later - (uint64_t)earlier;
}

static size_t slot(const reports *ring, size_t age) {
    return (ring->newest + RING - age) % RING;
}

kd_status kd_pointer_add(kd_pointer *pointer, int64_t time_ns, kd_vec3 position) {
    KD_REQUIRE(pointer, "the pointer is NULL");
    KD_REQUIRE(v3_is_finite(position), "position must be finite");
    reports *ring = &pointer->private_;
    int64_t last = ring->times[slot(ring, 0)];
    kd_vec3 was = ring->positions[slot(ring, 0)];
    bool replaces = false;
    if (ring->count == 0 || (time_ns < last ? between(time_ns, last) : between(last, time_ns)) > PAUSE) {
        ring->count = 0;
    } else {
        // Standing still is silence, whether or not it is reported: a release repeats the last position.
        if (time_ns < last || (position.x == was.x && position.y == was.y && position.z == was.z))
            return KD_OK;
        replaces =
            time_ns == last || (ring->count > 1 && between(ring->times[slot(ring, 1)], last) < KEPT_SPACING);
    }
    if (!replaces) {
        ring->newest = (uint32_t)((ring->newest + 1) % RING);
        ring->count += ring->count < RING;
    }
    ring->times[slot(ring, 0)] = time_ns;
    ring->positions[slot(ring, 0)] = position;
    return KD_OK;
}

// Newest first, and measured from the newest.
typedef struct path {
    double time[RING];
    kd_vec3 offset[RING];
    size_t count;
} path;

static path recent_path(const reports *ring) {
    path recent = {.count = 1};
    size_t newest = slot(ring, 0);
    uint64_t taken = 0;
    for (size_t i = 1; i < ring->count && i < RING; i++) {
        uint64_t age = between(ring->times[slot(ring, i)], ring->times[newest]);
        if (age > WINDOW || age < taken + FITTED_SPACING)
            continue;
        taken = age;
        recent.time[recent.count] = -1e-9 * (double)age;
        recent.offset[recent.count++] = v3_sub(ring->positions[slot(ring, i)], ring->positions[newest]);
    }
    return recent;
}

// The fit's slope at time 0, by the polynomials u and u^2 - skew u - variance, where u is the time from the
// mean. They are orthogonal over the samples, so each coefficient is a plain projection.
static kd_vec3 final_slope(const path *recent) {
    double count = (double)recent->count, mean = 0, squares = 0, cubes = 0;
    for (size_t i = 0; i < recent->count; i++)
        mean += recent->time[i] / count;
    for (size_t i = 0; i < recent->count; i++) {
        double u = recent->time[i] - mean;
        squares += u * u;
        cubes += u * u * u;
    }
    double skew = cubes / squares, bend[RING], bend_squares = 0;
    for (size_t i = 0; i < recent->count; i++) {
        double u = recent->time[i] - mean;
        bend[i] = u * (u - skew) - squares / count;
        bend_squares += bend[i] * bend[i];
    }
    bool curves = recent->count > 2 && -recent->time[recent->count - 1] >= SHORTEST_CURVE;
    double bend_weight = curves ? (-2 * mean - skew) / bend_squares : 0;
    kd_vec3 slope = {0};
    for (size_t i = 0; i < recent->count; i++) {
        double weight = (recent->time[i] - mean) / squares + bend_weight * bend[i];
        slope = v3_add_scaled(slope, (float)weight, recent->offset[i]);
    }
    return slope;
}

kd_vec3 kd_pointer_velocity(const kd_pointer *pointer, int64_t now_ns) {
    const kd_vec3 still = {0};
    if (!pointer)
        return still;
    const reports *ring = &pointer->private_;
    int64_t last = ring->times[slot(ring, 0)];
    path recent = recent_path(ring);
    if (recent.count < 2 || (now_ns > last && between(last, now_ns) > PAUSE))
        return still;

    // A parabola through a sudden stop ends by running backwards, which the pointer never did.
    size_t before = 1;
    while (before + 1 < recent.count && -recent.time[before] < LAST_STRETCH)
        before++;
    kd_vec3 velocity = final_slope(&recent);
    return v3_is_finite(velocity) && v3_dot(velocity, recent.offset[before]) < 0 ? velocity : still;
}
