#include "cli/film/writers.h"

#ifdef KICKDRIFT_HAS_CGIF

#include "cli/film/raster.h"

#include <cgif.h>
#include <math.h>
#include <stdlib.h>

enum {
    MOST_WIDTH = 640,
    MOST_HEIGHT = 480,
    COLOURS = 255, // one is left to mean "as in the last frame"
    BINS = 1 << 18,
    SAMPLED_FRAMES = 6, // from which the palette is chosen
    LAST_FRAME_PAUSE = 60,
};

// Colours that agree in the first six bits of red, green and blue.
typedef struct bin {
    uint32_t colour, count;
    float distance;  // squared, to the nearest in the palette
    uint16_t choice; // that one's index plus 1, or 0 while unknown
} bin;

typedef struct animator {
    reel *film;
    camera eye;
    sketch page;
    raster image;
    bin *bins;
    uint32_t *used; // the bins that have a count
    size_t used_count;
    uint32_t palette[COLOURS];
    int palette_size;
    uint8_t *indices;
} animator;

static uint32_t bin_of(uint32_t colour) {
    return (colour >> 18 & 63) << 12 | (colour >> 10 & 63) << 6 | (colour >> 2 & 63);
}

static float distance(uint32_t a, uint32_t b) {
    int sum = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int apart = (int)(a >> shift & 255) - (int)(b >> shift & 255);
        sum += apart * apart;
    }
    return (float)sum;
}

// With a bar along the bottom that shows how far the run has come.
static bool paint(animator *work, moment now, size_t index) {
    if (!sketch_compose(&work->page, work->film, &work->eye, now.drawn))
        return false;
    raster *image = &work->image;
    raster_paint(image, &work->page);
    size_t width = (size_t)image->width, done = width * (index + 1) / work->film->moment_count;
    for (size_t y = (size_t)image->height - 2; y < (size_t)image->height; y++)
        for (size_t x = 0; x < done; x++)
            image->pixels[y * width + x] = SKETCH_ACCENT;
    return true;
}

static bool count_colours(animator *work) {
    size_t stride = work->film->moment_count / SAMPLED_FRAMES + 1;
    moment now;
    for (size_t i = 0; i < work->film->moment_count; i++) {
        if (!reel_next(work->film, &now) || (i % stride == 0 && !paint(work, now, i)))
            return false;
        for (int k = 0; i % stride == 0 && k < work->image.width * work->image.height; k++) {
            uint32_t colour = work->image.pixels[k];
            bin *counted = &work->bins[bin_of(colour)];
            if (counted->count++ == 0) {
                *counted = (bin){colour, 1, 1e6f};
                work->used[work->used_count++] = bin_of(colour);
            }
        }
    }
    return true;
}

// Greedily: next the colour that is worst served, for how common it is.
static void choose_palette(animator *work) {
    for (uint32_t next = SKETCH_PAPER; work->palette_size < COLOURS;) {
        uint32_t added = work->palette[work->palette_size++] = next;
        float worst = 0;
        for (size_t i = 0; i < work->used_count; i++) {
            bin *each = &work->bins[work->used[i]];
            each->distance = fminf(each->distance, distance(each->colour, added));
            float need = each->distance * sqrtf((float)each->count);
            next = need > worst ? each->colour : next;
            worst = fmaxf(worst, need);
        }
    }
}

static uint8_t index_of(animator *work, uint32_t colour) {
    bin *its = &work->bins[bin_of(colour)];
    if (its->choice == 0) {
        int best = 0;
        for (int i = 1; i < work->palette_size; i++)
            if (distance(colour, work->palette[i]) < distance(colour, work->palette[best]))
                best = i;
        its->choice = (uint16_t)(best + 1);
    }
    return (uint8_t)(its->choice - 1);
}

static int write_bytes(void *file, const uint8_t *bytes, const size_t count) {
    return fwrite(bytes, 1, count, file) == count ? 0 : -1;
}

static bool add_frames(animator *work, CGIF *gif, double seconds_a_frame) {
    moment now;
    for (size_t i = 0; i < work->film->moment_count; i++) {
        if (!reel_next(work->film, &now) || !paint(work, now, i))
            return false;
        for (int k = 0; k < work->image.width * work->image.height; k++)
            work->indices[k] = index_of(work, work->image.pixels[k]);
        // Delays are whole hundredths of a second, so their rounding is carried over.
        double delay =
            round(100 * seconds_a_frame * (double)(i + 1)) - round(100 * seconds_a_frame * (double)i);
        CGIF_FrameConfig config = {
            .pImageData = work->indices,
            .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
            .delay = (uint16_t)(i + 1 < work->film->moment_count ? delay : LAST_FRAME_PAUSE)};
        if (cgif_addframe(gif, &config) != CGIF_OK)
            return false;
    }
    return true;
}

static bool encode(animator *work, FILE *file, double seconds_a_frame) {
    choose_palette(work);
    uint8_t table[3 * COLOURS];
    for (int i = 0; i < 3 * COLOURS; i++)
        table[i] = (uint8_t)(work->palette[i / 3] >> (16 - 8 * (i % 3)));
    CGIF *gif = cgif_newgif(&(CGIF_Config){.pGlobalPalette = table,
                                           .numGlobalPaletteEntries = COLOURS,
                                           .attrFlags = CGIF_ATTR_IS_ANIMATED,
                                           .width = (uint16_t)work->eye.width,
                                           .height = (uint16_t)work->eye.height,
                                           .pWriteFn = write_bytes,
                                           .pContext = file});
    bool added = gif && add_frames(work, gif, seconds_a_frame);
    return gif && cgif_close(gif) == CGIF_OK && added;
}

bool film_write_gif(FILE *file, reel *film, const picture_view *view, double seconds_a_frame) {
    animator work = {film, camera_fit(&film->seen, view, MOST_WIDTH, MOST_HEIGHT),
                     .bins = calloc(BINS, sizeof(bin)), .used = malloc(BINS * sizeof(uint32_t)),
                     .indices = malloc((size_t)MOST_WIDTH * MOST_HEIGHT)};
    bool written = work.bins && work.used && work.indices &&
                   raster_create(&work.image, work.eye.width, work.eye.height) && reel_rewind(film) &&
                   count_colours(&work) && reel_rewind(film) && encode(&work, file, seconds_a_frame);
    sketch_release(&work.page);
    raster_release(&work.image);
    free(work.bins);
    free(work.used);
    free(work.indices);
    return written;
}

#endif
