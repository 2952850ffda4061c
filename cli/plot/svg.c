#include "cli/plot/svg.h"

#include "cli/plot/legend.h"
#include "cli/plot/lettering.h"
#include "cli/plot/svg_panel.h"

#include <math.h>

#define INNER_WIDTH (SVG_WIDTH - 2 * SVG_PADDING)
#define GAP 16.0
#define LEGEND_ROW 22.0
#define SWATCH 22.0

// The figure brings its own ground, so it reads on any page. Classes are prefixed, since a page that holds
// the figure shares its style.
static const char style[] =
    "<style>\n"
    ".kd text{fill:#1f2328}.kd .kd-soft{fill:#59636e}.kd-ground{fill:#fff}.kd-dot{stroke:#fff}\n"
    ".kd-grid{stroke:#edf0f3}.kd-rule{stroke:#d1d9e0}\n"
    "@media(prefers-color-scheme:dark){\n"
    ".kd text{fill:#e6edf3}.kd .kd-soft{fill:#9198a1}.kd-ground{fill:#0d1117}.kd-dot{stroke:#0d1117}\n"
    ".kd-grid{stroke:#1b212a}.kd-rule{stroke:#3d444d}}\n"
    "</style>\n";

// Flows the entries into rows, and returns their height. With no file it only measures.
static double flow_legend(FILE *file, const legend *key, double top) {
    double x = 0, y = 0;
    for (int i = 0; i < key->count; i++) {
        const chart_series *series = key->entries[i];
        double width = SWATCH + 8 + SVG_LETTER_WIDTH * lettering_length(series->name, LEGEND_NAME_ROOM);
        if (x + width > INNER_WIDTH) {
            x = 0;
            y += LEGEND_ROW;
        }
        if (file) {
            svg_swatch(file, series, (svg_box){SVG_PADDING + x + 1, top + y, SWATCH, LEGEND_ROW});
            svg_text(file, (chart_point){SVG_PADDING + x + SWATCH + 8, top + y + 15}, "", series->name,
                     LEGEND_NAME_ROOM);
        }
        x += width + GAP;
    }
    return key->count ? y + LEGEND_ROW : 0;
}

static size_t column_count(const figure *drawn) {
    if (drawn->columns > 0)
        return drawn->columns > 4 ? 4 : (size_t)drawn->columns;
    return drawn->panel_count > 4 ? 3 : 2;
}

// Returns the height of all rows. With no file it only measures.
static double flow_panels(FILE *file, const figure *drawn, double top) {
    size_t columns = column_count(drawn);
    double y = 0;
    for (size_t first = 0; first < drawn->panel_count; first += columns) {
        size_t count = drawn->panel_count - first < columns ? drawn->panel_count - first : columns;
        double width = (INNER_WIDTH + GAP) / (double)count - GAP;
        double height = drawn->panel_count == 1 ? 480 : count > 2 ? 280 : 330;
        if (drawn->panels[first].equal_aspect)
            height = fmin(width, 600);
        for (size_t i = 0; file && i < count; i++)
            svg_panel(file, &drawn->panels[first + i],
                      (svg_box){SVG_PADDING + (double)i * (width + GAP), top + y, width, height});
        y += height + GAP / 2;
    }
    return y;
}

static double subtitle_top(const figure *drawn) {
    return SVG_PADDING - 4 + (drawn->title ? 26 : 0);
}

double svg_heading_height(const figure *drawn) {
    return subtitle_top(drawn) + (drawn->subtitle ? 26 : 0);
}

void svg_begin(FILE *file, const figure *drawn, double height) {
    fprintf(
        file,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"kd\" role=\"img\" width=\"%.0f\" height=\"%.0f\" "
        "viewBox=\"0 0 %.0f %.0f\" fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\" "
        "font-size=\"12\" font-family=\"system-ui,'Segoe UI',Helvetica,Arial,sans-serif\">\n<title>",
        SVG_WIDTH, height, SVG_WIDTH, height);
    lettering_escape(file, drawn->title || !drawn->panel_count ? drawn->title : drawn->panels[0].title);
    fprintf(file, "</title>\n%s<rect class=\"kd-ground\" width=\"100%%\" height=\"100%%\" rx=\"8\"/>\n",
            style);
    svg_text(file, (chart_point){SVG_PADDING, SVG_PADDING + 14}, "font-size=\"18\" font-weight=\"600\"",
             drawn->title, 85);
    svg_text(file, (chart_point){SVG_PADDING, subtitle_top(drawn) + 13}, "class=\"kd-soft\" font-size=\"13\"",
             drawn->subtitle, 135);
}

void svg_write(FILE *file, const figure *drawn) {
    legend key = legend_gather(drawn->panels, drawn->panel_count);
    double legend_top = svg_heading_height(drawn);
    double panels_top = legend_top + flow_legend(NULL, &key, 0) + 8;
    svg_begin(file, drawn, ceil(panels_top + flow_panels(NULL, drawn, 0) + 8));
    flow_legend(file, &key, legend_top);
    flow_panels(file, drawn, panels_top);
    fputs("</svg>\n", file);
}
