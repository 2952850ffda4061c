// From a chart's values to its plotting area, where both coordinates run from 0 to 1.
#pragma once

#include "cli/plot/chart.h"

typedef struct ruler {
    axis_scale scale;
    double linear_within;
    double low, high; // after the scale is applied: decades, on a log axis
} ruler;

typedef struct view {
    ruler x, y;
} view;

// `aspect` is the plotting area's width over its height.
view view_fit(const chart *drawn, double aspect);

// NaN for a value that the scale cannot show.
double ruler_place(const ruler *axis, double value);
chart_point view_place(const view *window, chart_point point);

bool area_holds(chart_point placed);

// Cuts a segment down to the plotting area. False if nothing is left, or an end is NaN.
bool area_clip(chart_point *from, chart_point *to);
