#include "import/stalls/symbolizer.h"

#include <inttypes.h>

#include "base/subprocess.h"

enum { DEFAULT_PATIENCE_SECONDS = 60 };

#define IN_HOMEBREW "/opt/llvm/bin/llvm-addr2line"

void read_location(Layer *layer, Text text, StringId *file, uint32_t *line) {
    text = text_before(text, text_find(text, " (discriminator"));
    size_t colon = text_find_last_byte(text, ':');
    uint64_t number = 0;
    parse_unsigned(text_from(text_from(text, colon), 1), &number);
    *line = (uint32_t)number;
    *file = text_starts(text, "??") || colon == 0 ? 0 : layer_string(layer, text_before(text, colon));
}

/* The linker's marks, to which llvm-addr2line puts down any address past the program's code. */
static bool is_section_end(Text symbol) {
    static const char *const marks[] = {"_end", "_edata", "_etext", "_fini", "__bss_start", "__TMC_END__"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (text_is(symbol, marks[i]))
            return true;
    return false;
}

static bool is_address(Text line, uint64_t *address) {
    return text_starts(line, "0x") && parse_unsigned(line, address);
}

/* An answer is the address, then a function and a location for the innermost function and for each inlined caller. */
static bool read_answer(Layer *layer, Index index, Text *output) {
    uint64_t address;
    if (!is_address(text_take_until(output, '\n'), &address) || address != layer->frames.items[index].address)
        return false;
    for (Index depth = 0;; depth++) {
        Text rest = *output, function = text_take_until(&rest, '\n');
        if (!output->length || is_address(function, &address))
            return depth > 0;
        if (!rest.length)
            return false;
        InlinedCaller found = {
            .frame = index, .depth = depth, .symbol = text_is(function, "??") ? 0 : layer_string(layer, function)};
        read_location(layer, text_take_until(&rest, '\n'), &found.file, &found.line);
        *output = rest;
        if (!found.line && is_section_end(function))
            found.symbol = 0;
        Frame *frame = &layer->frames.items[index];
        if (depth == 0) {
            frame->symbol = found.symbol;
            frame->file = found.file;
            frame->line = found.line;
        } else if (found.symbol) {
            PUSH(layer->inlined_callers, found);
        }
    }
}

bool symbolize(Layer *layer, const char *executable, const FrameList *frames, Error *error) {
    Buffer path = {0}, addresses = {0}, chosen_brew = {0};
    const char *prefix = getenv("HOMEBREW_PREFIX");
    buffer_printf(&chosen_brew, "%s" IN_HOMEBREW, prefix ? prefix : "/opt/homebrew");
    /* LLVM's is far faster. Homebrew keeps it off the PATH, under one prefix on Arm and another on Intel. */
    const char *programs[] = {"llvm-addr2line", buffer_string(&chosen_brew), "/usr/local" IN_HOMEBREW, "addr2line"};
    buffer_printf(&path, "%s%s", executable[0] == '/' ? "" : "./", executable);
    for (Index i = 0; i < frames->count; i++)
        buffer_printf(&addresses, "0x%" PRIx64 "\n", layer->frames.items[frames->items[i]].address);
    const char *arguments[] = {NULL, "-a", "-f", "-i", "-C", "-e", buffer_string(&path), NULL};
    int64_t patience = DEFAULT_PATIENCE_SECONDS;
    parse_integer(text_of(getenv("TSDB_SYMBOLIZER_WAIT")), &patience);
    /* With DEBUGINFOD_URLS set, either program would send the binary's build id over the network. */
    Subprocess run = {.arguments = arguments,
                      .variables = (const char *const[]){"DEBUGINFOD_URLS", NULL},
                      .input = buffer_text(&addresses),
                      .patience_seconds = patience,
                      .was_missing = true};
    bool ok = false;
    for (size_t i = 0; i < COUNT_OF(programs) && run.was_missing; i++) {
        arguments[0] = programs[i];
        ok = subprocess_run(&run, error);
    }
    if (run.was_missing)
        error_set(error, ERROR_FAILED, 0,
                  "resolving addresses needs llvm-addr2line or addr2line on the PATH; install LLVM or binutils");
    Text output = buffer_text(&run.output);
    for (Index i = 0; ok && i < frames->count; i++)
        if (!read_answer(layer, frames->items[i], &output))
            ok = fail(error, "%s answered only %u of %u addresses", arguments[0], i, frames->count);
    buffer_free(&run.output);
    buffer_free(&chosen_brew);
    buffer_free(&addresses);
    buffer_free(&path);
    return ok;
}
