// What rows do not tell of a scene whose things collide and are linked.
#pragma once

#include <stdbool.h>

#define LABEL_SIZE 96

// Of the web of rigid links and joints that is worst off. A strain is the length gained over that allowed.
typedef struct web_stretch {
    double strain;       // of all its links together
    double worst_strain; // of one
    double severity;     // 1 where it begins to show
    char web[LABEL_SIZE], worst_link[2 * LABEL_SIZE];
} web_stretch;

// A thing that has gone through another, which it should have hit.
typedef struct passage_through {
    char mover[LABEL_SIZE], obstacle[LABEL_SIZE];
    double travel;  // of one past the other, in the last step
    bool is_buried; // it is wholly inside, and has not come out
} passage_through;

typedef struct inspection {
    int substeps, chain_rounds;
    bool tethers, sleep;
    bool can_vibrate; // it has links, joints or the like, and not only things that touch
    double gravity;   // its size
    double skin;      // the length below which contact tells nothing apart
    double effort;    // roughly what a substep costs, in particles

    // Of all that is free to move.
    double mass, awake_mass, kinetic_energy, stored_energy;
    double size; // the diagonal of its bounds, pins included

    // The last step may have brought energy in: by wind, a motor, pressure, an action, something moved by the
    // scene, or the parting of what began overlapped.
    bool is_supplied;
    double supply_speed; // the fastest of the wind and of what the scene moves
    bool was_struck;     // by an action, pressure or parting, whose speeds that leaves out

    web_stretch stretch;
    int passage_count;       // in the last step
    passage_through passage; // the first of them
} inspection;
