// Ten thousand damped oscillators, each with its own stiffness, under one driving force: which resonates?
#include <kickdrift/integrate.h>
#include <kickdrift/math.h>

#include <stdio.h>

enum {
    COUNT = 10000
};
static double stiffness[COUNT], x[COUNT], v[COUNT];

// Called for one block at a time; `first` says where the block lies in the whole.
static void driven(const kd_state *block, double *acceleration, void *user) {
    (void)user;
    const double *k = stiffness + block->first;
    double push = kd_sin(2 * block->time);
    for (size_t i = 0; i < block->count; i++)
        acceleration[i] = push - k[i] * block->position[i] - 0.1 * block->velocity[i];
}

static double energy(int i) {
    return (v[i] * v[i] + stiffness[i] * x[i] * x[i]) / 2;
}

int main(void) {
    for (int i = 0; i < COUNT; i++)
        stiffness[i] = 10.0 * (i + 1) / COUNT;

    kd_ensemble_def def = kd_ensemble_default();
    def.acceleration = driven;
    def.method = KD_RK4;
    def.host.threads = 2;
    kd_ensemble *ensemble;
    kd_status status = kd_ensemble_create(&def, &ensemble);
    if (status == KD_OK)
        status = kd_ensemble_advance(ensemble, x, v, COUNT, 0, 0.05, 2000);
    kd_ensemble_destroy(ensemble);
    if (status != KD_OK) {
        fprintf(stderr, "%s\n", kd_status_message(status));
        return 1;
    }

    int loudest = 0;
    for (int i = 1; i < COUNT; i++)
        if (energy(i) > energy(loudest))
            loudest = i;
    printf("a drive of 2 rad/s resonates with stiffness %.2f\n", stiffness[loudest]);
}
