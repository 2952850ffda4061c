#include "analysis/monitor.h"

static double share(const monitor *watch) {
    return 1 - watch->before - watch->after;
}

double monitor_seconds(const monitor *watch) {
    return watch->seconds ? watch->seconds(watch->user) : 0;
}

bool monitor_report(const monitor *watch, double fraction, problem *out) {
    if (!watch->proceed || watch->proceed(watch->before + fraction * share(watch), watch->user))
        return true;
    return complain(out, NOWHERE, "interrupted");
}

monitor monitor_part(const monitor *watch, size_t index, size_t count) {
    double piece = share(watch) / (double)count;
    monitor part = *watch;
    part.before += piece * (double)index;
    part.after += piece * (double)(count - 1 - index);
    return part;
}

monitor monitor_pause(const monitor *watch, double fraction) {
    monitor part = *watch;
    part.before += fraction * share(watch);
    part.after = 1 - part.before;
    return part;
}
