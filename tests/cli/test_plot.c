#include "cli/plot/html.h"
#include "cli/plot/legend.h"
#include "cli/plot/motion.h"
#include "cli/plot/svg.h"
#include "cli/plot/text_plot.h"
#include "cli/plot/ticks.h"
#include "tests/cli/program.h"

#include <float.h>
#include <string.h>

static char written[1 << 20];

// Closing the stream leaves its text in `written`.
static FILE *capture(void) {
    return fmemopen(written, sizeof written, "w");
}

static const char *as_svg(const chart *drawn) {
    FILE *file = capture();
    svg_write(file, &(figure){.panels = drawn, .panel_count = 1});
    fclose(file);
    return written;
}

static const char *as_text(const chart *drawn, text_plot_options options) {
    FILE *file = capture();
    text_plot_write(file, drawn, options);
    fclose(file);
    return written;
}

static void expect_ticks(chart_axis axis, const char *labels) {
    view window = view_fit(&(chart){.x = axis}, 1);
    ticks chosen = ticks_choose(&window.x, 6);
    char joined[256] = "";
    for (int i = 0, used = 0; i < chosen.count; i++)
        used += snprintf(joined + used, sizeof joined - used, "%s%s", i ? " " : "", chosen.at[i].label);
    ck_assert_str_eq(joined, labels);
}

TEST(ticks_are_round) {
    expect_ticks((chart_axis){NULL, SCALE_LINEAR, -0.3, 0.7}, "-0.2 0 0.2 0.4 0.6");
    expect_ticks((chart_axis){NULL, SCALE_LINEAR, 0, 2e-7}, "0 5e-8 1e-7 1.5e-7 2e-7");
    expect_ticks((chart_axis){NULL, SCALE_LOG, 1e-12, 1}, "1e-12 1e-10 1e-8 1e-6 1e-4 1e-2 1e0");
    expect_ticks((chart_axis){NULL, SCALE_LOG, 1, 30}, "1 2 5 10 20");
    expect_ticks((chart_axis){NULL, SCALE_SYMMETRIC_LOG, -1, 1, 0.01}, "-1 -0.1 -0.01 0 0.01 0.1 1");
}

TEST(equal_aspect_keeps_circles_round) {
    chart_series path = {.points = (chart_point[]){{0, 0}, {1, 5}}, .count = 2};
    view window = view_fit(&(chart){.equal_aspect = true, .series = &path, .series_count = 1}, 1.5);
    EXPECT_NEAR((window.x.high - window.x.low) / (window.y.high - window.y.low), 1.5, 1e-12);
    EXPECT(area_holds(view_place(&window, path.points[1])));
}

TEST(segments_are_cut_at_the_edge) {
    chart_point from = {0.5, 0.5}, to = {2.5, 1.5};
    EXPECT(area_clip(&from, &to) && from.x == 0.5 && to.x == 1 && to.y == 0.75);
    EXPECT(!area_clip(&(chart_point){-1, 0.5}, &(chart_point){0.5, 3}));
}

TEST(a_point_that_is_not_finite_breaks_the_line) {
    chart_series line = {.points = (chart_point[]){{0, 0}, {1, 1}, {2, NAN}, {3, 1}, {4, 0}}, .count = 5};
    int moves = 0;
    for (const char *c = strstr(as_svg(&(chart){.series = &line, .series_count = 1}), "<path stroke"); *c;
         c++)
        moves += *c == 'M';
    EXPECT(moves == 2);
}

TEST(any_numbers_give_a_sound_picture) {
    static const double values[] = {0,      1,       1 + DBL_EPSILON, -3,       5e-324,
                                    1e-200, DBL_MAX, -DBL_MAX,        INFINITY, NAN};
    for (int i = 0; i < 1200; i++) {
        double a = values[i % 10], b = values[i / 10 % 10];
        axis_scale scale = (axis_scale)(i / 100 % 3);
        chart_series line = {"a", 0, MARKS_LINE_AND_END, (chart_point[]){{a, b}, {b, a}, {a, a}}, 3};
        chart drawn = {NULL, {NULL, scale}, {NULL, scale, 0, i >= 600}, i / 300 % 2, &line, 1};
        EXPECT_THAT(!strstr(as_svg(&drawn), "nan") && !strstr(written, "inf"), "case %d", i);
        for (const char *row = as_text(&drawn, (text_plot_options){50}); *row; row = strchr(row, '\n') + 1)
            EXPECT_THAT(strcspn(row, "\n") <= 50, "case %d is too wide", i);
    }
}

TEST(text_stays_text) {
    const char *name = "<b>&\"\x1B\xFF";
    chart_series line = {name};
    chart drawn = {name, {name}, {name}, false, &line, 1};
    FILE *file = capture();
    html_begin(file, name);
    html_paragraph(file, name);
    html_table(file, (const char *[]){name, name}, 2, 1);
    html_figure(file, &(figure){name, name, &drawn, 1});
    html_end(file);
    fclose(file);
    EXPECT(!strstr(written, "<b>") && !strpbrk(written, "\x1B\xFF"));
    EXPECT_HOLDS(written, "&lt;b&gt;&amp;&quot;\xEF\xBF\xBD\xEF\xBF\xBD");
    EXPECT_HOLDS(as_text(&drawn, (text_plot_options){0}), "* <b>&\"??");
}

TEST(series_differ_with_and_without_color) {
    for (int a = 0; a < 18; a++)
        for (int b = 0; b < a; b++) {
            look one = look_of(a), other = look_of(b);
            EXPECT(one.symbol != other.symbol && (one.color != other.color || one.dashes != other.dashes));
        }
    chart_series line = {"flat", 2, MARKS_LINE, (chart_point[]){{0, 1}, {1, 1}}, 2};
    chart drawn = {.series = &line, .series_count = 1};
    EXPECT_HOLDS(as_text(&drawn, (text_plot_options){0}), "oooooooooo");
    EXPECT_HOLDS(as_text(&drawn, (text_plot_options){.unicode = true}), "o\xE2\xA0");
    EXPECT(!strchr(written, '\033'));
    EXPECT_HOLDS(as_text(&drawn, (text_plot_options){.color = true}), "\033[38;5;");
}

// Bodies that circle in the xz plane.
static const char *picture_of(size_t bodies, int frames) {
    motion *record = motion_create(&(simulation_info){.is_spatial = true}, "orbit", NULL);
    frame_row rows[20];
    for (int k = 0; k <= frames; k++) {
        double t = 6.0 * k / frames;
        for (size_t i = 0; i < bodies; i++)
            rows[i] = (frame_row){"moon", {cos(t + (double)i), 0, sin(t + (double)i)}};
        EXPECT(motion_add_frame(record, &(frame){t, rows, bodies}));
        motion_add_drift(record, t, 1e-9 * t);
    }
    FILE *file = capture();
    EXPECT(motion_write_svg(record, file));
    fclose(file);
    motion_destroy(record);
    return written;
}

TEST(a_long_run_is_thinned_and_seen_face_on) {
    EXPECT(strlen(picture_of(1, 100000)) < 80000);
    EXPECT_HOLDS(written, ">z</text>");
    EXPECT_HOLDS(written, ">moon</text>");
    EXPECT_HOLDS(written, ">6</text>");
    EXPECT_HOLDS(picture_of(20, 10), "Positions at t = 6");
}
