// What long work borrows from its caller: a clock, and someone to tell how far it has come.
#pragma once

#include "scene/problem.h"

#include <stddef.h>

// All zero means no timings and no way to cancel.
typedef struct monitor {
    double (*seconds)(void *user);                // since any fixed moment
    bool (*proceed)(double fraction, void *user); // false cancels the work
    void *user;
    double before, after; // the shares of the whole work that come before and after this part
} monitor;

double monitor_seconds(const monitor *watch);

// Tells how much of this part is done. False, with a problem, if the work is to stop.
bool monitor_report(const monitor *watch, double fraction, problem *out);

// For the piece with this index among `count` equal pieces of the work.
monitor monitor_part(const monitor *watch, size_t index, size_t count);

// For work of unknown length, which holds the progress at `fraction` but can still be cancelled.
monitor monitor_pause(const monitor *watch, double fraction);
