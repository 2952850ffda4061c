#include "base/exact.h"
#include "scene/number.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>

TEST(numbers_are_written_as_people_write_them) {
    static const struct {
        double value;
        const char *text;
    } cases[] = {{0, "0"},
                 {-0., "-0"},
                 {100, "100"},
                 {-0.1, "-0.1"},
                 {12.5, "12.5"},
                 {1e-6, "0.000001"},
                 {1.5e-7, "1.5e-7"},
                 {1e20, "100000000000000000000"},
                 {1e21, "1e21"},
                 {1e23, "1e23"},
                 {5e-324, "5e-324"},
                 {0.1 + 0.2, "0.30000000000000004"},
                 {0x1p-44, "5.684341886080802e-14"},
                 {-INFINITY, "-inf"},
                 {NAN, "nan"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[NUMBER_TEXT_SIZE];
        ck_assert_uint_eq(number_format(cases[i].value, text), strlen(cases[i].text));
        ck_assert_str_eq(text, cases[i].text);
    }
}

static int significant_digits(const char *text) {
    int count = 0, last = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        count += *text != '.';
        last = *text > '0' ? count : last;
    }
    return last;
}

static void expect_shortest(double value) {
    char text[NUMBER_TEXT_SIZE], shorter[320];
    number_format(value, text);
    double back = NAN;
    EXPECT_THAT(strtod(text, NULL) == value && number_parse(text, &back) && back == value, "%a is not %s",
                value, text);
    int digits = significant_digits(text);
    snprintf(shorter, sizeof shorter, "%.*g", digits - 1, value);
    EXPECT_THAT(digits <= 1 || strtod(shorter, NULL) != value, "%s is longer than %s", text, shorter);
}

TEST(text_is_shortest_and_reads_back) {
    for (int n = -1074; n < 1024; n++)
        expect_shortest(ldexp(1, n));
    kd_random random = {1};
    for (int i = 0; i < 10000; i++) {
        double any = kd_from_bits(kd_random_bits(&random)), unit = kd_random_between(&random, -1, 1);
        expect_shortest(isfinite(any) ? any : 1);
        expect_shortest(ldexp(unit, i % 170 - 100));
        expect_shortest(floor(unit * 1e6) / pow(10, i % 20));
    }
}

TEST(long_numbers_round_as_the_c_library_does) {
    kd_random random = {2};
    for (int i = 0; i < 100000; i++) {
        char text[64];
        unsigned long long digits = kd_random_bits(&random) >> (4 + i % 12);
        if (i % 2) // a tie, or its neighbour
            snprintf(text, sizeof text, "%llu.%s", digits % (1ULL << 52) + (1ULL << 52),
                     i % 4 == 1 ? "5" : "51");
        else
            snprintf(text, sizeof text, "%llue-%d", digits, i % 47);
        double value;
        EXPECT_THAT(number_parse(text, &value) && value == strtod(text, NULL), "%s", text);
    }
}

TEST(a_far_digit_breaks_a_tie) {
    char text[2000];
    double value;
    snprintf(text, sizeof text, "9007199254740993.%01500d", 0);
    EXPECT(number_parse(text, &value) && value == 0x1p53);
    snprintf(text, sizeof text, "9007199254740993.%01500d", 1);
    EXPECT(number_parse(text, &value) && value == 0x1p53 + 2);
}

TEST(only_whole_finite_numbers_parse) {
    const char *bad[] = {"",
                         ".",
                         "-",
                         "1e",
                         "1e+",
                         "1.2.3",
                         " 1",
                         "1,5",
                         "0x10",
                         "inf",
                         "nan",
                         "1e999",
                         "1e99999999999999999999"};
    double value = 7;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        EXPECT_THAT(!number_parse(bad[i], &value) && value == 7, "'%s' parsed", bad[i]);
    EXPECT(number_scan("+1.e-3*x", &value) == 6 && value == 1e-3);
    EXPECT(number_scan("-.5e", &value) == 3 && value == -0.5);
    EXPECT(number_parse("1e-99999999999999999999", &value) && value == 0);
}
