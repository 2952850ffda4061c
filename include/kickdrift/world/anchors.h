// Anchors, which join ropes, cloth, soft bodies and links to rigid bodies.
#ifndef KICKDRIFT_WORLD_ANCHORS_H
#define KICKDRIFT_WORLD_ANCHORS_H

#include "particles.h"

KD_BEGIN_API

/// Fixes a particle to the point of a body where it now is, which may lie outside the body's shapes. From
/// then on it goes where the body goes, and the body takes whatever pulls or pushes on it.
///
/// An anchor stops being a pin, and adds no mass or weight to its body. Neither it nor the links that end at
/// it collide with that body. It becomes an ordinary particle again when the body is removed.
KD_API kd_status kd_particle_attach(kd_world *world, kd_id particle, kd_id body);

/// Frees an anchor, which keeps its velocity. It does nothing to another particle.
KD_API kd_status kd_particle_detach(kd_world *world, kd_id particle);

KD_END_API

#endif
