#include <locale.h>

#include "base/process.h"
#include "cli/cli.h"

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, ""); /* For character widths alone: numbers never follow the locale. */
    catch_signals();
    return cli_main(argc, argv);
}
