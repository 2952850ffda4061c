#include "base/quat.h"

#include "base/elementary.h"

kd_vec3 kd_quat_to_turn(kd_quat q) {
    kd_vec3 part = quat_vector_part(q);
    float sine = v3_length(part);
    double scale = sine > 1e-9f ? 2 * kd_atan2(sine, fabsf(q.w)) / sine : 2;
    return v3_scale((float)(q.w < 0 ? -scale : scale), part);
}

kd_quat kd_quat_from_turn(kd_vec3 turn) {
    double angle = sqrt((double)turn.x * turn.x + (double)turn.y * turn.y + (double)turn.z * turn.z);
    double sine, cosine;
    kd_sincos(angle / 2, &sine, &cosine);
    double scale = angle > 0 ? sine / angle : 0.5;
    return (kd_quat){(float)(scale * turn.x), (float)(scale * turn.y), (float)(scale * turn.z),
                     (float)cosine};
}

double kd_wrap_angle(double radians) {
    return fabs(radians) <= KD_PI ? radians : remainder(radians, 2 * KD_PI); // which is exact
}
