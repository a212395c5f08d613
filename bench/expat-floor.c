/* Reads an XML file through expat and keeps nothing: the floor for any expat-based import. */
#include <expat.h>
#include <stdio.h>

enum { BLOCK_BYTES = 1 << 18 };

static void on_start(void *tokens, const char *tag, const char **attributes) {
    (void)tag, (void)attributes;
    ++*(long *)tokens;
}

static void on_end(void *tokens, const char *tag) {
    on_start(tokens, tag, NULL);
}

static void on_text(void *tokens, const char *text, int length) {
    (void)length;
    on_start(tokens, text, NULL);
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        fputs("usage: expat-floor FILE\n", stderr);
        return 2;
    }
    long tokens = 0;
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, &tokens);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    for (size_t length = 1; length;) {
        length = fread(XML_GetBuffer(parser, BLOCK_BYTES), 1, BLOCK_BYTES, file);
        if (XML_ParseBuffer(parser, (int)length, !length) != XML_STATUS_OK)
            return 1;
    }
    printf("%ld tokens\n", tokens);
    return 0;
}
