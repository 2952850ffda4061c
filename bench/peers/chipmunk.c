#include "bench/chain.h"

#include <chipmunk/chipmunk.h>

// Point masses and pin joints, with no shapes and so no collision work.
void chipmunk_swing_chain(int substeps, chain_trace *trace) {
    cpSpace *space = cpSpaceNew();
    cpSpaceSetGravity(space, cpv(0, -9.81));
    cpBody *bodies[CHAIN_LINKS + 1] = {cpSpaceGetStaticBody(space)};
    cpConstraint *joints[CHAIN_LINKS];
    for (int i = 1; i <= CHAIN_LINKS; i++) {
        bodies[i] =
            cpSpaceAddBody(space, cpBodyNew(i < CHAIN_LINKS ? CHAIN_PARTICLE_MASS : CHAIN_LOAD, INFINITY));
        cpBodySetPosition(bodies[i], cpv(i * CHAIN_LENGTH / CHAIN_LINKS, 0));
        joints[i - 1] =
            cpSpaceAddConstraint(space, cpPinJointNew(bodies[i - 1], bodies[i], cpvzero, cpvzero));
    }
    for (int step = 0; step < CHAIN_STEPS; step++) {
        for (int substep = 0; substep < substeps; substep++)
            cpSpaceStep(space, CHAIN_DT / substeps);
        for (int i = 0; i <= CHAIN_LINKS; i++) {
            cpVect position = cpBodyGetPosition(bodies[i]);
            trace->at[step][i][0] = (float)position.x;
            trace->at[step][i][1] = (float)position.y;
        }
    }
    cpSpaceFree(space);
    for (int i = 0; i < CHAIN_LINKS; i++) {
        cpConstraintFree(joints[i]);
        cpBodyFree(bodies[i + 1]);
    }
}
