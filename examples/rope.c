// A wrecking ball on a light rope, drawn at 144 Hz and stepped at 60.
#include <kickdrift/clock.h>
#include <kickdrift/world.h>

#include <stdio.h>

static kd_status swing(kd_world *world) {
    kd_rope_def def = kd_rope_default();
    def.to = (kd_vec3){5, 0};
    def.end_mass = 500;
    def.pins = (const int[]){0};
    def.pin_count = 1;
    kd_id rope;
    const kd_id *particles;
    kd_status status = kd_world_add_rope(world, &def, &rope);
    if (status == KD_OK)
        status = kd_world_members(world, rope, &particles, NULL);

    kd_clock clock = kd_clock_fixed(60);
    for (int64_t frame = 0; frame <= 432 && status == KD_OK; frame++) {
        int64_t now = frame * 1000000000 / 144; // a game would ask the system
        for (int n = kd_clock_tick(&clock, now); n > 0 && status == KD_OK; n--)
            status = kd_world_step(world, kd_clock_dt(&clock));

        kd_pose ball;
        if (status == KD_OK)
            status = kd_world_get_pose(world, particles[def.links], kd_clock_alpha(&clock), &ball);
        if (status == KD_OK && frame % 48 == 0)
            printf("the ball is at %6.3f, %6.3f\n", ball.position.x, ball.position.y);
    }
    return status;
}

int main(void) {
    kd_world_def def = kd_world_default();
    def.dimensions = 2;
    kd_world *world;
    kd_status status = kd_world_create(&def, &world);
    if (status == KD_OK)
        status = swing(world);
    if (status != KD_OK)
        fprintf(stderr, "%s\n", kd_status_message(status));
    kd_world_destroy(world);
    return status != KD_OK;
}
