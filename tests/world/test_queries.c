#include "base/quat.h"
#include "tests/world/shapes.h"

static kd_hit cast(const kd_world *world, kd_vec3 from, kd_vec3 to, float radius, const kd_query *query) {
    kd_hit hit;
    EXPECT_OK(kd_world_cast_ray(world, from, to, radius, query, &hit));
    return hit;
}

static kd_hit nearest(const kd_world *world, kd_vec3 point, float reach, const kd_query *query) {
    kd_hit hit;
    EXPECT_OK(kd_world_nearest(world, point, reach, query, &hit));
    return hit;
}

static int overlaps(const kd_world *world, kd_shape shape, kd_pose pose) {
    int count;
    EXPECT_OK(kd_world_overlap(world, &shape, pose, NULL, NULL, 0, &count));
    return count;
}

static kd_pose random_pose(kd_random *random, int dimensions) {
    kd_vec3 turn = random_point(random, 3, 3);
    return (kd_pose){random_point(random, dimensions, 0.7), 0,
                     kd_quat_from_turn(dimensions == 2 ? (kd_vec3){0, 0, turn.z} : turn)};
}

static double distance_from(const kd_collider_def *def, kd_vec3 point) {
    return plain_distance(&def->shape,
                          quat_rotate(quat_inverse(def->rotation), v3_sub(point, def->position)));
}

typedef void collider_check(kd_random *random, const kd_world *world, const kd_collider_def *def,
                            int dimensions);

static void try_on_random_colliders(collider_check *check, int count) {
    kd_random random = {7};
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        kd_world *world = make_world(def_in(dimensions));
        for (int trial = 0; trial < count; trial++) {
            specimen sample;
            random_specimen(&random, dimensions, &sample);
            kd_pose pose = random_pose(&random, dimensions);
            kd_collider_def def = collider_of(sample.shape, pose.position);
            def.rotation = pose.rotation;
            kd_id id = place_collider(world, def);
            for (int i = 0; i < 10; i++)
                check(&random, world, &def, dimensions);
            EXPECT_OK(kd_world_remove(world, id));
        }
        kd_world_destroy(world);
    }
}

static void check_nearest(kd_random *random, const kd_world *world, const kd_collider_def *def,
                          int dimensions) {
    kd_vec3 point = random_point(random, dimensions, 1.5);
    double distance = distance_from(def, point);
    kd_hit hit = nearest(world, point, INFINITY, NULL);
    EXPECT_NEAR(hit.distance, distance, 1e-5);
    EXPECT_NEAR(v3_length(v3_sub(v3_add_scaled(hit.point, hit.distance, hit.normal), point)), 0, 1e-5);
    EXPECT(distance < 0 || fabs(distance_from(def, hit.point)) < 1e-5);
    EXPECT(!nearest(world, point, 0.3f, NULL).id == (distance > 0.3));
    EXPECT(overlaps(world, kd_shape_sphere(0.3f), (kd_pose){point}) == (distance <= 0.3));
    EXPECT(overlaps(world, kd_shape_sphere(0), (kd_pose){point}) == (distance <= 0));
}

TEST(distances_agree_with_brute_force) {
    try_on_random_colliders(check_nearest, 1000);
}

// Marches along by the distance, which cannot pass anything.
static void check_cast(kd_random *random, const kd_world *world, const kd_collider_def *def, int dimensions) {
    kd_vec3 from = random_point(random, dimensions, 3), to = random_point(random, dimensions, 1.5);
    float radius = kd_random_bits(random) % 2 ? 0 : 0.15f, length = v3_length(v3_sub(to, from));
    kd_hit hit = cast(world, from, to, radius, NULL);
    double gone = 0;
    for (double clear = 1; gone <= length && clear > 1e-6; gone += 0.9 * fmax(clear, 0))
        clear = distance_from(def, v3_lerp(from, to, (float)(gone / length))) - radius;
    EXPECT(hit.id || gone > length);
    if (!hit.id)
        return;
    EXPECT(hit.distance <= gone + 2e-3);
    if (gone == 0)
        return;
    kd_vec3 centre = v3_lerp(from, to, hit.distance / length);
    EXPECT_NEAR(distance_from(def, centre), radius, 1e-5);
    EXPECT_NEAR(v3_length(v3_sub(v3_add_scaled(hit.point, radius, hit.normal), centre)), 0, 3e-4);
    EXPECT(v3_dot(hit.normal, v3_sub(to, from)) < 0);
}

