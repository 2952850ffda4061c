#include "integrate/radau.h"

// The roots of P7(2s - 1) + P8(2s - 1), with P Legendre's polynomials.
static const double nodes[KD_RADAU_NODES] = {0,
                                             0.05626256053692215,
                                             0.18024069173689236,
                                             0.3526247171131696,
                                             0.5471536263305554,
                                             0.7342101772154105,
                                             0.8853209468390958,
                                             0.9775206135612875};

// Each is rounded up or down so that the sum of w_k c_k is 1/2 to 1e-19. What it lacks acts as a drag, and
// would make the energy drift in proportion to the time.
const double kd_radau_v_weights[KD_RADAU_NODES] = {0,
                                                   0.09267907740148967,
                                                   0.15206531032339246,
                                                   0.18825877269455935,
                                                   0.1957860837262467,
                                                   0.1735073978172507,
                                                   0.1248239506649325,
                                                   0.05725440737212859};

const double kd_radau_x_weights[KD_RADAU_NODES] = {0,
                                                   0.08746471519868225,
                                                   0.12465695360151906,
                                                   0.12187407622906785,
                                                   0.08866101803037311,
                                                   0.04611650051766231,
                                                   0.01431469247405789,
                                                   0.001287043948637545};

// By parts, the q-fold integrals obey I(q, k + 1) = (s - c_k) I(q, k) - q I(q + 1, k).
kd_radau_integrals kd_radau_integrals_to(double s) {
    double fold[KD_RADAU_NODES + 2] = {1};
    for (int q = 1; q < KD_RADAU_NODES + 2; q++)
        fold[q] = fold[q - 1] * s / q;
    kd_radau_integrals integrals = {.s = s};
    for (int k = 0; k < KD_RADAU_NODES; k++) {
        integrals.once[k] = fold[1];
        integrals.twice[k] = fold[2];
        for (int q = 1; q <= KD_RADAU_NODES - k; q++)
            fold[q] = (s - nodes[k]) * fold[q] - q * fold[q + 1];
    }
    return integrals;
}

void kd_radau_prepare(kd_radau_tables *tables) {
    for (int n = 0; n < KD_RADAU_NODES; n++) {
        tables->to_node[n] = kd_radau_integrals_to(nodes[n]);
        for (int k = 0; k < n; k++)
            tables->inverse_gap[n][k] = 1 / (nodes[n] - nodes[k]);
    }
}

// Row m is N_m(1 + ratio s) in terms of the N_k(s), and s N_k = N_k+1 + c_k N_k gives the next row.
void kd_radau_shift(double ratio, double shift[KD_RADAU_NODES][KD_RADAU_NODES]) {
    shift[0][0] = 1;
    for (int m = 0; m + 1 < KD_RADAU_NODES; m++) {
        double raised = 0;
        for (int k = 0; k <= m; k++) {
            shift[m + 1][k] = raised + (1 + ratio * nodes[k] - nodes[m]) * shift[m][k];
            raised = ratio * shift[m][k];
        }
        shift[m + 1][m + 1] = raised;
    }
}
