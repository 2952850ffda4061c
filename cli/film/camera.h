// One fixed view, in parallel projection, that frames a whole run.
#pragma once

#include "scene/simulation.h"

// All zero is empty.
typedef struct extent {
    bool is_set;
    kd_vec3 low, high;
} extent;

// Where things have been. All but `space` are in the camera's axes: right, up, and towards the viewer.
typedef struct survey {
    extent space, motion, opening, scenery;
    bool has_floor, has_links, has_begun;
    kd_vec3 floor_point, floor_normal;
} survey;

void survey_add(survey *seen, const picture_view *view, figure_list drawn);

typedef struct camera {
    bool is_planar;
    kd_vec3 right, up, back;
    kd_vec3 middle; // of the picture, in those axes
    float scale;    // pixels a unit
    int width, height;
    extent space; // of the motion, in the world's axes
} camera;

// The picture takes the shape of the motion, within these sizes.
camera camera_fit(const survey *seen, const picture_view *view, int most_width, int most_height);

// Pixels rightwards, downwards, and towards the viewer.
kd_vec3 camera_project(const camera *eye, kd_vec3 point);

static inline int figure_point_count(const kd_figure *shown) {
    return shown->type == KD_FIGURE_TRIANGLE ? 3 : shown->type == KD_FIGURE_CAPSULE ? 2 : 1;
}
