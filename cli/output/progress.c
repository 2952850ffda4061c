#include "cli/output/progress.h"

#include "cli/stopwatch.h"

#include <math.h>

#define QUIET_SECONDS 0.5
#define REDRAW_SECONDS 0.1
#define ERASE_REST_OF_LINE "\033[K"

enum {
    LONGEST_BAR = 40,
    FIGURES_WIDTH = 24,
};

progress_bar progress_start(const char *label) {
    double now = stopwatch_now();
    return (progress_bar){label, terminal_of(stderr), .started = now, .next_draw = now + QUIET_SECONDS};
}

static void draw_time_left(double seconds) {
    if (seconds < 100)
        fprintf(stderr, "  %.0f s left", ceil(seconds));
    else if (seconds < 100 * 60)
        fprintf(stderr, "  %.0f min left", seconds / 60);
    else if (seconds < 1000 * 3600)
        fprintf(stderr, "  %.0f h left", seconds / 3600);
}

// The line must not wrap, or it could not be redrawn.
static void draw(const progress_bar *bar, double fraction, double elapsed) {
    int room = bar->screen.width - terminal_text_width(bar->label) - FIGURES_WIDTH;
    int length = room < LONGEST_BAR ? room : LONGEST_BAR;
    fputc('\r', stderr);
    if (length > 0) {
        terminal_write(stderr, STYLE_PLAIN, bar->label);
        fputs(" [", stderr);
        for (int i = 0; i < length; i++)
            fputc(i < (int)(fraction * length) ? '#' : '.', stderr);
        fputs("] ", stderr);
    }
    fprintf(stderr, "%3d%%", (int)(100 * fraction));
    if (fraction > 0)
        draw_time_left(elapsed * (1 - fraction) / fraction);
    fputs(ERASE_REST_OF_LINE, stderr);
    fflush(stderr);
}

void progress_update(progress_bar *bar, double fraction) {
    if (!bar->screen.interactive)
        return;
    double now = stopwatch_now();
    if (now < bar->next_draw)
        return;
    bar->next_draw = now + REDRAW_SECONDS;
    bar->visible = true;
    draw(bar, fmin(fmax(fraction, 0), 1), now - bar->started);
}

void progress_end(progress_bar *bar) {
    if (bar->visible) {
        fputs("\r" ERASE_REST_OF_LINE, stderr);
        fflush(stderr);
    }
    bar->visible = false;
}

static double read_clock(void *user) {
    (void)user;
    return stopwatch_now();
}

static bool show_progress(double fraction, void *bar) {
    progress_update(bar, fraction);
    return true;
}

monitor progress_monitor(progress_bar *bar) {
    return (monitor){.seconds = read_clock, .proceed = show_progress, .user = bar};
}
