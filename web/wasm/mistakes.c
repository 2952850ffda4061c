#include "mistakes.h"

#include <kickdrift/clock.h>

float kd_mistake_lerp(float value, float target, float fraction) {
    return kd_blend_position((kd_vec3){.x = value}, (kd_vec3){.x = target}, fraction).x;
}

float kd_mistake_kick(float velocity, float gap, float stiffness, float damping, float dt) {
    return velocity + (stiffness * gap - damping * velocity) * dt;
}

float kd_mistake_drift(float value, float velocity, float dt) {
    return value + velocity * dt;
}
