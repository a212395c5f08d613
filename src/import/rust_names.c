#include "import/rust_names.h"

#include <inttypes.h>

#include "base/number.h"

enum { HASH_DIGITS = 16, DEEPEST = 100, LONGEST_NAME = 1 << 16, MOST_STEPS = 1 << 16 };

static bool is_hash(Text part) {
    uint64_t hash;
    return text_take(&part, "h") && part.length == HASH_DIGITS && parse_hexadecimal(part, &hash);
}

/* The byte that an escape such as $LT$ or $u20$ stands for, or 0. */
static char unescaped(Text code) {
    static const char *const codes[] = {"SP@", "BP*", "RF&", "LT<", "GT>", "LP(", "RP)", "C,"};
    uint64_t number;
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (text_equals(code, text_before(text_of(codes[i]), strlen(codes[i]) - 1)))
            return codes[i][code.length];
    return (char)(text_take(&code, "u") && parse_hexadecimal(code, &number) && number >= ' ' && number < 0x7f ? number
                                                                                                              : 0);
}

static void add_unescaped(Buffer *out, Text part) {
    part = text_from(part, text_starts(part, "_$"));
    while (part.length) {
        Text code = text_before(text_from(part, 1), text_find_byte(text_from(part, 1), '$'));
        char byte = (char)(part.bytes[0] == '$' && code.length + 1 < part.length ? unescaped(code) : 0);
        if (text_take(&part, "..")) {
            buffer_add_string(out, "::");
            continue;
        }
        buffer_add_byte(out, (char)(byte ? byte : part.bytes[0]));
        part = text_from(part, byte ? code.length + 2 : 1);
    }
}

/* A length, and that many bytes. */
static Text take_identifier(Text *rest, bool may_have_underscore) {
    int64_t length = 0;
    if (!text_take(rest, "0") && !parse_integer(text_take_digits(rest), &length))
        return NO_TEXT;
    if (may_have_underscore)
        text_take(rest, "_");
    Text identifier = (size_t)length <= rest->length ? text_before(*rest, (size_t)length) : NO_TEXT;
    *rest = text_from(*rest, identifier.length);
    return identifier;
}

static bool add_older_name(Buffer *out, Text rest, bool is_mangled) {
    for (bool is_first = true; rest.length; is_first = false) {
        Text part = is_mangled ? take_identifier(&rest, false) : text_before(rest, text_find(rest, "::"));
        rest = is_mangled ? rest : text_from(rest, part.length + 2);
        if (!part.length)
            return false;
        buffer_add_string(out, is_first ? "" : "::");
        add_unescaped(out, part);
        if (is_mangled ? text_starts(rest, "E") : !rest.length)
            return is_hash(part);
    }
    return false;
}

/* The newer mangling, called v0. A name that uses its rarest parts, such as a constant that is no number, stays
 * mangled. */
typedef struct {
    Text whole, rest;
    Buffer *out;
    int depth, steps;
} Parser;

typedef enum { PATH_OF_VALUE, PATH_OF_TYPE, TYPE, ARGUMENT } Part;

static bool parse(Parser *parser, Part part);

static bool say_word(Parser *parser, const char *word) {
    buffer_add_string(parser->out, word);
    return true;
}

static uint64_t take_base_62(Parser *parser) {
    Text written = text_take_until(&parser->rest, '_');
    uint64_t number = 0;
    for (size_t i = 0; i < written.length; i++)
        number = number * 62 + text_find_byte(TEXT("0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"),
                                              written.bytes[i]);
    return written.length ? number + 1 : 0;
}

static uint64_t take_optional(Parser *parser, const char *tag) {
    return text_take(&parser->rest, tag) ? take_base_62(parser) + 1 : 0;
}

// NOLINTBEGIN(misc-no-recursion): the grammar is recursive, and DEEPEST bounds it.
static bool parse_list(Parser *parser, Part part, const char *separator, int *count) {
    for (*count = 0; !text_take(&parser->rest, "E"); ++*count)
        if (!say_word(parser, *count ? separator : "") || !parse(parser, part))
            return false;
    return true;
}

static bool skip_path(Parser *parser) {
    size_t length = parser->out->length;
    bool ok = parse(parser, PATH_OF_TYPE);
    parser->out->length = length;
    return ok;
}

static bool parse_nested(Parser *parser, Part part) {
    char space = (char)(parser->rest.length ? parser->rest.bytes[0] : 0);
    parser->rest = text_from(parser->rest, 1);
    if (!parse(parser, part))
        return false;
    uint64_t number = take_optional(parser, "s");
    Text name = take_identifier(&parser->rest, true);
    if (space >= 'A' && space <= 'Z')
        buffer_printf(parser->out, "::{%s%s%.*s#%" PRIu64 "}",
                      space == 'C'   ? "closure"
                      : space == 'S' ? "shim"
                                     : (char[]){space, 0},
                      name.length ? ":" : "", QUOTED(name), number);
    else if (name.length)
        buffer_printf(parser->out, "::%.*s", (int)name.length, name.bytes);
    return name.bytes;
}

static bool parse_path(Parser *parser, char tag, Part part) {
    int count;
    if (tag == 'C') {
        take_optional(parser, "s");
        Text crate = take_identifier(&parser->rest, true);
        buffer_add(parser->out, crate);
        return crate.bytes;
    }
    if (tag == 'N')
        return parse_nested(parser, part);
    if (tag == 'I')
        return parse(parser, part) && say_word(parser, part == PATH_OF_VALUE ? "::<" : "<") &&
               parse_list(parser, ARGUMENT, ", ", &count) && say_word(parser, ">");
    if (tag == 'M' || tag == 'X')
        take_optional(parser, "s");
    return (tag == 'Y' || ((tag == 'M' || tag == 'X') && skip_path(parser))) && say_word(parser, "<") &&
           parse(parser, TYPE) && (tag == 'M' || (say_word(parser, " as ") && parse(parser, PATH_OF_TYPE))) &&
           say_word(parser, ">");
}

