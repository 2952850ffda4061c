#include "cli/plot/ticks.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EDGE 1e-9 // keeps a tick that rounding put just outside

// As 2.5e-7: no trailing zeros, and no padding in the exponent.
static void write_scientific(char *label, size_t size, double value, int decimals) {
    snprintf(label, size, "%.*e", decimals, value);
    char *end = strchr(label, 'e');
    long exponent = strtol(end + 1, NULL, 10);
    while (decimals > 0 && end[-1] == '0')
        end--;
    end -= end[-1] == '.';
    snprintf(end, size - (size_t)(end - label), "e%ld", exponent);
}

static int decade_of(double value) {
    return (int)floor(log10(fabs(value)) + EDGE);
}

// `step` is the finest difference that the label must show.
static void add(ticks *list, const ruler *axis, double value, double step, bool scientific) {
    double place = ruler_place(axis, value);
    if (list->count == MAX_TICKS || !(place >= -EDGE && place <= 1 + EDGE))
        return;
    tick *added = &list->at[list->count++];
    *added = (tick){fmin(1, fmax(0, place)), "0", value == 0};
    if (value != 0 && scientific)
        write_scientific(added->label, sizeof added->label, value, decade_of(value) - decade_of(step));
    else if (value != 0)
        snprintf(added->label, sizeof added->label, "%.*f", step < 1 ? -decade_of(step) : 0, value);
    list->longest = (int)fmax(list->longest, (double)strlen(added->label));
}

// The first of 1, 2, 5, 10, 20... times a power of ten that is at least this large.
static double round_up(double least) {
    double power = pow(10, decade_of(least)), ratio = least / power - EDGE;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

static void add_even(ticks *list, const ruler *axis, double low, double high, int most) {
    if (!(high > low) || !isfinite(high - low))
        return;
    double step = round_up((high - low) / most), first = ceil(low / step - EDGE);
    double largest = fmax(fabs(low), fabs(high));
    for (int i = 0; i <= most; i++)
        add(list, axis, (first + i) * step, step, largest >= 1e6 || largest < 1e-3);
}

static int decade_stride(const ruler *axis, int most) {
    double stride = ceil((axis->high - axis->low) / most);
    return (int)(stride > 4 ? round_up(stride) : stride);
}

static void add_decades(ticks *list, const ruler *axis, int most) {
    double span = axis->high - axis->low;
    if (span < 1) {
        add_even(list, axis, pow(10, axis->low), pow(10, axis->high), most);
        return;
    }
    int stride = decade_stride(axis, most);
    bool scientific = axis->low < -4 || axis->high >= 5;
    for (int decade = stride * (int)floor(axis->low / stride); decade <= axis->high + EDGE;
         decade += stride) {
        double power = pow(10, decade);
        add(list, axis, power, power, scientific);
        if (span < 2.5 && 3 * span <= most + 1) {
            add(list, axis, 2 * power, power, scientific);
            add(list, axis, 5 * power, power, scientific);
        }
    }
}

// Place 0 is zero, place 1 the edge of the linear zone, and each further one a decade.
static void add_signed_decades(ticks *list, const ruler *axis, int most) {
    int stride = decade_stride(axis, most);
    for (int place = stride * (int)ceil(axis->low / stride); place <= axis->high + EDGE; place += stride) {
        double size = place ? pow(10, log10(axis->linear_within) + abs(place) - 1) : 0;
        add(list, axis, copysign(size, place), size, axis->linear_within < 5e-4 || size > 5e4);
    }
}

ticks ticks_choose(const ruler *axis, int most) {
    ticks list = {0};
    most = most < 3 ? 3 : most >= MAX_TICKS ? MAX_TICKS - 1 : most;
    switch (axis->scale) {
    case SCALE_LINEAR: add_even(&list, axis, axis->low, axis->high, most); break;
    case SCALE_LOG: add_decades(&list, axis, most); break;
    case SCALE_SYMMETRIC_LOG: add_signed_decades(&list, axis, most); break;
    }
    return list;
}
