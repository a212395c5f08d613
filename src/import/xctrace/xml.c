#include "import/xctrace/xml.h"

#include "base/memory.h"
#include "base/number.h"

enum { BLOCK_BYTES = 128 << 10, HEAD_BYTES = 4096 };

int64_t xml_line(const Xml *xml) {
    return xml->first_line + (int64_t)XML_GetCurrentLineNumber(xml->parser) - 1;
}

Text xml_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (attributes[0][0] == name[0] && strcmp(attributes[0], name) == 0)
            return text_of(attributes[1]);
    return NO_TEXT;
}

static void stop_unless(Xml *xml, bool ok) {
    if (ok)
        return;
    xml->failed = true;
    xml->error->line = xml_line(xml);
    XML_StopParser(xml->parser, XML_FALSE);
}

static void on_start(void *context, const char *tag, const char **attributes) {
    Xml *xml = context;
    if (xml->failed)
        return;
    xml->text.length = 0;
    if (++xml->depth > MAX_DEPTH)
        stop_unless(xml, fail(xml->error, "the XML is " TOO_DEEP));
    else if (XML_GetCurrentByteCount(xml->parser) > MAX_TOKEN_BYTES)
        stop_unless(xml, fail(xml->error, "a tag is " TOO_LONG));
    else
        stop_unless(xml, xml->start(xml, tag, attributes));
}

static void on_end(void *context, const char *tag) {
    (void)tag;
    Xml *xml = context;
    if (xml->failed)
        return;
    stop_unless(xml, xml->end(xml, buffer_text(&xml->text)));
    xml->text.length = 0;
    xml->depth--;
}

static void on_text(void *context, const char *text, int length) {
    Xml *xml = context;
    buffer_add(&xml->text, (Text){text, (size_t)length});
    if (!xml->failed)
        stop_unless(xml, xml->text.length <= MAX_TOKEN_BYTES || fail(xml->error, "a text is " TOO_LONG));
}

static void on_doctype(void *context, const char *name, const char *system, const char *public_id, int has_subset) {
    (void)name, (void)system, (void)public_id, (void)has_subset;
    Xml *xml = context;
    stop_unless(xml, fail(xml->error, "the XML has a DOCTYPE, which xctrace never writes, so it is refused"));
}

static void *allocate_bytes(size_t size) {
    return reallocate(NULL, size);
}

static void skip(Xml *xml, Input *input, size_t length) {
    xml->first_line += (int64_t)text_count_newlines(text_before(input_peek(input, 0), length));
    input_skip(input, length);
}

static bool feed(Xml *xml, Input *input, int64_t fed) {
    for (int64_t unfinished = 0;;) {
        /* expat scans an unfinished token anew with each block, so blocks grow with it. */
        size_t wanted = (size_t)larger(BLOCK_BYTES, unfinished);
        Text block = text_before(input_peek(input, wanted), wanted);
        if (XML_Parse(xml->parser, block.bytes, (int)block.length, !block.length) != XML_STATUS_OK) {
            if (xml->failed)
                return false;
            int64_t line = xml_line(xml), sound = XML_GetCurrentByteIndex(xml->parser) - fed;
            input_skip(input, text_before(block, (size_t)larger(0, sound + 1)).length);
            xml->first_line = line;
            if (!block.length)
                return fail_damaged(xml->error, line, "the XML is cut off before its end");
            return fail_damaged(xml->error, line, "damaged XML: %s", XML_ErrorString(XML_GetErrorCode(xml->parser)));
        }
        if (!block.length)
            return true;
        input_skip(input, block.length);
        fed += (int64_t)block.length;
        int64_t parsed = XML_GetCurrentByteIndex(xml->parser);
        unfinished = parsed < 0 ? unfinished + (int64_t)block.length : fed - parsed;
        if (unfinished > 2 * (int64_t)MAX_TOKEN_BYTES) /* Newer versions put off parsing until the text has doubled. */
            return fail_at(xml->error, xml_line(xml), "a tag or comment is " TOO_LONG);
    }
}

bool xml_read(Xml *xml, Input *input, const char *preamble) {
    xml->first_line += !xml->first_line;
    for (Text head; (head = input_peek(input, 1)).length && is_space(head.bytes[0]);)
        skip(xml, input, 1);
    /* The input is UTF-8 by now, whatever its declaration says. */
    xml->parser = XML_ParserCreate_MM("UTF-8", &(XML_Memory_Handling_Suite){allocate_bytes, reallocate, free}, NULL);
    xml->depth = 0;
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml->parser, on_text);
    XML_SetStartDoctypeDeclHandler(xml->parser, on_doctype);
    XML_Parse(xml->parser, preamble, (int)strlen(preamble), XML_FALSE);
    bool ok = feed(xml, input, (int64_t)strlen(preamble));
    XML_ParserFree(xml->parser);
    buffer_free(&xml->text);
    return ok;
}

bool xml_skip_to(Xml *xml, Input *input, const char *first, const char *second) {
    for (Text ahead; (ahead = input_peek(input, HEAD_BYTES)).length;) {
        if (text_starts(ahead, first) || text_starts(ahead, second))
            return true;
        skip(xml, input, 1 + text_before(text_from(ahead, 1), text_find_byte(text_from(ahead, 1), '<')).length);
    }
    return false;
}

bool xml_has_root(Input *input, const char *root) {
    Text head = text_trim_start(text_before(input_peek(input, HEAD_BYTES), HEAD_BYTES));
    while (text_starts(head, "<?") || text_starts(head, "<!--")) {
        text_take_until(&head, '>');
        head = text_trim_start(head);
    }
    return (text_take(&head, "<!DOCTYPE ") || text_take(&head, "<")) && text_starts(head, root);
}
