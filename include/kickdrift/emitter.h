// Particle effects that look the same at any frame rate. A particle is born at its own moment within the
// frame, where the emitter then was, and its random draws depend only on the seed and its birth number.
//
// Lengths are in any one unit and times in seconds. No number may be larger than 1e9 in size. All memory,
// 44 bytes a particle, is taken at creation.
#ifndef KICKDRIFT_EMITTER_H
#define KICKDRIFT_EMITTER_H

#include "base.h"
#include "vector.h"

KD_BEGIN_API

#define KD_EMITTER_MAX_BURSTS 8
#define KD_EMITTER_MAX_ATTRACTORS 8
#define KD_EMITTER_MAX_PLANES 8
#define KD_EMITTER_MAX_KEYS 8

typedef struct kd_emitter kd_emitter;

/// Each particle draws its own value, evenly from min to max.
typedef struct kd_range {
    float min, max;
} kd_range;

typedef struct kd_color {
    float r, g, b, a;
} kd_color;

/// Where particles start, and which way their `speed` takes them.
typedef enum kd_source {
    KD_SOURCE_POINT,  ///< From the emitter, in all directions.
    KD_SOURCE_BOX,    ///< From within `half_size` of it on each axis, along `direction`.
    KD_SOURCE_SPHERE, ///< From within `radius` of it, outwards.
    KD_SOURCE_CONE,   ///< From a disc of `radius` that faces `direction`, and within `cone_angle` of that.
} kd_source;

typedef struct kd_burst {
    double time; ///< Since the start, or since the start of each loop. From 0 to less than `duration`.
    int count;
} kd_burst;

/// Pulls with strength r / (r^2 + radius^2)^1.5 at a distance r: an inverse square with a soft core.
typedef struct kd_attractor {
    kd_vec3 position;
    float strength; ///< Negative repels.
    float radius;   ///< At least 1e-6.
} kd_attractor;

/// A wall that is solid on the far side. A particle born behind it is moved onto it.
typedef struct kd_bounce_plane {
    kd_vec3 point;
    kd_vec3 normal;    ///< Towards the open side, of any length but 0.
    float restitution; ///< The share of the approach speed that is given back, 0 to 1.
    float friction;    ///< Coulomb's coefficient, 0 or more.
} kd_bounce_plane;

/// How particles look at one point of their lives. Between keys they blend linearly.
typedef struct kd_life_key {
    float at;   ///< From 0 at birth to 1 at death, and no less than the key before.
    float size; ///< Multiplies the particle's own size.
    kd_color color;
} kd_life_key;

/// Particles as arrays of `count` items. Their order changes from one step to the next.
typedef struct kd_particles {
    int count;
    const float *x, *y, *z;
    const float *vx, *vy, *vz;
    const float *age, *life; ///< A particle dies when its age reaches its life.
    const uint32_t *id;      ///< The birth number from 0, modulo 2^32. Dropped births use up numbers too.
} kd_particles;

/// Adds your accelerations to ax, ay and az, which start at 0. It is called many times a step, each time
/// for some of the particles, as they are in the middle of a substep. It must not call into the emitter.
typedef void kd_emitter_force_fn(const kd_particles *particles, double time, float *ax, float *ay, float *az,
                                 void *user);

