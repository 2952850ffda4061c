#include "cli/plot/view.h"

#include <math.h>

#define MARGIN 0.04       // around fitted data, as a share of its range
#define LARGEST 1e300     // leaves room for sums and margins
#define SMALLEST 1e-290   // and for division
#define FAR_OUTSIDE 1e9   // in widths of the area
#define WIDEST_RATIO 1e16 // below 1, or below the peak, that a symmetric log resolves by itself

static double scaled(const ruler *axis, double value) {
    if (!isfinite(value))
        return NAN;
    if (axis->scale == SCALE_LOG)
        return value > 0 ? log10(value) : NAN;
    if (axis->scale == SCALE_LINEAR)
        return fmax(-LARGEST, fmin(value, LARGEST));
    if (fabs(value) <= axis->linear_within)
        return value / axis->linear_within;
    return copysign(1 + log10(fabs(value)) - log10(axis->linear_within), value);
}

static double coordinate(chart_point point, bool vertical) {
    return vertical ? point.y : point.x;
}

// The power of ten that leaves even the smallest series some height.
static double choose_linear_zone(const chart *drawn, bool vertical) {
    double least = INFINITY, most = 0;
    for (size_t s = 0; s < drawn->series_count; s++) {
        double peak = 0;
        for (size_t i = 0; i < drawn->series[s].count; i++) {
            double size = fabs(coordinate(drawn->series[s].points[i], vertical));
            peak = isfinite(size) ? fmax(peak, size) : peak;
        }
        least = peak > SMALLEST ? fmin(least, peak) : least;
        most = fmax(most, peak);
    }
    return isfinite(least) ? pow(10, floor(log10(fmax(least / 3, fmin(most, 1) / WIDEST_RATIO)))) : 1;
}

static void widen(ruler *axis, double factor) {
    double extra = (axis->high - axis->low) * (factor - 1) / 2;
    axis->low = fmax(axis->low - extra, -2 * LARGEST);
    axis->high = fmin(axis->high + extra, 2 * LARGEST);
}

// Leaves low equal to high where the data has no extent.
static ruler fit_ruler(const chart *drawn, bool vertical) {
    const chart_axis *axis = vertical ? &drawn->y : &drawn->x;
    ruler fitted = {axis->scale, axis->linear_within};
    if (axis->scale == SCALE_SYMMETRIC_LOG && !(axis->linear_within > 0))
        fitted.linear_within = choose_linear_zone(drawn, vertical);
    fitted.low = scaled(&fitted, axis->low);
    fitted.high = scaled(&fitted, axis->high);
    if (fitted.high - fitted.low > SMALLEST)
        return fitted;

    fitted.low = fitted.high = NAN; // which fmin and fmax pass over
    for (size_t s = 0; s < drawn->series_count; s++)
        for (size_t i = 0; i < drawn->series[s].count; i++) {
            chart_point point = drawn->series[s].points[i];
            double value =
                isfinite(coordinate(point, !vertical)) ? scaled(&fitted, coordinate(point, vertical)) : NAN;
            fitted.low = fmin(fitted.low, value);
            fitted.high = fmax(fitted.high, value);
        }
    if (isnan(fitted.low))
        fitted.low = fitted.high = 0;
    if (fitted.high - fitted.low < fmax(SMALLEST, 1e-13 * fabs(fitted.low)))
        fitted.high = fitted.low;
    bool like_time = !vertical && axis->scale == SCALE_LINEAR && !drawn->equal_aspect;
    widen(&fitted, like_time ? 1 : 1 + 2 * MARGIN);
    return fitted;
}

static void give_extent(ruler *axis, double extent) {
    if (axis->low < axis->high)
        return;
    double half = extent > 0 ? fmax(extent / 2, 1e-13 * fabs(axis->low)) : fmax(1, fabs(axis->low) / 10);
    axis->low -= half;
    axis->high += half;
}

view view_fit(const chart *drawn, double aspect) {
    view window = {fit_ruler(drawn, false), fit_ruler(drawn, true)};
    give_extent(&window.x, drawn->equal_aspect ? window.y.high - window.y.low : 0);
    give_extent(&window.y, drawn->equal_aspect ? (window.x.high - window.x.low) / aspect : 0);
    if (drawn->equal_aspect) {
        double too_wide = (window.x.high - window.x.low) / (window.y.high - window.y.low) / aspect;
        widen(too_wide > 1 ? &window.y : &window.x, too_wide > 1 ? too_wide : 1 / too_wide);
    }
    return window;
}

double ruler_place(const ruler *axis, double value) {
    double placed = (scaled(axis, value) - axis->low) / (axis->high - axis->low);
    return fabs(placed) > FAR_OUTSIDE ? copysign(FAR_OUTSIDE, placed) : placed;
}

chart_point view_place(const view *window, chart_point point) {
    return (chart_point){ruler_place(&window->x, point.x), ruler_place(&window->y, point.y)};
}

bool area_holds(chart_point placed) {
    return placed.x >= 0 && placed.x <= 1 && placed.y >= 0 && placed.y <= 1;
}

// Narrows [enter, leave] to where start + t * change lies between 0 and 1 (Liang and Barsky).
static bool clip_along(double start, double change, double *enter, double *leave) {
    if (change == 0)
        return start >= 0 && start <= 1;
    double at_zero = -start / change, at_one = (1 - start) / change;
    *enter = fmax(*enter, fmin(at_zero, at_one));
    *leave = fmin(*leave, fmax(at_zero, at_one));
    return *enter <= *leave;
}

static chart_point along(chart_point start, chart_point change, double t) {
    return (chart_point){fmin(1, fmax(0, start.x + t * change.x)), fmin(1, fmax(0, start.y + t * change.y))};
}

bool area_clip(chart_point *from, chart_point *to) {
    chart_point start = *from, change = {to->x - from->x, to->y - from->y};
    double enter = 0, leave = 1;
    if (isnan(change.x + change.y) || !clip_along(start.x, change.x, &enter, &leave) ||
        !clip_along(start.y, change.y, &enter, &leave))
        return false;
    *from = along(start, change, enter);
    *to = along(start, change, leave);
    return true;
}
