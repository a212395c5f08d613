/* Whose code a function is: the program's own, or that of the kernel, the system or a language's runtime. */
#ifndef TSDB_DERIVE_LIBRARY_H
#define TSDB_DERIVE_LIBRARY_H

#include "base/text.h"

typedef enum {
    CODE_OWN,
    CODE_LIBRARY,
    CODE_LEAF,    /* Library code that never calls back, so that all under it is library code too. */
    CODE_KERNEL,  /* Likewise. */
    CODE_START,   /* Where a thread begins, or a profiler's name for no code at all. */
    CODE_ADDRESS, /* Unresolved. */
} CodeKind;

/* `module` and `file` may be NO_TEXT. */
CodeKind classify_code(Text name, Text module, Text file);

/* Whether a thread in this function waits for other threads or processes to do the work. */
bool waits_for_others(Text name);

#endif
