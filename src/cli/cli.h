/* The whole command line, as one call. */
#ifndef TSDB_CLI_CLI_H
#define TSDB_CLI_CLI_H

/* Exit statuses are part of the interface. */
enum { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2, STATUS_SLOWER = 3, STATUS_INCONCLUSIVE = 4 };

int cli_main(int argc, char **argv);

#endif
