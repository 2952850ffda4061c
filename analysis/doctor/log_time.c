#include "analysis/doctor/log_time.h"

#include "scene/number.h"

#include <stdio.h>
#include <string.h>

// From 500 frames a second down to 4.
#define SHORTEST_FRAME 0.002
#define LONGEST_FRAME 0.25

// Takes up to four digits and the mark after them, which is one of `marks`.
static bool take_field(const char **text, const char *marks, int *value) {
    size_t digits = strspn(*text, "0123456789");
    if (digits == 0 || digits > 4 || !(*text)[digits] || !strchr(marks, (*text)[digits]))
        return false;
    for (*value = 0; digits-- > 0; ++*text)
        *value = *value * 10 + (**text - '0');
    ++*text;
    return true;
}

// Years are taken to begin in March, so that a leap day comes last.
static int day_number(int year, int month, int day) {
    year -= month < 3;
    return 365 * year + year / 4 - year / 100 + year / 400 + (153 * ((month + 9) % 12) + 2) / 5 + day;
}

bool log_time_read_clock(const char *text, double *seconds) {
    int year, month, day, hours = 0, minutes;
    double days = 0, rest;
    if (take_field(&text, "-/", &year)) {
        if (year < 1000 || !take_field(&text, "-/", &month) || !take_field(&text, "T ", &day))
            return false;
        days = day_number(year, month, day) - day_number(1970, 1, 1);
    }
    if (!take_field(&text, ":", &minutes))
        return false;
    int first = minutes;
    if (take_field(&text, ":", &minutes))
        hours = first;
    char plain[NUMBER_TEXT_SIZE], *comma;
    snprintf(plain, sizeof plain, "%s", text);
    if ((comma = strchr(plain, ',')))
        *comma = '.';
    size_t length = number_scan(plain, &rest);
    if (length == 0 || (plain[length] && !strchr("Z+-", plain[length])))
        return false;
    *seconds = ((days * 24 + hours) * 60 + minutes) * 60 + rest;
    return true;
}

double log_time_likely_unit(double step) {
    static const double units[] = {1e-3, 1e-6, 1e-9};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (step * units[i] >= SHORTEST_FRAME && step * units[i] <= LONGEST_FRAME)
            return units[i];
    return 1;
}

const char *log_time_unit_name(double unit) {
    return unit == 1e-3   ? "milliseconds"
           : unit == 1e-6 ? "microseconds"
           : unit == 1e-9 ? "nanoseconds"
                          : "seconds";
}
