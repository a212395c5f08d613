/* Logs are often captured from a terminal, copied out of a web page, or escaped on their way through JSON or syslog. */
#ifndef TSDB_IMPORT_LOG_LINE_H
#define TSDB_IMPORT_LOG_LINE_H

#include "base/buffer.h"

/* The line without colour codes, no-break spaces and needless escapes. It lies in `scratch` if it had any. */
Text plain_log_line(Text line, Buffer *scratch);

#endif
