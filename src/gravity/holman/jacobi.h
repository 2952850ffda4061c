// Jacobi coordinates: each planet is measured from the barycentre of the centre and the planets within it.
//
// The centre is the heaviest body, and every other that can be accelerated is a planet. Coordinates are six
// columns (x, y, z, vx, vy, vz) of slots: the planets from the inside out, padding up to a whole vector, the
// barycentre of them all, and then the fixed bodies, which coast as they are.
#pragma once

#include "base/memory.h"
#include "gravity/gravity.h"

typedef struct kd_jacobi {
    size_t planets;
    size_t barycentre; // its slot, and so the number of lanes that orbit
    size_t slots, stride;
    bool unperturbed; // nothing but the Kepler orbits acts

    // For each slot.
    size_t *offset; // of the body's x in the caller's arrays; the barycentre has the centre's
    double *mu;     // G times the mass that a planet orbits, with its own
    double *share;  // the planet's part of that mass; 0 about a fixed centre
    double *hill;   // Hill's radius / distance

    double *order;   // the bodies' indices: the centre, the planets, the fixed ones
    double *pull;    // three columns, for a kick
    double *scratch; // six columns
} kd_jacobi;

static inline size_t kd_jacobi_stride(size_t bodies) {
    return kd_round_up(bodies + KD_MAX_DOUBLE_LANES - 1, KD_MAX_DOUBLE_LANES);
}

// How many doubles a kd_jacobi takes, with the arrays that follow it.
size_t kd_jacobi_size(size_t bodies);

// Chooses the order of the bodies, by their distance from the centre.
void kd_jacobi_sort(kd_jacobi *frame, const kd_gravity *gravity, const double *position, double *order);

// Fills in the frame for an order.
void kd_jacobi_arrange(kd_jacobi *frame, const kd_gravity *gravity, const double *order);

// The same linear map takes positions, velocities and accelerations to three columns.
static inline void kd_to_jacobi(const kd_jacobi *frame, const double *inertial, double *columns) {
    double *x = columns, *y = x + frame->stride, *z = y + frame->stride;
    const double *centre = inertial + frame->offset[frame->barycentre];
    double cx = centre[0], cy = centre[1], cz = centre[2];
    for (size_t i = 0; i < frame->planets; i++) {
        const double *at = inertial + frame->offset[i];
        double dx = at[0] - cx, dy = at[1] - cy, dz = at[2] - cz, share = frame->share[i];
        x[i] = dx, y[i] = dy, z[i] = dz;
        cx += share * dx, cy += share * dy, cz += share * dz;
    }
    x[frame->barycentre] = cx, y[frame->barycentre] = cy, z[frame->barycentre] = cz;
    for (size_t i = frame->barycentre + 1; i < frame->slots; i++) {
        const double *at = inertial + frame->offset[i];
        x[i] = at[0], y[i] = at[1], z[i] = at[2];
    }
}

static inline void kd_from_jacobi(const kd_jacobi *frame, const double *columns, double *inertial) {
    const double *x = columns, *y = x + frame->stride, *z = y + frame->stride;
    double cx = x[frame->barycentre], cy = y[frame->barycentre], cz = z[frame->barycentre];
    for (size_t i = frame->planets; i-- > 0;) {
        double dx = x[i], dy = y[i], dz = z[i], share = frame->share[i];
        cx -= share * dx, cy -= share * dy, cz -= share * dz;
        double *at = inertial + frame->offset[i];
        at[0] = cx + dx, at[1] = cy + dy, at[2] = cz + dz;
    }
    double *centre = inertial + frame->offset[frame->barycentre];
    centre[0] = cx, centre[1] = cy, centre[2] = cz;
    for (size_t i = frame->barycentre + 1; i < frame->slots; i++) {
        double *at = inertial + frame->offset[i];
        at[0] = x[i], at[1] = y[i], at[2] = z[i];
    }
}
