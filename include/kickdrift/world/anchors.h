// Anchors, which join ropes, cloth, soft bodies and links to rigid bodies.
//
// Without being joined, they collide: every particle, even one of no radius, and every link that collides
// meets bodies, with friction and restitution, and momentum is kept. A rope holds a body thousands of times
// the mass of its particles, hung from it or resting on it. A cloth or a soft body bears one much heavier
// than itself, within the limits that cloth.h gives.
#ifndef KICKDRIFT_WORLD_ANCHORS_H
#define KICKDRIFT_WORLD_ANCHORS_H

#include "particles.h"

KD_BEGIN_API

/// Fixes a particle to the point of a body where it now is, which may lie outside the body's shapes. From
/// then on it goes where the body goes, and the body takes whatever pulls or pushes on it.
///
/// An anchor stops being a pin, and adds no mass or weight to its body. That body does not collide with it,
/// its links or the particles at their other ends. The rest of a rope or a cloth does, so it can be wound on
/// a drum; unless the anchor lies well inside, as at the centre of a wrecking ball. That is by more than half
/// a link, or an eighth of the body's thickness.
///
/// An anchor reads as pinned while its body is kinematic. A force or an impulse on it acts on the body; to
/// teleport it, pin it or set its velocity is an error, and doing so to its object leaves it out. It is an
/// ordinary particle again once the body is removed.
KD_API kd_status kd_world_attach(kd_world *world, kd_id particle, kd_id body);

/// Frees an anchor, which keeps its velocity. It does nothing to another particle.
KD_API kd_status kd_world_detach(kd_world *world, kd_id particle);

KD_END_API

#endif
