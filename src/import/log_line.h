/* Logs are often captured from a terminal, or copied out of a web page. */
#ifndef TSDB_IMPORT_LOG_LINE_H
#define TSDB_IMPORT_LOG_LINE_H

#include "base/buffer.h"

/* The line without colour codes, and with plain spaces for no-break ones. It lies in `scratch` if it had either. */
Text plain_log_line(Text line, Buffer *scratch);

#endif
