// Common numbers take exact shortcuts. The rest go through the C library, which is never shown a decimal
// point and whose own is skipped, so the locale does not matter.
#include "scene/number.h"

#include "base/exact.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    EXACT_POWERS = 22,    // 10^22 is the last power of ten that is a double
    DECIDING_DIGITS = 770 // no point halfway between two doubles has more
};

static const double powers_of_ten[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// digits 10^exponent
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static char *write_integer(char *out, int64_t value) {
    char backward[20];
    int count = 0;
    if (value < 0)
        *out++ = '-';
    for (uint64_t rest = (uint64_t)llabs(value); rest || !count; rest /= 10)
        backward[count++] = (char)('0' + rest % 10);
    while (count)
        *out++ = backward[--count];
    *out = 0;
    return out;
}

// 10^power in twofold precision, exactly, up to twice EXACT_POWERS.
static kd_twofold twofold_power_of_ten(int power) {
    if (power <= EXACT_POWERS)
        return (kd_twofold){powers_of_ten[power], 0};
    return kd_exact_product(powers_of_ten[EXACT_POWERS], powers_of_ten[power - EXACT_POWERS]);
}

// Corrects a first quotient by its remainder. False when too close to a tie to call.
static bool divide_quickly(int64_t whole, int power, double *out) {
    kd_twofold scale = twofold_power_of_ten(power);
    double high = (double)whole, low = (double)(whole - (int64_t)high), first = high / scale.high;
    kd_twofold product = kd_twofold_product((kd_twofold){first, 0}, scale);
    double correction = (high - product.high - product.low + low) / scale.high;
    *out = first + correction * (1 + 1e-9);
    return *out == first + correction * (1 - 1e-9);
}

// `digits` has room for the exponent after them.
static double value_of_digits(char *digits, int count, int64_t exponent) {
    if (count == 0)
        return 0;
    if (count <= 18) {
        int64_t whole = 0;
        for (int i = 0; i < count; i++)
            whole = whole * 10 + (digits[i] - '0');
        double value = (double)whole;
        // Both operands are exact, so there is one rounding (Clinger 1990).
        if (count <= 15 && llabs(exponent) <= EXACT_POWERS)
            return exponent < 0 ? value / powers_of_ten[-exponent] : value * powers_of_ten[exponent];
        if (exponent <= 0 && -exponent <= 2 * EXACT_POWERS && divide_quickly(whole, (int)-exponent, &value))
            return value;
    }
    digits[count] = 'e';
    write_integer(digits + count + 1, exponent);
    return strtod(digits, NULL);
}

static const char *scan_exponent(const char *text, int64_t *exponent) {
    if (*text != 'e' && *text != 'E')
        return text;
    const char *at = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!is_digit(*at))
        return text;
    int64_t size = 0;
    for (; is_digit(*at); at++)
        if (size < 1000000000000)
            size = size * 10 + (*at - '0');
    *exponent += text[1] == '-' ? -size : size;
    return at;
}

size_t number_scan(const char *text, double *out) {
    const char *at = text + (*text == '-' || *text == '+');
    if (!is_digit(at[*at == '.']))
        return 0;
    char digits[DECIDING_DIGITS + NUMBER_TEXT_SIZE];
    int count = 0;
    int64_t exponent = 0;
    for (bool in_fraction = false; is_digit(*at) || (*at == '.' && !in_fraction); at++) {
        if (*at == '.') {
            in_fraction = true;
            continue;
        }
        exponent -= in_fraction;
        if (count == DECIDING_DIGITS) {
            exponent++;
            if (*at != '0')
                digits[count - 1] = '1'; // all that matters is that something follows
        } else if (count || *at != '0') {
            digits[count++] = *at;
        }
    }
    at = scan_exponent(at, &exponent);
    double size = value_of_digits(digits, count, exponent);
    *out = *text == '-' ? -size : size;
    return (size_t)(at - text);
}

bool number_parse(const char *text, double *out) {
    double value;
    size_t length = number_scan(text, &value);
    if (!length || text[length] || !isfinite(value))
        return false;
    *out = value;
    return true;
}