TEST(casts_agree_with_marching) {
    try_on_random_colliders(check_cast, 500);
}

// A lattice of points through the box brackets the answer.
static void check_box(kd_random *random, const kd_world *world, const kd_collider_def *def, int dimensions) {
    kd_pose pose = random_pose(random, dimensions);
    pose.position = v3_scale(2, pose.position);
    kd_vec3 size = {0.8f, 0.4f, dimensions == 3 ? 0.4f : 0};
    double least = INFINITY;
    for (int x = -4; x <= 4; x++)
        for (int y = -2; y <= 2; y++)
            for (int z = 4 - 2 * dimensions; z <= 2 * dimensions - 4; z++)
                least =
                    fmin(least, distance_from(def, v3_add(pose.position,
                                                          quat_rotate(pose.rotation,
                                                                      v3_scale(0.1f, (kd_vec3){x, y, z})))));
    int count = overlaps(world, kd_shape_box(size), pose);
    EXPECT(count == 1 ? least < 0.087 : count == 0 && least > 0);
}

TEST(box_overlaps_agree_with_sampling) {
    try_on_random_colliders(check_box, 150);
}

TEST(no_ray_slips_between_the_triangles_of_a_closed_mesh) {
    kd_vec3 corners[] = {{1}, {-1}, {0, 1}, {0, -1}, {0, 0, 1}, {0, 0, -1}};
    uint32_t faces[] = {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};
    kd_world *world = make_world(def_in(3));
    place_collider(world, collider_of(kd_shape_mesh(corners, 6, faces, 8), (kd_vec3){0}));
    kd_random random = {8};
    for (int trial = 0; trial < 20000; trial++) {
        float along = trial % 5 ? (float)kd_random_between(&random, 0, 1) : 0;
        kd_vec3 seam =
            v3_lerp(corners[faces[trial % 8 * 3]], corners[faces[trial % 8 * 3 + 1 + trial / 8 % 2]], along);
        kd_vec3 inside = random_point(&random, 3, 0.3), outside = v3_lerp(inside, seam, trial % 3 ? 2 : 1000);
        kd_hit out = cast(world, inside, outside, 0, NULL), in = cast(world, outside, inside, 0, NULL);
        EXPECT(out.id && in.id && v3_dot(out.normal, seam) < 0 && v3_dot(in.normal, seam) > 0);
        EXPECT_NEAR(v3_length(v3_sub(out.point, seam)), 0, 1e-5);
        EXPECT_NEAR(v3_length(v3_sub(in.point, seam)), 0, 1e-3);
    }
    kd_world_destroy(world);
}

