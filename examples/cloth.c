// A flag in the wind, and the buffers that a renderer would draw it from.
#include <kickdrift/world.h>

#include <stdio.h>

#define COLUMNS 24
#define ROWS 16
#define VERTICES (COLUMNS * ROWS)
#define TRIANGLES (2 * (COLUMNS - 1) * (ROWS - 1))

static kd_status fly_flag(kd_world *world) {
    int pole[ROWS];
    for (int row = 0; row < ROWS; row++)
        pole[row] = row * COLUMNS;

    kd_cloth_def def = kd_cloth_default();
    def.u = (kd_vec3){1.5f, 0, 0};
    def.v = (kd_vec3){0, -1, 0};
    def.resolution[0] = COLUMNS;
    def.resolution[1] = ROWS;
    def.pins = pole;
    def.pin_count = ROWS;
    def.particle_mass = 0.3f / VERTICES;
    def.air_drag = def.air_lift = 0.7f;

    static kd_vec3 positions[VERTICES], normals[VERTICES];
    static uint32_t indices[3 * TRIANGLES];
    kd_id flag;
    int triangles;
    kd_status status = kd_world_add_cloth(world, &def, &flag);
    if (!status) // Read them again whenever a link breaks.
        status = kd_world_get_triangles(world, flag, indices, TRIANGLES, &triangles);

    for (int frame = 1; frame <= 180 && !status; frame++) {
        status = kd_world_step(world, 1.0 / 60);
        if (!status)
            status = kd_world_get_vertices(world, flag, 1, positions, normals, VERTICES);
        kd_vec3 tip = positions[COLUMNS - 1];
        if (!status && frame % 20 == 0)
            printf("%d triangles, with the tip at (%.2f, %.2f, %.2f)\n", triangles, tip.x, tip.y, tip.z);
    }
    return status;
}

int main(void) {
    kd_world_def def = kd_world_default();
    def.wind = (kd_vec3){10, 0, 1};
    kd_world *world;
    kd_status status = kd_world_create(&def, &world);
    if (!status)
        status = fly_flag(world);
    if (status)
        fprintf(stderr, "%s\n", kd_status_message(status));
    kd_world_destroy(world);
    return status ? 1 : 0;
}
