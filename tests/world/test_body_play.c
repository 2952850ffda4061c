// Picking, grabbing, throwing, blasting and drawing bodies.
#include "tests/world/bodies.h"
#include "tests/world/playground.h"
#include "tests/world/shapes.h"

static const kd_vec3 ell[] = {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};

TEST(the_nearest_point_of_any_body_is_where_a_plain_search_finds_it) {
    kd_random random = {5};
    for (int trial = 0; trial < 200; trial++) {
        kd_world *world = make_world(def_in(2));
        specimen made;
        random_specimen(&random, 2, &made);
        kd_body_def def = body_def(made.shape, 10, -4);
        def.angle = (float)kd_random_between(&random, -9, 9);
        kd_id body = 0;
        bool is_solid = made.shape.type != KD_SHAPE_PLANE && made.shape.type != KD_SHAPE_CHAIN;
        kd_status status = kd_world_add_body(world, &def, &body);
        EXPECT(!status || !is_solid || made.shape.radius == 0);
        for (int i = 0; body && i < 20; i++) {
            kd_vec3 local = random_point(&random, 2, 2);
            kd_hit hit;
            EXPECT_OK(kd_world_nearest(world, point_on(world, body, local.x, local.y), INFINITY, NULL, &hit));
            EXPECT(hit.id == body);
            EXPECT_NEAR(hit.distance, plain_distance(&made.shape, local), 1e-4);
        }
        kd_world_destroy(world);
    }
}

TEST(rays_and_overlaps_see_a_body_once_and_not_its_hollow) {
    kd_world *world = make_world(def_in(2));
    kd_id body = add_body(world, body_def(kd_shape_polygon(ell, 6), 0, 0)), found[4];
    kd_hit hit;
    EXPECT_OK(kd_world_cast_ray(world, (kd_vec3){1.5f, 5}, (kd_vec3){1.5f, -5}, 0, NULL, &hit));
    EXPECT(hit.id == body && hit.normal.y == 1);
    EXPECT_NEAR(hit.distance, 4, 1e-5);
    for (int wide = 0; wide < 2; wide++) {
        kd_shape disc = kd_shape_sphere(wide ? 3 : 0.4f);
        int count;
        EXPECT_OK(kd_world_overlap(world, &disc, (kd_pose){{1.5f, 1.5f}}, NULL, found, 4, &count));
        EXPECT(count == wide);
    }
    kd_query query = kd_query_default();
    query.ignore = body;
    EXPECT_OK(kd_world_nearest(world, (kd_vec3){0}, INFINITY, &query, &hit));
    EXPECT(hit.id == 0);
    kd_world_destroy(world);
}

TEST(a_plank_held_by_its_end_swings_as_a_compound_pendulum) {
    kd_world *world = make_world(def_in(2));
    kd_body_def def = box_def(0, 0, 0.1f, 2);
    def.angle = 0.1f;
    kd_id plank = add_body(world, def);
    kd_vec3 hand = point_on(world, plank, 0, 1);
    add_grab(world, plank, hand);
    double period = 2 * KD_PI * sqrt((4.01 / 12 + 1) / 9.81);
    run_for(world, 1.25 * period);
    EXPECT_NEAR(motion_of(world, plank).angle, 0, 0.01);
    EXPECT_NEAR(motion_of(world, plank).spin.z, -0.1 * 2 * KD_PI / period, 0.01);
    EXPECT_NEAR(v3_length(v3_sub(point_on(world, plank, 0, 1), hand)), 0, 0.01);
    kd_world_destroy(world);
}

TEST(a_hand_pulls_no_harder_than_its_strength_and_a_throw_keeps_the_spin) {
    kd_world *world = weightless_world(2);
    kd_id box = add_box(world, 0, 0, 1, 1), grab = add_grab(world, box, (kd_vec3){0.4f, 0.4f});
    EXPECT_OK(kd_world_move_to(world, grab, (kd_vec3){20}));
    for (int step = 0; step < 240; step++) {
        kd_vec3 before = motion_of(world, box).velocity;
        run_for(world, DT);
        EXPECT(v3_length(v3_sub(motion_of(world, box).velocity, before)) < 100.01 * DT);
    }
    EXPECT_NEAR(v3_length(v3_sub(point_on(world, box, 0.4f, 0.4f), (kd_vec3){20})), 0, 0.05);
    float spin = motion_of(world, box).spin.z;
    EXPECT_OK(kd_world_release(world, grab, (kd_vec3){3, 4}));
    run_for(world, 1);
    EXPECT(spin != 0 && motion_of(world, box).spin.z == spin);
    EXPECT_NEAR(v3_length(v3_sub(motion_of(world, box).velocity, (kd_vec3){3, 4})), 0, 1e-5);

    grab = add_grab(world, box, place_of(world, box));
    EXPECT_OK(kd_world_remove(world, box));
    EXPECT(!kd_world_has(world, grab));
    kd_world_destroy(world);
}

