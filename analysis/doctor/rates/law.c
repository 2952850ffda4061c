// Integrated twice, the law is linear in its constants and needs no derivatives of rounded numbers:
//     x = x0 + speed t + push t^2/2 - damping (integral of x) - stiffness (double integral of x).
#include "analysis/doctor/rates/law.h"

#include <math.h>

enum {
    OFFSET,
    SPEED,
    PUSH,
    DAMPING,
    STIFFNESS,
    TERMS
};

static const bool is_fitted[LAW_FORM_COUNT][TERMS] = {[LAW_STEADY] = {1, 1, 0, 0, 0},
                                                      [LAW_FALL] = {1, 1, 1, 0, 0},
                                                      [LAW_DECAY] = {1, 1, 0, 1, 0},
                                                      [LAW_DRAGGED_FALL] = {1, 1, 1, 1, 0},
                                                      [LAW_SPRING] = {1, 1, 1, 1, 1}};

// No fit is trusted beyond this share of the range, lest a term that explains nothing seem well known.
#define FINEST_MISFIT 1e-6

// A least-squares problem reduced to a triangle, with the right-hand side as its last column.
typedef struct triangle {
    double rows[TERMS][TERMS + 1];
    double squared_residuals;
} triangle;

// By Givens rotations: the terms are too nearly dependent for the normal equations.
static void add_equation(triangle *system, double *equation) {
    for (int i = 0; i < TERMS; i++) {
        double *row = system->rows[i], length = sqrt(row[i] * row[i] + equation[i] * equation[i]);
        if (equation[i] == 0 || length == 0)
            continue;
        double cosine = row[i] / length, sine = equation[i] / length;
        for (int k = i; k <= TERMS; k++) {
            double upper = row[k];
            row[k] = cosine * upper + sine * equation[k];
            equation[k] = cosine * equation[k] - sine * upper;
        }
    }
    system->squared_residuals += equation[TERMS] * equation[TERMS];
}

// In units of the motion's duration and range.
static triangle equations_of(const opening *motion, const bool *fitted) {
    triangle system = {0};
    double t = 0, x = 0, once = 0, twice = 0;
    for (size_t i = 0; i < motion->count; i++) {
        double next_t = opening_time(motion, i) / motion->duration;
        double next_x = (motion->rows[i].position - motion->rows[0].position) / motion->range;
        double next_once = once + (next_t - t) * (x + next_x) / 2;
        twice += (next_t - t) * (once + next_once) / 2;
        t = next_t, x = next_x, once = next_once;
        double equation[TERMS + 1] = {1, t, t * t / 2, -once, -twice, x};
        for (int k = 0; k < TERMS; k++)
            equation[k] *= fitted[k];
        add_equation(&system, equation);
    }
    return system;
}

// Finds the term's row of the inverse, whose length is how far a unit of error can move the term.
static estimate solve_for(const triangle *system, const bool *fitted, int term, double error, double unit) {
    double inverse[TERMS] = {0}, value = 0, squares = 0;
    for (int k = term; k < TERMS; k++) {
        if (!fitted[k])
            continue;
        double rest = k == term;
        for (int i = term; i < k; i++)
            rest -= inverse[i] * system->rows[i][k];
        inverse[k] = rest / system->rows[k][k];
        value += inverse[k] * system->rows[k][TERMS];
        squares += inverse[k] * inverse[k];
    }
    return (estimate){value * unit, sqrt(squares) * error * unit};
}

// The trapezoid rule turns a pole s into a factor (1 + s h/2) / (1 - s h/2) a frame. Undoing that makes the
// constants exact for even frames, however long.
static bool undo_trapezoids(law *fit) {
    double h = fit->step, even = 1 + fit->stiffness.value * h * h / 4, odd = fit->damping.value * h / 2;
    if (!(even > fabs(odd)))
        return false;
    double warp = sqrt(even * even - odd * odd);
    fit->damping =
        (estimate){log((even + odd) / (even - odd)) / h, fit->damping.doubt * even / (warp * warp)};
    fit->stiffness.value /= warp;
    fit->push.value /= warp;
    return true;
}

law law_fit(const opening *motion, law_form form) {
    const bool *fitted = is_fitted[form];
    triangle system = equations_of(motion, fitted);
    double rows = (double)motion->count, rate = 1 / motion->duration;
    double misfit = sqrt(system.squared_residuals / (rows - TERMS) + FINEST_MISFIT * FINEST_MISFIT);
    double error = misfit * sqrt(rows);
    law fit = {.speed = solve_for(&system, fitted, SPEED, error, motion->range * rate),
               .push = solve_for(&system, fitted, PUSH, error, motion->range * rate * rate),
               .damping = solve_for(&system, fitted, DAMPING, error, rate),
               .stiffness = solve_for(&system, fitted, STIFFNESS, error, rate * rate),
               .step = motion->step,
               .misfit = misfit};
    if (!undo_trapezoids(&fit) || !isfinite(fit.speed.doubt))
        fit.misfit = INFINITY;
    return fit;
}
