#include <glob.h>

#include "base/input.h"
#include "fuzz/targets.h"
#include "support.h"

TEST(what_the_fuzzers_found_stays_fixed) {
    glob_t found;
    setenv("FUZZ_STORE_ALL", "1", 1);
    ck_assert_int_eq(glob(format("%s/tests/fuzz/findings/*", getenv("SOURCE")), 0, NULL, &found), 0);
    for (size_t n = 0; n < found.gl_pathc; n++) {
        Text name = text_base_name(text_of(found.gl_pathv[n])), target = text_take_until(&name, '-');
        size_t size = (size_t)strtol(run(format("wc -c < '%s'", found.gl_pathv[n])), NULL, 10);
        fuzz_one(format("%.*s", QUOTED(target)), (Text){read_file(found.gl_pathv[n]), size});
    }
    globfree(&found);
}