static bool parse_constant(Parser *parser) {
    if (text_take(&parser->rest, "p"))
        return say_word(parser, "_");
    Text saved = parser->rest;
    bool is_repeated = text_take(&parser->rest, "B");
    if (is_repeated) {
        uint64_t offset = take_base_62(parser);
        saved = parser->rest;
        parser->rest = text_from(parser->whole, (size_t)offset);
    }
    Text written = text_take_until(&parser->rest, '_'), digits = text_from(written, 1);
    parser->rest = is_repeated ? saved : parser->rest;
    bool is_negative = text_take(&digits, "n");
    uint64_t number;
    if (!parse_hexadecimal(digits, &number) || !strchr("abhijlmnostxy", written.bytes[0]))
        return false;
    if (written.bytes[0] == 'b')
        return say_word(parser, number ? "true" : "false");
    buffer_printf(parser->out, "%s%" PRIu64, is_negative ? "-" : "", number);
    return true;
}

static bool parse_function(Parser *parser) {
    int count;
    take_optional(parser, "G");
    say_word(parser, text_take(&parser->rest, "U") ? "unsafe " : "");
    if (text_take(&parser->rest, "K")) {
        Text convention = text_take(&parser->rest, "C") ? TEXT("C") : take_identifier(&parser->rest, true);
        buffer_printf(parser->out, "extern \"%.*s\" ", QUOTED(convention));
    }
    return say_word(parser, "fn(") && parse_list(parser, TYPE, ", ", &count) && say_word(parser, ")") &&
           (text_take(&parser->rest, "u") || (say_word(parser, " -> ") && parse(parser, TYPE)));
}

static bool parse_traits(Parser *parser) {
    take_optional(parser, "G");
    for (const char *before = "dyn "; !text_take(&parser->rest, "E"); before = " + ") {
        if (!say_word(parser, before) || !parse(parser, PATH_OF_TYPE))
            return false;
        while (text_take(&parser->rest, "p")) {
            bool has_arguments = text_ends(buffer_text(parser->out), ">");
            parser->out->length -= has_arguments;
            Text name = take_identifier(&parser->rest, true);
            buffer_printf(parser->out, "%s%.*s = ", has_arguments ? ", " : "<", QUOTED(name));
            if (!parse(parser, TYPE) || !say_word(parser, ">"))
                return false;
        }
    }
    return take_optional(parser, "L");
}

static bool parse_type(Parser *parser, char tag) {
    static const char *const basic[] = {"ai8",    "bbool",  "cchar", "df64", "estr",  "ff32",  "hu8",
                                        "iisize", "jusize", "li32",  "mu32", "ni128", "ou128", "p_",
                                        "si16",   "tu16",   "u()",   "v...", "xi64",  "yu64",  "z!"};
    int count;
    for (size_t i = 0; i < COUNT_OF(basic); i++)
        if (tag == basic[i][0])
            return say_word(parser, basic[i] + 1);
    switch (tag) {
    case 'R':
    case 'Q':
        take_optional(parser, "L");
        return say_word(parser, tag == 'R' ? "&" : "&mut ") && parse(parser, TYPE);
    case 'P':
    case 'O':
        return say_word(parser, tag == 'P' ? "*const " : "*mut ") && parse(parser, TYPE);
    case 'A':
    case 'S':
        return say_word(parser, "[") && parse(parser, TYPE) &&
               (tag == 'S' || (say_word(parser, "; ") && parse_constant(parser))) && say_word(parser, "]");
    case 'T':
        return say_word(parser, "(") && parse_list(parser, TYPE, ", ", &count) &&
               say_word(parser, count == 1 ? ",)" : ")");
    case 'F':
        return parse_function(parser);
    case 'D':
        return parse_traits(parser);
    default:
        return parse_path(parser, tag, PATH_OF_TYPE);
    }
}

static bool parse(Parser *parser, Part part) {
    if (!parser->rest.length || parser->depth == DEEPEST || ++parser->steps > MOST_STEPS ||
        parser->out->length > LONGEST_NAME)
        return false;
    if (part == ARGUMENT && take_optional(parser, "L"))
        return say_word(parser, "'_");
    char tag = parser->rest.bytes[0];
    parser->rest = text_from(parser->rest, 1);
    parser->depth++;
    bool ok;
    if (tag == 'B') {
        uint64_t offset = take_base_62(parser);
        Text after = parser->rest;
        parser->rest = text_from(parser->whole, (size_t)offset);
        ok = parse(parser, part);
        parser->rest = after;
    } else {
        ok = part == ARGUMENT && tag == 'K' ? parse_constant(parser)
             : part >= TYPE                 ? parse_type(parser, tag)
                                            : parse_path(parser, tag, part);
    }
    parser->depth--;
    return ok;
}
// NOLINTEND(misc-no-recursion)

bool add_rust_name(Buffer *out, Text symbol) {
    size_t start = out->length;
    Text rest = text_from(symbol, text_starts(symbol, "__"));
    bool ok;
    if (text_take(&rest, "_R"))
        ok = parse(&(Parser){.whole = rest, .rest = rest, .out = out}, PATH_OF_VALUE);
    else if (text_take(&rest, "_ZN"))
        ok = add_older_name(out, rest, true);
    else
        ok = (text_contains(symbol, "$") || text_contains(symbol, "..")) &&
             add_older_name(out, text_before(symbol, text_find(symbol, " (.llvm.")), false);
    out->length = ok ? out->length : start;
    return ok;
}
