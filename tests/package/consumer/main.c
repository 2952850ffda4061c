// Built as C and as C++. Succeeds if an oscillator comes back after a period.
#include <kickdrift/kickdrift.h>

#include <math.h>

static void spring(const kd_state *state, double *acceleration, void *user) {
    (void)user;
    acceleration[0] = -state->position[0];
}

int main(void) {
    double position = 1;
    kd_integrator_def def = kd_integrator_default();
    def.count = 1;
    def.acceleration = spring;
    def.position = &position;
    def.method = KD_DOP853;
    kd_integrator *integrator;
    if (kd_integrator_create(&def, &integrator) != KD_OK ||
        kd_integrator_advance(integrator, 2 * KD_PI) != KD_OK)
        return 1;
    position = kd_integrator_state(integrator).position[0];
    kd_integrator_destroy(integrator);
    return fabs(position - 1) < 1e-8 ? 0 : 1;
}
