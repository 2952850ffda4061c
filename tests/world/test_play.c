// Grabs, explosions and cuts.
#include "tests/world/playground.h"

static float distance_to(const kd_world *world, kd_id id, kd_vec3 point) {
    return v3_length(v3_sub(motion_of(world, id).position, point));
}

static kd_id member_of(const kd_world *world, kd_id object, int member) {
    const kd_id *members;
    EXPECT_OK(kd_world_members(world, object, &members, NULL));
    return members[member];
}

static kd_id add_object(kd_world *world, int toy) {
    kd_id object;
    EXPECT_OK(add_toy(world, toy, (kd_vec3){0}));
    EXPECT(listed(world, KD_KIND_OBJECT, &object, 1) == 1);
    return object;
}

// Steadily, from where the hand is.
static void drag(kd_world *world, kd_id grab, kd_vec3 by, int steps) {
    kd_vec3 from = motion_of(world, grab).position;
    for (int step = 1; step <= steps; step++) {
        EXPECT_OK(kd_world_move_to(world, grab, v3_add_scaled(from, (float)step / (float)steps, by)));
        run_for(world, DT);
    }
}

TEST(a_held_particle_keeps_its_offset_and_arrives_without_overshoot) {
    const float masses[] = {1e-3f, 1e3f};
    for (int i = 0; i < 2; i++) {
        kd_world *world = make_world(def_in(2));
        kd_id ball = add_particle(world, (kd_vec3){0.25f}, masses[i]),
              grab = add_grab(world, ball, (kd_vec3){0});
        EXPECT_OK(kd_world_move_to(world, grab, (kd_vec3){10}));
        run_for(world, 0.1);
        EXPECT_NEAR(motion_of(world, ball).velocity.x, 100 * 0.1, 0.5);
        for (int step = 0; step < 120; step++) {
            run_for(world, DT);
            EXPECT(motion_of(world, ball).position.x < 10.3f);
        }
        EXPECT_NEAR(distance_to(world, ball, (kd_vec3){10.25f}), 0, 0.01);
        EXPECT(!motion_of(world, ball).asleep);
        EXPECT_OK(kd_world_remove(world, ball));
        EXPECT(!kd_world_has(world, grab));
        kd_world_destroy(world);
    }
}

TEST(a_rope_wins_and_bears_the_strength_of_the_grab) {
    kd_world *world = make_world(def_in(2));
    kd_id pin = add_pin(world, (kd_vec3){0}), bob = add_particle(world, (kd_vec3){0, -1}, 2);
    kd_id link = add_link(world, link_def(pin, bob));
    drag(world, add_grab(world, link, (kd_vec3){0, -0.1f}), (kd_vec3){0, -50}, 30);
    float tension;
    EXPECT_OK(kd_world_get_tension(world, link, &tension));
    EXPECT_NEAR(tension, 2 * (100 + 9.81), 1);
    EXPECT_NEAR(distance_between(world, pin, bob), 1, 1e-3);
    kd_world_destroy(world);
}

static kd_id add_sheet(kd_world *world, int side, int pins) {
    kd_cloth_def def = kd_cloth_default();
    def.resolution[0] = def.resolution[1] = side;
    def.pins = (const int[]){0, side - 1};
    def.pin_count = pins;
    def.drag = 2;
    kd_id cloth;
    EXPECT_OK(kd_world_add_cloth(world, &def, &cloth));
    return cloth;
}

TEST(nothing_is_dragged_through_a_thin_wall) {
    for (int what = 0; what < 3; what++) {
        kd_world *world = make_world(def_in(3));
        kd_collider_def wall = kd_collider_default();
        wall.shape = kd_shape_box((kd_vec3){0.01f, 400, 400});
        wall.position.x = 2;
        EXPECT_OK(kd_world_add_collider(world, &wall, NULL));
        kd_id held = what == 0
                         ? add_particle(world, (kd_vec3){0}, 1)
                         : member_of(world, what == 1 ? add_object(world, 7) : add_sheet(world, 16, 0), 6);
        kd_id grab = add_grab(world, held, (kd_vec3){0});
        for (int step = 0; step < 90; step++) {
            drag(world, grab, (kd_vec3){1}, 1);
            EXPECT_THAT(motion_of(world, held).position.x < 2, "thing %d, step %d", what, step);
        }
        EXPECT(motion_of(world, held).position.x > 1.8f);
        kd_world_destroy(world);
    }
}

TEST(a_hanging_cloth_follows_briskly) {
    kd_world *world = make_world(def_in(3));
    kd_id corner = member_of(world, add_sheet(world, 24, 2), 23 * 24);
    drag(world, add_grab(world, corner, (kd_vec3){0, -1}), (kd_vec3){0, 0.8f, 0.8f}, 20);
    run_for(world, 0.1);
    EXPECT_NEAR(distance_to(world, corner, (kd_vec3){0, -0.2f, 0.8f}), 0, 0.05);
    kd_world_destroy(world);
}

