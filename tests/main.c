/* run-tests BUILD, from the top of the checkout. Each test_NAME.c is the suite NAME. */
#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"
#include "support.h"

enum { TIMEOUT_SECONDS = 900 };

typedef struct {
    const char *file;
    const TTest *test;
    int loops;
} Registered;

static VECTOR(Registered) registered;
static char top[] = "/tmp/tsdb-tests-XXXXXX";

void register_test(const char *file, const TTest *test, int loops) {
    PUSH(registered, (Registered){file, test, loops});
}

static void enter_empty_folder(void) {
    char name[] = "XXXXXX";
    ck_assert(chdir(top) == 0 && mkdtemp(name) && chdir(name) == 0);
}

static void remove_folder(void) {
    ck_assert_int_eq(system("chmod -R u+w . && rm -rf \"$PWD\""), 0);
}

static void set_path(const char *variable, const char *path, const char *rest) {
    char *absolute = realpath(path, NULL);
    setenv(variable, format("%s%s", absolute, rest), 1);
    free(absolute);
}

int main(int argc, char **argv) {
    if (argc != 2 || !mkdtemp(top))
        return 2;
    set_path("PATH", argv[1], format(":%s", getenv("PATH")));
    set_path("SOURCE", ".", "");
    set_path("SAMPLES", "sample-traces", "");
    set_path("CASES", "tests/cases", "");
    unsetenv("TSDB_DB");
    unsetenv("COLUMNS");
    SRunner *runner = srunner_create(NULL);
    TCase *tests = NULL;
    for (Index i = 0; i < registered.count; i++) {
        const Registered *each = &registered.items[i];
        if (i == 0 || strcmp(each[-1].file, each->file) != 0) {
            Text name = text_from(text_base_name(text_of(each->file)), strlen("test_"));
            Suite *suite = suite_create(format("%.*s", (int)(name.length - strlen(".c")), name.bytes));
            tests = tcase_create("all");
            tcase_set_timeout(tests, TIMEOUT_SECONDS);
            tcase_add_checked_fixture(tests, enter_empty_folder, remove_folder);
            suite_add_tcase(suite, tests);
            srunner_add_suite(runner, suite);
        }
        tcase_add_loop_test(tests, each->test, 0, each->loops);
    }
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    if (rmdir(top) != 0)
        printf("The files of failed tests are in %s\n", top);
    return !passed;
}