// Scales to 17 or 18 whole digits in twofold precision, and takes the roundest integer that is nearer to the
// value than to its neighbours. False when out of range, or too close to call.
static bool shorten_quickly(double value, decimal *out) {
    if (value < 1e-27 || value > 1e16)
        return false;
    uint64_t bits = kd_bits_of(value);
    int power = 16 - (int)floor(((int)(bits >> 52) - 1023) * 0.30102999566398120);
    kd_twofold scale = twofold_power_of_ten(power);
    kd_twofold scaled = kd_twofold_product((kd_twofold){value, 0}, scale);
    uint64_t whole = (uint64_t)((int64_t)scaled.high + (int64_t)floor(scaled.low));
    double fraction = scaled.low - floor(scaled.low);
    double room_below = (value - kd_from_bits(bits - 1)) / 2 * scale.high;
    double room_above = (kd_from_bits(bits + 1) - value) / 2 * scale.high;
    // The room is under 50 in all, so it holds at most one multiple of 100.
    for (uint64_t unit = 100; unit; unit /= 10) {
        uint64_t excess = whole % unit;
        double down = (double)excess + fraction, up = (double)unit - down;
        if (fabs(down - room_below) < 1e-9 || fabs(up - room_above) < 1e-9)
            return false;
        bool down_fits = down < room_below, up_fits = up < room_above;
        if (down_fits || up_fits) {
            bool rise = up_fits && (!down_fits || up < down || (up == down && whole / unit % 2));
            *out = (decimal){whole - excess + (rise ? unit : 0), -power};
            return true;
        }
    }
    return false;
}

static double value_of_decimal(decimal number) {
    char digits[2 * NUMBER_TEXT_SIZE];
    return value_of_digits(digits, (int)(write_integer(digits, (int64_t)number.digits) - digits),
                           number.exponent);
}

static decimal shorten_by_trial(double value) {
    for (int count = isnormal(value) ? 15 : 1;; count++) {
        char text[2 * NUMBER_TEXT_SIZE], *at = text;
        snprintf(text, sizeof text, "%.*e", count - 1, value);
        decimal number = {0};
        for (; *at != 'e'; at++)
            if (is_digit(*at))
                number.digits = number.digits * 10 + (uint64_t)(*at - '0');
        int64_t exponent = 1 - count;
        scan_exponent(at, &exponent);
        number.exponent = (int)exponent;
        if (count == 17 || value_of_decimal(number) == value)
            return number;
        number.digits++; // a power of two has more room above than below
        if (kd_bits_of(value) << 12 == 0 && value_of_decimal(number) == value)
            return number;
    }
}

// Plain from 1e-6 up to 1e21, as in JavaScript.
static char *write_decimal(char *out, decimal number) {
    for (; number.digits && number.digits % 10 == 0; number.digits /= 10)
        number.exponent++;
    char digits[NUMBER_TEXT_SIZE];
    int count = (int)(write_integer(digits, (int64_t)number.digits) - digits),
        point = count + number.exponent;
    bool plain = point > -6 && point <= 21;
    int before = plain ? point : 1;
    for (int i = before > 0 ? 0 : before - 1; i < count || i < before; i++) {
        if (i == before)
            *out++ = '.';
        *out++ = i >= 0 && i < count ? digits[i] : '0';
    }
    *out = 0;
    if (plain)
        return out;
    *out++ = 'e';
    return write_integer(out, point - 1);
}

size_t number_format(double value, char text[NUMBER_TEXT_SIZE]) {
    if (!isfinite(value))
        return (size_t)snprintf(text, NUMBER_TEXT_SIZE, "%s",
                                isnan(value) ? "nan"
                                : value < 0  ? "-inf"
                                             : "inf");
    char *out = text;
    if (signbit(value))
        *out++ = '-';
    decimal number = {0};
    if (value != 0 && !shorten_quickly(fabs(value), &number))
        number = shorten_by_trial(fabs(value));
    return (size_t)(write_decimal(out, number) - text);
}