TEST(a_throw_takes_along_what_is_hinged_or_tied_to_the_body) {
    kd_world *world = weightless_world(2);
    kd_id handle = add_box(world, 0, 0, 1, 1), head = add_box(world, 2, 0, 3, 1);
    kd_joint_def hinge = kd_joint_default(KD_JOINT_HINGE);
    hinge.a = handle;
    hinge.b = head;
    hinge.anchor.x = 0.5f;
    EXPECT_OK(kd_world_add_joint(world, &hinge, NULL));
    kd_id knot = add_particle(world, (kd_vec3){-0.5f}, 0.1f), bead = add_particle(world, (kd_vec3){-2}, 1);
    EXPECT_OK(kd_world_attach(world, knot, handle));
    add_link(world, link_def(knot, bead));
    EXPECT_OK(kd_world_release(world, add_grab(world, handle, (kd_vec3){0}), (kd_vec3){3, 4}));
    run_for(world, 0.5);
    const kd_id thrown[] = {handle, head, bead};
    for (size_t i = 0; i < KD_COUNT_OF(thrown); i++)
        EXPECT_NEAR(v3_length(v3_sub(motion_of(world, thrown[i]).velocity, (kd_vec3){3, 4})), 0, 0.01);
    kd_world_destroy(world);
}

TEST(a_kinematic_body_that_only_turns_wakes_what_sleeps_on_it) {
    kd_world *world = make_world(def_in(2));
    kd_body_def def = box_def(0, 0, 4, 0.2f);
    def.kinematic = true;
    kd_id paddle = add_body(world, def), box = add_box(world, 1, 0.6f, 1, 1);
    run_for(world, 1.5);
    EXPECT(motion_of(world, box).asleep);
    EXPECT_OK(kd_world_set_spin(world, paddle, (kd_vec3){0, 0, 0.1f}));
    run_for(world, 2);
    EXPECT_NEAR(motion_of(world, box).angle, 0.2, 0.005);
    kd_world_destroy(world);
}

TEST(an_explosion_strikes_a_body_at_its_nearest_point) {
    kd_world *world = weightless_world(2);
    kd_id plank = add_box(world, 0, 0, 10, 1), far = add_disc(world, 4, -5, 1);
    kd_explosion_def blast = kd_explosion_default();
    blast.position = (kd_vec3){4, -2};
    blast.falloff = 0.8f;
    EXPECT_OK(kd_world_explode(world, &blast));
    EXPECT_NEAR(motion_of(world, plank).velocity.y, 3.75, 1e-5);
    EXPECT_NEAR(motion_of(world, plank).spin.z, 3.75 * 4 / (101 / 12.0), 1e-5);
    EXPECT(v3_length(motion_of(world, far).velocity) == 0);
    kd_world_destroy(world);
}

TEST(a_drawn_body_has_its_outline_and_a_disc_its_spoke) {
    kd_world *world = weightless_world(2);
    kd_id shaped = add_body(world, body_def(kd_shape_polygon(ell, 6), 0, 0)), disc = add_disc(world, 9, 0, 2);
    EXPECT_OK(kd_world_set_spin(world, disc, (kd_vec3){0, 0, 60}));
    run_for(world, DT);
    kd_figure figures[8];
    int count;
    EXPECT_OK(kd_world_draw(world, 0.5f, figures, 8, &count));
    EXPECT(count == 6 && figures[3].id == shaped && figures[4].type == KD_FIGURE_BALL &&
           figures[5].id == disc);
    double outline = 0;
    for (int i = 0; i < 4; i++)
        for (int side = 0; side < 3; side++)
            if (!(figures[i].flags & KD_FIGURE_INNER_SIDE << side))
                outline += v3_length(v3_sub(figures[i].points[side], figures[i].points[(side + 1) % 3]));
    EXPECT_NEAR(outline, 8, 1e-5);
    EXPECT_NEAR(figures[5].points[1].y, 2 * sin(0.5), 1e-5);
    kd_world_destroy(world);
}