// Along x: a sensor at 1, a particle at 2, a link at 3 and a wall at 4.
TEST(a_query_sees_what_it_asks_for_and_allocates_nothing) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        test_heap heap = {0};
        kd_world_def def = def_in(dimensions);
        def.host.allocator = test_heap_allocator(&heap);
        kd_world *world = make_world(def);
        kd_collider_def trigger = collider_of(kd_shape_sphere(0.25f), (kd_vec3){1});
        trigger.sensor = true;
        kd_id sensor = place_collider(world, trigger), ball, ids[3] = {0};
        kd_id wall = place_collider(world, collider_of(kd_shape_plane((kd_vec3){-1}), (kd_vec3){4}));
        kd_particle_def particle = {{2, 0.3f}, .mass = 1, .radius = 0.5f, .filter = {2}, .user = 9};
        EXPECT_OK(kd_world_add_particle(world, &particle, &ball));
        kd_id top = add_pin(world, (kd_vec3){3, 1});
        kd_link_def bar = link_def(top, add_pin(world, (kd_vec3){3, -2}));
        bar.collides = true;
        bar.radius = 0.1f;
        kd_id link = add_link(world, bar);
        long allocations = heap.allocations;

        kd_vec3 from = {0}, to = {10};
        kd_hit hit = cast(world, from, to, 0, NULL);
        EXPECT(hit.id == ball && hit.user == 9);
        EXPECT_NEAR(hit.distance, 1.6, 1e-6);
        EXPECT_NEAR(hit.normal.y, -0.6, 1e-5);
        kd_query query = kd_query_default();
        query.mask = 1;
        EXPECT_NEAR(cast(world, from, to, 0.2f, &query).distance, 2.7, 1e-6);
        query.ignore = link;
        EXPECT(cast(world, from, to, 0, &query).id == wall);
        query.sensors = true;
        EXPECT(cast(world, from, to, 0, &query).id == sensor);
        query.kinds = KD_KIND_BIT(KD_KIND_PARTICLE);
        EXPECT(!cast(world, from, to, 0, &query).id);
        EXPECT(nearest(world, (kd_vec3){3}, 1.5f, &query).id == top);

        kd_shape region = kd_shape_capsule(from, to, 0);
        int count;
        EXPECT_OK(kd_world_overlap(world, &region, (kd_pose){0}, NULL, ids, 2, &count));
        EXPECT(count == 3 && ids[0] == ball && ids[1] == link && ids[2] == 0);
        EXPECT(heap.allocations == allocations);
        kd_world_destroy(world);
    }
}

TEST(a_ray_hits_cloth_unless_it_is_torn_there) {
    kd_world *world = make_world(def_in(3));
    kd_cloth_def def = kd_cloth_default();
    def.vertices = (kd_vec3[]){{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    def.indices = (uint32_t[]){0, 1, 2, 0, 2, 3};
    def.vertex_count = 4;
    def.triangle_count = 2;
    kd_id cloth;
    EXPECT_OK(kd_world_add_cloth(world, &def, &cloth));
    kd_vec3 from = {0.3f, 0.7f, -2}, to = {0.3f, 0.7f, 2};
    kd_hit hit = cast(world, from, to, 0, NULL);
    EXPECT(hit.id == cloth && hit.part == 1 && hit.normal.z == -1);
    EXPECT_NEAR(hit.distance, 2, 1e-6);
    EXPECT(overlaps(world, kd_shape_sphere(0.1f), (kd_pose){{0.5f, 0.5f}}) == 1);
    kd_query query = kd_query_default();
    query.ignore = cloth;
    EXPECT(!nearest(world, from, INFINITY, &query).id);
    const kd_id *members;
    int count;
    EXPECT_OK(kd_world_members(world, cloth, &members, &count));
    EXPECT_OK(kd_world_remove(world, kd_world_link_between(world, members[2], members[3])));
    EXPECT(!cast(world, from, to, 0, NULL).id);
    kd_world_destroy(world);
}

TEST(bad_queries_are_refused) {
    kd_world *world = make_world(def_in(2));
    kd_hit hit;
    kd_vec3 origin = {0};
    kd_shape plane = kd_shape_plane((kd_vec3){1}), disc = kd_shape_sphere(1);
    int count;
    EXPECT_FAILURE(kd_world_cast_ray(world, origin, (kd_vec3){NAN}, 0, NULL, &hit), KD_CODE_INVALID,
                   "to must");
    EXPECT_FAILURE(kd_world_cast_ray(world, origin, origin, -1, NULL, &hit), KD_CODE_INVALID, "radius");
    EXPECT_FAILURE(kd_world_nearest(world, origin, NAN, NULL, &hit), KD_CODE_INVALID, "reach");
    EXPECT_FAILURE(kd_world_overlap(world, &plane, (kd_pose){0}, NULL, NULL, 0, &count), KD_CODE_INVALID,
                   "a box");
    EXPECT_FAILURE(kd_world_overlap(world, &disc, (kd_pose){0}, NULL, NULL, 1, &count), KD_CODE_INVALID,
                   "ids");
    kd_world_destroy(world);
}