/// Start from kd_emitter_default(). A field is 0 unless its default is given.
typedef struct kd_emitter_def {
    // Read only at creation. kd_emitter_set_def refuses another capacity or seed, and ignores the rest.
    int capacity;     ///< The most particles alive at once, at least 1. Default 1000.
    uint64_t seed;    ///< Any number.
    kd_vec3 position; ///< Where the emitter begins.
    double prewarm;   ///< Begin as if this long had already passed.
    kd_host host;     ///< Steps stay on the calling thread, whatever `threads` is.

    // Read at creation and by kd_emitter_start.
    double duration; ///< How long it emits. Default INFINITY.
    bool loop;       ///< Emit without end, and repeat the bursts once each `duration`.
    kd_burst bursts[KD_EMITTER_MAX_BURSTS];
    int burst_count;

    // Births.
    double rate;         ///< Births a second, the first at the start. Default 10.
    double per_distance; ///< Births for each unit that the emitter travels, the first as it sets off.
    int dimensions;      ///< 3, the default, or 2 for sources that lie in the xy plane.
    kd_source source;
    kd_vec3 half_size;
    float radius;
    kd_vec3 direction;      ///< Of any length but 0. Default (0, 1, 0).
    float cone_angle;       ///< From the axis to the side, 0 to pi radians. Default 0.4.
    kd_range life;          ///< From 0, with a max of at least 1e-6. Default 1 to 1.
    kd_range speed;         ///< In the direction that the source gives.
    kd_vec3 velocity;       ///< Added to every particle's.
    float inherit_velocity; ///< The share of the emitter's own velocity that is added as well.

    // a = gravity + drag (wind - v), solved exactly.
    kd_vec3 gravity;
    float drag; ///< Per second, 0 or more.
    kd_vec3 wind;

    // With any of these, a step is cut into substeps. The error is of second order in the substep, or of
    // first order for sliding and for a `force` that depends on velocity.
    kd_attractor attractors[KD_EMITTER_MAX_ATTRACTORS];
    int attractor_count;
    kd_bounce_plane planes[KD_EMITTER_MAX_PLANES];
    int plane_count;
    kd_emitter_force_fn *force;
    void *user;
    double max_substep; ///< Default 1/120. Substeps are longer only if a step would need over 10,000.

    // Looks, for kd_emitter_get_vertices. A change shows at once in the particles that are alive.
    kd_range size;     ///< Default 1 to 1.
    kd_range rotation; ///< At birth, in radians.
    kd_range spin;     ///< Radians a second.
    kd_life_key keys[KD_EMITTER_MAX_KEYS];
    int key_count; ///< With none, particles are white and keep their size.
} kd_emitter_def;

KD_API kd_emitter_def kd_emitter_default(void);

/// The emitter starts at once. On failure `*emitter` is NULL.
KD_API kd_status kd_emitter_create(const kd_emitter_def *def, kd_emitter **emitter);

/// Takes NULL.
KD_API void kd_emitter_destroy(kd_emitter *emitter);

/// Advances by dt, 0 or more, up to a total of 1e9 seconds. Zero changes nothing. A birth that is due just as
/// the step ends belongs to the next. One that finds the pool full is dropped, and never made up for.
/// However large dt or the rate, the work is bounded: in a frame of many lifetimes and many poolfuls, the
/// early births are counted as born without being tried.
/// KD_CODE_NOT_FINITE means that the step was completed, less the particles that `force` made non-finite.
KD_API kd_status kd_emitter_step(kd_emitter *emitter, double dt);

/// During the next step the emitter travels to `position`, in a straight line at a steady speed.
KD_API kd_status kd_emitter_move_to(kd_emitter *emitter, kd_vec3 position);

/// Puts the emitter at `position` now, with no trail and no velocity to inherit.
KD_API kd_status kd_emitter_teleport(kd_emitter *emitter, kd_vec3 position);

/// Gives birth to `count` particles now, even if the emitter is stopped. They inherit the velocity that it
/// had in the last step.
KD_API kd_status kd_emitter_burst(kd_emitter *emitter, int count);

/// Stops emitting, and lets the living finish.
KD_API void kd_emitter_stop(kd_emitter *emitter);

/// Begins the duration and the bursts afresh. The living stay.
KD_API void kd_emitter_start(kd_emitter *emitter);

/// To change a running emitter, get its def, edit that and set it. A new rate carries on from the fraction of
/// a birth that the old one had reached.
KD_API kd_emitter_def kd_emitter_get_def(const kd_emitter *emitter);
KD_API kd_status kd_emitter_set_def(kd_emitter *emitter, const kd_emitter_def *def);

/// The living particles. The arrays never move; their contents hold until the next step or burst.
KD_API kd_particles kd_emitter_particles(const kd_emitter *emitter);

typedef struct kd_emitter_vertex {
    kd_vec3 position;
    float rotation, size;
    kd_color color;
} kd_emitter_vertex;

/// A vertex for each living particle, in the order of the arrays. Writes up to `room`, and sets `count` to
/// how many there are, which is never more than the capacity.
KD_API kd_status kd_emitter_get_vertices(const kd_emitter *emitter, kd_emitter_vertex *vertices, int room,
                                         int *count);

typedef struct kd_emitter_stats {
    double time; ///< Since creation, with the prewarm.
    int alive;
    uint64_t born;    ///< So far, dead or alive.
    uint64_t dropped; ///< Births that found the pool full.
    bool emitting;    ///< Neither stopped nor past its duration.
    bool finished;    ///< Not emitting, and none alive.
} kd_emitter_stats;

KD_API kd_emitter_stats kd_emitter_get_stats(const kd_emitter *emitter);

KD_END_API

#endif
