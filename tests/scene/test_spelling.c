#include "scene/spelling.h"
#include "tests/support/test.h"

static const char *nearest(const char *word) {
    static const char *const names[] = {"G", "dt", "mass", "duration", "velocity", "velocity-verlet", "rk4"};
    const char *name = spelling_nearest(word, names, sizeof names / sizeof *names);
    return name ? name : "";
}

TEST(slips_find_their_name) {
    ck_assert_str_eq(nearest("mas"), "mass");
    ck_assert_str_eq(nearest("td"), "dt");
    ck_assert_str_eq(nearest("g"), "G");
    ck_assert_str_eq(nearest("duartoin"), "duration");
    ck_assert_str_eq(nearest("Velocity_Verlet"), "velocity-verlet");
    ck_assert_str_eq(nearest("vel"), "velocity");
}

TEST(unrelated_words_find_nothing) {
    char long_word[500] = {0};
    memset(long_word, 'm', sizeof long_word - 1);
    EXPECT(!*nearest("colour") && !*nearest("q") && !*nearest("") && !*nearest(long_word));
}
