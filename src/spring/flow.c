// The closed form. With g the motion after a unit kick and h its integral, an offset x and a velocity v
// behind a target of velocity u become
//
//     x (1 - k h) + v g - u (g + c h)    and    -x k g + v g' + u k h.
//
// Each regime finds these in a way that neither cancels nor divides by a small number.
#include "base/elementary.h"
#include "spring/axis.h"

#include <math.h>

typedef struct response {
    double g, slope, h; // slope is g'
    double remaining;   // 1 - k h
} response;

// The integral of exp(-rate s) from 0 to t.
static double decay_integral(double rate, double t) {
    return rate > 0 ? -kd_expm1(-rate * t) / rate : t;
}

// For c t and k t^2 up to 1, which is most frames. Sums M^n / (n + 1)! as a + b M, where M^2 = -c t M - k
// t^2.
static response brief_response(double k, double c, double t) {
    double ct = c * t, kt2 = k * t * t, a = 0, b = 0, coefficient = 1 / 6402373705728000.0; // 18!
    for (int n = 18; n >= 1; n--) {
        double next = coefficient - kt2 * b;
        b = a - ct * b;
        a = next;
        coefficient *= n;
    }
    double g = (a - ct * b) * t, remaining = 1 - kt2 * b;
    return (response){g, remaining - c * g, b * t * t, remaining};
}

static response ringing_response(double k, double decay, double omega, double t) {
    double sine, cosine, envelope = kd_exp(-decay * t);
    kd_sincos(omega * t, &sine, &cosine);
    double g = envelope * sine / omega, remaining = envelope * cosine + decay * g;
    return (response){g, envelope * cosine - decay * g, (1 - remaining) / k, remaining};
}

// Two real rates, `spread` either side of `decay`.
static response creeping_response(double k, double decay, double spread, double t) {
    double fast = decay + spread, slow = k / fast, envelope = kd_exp(-slow * t);
    double g = envelope * decay_integral(2 * spread, t), remaining = envelope + slow * g;
    return (response){g, kd_exp(-fast * t) - slow * g, (decay_integral(slow, t) - g) / fast, remaining};
}

static response response_over(double k, double c, double t) {
    if (c * t <= 1 && k * t * t <= 1)
        return brief_response(k, c, t);
    double decay = c / 2, excess = decay * decay - k;
    return excess < 0 ? ringing_response(k, decay, sqrt(-excess), t)
                      : creeping_response(k, decay, sqrt(excess), t);
}

kd_flow kd_flow_over(kd_law law, double time) {
    double k = law.k, c = law.c;
    if (!law.inertia) {
        double remaining = kd_exp(-k * time), lag = decay_integral(k, time);
        return (kd_flow){{remaining, 0, -lag}, {-k * remaining, 0, k * lag}};
    }
    response r = response_over(k, c, time);
    return (kd_flow){{r.remaining, r.g, -(r.g + c * r.h)}, {-k * r.g, r.slope, k * r.h}};
}
