// How the game plays. Whatever acts on the world does so once a step, so it is the same on any display.
#include "game.h"

#include <math.h>

#define GROUND_GRIP 40.0f // m/s^2
#define AIR_GRIP 10.0f
#define SWING_GRIP 2.0f
#define REACH 0.3f

// A ball a little thinner than the hero, so that it misses walls, is cast down to just below its feet.
static kd_status find_ground(const game *play, kd_vec3 feet, bool *found) {
    kd_query query = kd_query_default();
    query.mask = SOLID;
    kd_vec3 from = {feet.x, feet.y + HERO_RADIUS}, to = {feet.x, from.y - 0.05f};
    kd_hit hit;
    TRY(kd_world_cast_ray(play->world, from, to, HERO_RADIUS - 0.02f, &query, &hit));
    *found = hit.id && hit.normal.y > 0.7f; // no steeper than 45 degrees
    return KD_OK;
}

// A force, and not a set velocity, so that crates and the rope can push back.
static kd_status run(const game *play, kd_vec3 velocity, bool on_ground, float dt) {
    float wanted = (play->input.run * RUN_SPEED - velocity.x) / dt;
    float grip = on_ground ? GROUND_GRIP : fabsf(play->input.run) * (play->held ? SWING_GRIP : AIR_GRIP);
    kd_vec3 force = {HERO_MASS * fmaxf(-grip, fminf(grip, wanted))};
    if (velocity.y > 0 && !on_ground && !play->held && !play->input.jump)
        force.y = -HERO_MASS * GRAVITY; // twice the gravity cuts a jump short
    return kd_world_apply_force(play->world, play->hero, force);
}

static kd_status jump(game *play, kd_vec3 velocity) {
    play->jump_wish = 0;
    TRY(kd_jump_speed(JUMP_HEIGHT, GRAVITY, 0, &velocity.y));
    return kd_world_set_velocity(play->world, play->hero, velocity);
}

static kd_status take_hold(game *play, kd_vec3 feet) {
    kd_query query = kd_query_default();
    query.mask = ROPE;
    query.kinds = KD_KIND_BIT(KD_KIND_PARTICLE);
    kd_hit knot;
    TRY(kd_world_nearest(play->world, (kd_vec3){feet.x, feet.y + HERO_HEIGHT}, REACH, &query, &knot));
    play->held = knot.id;
    return knot.id ? kd_world_attach(play->world, knot.id, play->hero) : KD_OK;
}

static kd_status let_go(game *play) {
    TRY(kd_world_detach(play->world, play->held));
    play->held = 0;
    return KD_OK;
}

static kd_status steer(game *play, double dt) {
    kd_motion hero;
    bool on_ground;
    TRY(kd_world_get_motion(play->world, play->hero, &hero));
    if (hero.position.y < -10) {
        TRY(kd_world_set_velocity(play->world, play->hero, (kd_vec3){0}));
        return kd_world_teleport(play->world, play->hero, (kd_vec3){0, 2});
    }
    TRY(find_ground(play, hero.position, &on_ground));
    if (play->input.hold != (play->held != 0))
        TRY(play->held ? let_go(play) : take_hold(play, hero.position));
    if (on_ground && play->jump_wish > 0)
        TRY(jump(play, hero.velocity));
    play->jump_wish -= dt;
    return run(play, hero.velocity, on_ground, (float)dt);
}

static kd_status strike_sparks(const game *play) {
    int count;
    const kd_world_event *events = kd_world_events(play->world, &count);
    for (int i = 0; i < count; i++) {
        if (events[i].type != KD_EVENT_TOUCH || events[i].speed < 3)
            continue;
        TRY(kd_emitter_teleport(play->sparks, events[i].point));
        TRY(kd_emitter_burst(play->sparks, (int)(4 * events[i].speed)));
    }
    return KD_OK;
}

kd_status game_frame(game *play, controls input, double now) {
    // A press is kept for a moment: this frame may have no step, or the hero may be just about to land.
    if (input.jump && !play->input.jump)
        play->jump_wish = 0.1;
    play->input = input;
    for (int steps = kd_clock_tick_seconds(&play->clock, now); steps > 0; steps--) {
        TRY(steer(play, kd_clock_dt(&play->clock)));
        TRY(kd_world_step(play->world, kd_clock_dt(&play->clock)));
        TRY(strike_sparks(play));
    }

    // The camera follows the hero as it is drawn. Its stepped position would judder.
    kd_pose drawn;
    TRY(kd_world_get_pose(play->world, play->hero, kd_clock_alpha(&play->clock), &drawn));
    TRY(kd_spring_vec3_follow(&play->camera, drawn.position, kd_clock_frame_dt(&play->clock)));
    return kd_emitter_step(play->sparks, kd_clock_frame_dt(&play->clock));
}
