#include "analysis/doctor/experiments/world/tremor.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_TURNS 0.25 // a step: a cycle of 8 steps or fewer, which is faster than a bounce
#define LEAST_PATH 3     // over its range
#define LEAST_STEPS 20

// Its speed over that in the window before. Below, it is dying away; above, it was only now disturbed.
#define LEAST_RATIO 0.7
#define MOST_RATIO 5

typedef struct wanderer {
    double position[3], moved[3], low[3], high[3];
    double path, earlier_speed;
    size_t turns;
} wanderer;

static wanderer wanderer_at(const double position[3], double earlier_speed) {
    wanderer row = {.earlier_speed = earlier_speed};
    for (int axis = 0; axis < 3; axis++)
        row.position[axis] = row.low[axis] = row.high[axis] = position[axis];
    return row;
}

static void follow(wanderer *row, const double position[3]) {
    double square = 0, along_last = 0;
    for (int axis = 0; axis < 3; axis++) {
        double moved = position[axis] - row->position[axis];
        square += moved * moved;
        along_last += moved * row->moved[axis];
        row->moved[axis] = moved;
        row->position[axis] = position[axis];
        row->low[axis] = fmin(row->low[axis], position[axis]);
        row->high[axis] = fmax(row->high[axis], position[axis]);
    }
    row->path += sqrt(square);
    row->turns += along_last < 0;
}

bool tremor_watch_add(tremor_watch *watch, const frame *now) {
    if (!watch->rows)
        watch->rows = malloc((now->count + 1) * sizeof *watch->rows); // a world's rows only go
    if (!watch->rows)
        return false;
    if (now->count != watch->count) {
        *watch = (tremor_watch){watch->rows, now->count, .began = now->time};
        for (size_t i = 0; i < now->count; i++)
            watch->rows[i] = wanderer_at(now->rows[i].position, 0);
        return true;
    }
    for (size_t i = 0; i < now->count; i++)
        follow(&watch->rows[i], now->rows[i].position);
    watch->steps++;
    return true;
}

static double range_of(const wanderer *row) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++)
        square += (row->high[axis] - row->low[axis]) * (row->high[axis] - row->low[axis]);
    return sqrt(square);
}

void tremor_watch_turn_over(tremor_watch *watch, const frame *now) {
    for (size_t i = 0; i < now->count; i++) {
        wanderer *row = &watch->rows[i];
        *row = wanderer_at(row->position, watch->steps > 0 ? row->path / (now->time - watch->began) : 0);
    }
    watch->steps = 0;
    watch->began = now->time;
}

double tremor_watch_speed_of(const tremor_watch *watch, const frame *now, const char *name) {
    for (size_t i = 0; watch->steps > 0 && i < watch->count; i++)
        if (strncmp(now->rows[i].name, name, LABEL_SIZE - 1) == 0)
            return watch->rows[i].path / (now->time - watch->began);
    return 0;
}

static bool shakes(const wanderer *row, double speed, size_t steps) {
    return (double)row->turns >= LEAST_TURNS * (double)steps && row->path >= LEAST_PATH * range_of(row) &&
           speed >= LEAST_RATIO * row->earlier_speed && speed <= MOST_RATIO * row->earlier_speed;
}

tremor tremor_watch_worst(const tremor_watch *watch, const frame *now) {
    tremor worst = {0};
    double span = now->time - watch->began;
    for (size_t i = 0; watch->steps >= LEAST_STEPS && i < watch->count; i++) {
        const wanderer *row = &watch->rows[i];
        if (row->path / span <= worst.speed || !shakes(row, row->path / span, watch->steps))
            continue;
        worst = (tremor){.speed = row->path / span, range_of(row), (double)row->turns / span};
        snprintf(worst.name, sizeof worst.name, "%s", now->rows[i].name);
    }
    return worst;
}

void tremor_watch_release(tremor_watch *watch) {
    free(watch->rows);
    *watch = (tremor_watch){0};
}
