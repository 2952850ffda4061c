#include "cli/plot/svg.h"
#include "base/vec3.h"
#include "cli/film/sketch.h"
#include "cli/film/writers.h"
#include "cli/plot/chart.h"

#include <stdlib.h>

#define GAP 12
#define CAPTION 22
#define LONGEST_SIDE 24.0f // of a piece of scenery, in pixels

// Lays light and shade over a disc of any colour.
static const char shine[] =
    "<radialGradient id=\"kd-shine\" cx=\".33\" cy=\".25\" r=\".85\"><stop stop-color=\"#fff\" "
    "stop-opacity=\".4\"/>"
    "<stop offset=\".5\" stop-color=\"#808890\" stop-opacity=\"0\"/>"
    "<stop offset=\"1\" stop-color=\"#141c30\" stop-opacity=\".5\"/></radialGradient>\n";

static int corner_count(const mark *painted) {
    return painted->type == MARK_TRIANGLE ? 3 : 2;
}

static bool is_in_view(const mark *painted, const camera *eye) {
    unsigned all_beyond = 15;
    for (int i = 0; i < corner_count(painted); i++) {
        kd_vec3 at = painted->at[i];
        float radius = painted->radius;
        all_beyond &=
            (unsigned)((at.x < -radius) | (at.y < -radius) << 1 | (at.x > (float)eye->width + radius) << 2 |
                       (at.y > (float)eye->height + radius) << 3);
    }
    return !all_beyond;
}

// SVG has no depth buffer, and sorting by depth is right only for small marks. So large faces are halved.
static void add_in_pieces(sketch *pieces, const camera *eye, const mark *whole, int cuts_left) {
    if (!is_in_view(whole, eye))
        return;
    int longest = 0;
    float sides[3];
    for (int i = 0; i < 3; i++) {
        sides[i] = v3_length(v3_sub(whole->at[i], whole->at[(i + 1) % 3]));
        longest = sides[i] > sides[longest] ? i : longest;
    }
    if (whole->layer != LAYER_SCENERY || whole->type != MARK_TRIANGLE || sides[longest] < LONGEST_SIDE ||
        cuts_left == 0) {
        sketch_add(pieces, *whole);
        return;
    }
    for (int end = 0; end < 2; end++) {
        mark half = *whole;
        half.at[(longest + end) % 3] = v3_lerp(whole->at[longest], whole->at[(longest + 1) % 3], 0.5f);
        add_in_pieces(pieces, eye, &half, cuts_left - 1);
    }
}

// Scenery counts by its farthest corner, so that what rests on it is painted later.
static float depth_of(const mark *painted) {
    const kd_vec3 *at = painted->at;
    if (painted->type != MARK_TRIANGLE)
        return (at[0].z + at[1].z) / 2;
    return painted->layer == LAYER_SCENERY ? kd_minf(kd_minf(at[0].z, at[1].z), at[2].z)
                                           : (at[0].z + at[1].z + at[2].z) / 3;
}

static int farthest_first(const void *a, const void *b) {
    float one = depth_of(a), other = depth_of(b);
    return (one > other) - (one < other);
}

static bool look_alike(const mark *a, const mark *b) {
    return a->type == b->type && a->colour == b->colour && a->type != MARK_SOLID &&
           (a->type == MARK_TRIANGLE || a->radius == b->radius);
}

// Triangles all run one way, so that those of a path do not cancel where they overlap.
static void write_outline(FILE *file, const mark *painted) {
    const kd_vec3 *at = painted->at;
    if (painted->type != MARK_TRIANGLE) {
        fprintf(file, "M%.1f %.1fl%.1f %.1f", at[0].x, at[0].y, at[1].x - at[0].x, at[1].y - at[0].y);
        return;
    }
    int next = v3_cross(v3_sub(at[1], at[0]), v3_sub(at[2], at[0])).z > 0 ? 1 : 2;
    fprintf(file, "M%.1f %.1f %.1f %.1f %.1f %.1fz", at[0].x, at[0].y, at[next].x, at[next].y, at[3 - next].x,
            at[3 - next].y);
}

