#include "tests/support/test.h"

#include <stdlib.h>

static TCase *tests;

void test_register(const TTest *test) {
    if (!tests) {
        tests = tcase_create("all");
        tcase_set_timeout(tests, 300); // sanitizers are slow, and nothing here is a test of speed
    }
    tcase_add_test(tests, test);
}

int main(int argc, char **argv) {
    if (argc < 1 || !tests)
        return EXIT_FAILURE;
    Suite *suite = suite_create(argv[0]);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
