#include "analysis/doctor/track.h"

#include "base/hash.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SERIES 3072
#define SLOT_COUNT 8192
#define SAMPLE_BUDGET 1000000
#define FEWEST_SAMPLES 64
#define MOST_SAMPLES 16384

static const char *copy_of(motion_log *log, const char *text) {
    return arena_copy_text(&log->memory, text, strlen(text));
}

motion_log *motion_log_create(const char *source, const log_coordinate *coordinates, size_t count) {
    motion_log *log = count <= MAX_LOG_COORDINATES ? calloc(1, sizeof *log) : NULL;
    if (!log)
        return NULL;
    log->source = copy_of(log, source);
    log->coordinate_count = count;
    log->track_limit = count > 0 ? MAX_SERIES / count : 0;
    log->tracks = arena_take(&log->memory, log->track_limit, sizeof *log->tracks);
    log->slots = arena_take(&log->memory, SLOT_COUNT, sizeof *log->slots);
    log->spare_samples = SAMPLE_BUDGET;
    bool is_whole = log->source && log->tracks && log->slots;
    for (size_t i = 0; i < count; i++) {
        log->coordinates[i] = coordinates[i];
        log->coordinates[i].name = copy_of(log, coordinates[i].name);
        is_whole &= log->coordinates[i].name != NULL;
    }
    if (is_whole)
        return log;
    motion_log_destroy(log);
    return NULL;
}

void motion_log_destroy(motion_log *log) {
    if (!log)
        return;
    for (size_t i = 0; i < log->track_count; i++)
        for (size_t k = 0; k < log->coordinate_count; k++)
            free(log->tracks[i].series[k].opening.items);
    arena_release(&log->memory);
    free(log);
}

// The slot that holds the name, or the empty one where it belongs.
static uint16_t *slot_of(const motion_log *log, const char *name) {
    for (uint64_t hash = kd_hash_text(name);; hash++) {
        uint16_t *slot = &log->slots[hash % SLOT_COUNT];
        if (*slot == 0 || strcmp(log->tracks[*slot - 1].name, name) == 0)
            return slot;
    }
}

track *motion_log_find(const motion_log *log, const char *name) {
    uint16_t slot = *slot_of(log, name);
    return slot > 0 ? &log->tracks[slot - 1] : NULL;
}

static track *add_track(motion_log *log, const char *name) {
    track added = {copy_of(log, name), arena_take(&log->memory, log->coordinate_count, sizeof(series))};
    if (!added.name || !added.series)
        return NULL;
    log->tracks[log->track_count++] = added;
    *slot_of(log, name) = (uint16_t)log->track_count;
    return &log->tracks[log->track_count - 1];
}

static bool keep(series *motion, log_sample next, size_t *spare) {
    sample_list *list = &motion->opening;
    if (list->count != motion->row_count++ || !isfinite(next.position) ||
        (list->count > 0 && next.time < list->items[list->count - 1].time))
        return true;
    if (list->count == list->capacity) {
        if (list->capacity >= MOST_SAMPLES || list->capacity > *spare)
            return true;
        size_t capacity = list->capacity > 0 ? 2 * list->capacity : FEWEST_SAMPLES;
        log_sample *items = realloc(list->items, capacity * sizeof *items);
        if (!items)
            return false;
        *spare -= list->capacity;
        *list = (sample_list){items, list->count, capacity};
    }
    list->items[list->count++] = next;
    return true;
}

bool motion_log_add(motion_log *log, const log_row *row, problem *out) {
    if (!isfinite(row->time))
        return complain(out, row->where, "the time is not a finite number");
    if (log->row_count++ == 0)
        log->origin = row->time;
    track *thing = motion_log_find(log, row->name);
    if (!thing && log->track_count == log->track_limit)
        return true;
    if (!thing && !(thing = add_track(log, row->name)))
        return complain(out, row->where, "out of memory");
    for (size_t i = 0; i < log->coordinate_count; i++) {
        if (row->missing >> i & 1)
            continue;
        log_sample next = {row->time - log->origin, row->position[i],
                           log->coordinates[i].has_velocity ? row->velocity[i] : NAN};
        if (!keep(&thing->series[i], next, &log->spare_samples))
            return complain(out, row->where, "out of memory");
    }
    return true;
}
