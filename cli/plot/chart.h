// What to draw, apart from how. Plain values that borrow all they point to; zero is a good default
// throughout.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct chart_point {
    double x, y; // one that is not finite, or not positive on a log axis, breaks the line
} chart_point;

typedef enum axis_scale {
    SCALE_LINEAR,
    SCALE_LOG,
    SCALE_SYMMETRIC_LOG, // both signs over many decades, and linear near zero
} axis_scale;

typedef struct chart_axis {
    const char *title;
    axis_scale scale;
    double low, high;     // the view, outside which data is cut off; if equal, it fits the data
    double linear_within; // of a symmetric log; 0 chooses from the data
} chart_axis;

typedef enum series_marks {
    MARKS_LINE,
    MARKS_LINE_AND_POINTS,
    MARKS_LINE_AND_END, // a path, with a dot where it ends
    MARKS_POINTS,
    MARKS_DUST, // small points, for thousands
} series_marks;

#define STYLE_NEUTRAL (-1) // grey, for a reference curve or a fixed body

typedef struct chart_series {
    const char *name; // NULL keeps it out of the legend, which lists each name once
    int style;        // 0, 1, 2...: picks the colour, dashes and symbol, alike in every chart
    series_marks marks;
    const chart_point *points;
    size_t count;
} chart_series;

typedef struct chart {
    const char *title;
    chart_axis x, y;
    bool equal_aspect; // a unit is as long on both axes, as paths need
    const chart_series *series;
    size_t series_count;
} chart;

// Panels under one title and one legend.
typedef struct figure {
    const char *title, *subtitle;
    const chart *panels;
    size_t panel_count;
    int columns; // panels in a row; 0 chooses. Those of a last, shorter row widen to fill it
} figure;
