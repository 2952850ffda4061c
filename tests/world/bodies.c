#include "tests/world/bodies.h"

kd_body_def body_def(kd_shape shape, float x, float y) {
    kd_body_def def = kd_body_default();
    def.shape = shape;
    def.position = (kd_vec3){x, y, 0};
    return def;
}

kd_body_def box_def(float x, float y, float width, float height) {
    return body_def(kd_shape_box((kd_vec3){width, height, 0}), x, y);
}

kd_id add_body(kd_world *world, kd_body_def def) {
    kd_id id;
    EXPECT_OK(kd_world_add_body(world, &def, &id));
    return id;
}

kd_id add_box(kd_world *world, float x, float y, float width, float height) {
    return add_body(world, box_def(x, y, width, height));
}

kd_id add_disc(kd_world *world, float x, float y, float radius) {
    return add_body(world, body_def(kd_shape_sphere(radius), x, y));
}

kd_id add_floor(kd_world *world) {
    return put_floor(world);
}

kd_mass_properties mass_of(const kd_world *world, kd_id body) {
    kd_mass_properties properties;
    EXPECT_OK(kd_world_get_mass_properties(world, body, &properties));
    return properties;
}

kd_vec3 point_on(const kd_world *world, kd_id body, float x, float y) {
    kd_vec3 point;
    EXPECT_OK(kd_world_point_from_local(world, body, (kd_vec3){x, y, 0}, &point));
    return point;
}
