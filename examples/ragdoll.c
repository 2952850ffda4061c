// A ragdoll is thrown across a floor, tumbles, and falls asleep.
#include <kickdrift/world.h>

#include <stdio.h>

static kd_status play(kd_world *world) {
    kd_collider_def ground = kd_collider_default();
    ground.shape = kd_shape_plane((kd_vec3){0, 1, 0});
    kd_status status = kd_world_add_collider(world, &ground, NULL);

    kd_ragdoll_def body = kd_ragdoll_default(); // or set body.pose to take over from an animation
    body.position = (kd_vec3){0, 0.5f, 0};
    body.velocity = (kd_vec3){4, 2, 0};
    body.spin = (kd_vec3){1, 2, -3};
    kd_id ragdoll = 0;
    if (status == KD_OK)
        status = kd_world_add_ragdoll(world, &body, &ragdoll);

    for (int frame = 0; status == KD_OK && frame < 600 && kd_world_get_stats(world).awake > 0; frame++)
        status = kd_world_step(world, 1.0 / 60);

    kd_pose bones[KD_RAGDOLL_JOINT_COUNT]; // a position and a rotation each, to skin a mesh with
    if (status == KD_OK)
        status = kd_world_get_ragdoll_bones(world, ragdoll, 1, bones);
    if (status != KD_OK)
        return status;

    printf("After %.1f s:\n", kd_world_get_stats(world).time);
    for (int joint = 0; joint < KD_RAGDOLL_JOINT_COUNT; joint++) {
        kd_vec3 at = bones[joint].position;
        printf("%-15s %6.2f %6.2f %6.2f\n", kd_ragdoll_joint_name((kd_ragdoll_joint)joint), at.x, at.y, at.z);
    }
    return KD_OK;
}

int main(void) {
    kd_world_def def = kd_world_default();
    kd_world *world;
    kd_status status = kd_world_create(&def, &world);
    if (status == KD_OK)
        status = play(world);
    if (status != KD_OK)
        fprintf(stderr, "%s\n", kd_status_message(status));
    kd_world_destroy(world);
    return status != KD_OK;
}
