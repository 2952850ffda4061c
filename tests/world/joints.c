#include "tests/world/joints.h"

kd_world *sleepless_plane(void) {
    kd_world_def def = def_in(2);
    def.sleep = false;
    return make_world(def);
}

kd_joint_def joint_def(kd_joint_type type, kd_id a, kd_id b, float x, float y) {
    kd_joint_def def = kd_joint_default(type);
    def.a = a;
    def.b = b;
    def.anchor = (kd_vec3){x, y, 0};
    return def;
}

kd_id add_joint(kd_world *world, kd_joint_def def) {
    kd_id joint;
    EXPECT_OK(kd_world_add_joint(world, &def, &joint));
    return joint;
}

kd_joint_state state_of(const kd_world *world, kd_id joint) {
    kd_joint_state state;
    EXPECT_OK(kd_world_get_joint_state(world, joint, &state));
    return state;
}

void add_planks(kd_world *world, float y, kd_id *planks, int count) {
    for (int i = 0; i < count; i++) {
        kd_body_def def = box_def(((float)i + 0.5f) * PLANK, y, PLANK, 0.05f);
        def.mass = 1;
        def.filter.group = 1;
        planks[i] = add_body(world, def);
        add_joint(world, joint_def(KD_JOINT_HINGE, planks[i], i ? planks[i - 1] : 0, (float)i * PLANK, y));
    }
}
