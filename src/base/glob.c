#include "base/glob.h"

#include <sqlite3.h>

#include "base/memory.h"

bool glob_matches(const char *pattern, Text text) {
    char *string = copy_text(text.bytes ? text : TEXT(""));
    bool matches = text.bytes && (strcmp(pattern, string) == 0 || sqlite3_strglob(pattern, string) == 0);
    free(string);
    return matches;
}
