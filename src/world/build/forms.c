#include "world/build/forms.h"

#include "base/elementary.h"
#include "base/memory.h"
#include "world/build/fabric.h"

static kd_status allocate_form(const kd_world *world, uint32_t vertices, uint32_t triangles, kd_form *form) {
    kd_vec3 *memory = kd_allocate(&world->host.allocator, (size_t)vertices + triangles, sizeof(kd_vec3));
    if (!memory)
        return kd_out_of_memory();
    *form = (kd_form){memory, (uint32_t *)(memory + vertices), vertices, triangles};
    return KD_OK;
}

void kd_form_release(const kd_world *world, kd_form *form) {
    kd_release(&world->host.allocator, form->vertices);
}

kd_status kd_form_ring(const kd_world *world, float radius, uint32_t count, kd_form *form) {
    KD_TRY(allocate_form(world, count, 0, form));
    for (uint32_t i = 0; i < count; i++) {
        double sine, cosine;
        kd_sincos(2 * KD_PI * i / count, &sine, &cosine);
        form->vertices[i] = (kd_vec3){(float)(radius * cosine), (float)(radius * sine), 0};
    }
    return KD_OK;
}

// An icosahedron is five strips of two rhombuses, from its top to its bottom. Each strip owns the points
// (i, j) with 0 < i <= n and 0 <= j < 2 n; the rest of its border belongs to the next strip, or is a pole.
static uint32_t sphere_vertex(uint32_t n, uint32_t strip, uint32_t i, uint32_t j) {
    if (i == 0 && j == 0)
        return 0;
    if (i == n && j == 2 * n)
        return 1;
    if (i == 0 || j == 2 * n) {
        uint32_t down_the_seam = i + j;
        strip = (strip + 1) % 5;
        i = down_the_seam < n ? down_the_seam : n;
        j = down_the_seam - i;
    }
    return 2 + (strip * n + i - 1) * 2 * n + j;
}

// The corner between the poles that is this many tenths of a turn round. They are high and low by turns.
static kd_vec3 belt_corner(uint32_t tenths) {
    double sine, cosine, height = sqrt(0.2);
    kd_sincos(KD_PI / 5 * tenths, &sine, &cosine);
    return (kd_vec3){(float)(2 * height * sine), (float)(tenths % 2 ? -height : height),
                     (float)(2 * height * cosine)};
}

static kd_vec3 strip_direction(uint32_t n, uint32_t strip, uint32_t i, uint32_t j) {
    const kd_vec3 corners[3][2] = {{{0, 1, 0}, belt_corner(2 * strip)},
                                   {belt_corner(2 * strip + 2), belt_corner(2 * strip + 1)},
                                   {belt_corner(2 * strip + 3), {0, -1, 0}}};
    const kd_vec3 *upper = corners[j / n], *lower = corners[j / n + 1];
    float s = (float)i / (float)n, t = (float)(j % n) / (float)n, past = kd_maxf(s + t - 1, 0);
    kd_vec3 point = v3_add(v3_add(v3_scale(1 - s - t + past, upper[0]), v3_scale(s - past, upper[1])),
                           v3_add(v3_scale(t - past, lower[0]), v3_scale(past, lower[1])));
    return v3_unit_or(point, point);
}

kd_status kd_form_sphere(const kd_world *world, float radius, uint32_t cuts, kd_form *form) {
    uint32_t n = cuts;
    KD_TRY(allocate_form(world, 10 * n * n + 2, 20 * n * n, form));
    form->vertices[0].y = radius;
    form->vertices[1].y = -radius;
    uint32_t *indices = form->indices;
    for (uint32_t strip = 0; strip < 5; strip++) {
        for (uint32_t i = 1; i <= n; i++) {
            for (uint32_t j = 0; j < 2 * n; j++) {
                uint32_t own = sphere_vertex(n, strip, i, j);
                form->vertices[own] = v3_scale(radius, strip_direction(n, strip, i, j));
                indices =
                    kd_put_quad(indices, own, sphere_vertex(n, strip, i, j + 1),
                                sphere_vertex(n, strip, i - 1, j + 1), sphere_vertex(n, strip, i - 1, j));
            }
        }
    }
    return KD_OK;
}

// The face whose normal is along u x v.
static uint32_t *put_face(uint32_t *indices, uint32_t first, const uint32_t cells[3],
                          const uint32_t stride[3], int u, int v) {
    for (uint32_t j = 0; j < cells[v]; j++) {
        for (uint32_t i = 0; i < cells[u]; i++) {
            uint32_t a = first + i * stride[u] + j * stride[v], b = a + stride[u];
            indices = (i + j) % 2 ? kd_put_quad(indices, b, b + stride[v], a + stride[v], a)
                                  : kd_put_quad(indices, a, b, b + stride[v], a + stride[v]);
        }
    }
    return indices;
}

static float lattice_coordinate(float size, uint32_t place, uint32_t cells) {
    return cells > 0 ? size * ((float)place / (float)cells - 0.5f) : 0;
}

kd_status kd_form_box(const kd_world *world, kd_vec3 size, const uint32_t cells[3], kd_form *form) {
    const uint32_t stride[3] = {1, cells[0] + 1, (cells[0] + 1) * (cells[1] + 1)};
    uint32_t face = cells[0] * cells[1],
             quads = cells[2] ? 2 * (face + (cells[0] + cells[1]) * cells[2]) : face;
    KD_TRY(allocate_form(world, stride[2] * (cells[2] + 1), 2 * quads, form));
    for (uint32_t i = 0; i < form->vertex_count; i++)
        form->vertices[i] = (kd_vec3){lattice_coordinate(size.x, i % stride[1], cells[0]),
                                      lattice_coordinate(size.y, i % stride[2] / stride[1], cells[1]),
                                      lattice_coordinate(size.z, i / stride[2], cells[2])};
    uint32_t *indices = form->indices;
    if (cells[2] == 0)
        put_face(indices, 0, cells, stride, 0, 1);
    for (int axis = 0; axis < 3 && cells[2] > 0; axis++) {
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        indices = put_face(indices, cells[axis] * stride[axis], cells, stride, u, v);
        indices = put_face(indices, 0, cells, stride, v, u);
    }
    return KD_OK;
}
