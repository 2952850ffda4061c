#include "analysis/doctor/experiments/world/remedy.h"

#include "analysis/doctor/experiments/wording.h"

#include <stdio.h>

#define LEAST_DT 1e-9 // that the library takes
#define MOST_COST 128

size_t remedies_list(const patient *subject, const chart *sick, remedy remedies[MAX_REMEDIES]) {
    const inspection *start = &sick->start;
    remedy free_of_cost = {.tethers = !start->tethers,
                           .chain_rounds = start->chain_rounds < kd_world_default().solver.chain_rounds,
                           .sleep = !start->sleep && sick->faults & FAULT_BIT(FAULT_JITTERS)};
    size_t count = 0;
    if (free_of_cost.tethers || free_of_cost.chain_rounds || free_of_cost.sleep)
        remedies[count++] = free_of_cost;
    // Contacts are found once a step, so a shorter one costs more than as many substeps, and mends more.
    for (int cost = 2; cost <= MOST_COST; cost *= 2) {
        if (start->substeps * cost <= MOST_SUBSTEPS) {
            remedies[count] = free_of_cost;
            remedies[count++].substep_factor = cost;
        }
        if (subject->info.dt / cost >= LEAST_DT) {
            remedies[count] = free_of_cost;
            remedies[count++].dt_divisor = cost;
        }
    }
    return count;
}

static void write_step(double dt, char text[NUMBER_TEXT_SIZE]) {
    if (step_is_fraction(dt))
        snprintf(text, NUMBER_TEXT_SIZE, "1/%.0f", 1 / dt);
    else
        number_format(dt, text);
}

void remedy_write(remedy chosen, const patient *subject, const inspection *start, prescription *written) {
    written->count = 0;
    if (chosen.substep_factor) {
        number_format(start->substeps * chosen.substep_factor, written->substeps);
        written->changes[written->count++] = (scene_change){"solver.substeps", written->substeps};
    }
    if (chosen.dt_divisor) {
        write_step(subject->info.dt / chosen.dt_divisor, written->dt);
        written->changes[written->count++] = (scene_change){"dt", written->dt};
    }
    if (chosen.chain_rounds) {
        number_format(kd_world_default().solver.chain_rounds, written->chain_rounds);
        written->changes[written->count++] = (scene_change){"solver.chain_rounds", written->chain_rounds};
    }
    if (chosen.tethers)
        written->changes[written->count++] = (scene_change){"solver.tethers", "true"};
    if (chosen.sleep)
        written->changes[written->count++] = (scene_change){"sleep", "true"};
}

int remedy_cost(remedy chosen) {
    return chosen.substep_factor ? chosen.substep_factor : chosen.dt_divisor ? chosen.dt_divisor : 1;
}
