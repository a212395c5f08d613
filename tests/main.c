/* run-tests BUILD, from the top of the checkout. Each test_NAME.c is the suite NAME.
 * Check runs one test at a time, so each test gets a runner of its own, and as many run at once as there are cores. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/process.h"
#include "support.h"

enum { TIMEOUT_SECONDS = 900 };

typedef enum { PASSED, FAILED, CRASHED, RESULT_COUNT } Result;

typedef struct {
    const char *suite;
    const TTest *test;
    int iteration;
} Registered;

static VECTOR(Registered) registered;
static char top[] = "/tmp/tsdb-tests-XXXXXX";

void register_test(const char *file, const TTest *test, int loops) {
    Text name = text_from(text_base_name(text_of(file)), strlen("test_"));
    const char *suite = format("%.*s", (int)(name.length - strlen(".c")), name.bytes), *wanted = getenv("CK_RUN_SUITE");
    for (int i = 0; i < loops && (!wanted || strcmp(wanted, suite) == 0); i++)
        PUSH(registered, (Registered){suite, test, i});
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

/* Prints Check's line for a test that did not pass, and with CK_VERBOSITY=verbose for any. */
static Result run_one(const Registered *each) {
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, enter_empty_folder, remove_folder);
    tcase_add_loop_test(tests, each->test, each->iteration, each->iteration + 1);
    Suite *suite = suite_create(each->suite);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run(runner, each->suite, "all", CK_SILENT);
    TestResult **all = srunner_results(runner), *only = all[0];
    Result result = tr_rtype(only) == CK_PASS ? PASSED : tr_rtype(only) == CK_FAILURE ? FAILED : CRASHED;
    if (result != PASSED || text_equals(text_of(getenv("CK_VERBOSITY")), text_of("verbose")))
        printf("%s:%d:%c:all:%s:%d: %s\n", tr_lfile(only), tr_lno(only), "PFE"[result], each -> test -> name,
               each -> iteration, tr_msg(only));
    free(all);
    srunner_free(runner);
    return result;
}

static void run_all(Index counts[RESULT_COUNT]) {
    for (Index started = 0, ended = 0; ended < registered.count; ended++) {
        for (; started < registered.count && started - ended < (Index)processor_count(); started++) {
            const Registered *each = &registered.items[started];
            if (started == 0 || strcmp(each[-1].suite, each->suite) != 0)
                printf("Running suite(s): %s\n", each->suite);
            fflush(stdout);
            if (fork() == 0)
                exit((int)run_one(each));
        }
        int status; /* If a fork failed, a wait fails too. */
        bool has_result = wait(&status) > 0 && WIFEXITED(status) && WEXITSTATUS(status) < RESULT_COUNT;
        counts[has_result ? WEXITSTATUS(status) : CRASHED]++;
    }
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
    Index counts[RESULT_COUNT] = {0};
    run_all(counts);
    printf("%u%%: Checks: %u, Failures: %u, Errors: %u\n",
           registered.count ? counts[PASSED] * 100 / registered.count : 0, registered.count, counts[FAILED],
           counts[CRASHED]);
    if (rmdir(top) != 0)
        printf("The files of failed tests are in %s\n", top);
    return !registered.count || counts[PASSED] < registered.count;
}