// A run of marks that look alike is one path. A triangle's thin stroke closes the seams.
static void write_marks(FILE *file, const mark *next, const mark *end) {
    while (next < end) {
        const mark *first = next;
        fputs("<path d=\"", file);
        do
            write_outline(file, next++);
        while (next < end && look_alike(first, next));
        if (first->type == MARK_TRIANGLE)
            fprintf(file, "\" fill=\"#%06x\" stroke=\"#%06x\"/>\n", first->colour, first->colour);
        else
            fprintf(file, "\" stroke=\"#%06x\" stroke-width=\"%.1f\"/>\n", first->colour, 2 * first->radius);
        if (first->type == MARK_SOLID && first->radius > 4 &&
            v3_length(v3_sub(first->at[0], first->at[1])) == 0)
            fprintf(file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"url(#kd-shine)\"/>\n",
                    first->at[0].x, first->at[0].y, first->radius);
    }
}

static bool write_panel(FILE *file, const sketch *page, const camera *eye, chart_point corner) {
    sketch pieces = {0};
    size_t flat = 0;
    for (size_t i = 0; i < page->count; i++) {
        add_in_pieces(&pieces, eye, &page->marks[i], 12);
        flat = page->marks[i].layer == LAYER_FLAT ? pieces.count : flat;
    }
    if (pieces.count > flat)
        qsort(pieces.marks + flat, pieces.count - flat, sizeof(mark), farthest_first);
    fprintf(file,
            "<g transform=\"translate(%.0f %.0f)\"><g clip-path=\"url(#kd-panel)\" stroke-width=\".6\">"
            "<rect width=\"%d\" height=\"%d\" fill=\"#%06x\"/>\n",
            corner.x, corner.y, eye->width, eye->height, SKETCH_PAPER);
    if (pieces.count > 0)
        write_marks(file, pieces.marks, pieces.marks + pieces.count);
    fputs("</g></g>\n", file);
    sketch_release(&pieces);
    return !pieces.out_of_memory;
}

static camera fit_columns(const reel *film, const picture_view *view, int columns) {
    return camera_fit(&film->seen, view, (int)(SVG_WIDTH - 2 * SVG_PADDING + GAP) / columns - GAP, 480);
}

bool film_write_svg(FILE *file, reel *film, const picture_view *view, const char *title,
                    const char *subtitle) {
    int count = (int)film->moment_count, columns = count < 3 ? count : 3;
    camera eye = fit_columns(film, view, columns);
    if (columns == 3 && eye.width > 1.7 * eye.height)
        eye = fit_columns(film, view, columns = 2);
    int rows = (count + columns - 1) / columns, row_height = CAPTION + eye.height + GAP / 2;
    figure heading = {title, subtitle};
    double top = svg_heading_height(&heading);
    svg_begin(file, &heading, top + rows * row_height + SVG_PADDING - GAP / 2.0);
    fprintf(file, "%s<clipPath id=\"kd-panel\"><rect width=\"%d\" height=\"%d\" rx=\"6\"/></clipPath>\n",
            shine, eye.width, eye.height);

    sketch page = {0};
    bool written = reel_rewind(film);
    for (int i = 0; written && i < count; i++) {
        int row = i / columns;
        chart_point corner = {SVG_PADDING + (i % columns) * (eye.width + GAP),
                              top + row * row_height + CAPTION};
        moment now = {0};
        written = reel_next(film, &now) && sketch_compose(&page, film, &eye, now.drawn) &&
                  write_panel(file, &page, &eye, corner);
        fprintf(file, "<text class=\"kd-soft\" x=\"%.0f\" y=\"%.0f\">t = %.3g</text>\n", corner.x,
                corner.y - 6, now.time);
    }
    fputs("</svg>\n", file);
    sketch_release(&page);
    return written;
}
