// Your own force, and an event: where does a ball land, with air drag?
#include <kickdrift/integrate.h>

#include <math.h>
#include <stdio.h>

static void gravity_and_drag(const kd_state *state, double *acceleration, void *user) {
    const double *v = state->velocity;
    double drag = *(double *)user * sqrt(v[0] * v[0] + v[1] * v[1]);
    acceleration[0] = -drag * v[0];
    acceleration[1] = -drag * v[1] - 9.81;
}

static double height(const kd_state *state, void *user) {
    (void)user;
    return state->position[1];
}

int main(void) {
    double drag = 0.002;
    kd_event landing = {.value = height, .crossing = KD_CROSSING_FALLING};

    kd_integrator_def def = kd_integrator_default();
    def.count = 2;
    def.acceleration = gravity_and_drag;
    def.user = &drag;
    def.velocity = (double[]){70, 70};
    def.method = KD_DOP853;
    def.events = &landing;
    def.event_count = 1;

    kd_integrator *flight;
    kd_status status = kd_integrator_create(&def, &flight);
    if (status == KD_OK)
        status = kd_integrator_advance(flight, INFINITY);
    if (status == KD_OK) {
        kd_state end = kd_integrator_state(flight);
        printf("lands %.3f m away after %.3f s\n", end.position[0], end.time);
    } else {
        fprintf(stderr, "%s\n", kd_status_message(status));
    }
    kd_integrator_destroy(flight);
    return status != KD_OK;
}
