/* Streams XML through expat, with the limits and refusals that exports and tables of contents share. */
#ifndef TSDB_IMPORT_XCTRACE_XML_H
#define TSDB_IMPORT_XCTRACE_XML_H

#include <expat.h>

#include "base/input.h"

typedef struct Xml Xml;

/* A handler that fails fills in xml->error and returns false. xml->depth counts the element itself. */
struct Xml {
    bool (*start)(Xml *xml, const char *tag, const char **attributes);
    bool (*end)(Xml *xml, Text text); /* With the text since the last tag. */
    Error *error;
    int depth;

    XML_Parser parser;
    Buffer text;
    int64_t first_line;
    bool failed;
};

/* Reads to the end of the input, or to the first failure, which gets a line. `preamble` is parsed first.
 * After XML that is not well formed, the input stands just past the trouble and xml_read may be called again. */
bool xml_read(Xml *xml, Input *input, const char *preamble);

/* Moves the input to the next place that starts with one of two texts. False at the end. */
bool xml_skip_to(Xml *xml, Input *input, const char *first, const char *second);

int64_t xml_line(const Xml *xml);
Text xml_attribute(const char **attributes, const char *name);

/* Whether the input starts as XML whose first element is `root`. */
bool xml_has_root(Input *input, const char *root);

#endif
