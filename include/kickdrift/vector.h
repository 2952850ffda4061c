// The plain values that the modules for games exchange. They are laid out as arrays of floats, like those of
// most maths libraries, so keep using your own for arithmetic.
#ifndef KICKDRIFT_VECTOR_H
#define KICKDRIFT_VECTOR_H

/// In 2D leave z at 0: `(kd_vec3){1, 2}`.
typedef struct kd_vec3 {
    float x, y, z;
} kd_vec3;

/// A rotation, as a unit quaternion whose scalar part is w. No rotation is {0, 0, 0, 1}.
typedef struct kd_quat {
    float x, y, z, w;
} kd_quat;

/// Where a thing is. Use `angle` in 2D or `rotation` in 3D, and leave the other zero.
typedef struct kd_pose {
    kd_vec3 position;
    float angle;
    kd_quat rotation;
} kd_pose;

#endif
