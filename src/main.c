#include <locale.h>
#include <sqlite3.h>

#include "base/process.h"
#include "cli/cli.h"
#include "record/measurer.h"

int main(int argc, char **argv) {
    if (is_measurer(argv[0]))
        return measurer_main(argv[0]);
    setlocale(LC_CTYPE, ""); /* For character widths alone: numbers never follow the locale. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS,
                   0); /* Its statistics put every allocation of every thread under one lock. */
    catch_signals();
    return cli_main(argc, argv);
}
