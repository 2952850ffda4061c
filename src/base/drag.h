// The exact motion under a = g - drag v, as coefficients that serve any start and any g:
//   v(t) = decay v + reach g
//   x(t) = x + reach v + fall g
// A wind w is a gravity of drag w.
#pragma once

typedef struct kd_drag {
    double decay; // exp(-drag t);       1 without drag
    double reach; // (1 - decay) / drag; t without drag
    double fall;  // (t - reach) / drag; t^2 / 2 without drag
} kd_drag;

// For any finite drag >= 0 and time >= 0, each coefficient is right to a few ulp.
kd_drag kd_drag_over(double drag, double time);
