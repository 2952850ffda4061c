#include "cli/plot/legend.h"

#include <string.h>

static bool lists(const legend *key, const char *name) {
    for (int i = 0; i < key->count; i++)
        if (strcmp(key->entries[i]->name, name) == 0)
            return true;
    return false;
}

legend legend_gather(const chart *panels, size_t panel_count) {
    legend key = {0};
    for (size_t p = 0; p < panel_count; p++)
        for (size_t s = 0; s < panels[p].series_count && key.count < LEGEND_MAX; s++) {
            const chart_series *series = &panels[p].series[s];
            if (series->name && !lists(&key, series->name))
                key.entries[key.count++] = series;
        }
    return key;
}

look look_of(int style) {
    // After Okabe and Ito's palette for colour-blind readers, shaded to show on both white and near black.
    static const look colors[] = {{"#d55e00", NULL, 166}, {"#e6a817", NULL, 178}, {"#1479c4", NULL, 32},
                                  {"#009e73", NULL, 36},  {"#cc79a7", NULL, 175}, {"#56b4e9", NULL, 81},
                                  {"#8468d9", NULL, 98}};
    static const char *const dashes[] = {NULL, "7 4", "1 4", "8 4 1 4"};
    static const char symbols[] = "*+ox#@%=&svnzcwkeu";
    const int color_count = sizeof colors / sizeof *colors, dash_count = sizeof dashes / sizeof *dashes;
    if (style < 0)
        return (look){"#848d97", NULL, 245, '.'};
    look chosen = colors[style % color_count];
    chosen.dashes = dashes[style / color_count % dash_count];
    chosen.symbol = symbols[style % (sizeof symbols - 1)];
    return chosen;
}