TEST(a_blob_a_jelly_and_a_ragdoll_are_carried_and_thrown_whole) {
    for (int toy = 5; toy <= 7; toy++) {
        kd_world *world = make_world(def_in(3));
        kd_id object = add_object(world, toy), held = member_of(world, object, 6);
        kd_vec3 start = motion_of(world, held).position, by = {2, 2};
        kd_id grab = add_grab(world, object, start);
        drag(world, grab, by, 30);
        run_for(world, 0.25);
        EXPECT_NEAR(distance_to(world, held, v3_add(start, by)), 0, 0.1);
        EXPECT_OK(kd_world_release(world, grab, (kd_vec3){-7, 5}));
        run_for(world, 0.5);
        EXPECT_NEAR(v3_length(v3_sub(motion_of(world, object).velocity, (kd_vec3){-7, 5 - 9.81f / 2})), 0,
                    0.01);
        EXPECT_FAILURE(kd_world_release(world, grab, (kd_vec3){0}), KD_CODE_STALE_ID, "stale");
        kd_world_destroy(world);
    }
}

TEST(of_a_hanging_rope_only_the_held_particle_is_thrown) {
    kd_world *world = make_world(def_in(2));
    kd_id rope = add_object(world, 0);
    EXPECT_OK(kd_world_release(world, add_grab(world, rope, (kd_vec3){0, -5}), (kd_vec3){3}));
    EXPECT(motion_of(world, member_of(world, rope, 3)).velocity.x == 3);
    EXPECT(motion_of(world, member_of(world, rope, 2)).velocity.x == 0);
    EXPECT_FAILURE(kd_world_grab(world, &(kd_grab_def){add_ground(world)}, NULL), KD_CODE_INVALID,
                   "def.thing");
    kd_world_destroy(world);
}

TEST(an_explosion_fades_with_distance_and_spares_pins_and_the_masked) {
    kd_world *world = make_world(def_in(3));
    const float distances[] = {0.5f, -1.25f, 2.5f}, speeds[] = {10, -7.5f, 0};
    kd_id ids[3], centre = add_particle(world, (kd_vec3){0}, 1), pin = add_pin(world, (kd_vec3){0.5f});
    kd_id masked = add_particle(world, (kd_vec3){0.5f}, 1);
    EXPECT_OK(kd_world_set_filter(world, masked, (kd_filter){.category = 2}));
    for (int i = 0; i < 3; i++)
        ids[i] = add_particle(world, (kd_vec3){0, 0, distances[i]}, 1 + (float)i);
    kd_explosion_def def = kd_explosion_default();
    def.mask = 1;
    EXPECT_OK(kd_world_explode(world, &def));
    for (int i = 0; i < 3; i++)
        EXPECT_NEAR(motion_of(world, ids[i]).velocity.z, speeds[i], 1e-6);
    EXPECT(motion_of(world, centre).velocity.y == 10);
    EXPECT(motion_of(world, pin).velocity.x == 0 && motion_of(world, masked).velocity.x == 0);
    kd_world_destroy(world);
}

static int cut(kd_world *world, kd_cut_def def) {
    int count;
    EXPECT_OK(kd_world_cut(world, &def, &count));
    return count;
}

TEST(a_stroke_cuts_the_links_that_it_crosses_and_no_others) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        kd_world *world = make_world(def_in(dimensions));
        for (int x = 0; x < 10; x++) {
            kd_id middle = add_particle(world, (kd_vec3){(float)x}, 1);
            add_link(world, link_def(middle, add_particle(world, (kd_vec3){(float)x, 1}, 1)));
            add_link(world, link_def(middle, add_particle(world, (kd_vec3){(float)x, -1}, 1)));
        }
        // In 3D the links are halfway from the eye to the stroke, where the triangle is half as wide.
        float z = dimensions == 3 ? -5 : 0, half = dimensions == 3 ? 3 : 1.5f;
        kd_cut_def def = {{4 - half, 0, z}, {4 + half, 0, z}, {4, 0, 5}, 2};
        EXPECT(cut(world, def) == 0);
        def.mask = 1;
        EXPECT(cut(world, (kd_cut_def){def.from, def.from, def.eye, 1}) == 0);
        EXPECT(cut(world, def) == 3 && kd_world_get_stats(world).links == 17);
        kd_world_destroy(world);
    }
}

TEST(what_a_ray_hits_can_be_grabbed) {
    kd_world *world = make_world(def_in(3));
    kd_id cloth = add_sheet(world, 5, 2);
    kd_hit hit;
    EXPECT_OK(
        kd_world_cast_ray(world, (kd_vec3){0.45f, -0.8f, 9}, (kd_vec3){0.45f, -0.8f, -9}, 0, NULL, &hit));
    drag(world, add_grab(world, hit.id, hit.point), (kd_vec3){0, 0.3f, 0.4f}, 30);
    EXPECT_NEAR(distance_to(world, member_of(world, cloth, 3 * 5 + 2), (kd_vec3){0.5f, -0.45f, 0.4f}), 0,
                0.02);
    kd_world_destroy(world);
}
