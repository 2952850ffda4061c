#include "bench/chain.h"
#include "bench/piles.h"

#include <chipmunk/chipmunk.h>
#include <stdlib.h>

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

#define PILE_SLOP 0.005 // the default, 0.1, is meant for pixels

static cpShape *add_piece(cpSpace *space, const pile *scene, piece_pose pose) {
    cpVect corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = cpv(scene->corners[i][0], scene->corners[i][1]);
    cpBody *body = cpSpaceAddBody(space, cpBodyNew(0, 0));
    cpBodySetPosition(body, cpv(pose.x, pose.y));
    cpBodySetAngle(body, pose.angle);
    cpShape *shape = scene->of_discs ? cpCircleShapeNew(body, scene->radius, cpvzero)
                                     : cpPolyShapeNewRaw(body, 3, corners, 0);
    cpShapeSetDensity(cpSpaceAddShape(space, shape), 1);
    return shape;
}

void chipmunk_drop_pile(const pile *scene, piece_pose *end) {
    cpSpace *space = cpSpaceNew();
    cpSpaceSetGravity(space, cpv(0, PILE_GRAVITY));
    cpSpaceSetCollisionSlop(space, PILE_SLOP);
    int count = scene->count + PILE_WALLS;
    cpShape **shapes = (cpShape **)calloc((size_t)count, sizeof(cpShape *));
    if (!shapes)
        abort();
    for (int i = 0; i < scene->count; i++)
        shapes[i] = add_piece(space, scene, scene->start[i]);
    for (int i = 0; i < PILE_WALLS; i++) {
        bin_wall wall = scene->walls[i];
        cpBB box = cpBBNewForExtents(cpv(wall.x, wall.y), wall.width / 2, wall.height / 2);
        shapes[scene->count + i] =
            cpSpaceAddShape(space, cpBoxShapeNew2(cpSpaceGetStaticBody(space), box, 0));
    }
    for (int i = 0; i < count; i++)
        cpShapeSetFriction(shapes[i], sqrt(scene->friction)); // it multiplies the two

    for (int step = 0; step < PILE_STEPS; step++)
        cpSpaceStep(space, PILE_DT);

    cpSpaceFree(space);
    for (int i = 0; i < count; i++) {
        cpBody *body = cpShapeGetBody(shapes[i]);
        cpShapeFree(shapes[i]);
        if (i < scene->count) {
            end[i] = (piece_pose){cpBodyGetPosition(body).x, cpBodyGetPosition(body).y, cpBodyGetAngle(body)};
            cpBodyFree(body);
        }
    }
    free((void *)shapes);
}
