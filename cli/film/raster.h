// Marks to pixels, with a depth buffer, and several samples a pixel for smooth edges.
#pragma once

#include "cli/film/sketch.h"

typedef struct raster {
    int width, height;
    uint32_t *pixels; // 0xRRGGBB, row by row from the top
    uint32_t *samples;
    float *depths;
} raster;

// False when out of memory. Release it either way.
bool raster_create(raster *image, int width, int height);
void raster_paint(raster *image, const sketch *page);
void raster_release(raster *image);
