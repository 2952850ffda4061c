#include "tests/support/test.h"

#include <stdlib.h>

// ThreadSanitizer is slow, and runs only the tests that are named for threads.
static Suite *suite;
static TCase *plain, *threaded;

static TCase *add_case(const char *name) {
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, 300); // nothing here is a test of speed
    suite_add_tcase(suite, tests);
    return tests;
}

void test_register(const TTest *test) {
    if (!suite) {
        suite = suite_create(test->file);
        plain = add_case("plain");
        threaded = add_case("threaded");
    }
    tcase_add_test(strstr(test->name, "every_host") || strstr(test->name, "pool") ? threaded : plain, test);
}

int main(void) {
    if (!suite)
        return EXIT_FAILURE;
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
