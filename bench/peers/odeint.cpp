#include "bench/problems.h"

#include <array>
#include <boost/numeric/odeint.hpp>
#include <vector>

namespace odeint = boost::numeric::odeint;

namespace {

// The stepper outlives the runs, so its buffers are allocated once.
struct oscillator_solver {
    std::vector<double> state;
    odeint::runge_kutta4<std::vector<double>> stepper;
};

} // namespace

void odeint_open(oscillators *system) {
    auto *solver = new oscillator_solver{std::vector<double>(2 * system->count), {}};
    system->solver = solver;
    system->state = solver->state.data();
}

void odeint_oscillate(void *system) {
    const oscillators &all = *static_cast<oscillators *>(system);
    auto &solver = *static_cast<oscillator_solver *>(all.solver);
    auto rates = [count = all.count](const std::vector<double> &state, std::vector<double> &rate, double) {
        const double *__restrict x = state.data(), *__restrict v = x + count;
        double *__restrict dx = rate.data(), *__restrict dv = dx + count;
        for (size_t i = 0; i < count; i++) {
            dx[i] = v[i];
            dv[i] = -OSCILLATOR_STIFFNESS * x[i] - OSCILLATOR_DAMPING * v[i];
        }
    };
    for (int step = 0; step < all.steps; step++)
        solver.stepper.do_step(rates, solver.state, step * all.dt, all.dt);
}

void odeint_close(oscillators *system) {
    delete static_cast<oscillator_solver *>(system->solver);
}

void odeint_orbit(void *problem) {
    using phase = std::array<double, 4>;
    orbit &path = *static_cast<orbit *>(problem);
    auto rates = [](const phase &state, phase &rate, double) {
        rate[0] = state[2];
        rate[1] = state[3];
        orbit_acceleration(state.data(), rate.data() + 2);
    };
    phase state = {1, 0, 0, path.speed};
    auto stepper = odeint::make_controlled<odeint::runge_kutta_fehlberg78<phase>>(path.setting, path.setting);
    odeint::integrate_adaptive(stepper, rates, state, 0.0, path.duration, 0.01);
    path.end[0] = state[0];
    path.end[1] = state[1];
}
