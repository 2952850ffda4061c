// One moment as coloured marks on a picture, which SVG and GIF then paint alike.
#pragma once

#include "cli/film/reel.h"

#define SKETCH_PAPER 0xf6f8fau
#define SKETCH_ACCENT 0x2f6fdeu

typedef enum mark_type {
    MARK_STROKE, // with round ends; a disc if they coincide
    MARK_SOLID,  // the same, lit as a round body
    MARK_TRIANGLE,
} mark_type;

typedef enum mark_layer {
    LAYER_FLAT,    // painted in order, beneath the rest
    LAYER_SCENERY, // these two hide each other by depth
    LAYER_MOVING,
} mark_layer;

typedef struct mark {
    mark_type type;
    mark_layer layer;
    uint32_t colour; // 0xRRGGBB
    kd_vec3 at[3];   // as camera_project gives
    float radius;
} mark;

// All zero is empty.
typedef struct sketch {
    mark *marks;
    size_t count, room;
    bool out_of_memory;
} sketch;

// Replaces the marks. False when out of memory.
bool sketch_compose(sketch *page, const reel *film, const camera *eye, figure_list drawn);
void sketch_add(sketch *page, mark added);
void sketch_release(sketch *page);

uint32_t colour_mix(uint32_t from, uint32_t to, float share);

// Of a surface with this unit normal, in the axes of the marks.
uint32_t colour_lit(uint32_t colour, kd_vec3 normal);
