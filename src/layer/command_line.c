#include "layer/command_line.h"

static const char *const wrappers[] = {"env", "sudo", "nohup", "exec", "time", "nice", NULL};
static const char *const pythons[] = {"python", "pythonw", "pypy", "py", NULL};
static const char *const other_interpreters[] = {
    "node", "nodejs", "deno", "bun",  "tsx",      "ruby",      "perl", "php",    "lua",  "julia",   "Rscript", "sh",
    "bash", "zsh",    "dash", "java", "torchrun", "deepspeed", "uv",   "mpirun", "srun", "mpiexec", NULL};
static const char *const script_endings[] = {".py", ".pyz", ".js",  ".mjs", ".cjs", ".ts", ".rb",
                                             ".pl", ".php", ".lua", ".jl",  ".R",   ".sh", ".jar"};
static const char *const code_options[] = {"-e", "-p", "--eval", "--print", NULL};
static const char *const options_with_files[] = {"-r", "--require", "--import", "--loader", "-cp", "-classpath", NULL};

static bool is_among(Text word, const char *const *list) {
    while (*list && !text_is_ignoring_case(word, *list))
        list++;
    return *list;
}

static bool is_quote(char c) {
    return c == '"' || c == '\'';
}

static Text unquoted(Text word) {
    bool is_quoted = word.length > 1 && is_quote(word.bytes[0]) && word.bytes[word.length - 1] == word.bytes[0];
    return is_quoted ? (Text){word.bytes + 1, word.length - 2} : word;
}

/* /usr/bin/python3.12 and C:\Python\python.exe both give python. */
static Text program_name(Text word) {
    Text name = text_base_name(unquoted(word));
    size_t backslash = text_find_last_byte(name, '\\');
    name = backslash == NOT_FOUND ? name : text_from(name, backslash + 1);
    name.length -= text_ends(name, ".exe") ? strlen(".exe") : 0;
    while (name.length && (is_digit(name.bytes[name.length - 1]) || name.bytes[name.length - 1] == '.'))
        name.length--;
    return name;
}

static bool is_option(Text word) {
    if (!text_take(&word, "-"))
        return false;
    text_take(&word, "-");
    return word.length && is_letter(word.bytes[0]);
}

static bool is_assignment(Text word) {
    word = unquoted(word);
    size_t at = 0;
    while (at < word.length && (is_letter(word.bytes[at]) || word.bytes[at] == '_' || (at && is_digit(word.bytes[at]))))
        at++;
    return at && text_starts(text_from(word, at), "=");
}

static bool has_drive(Text word) {
    return word.length > 2 && is_letter(word.bytes[0]) && text_starts(text_from(word, 1), ":\\");
}

/* TensorFlow's /job:worker/task:0 is none. */
static bool is_path(Text word) {
    word = unquoted(word);
    bool is_rooted = text_starts(word, "/") || text_starts(word, "./") || text_starts(word, "../");
    return has_drive(word) || (is_rooted && !text_contains(word, ":"));
}

static bool is_script(Text word) {
    word = unquoted(word);
    for (size_t i = 0; i < COUNT_OF(script_endings); i++)
        if (text_ends(word, script_endings[i]))
            return !text_starts(word, "-") && !is_assignment(word);
    return false;
}

/* Standard input, an option whose code follows, or -mmodule. */
static bool stands_for_script(Text word, bool is_python) {
    if (text_is(word, "-") || text_is(word, "-c"))
        return true;
    return is_python ? text_starts(word, "-m") && word.length > 2 : is_among(word, code_options);
}

/* Which of the words after a program say what it runs. */
typedef struct {
    Index first, count;
} Script;

/* A word after an unknown option may be its value, so there only a script's ending counts. */
static Script find_script(const Words *words, Index program) {
    Text name = program_name(words->items[program]);
    bool is_python = is_among(name, pythons), may_be_value = false;
    if (!is_python && !is_among(name, other_interpreters))
        return (Script){program + 1, program + 1 < words->count && is_script(words->items[program + 1])};
    for (Index at = program + 1; at < words->count; at++) {
        Text word = words->items[at];
        if (stands_for_script(word, is_python))
            return (Script){at, 1};
        if (text_is(word, "-jar") || (text_is(word, "-m") && (is_python || text_is(name, "torchrun"))))
            return (Script){at, at + 1 < words->count ? 2 : 1};
        if (is_python ? text_is(word, "-W") || text_is(word, "-X") : is_among(word, options_with_files)) {
            at++;
        } else if (is_python && is_option(word) && word.bytes[1] != '-' && word.bytes[1] != 'W' &&
                   word.bytes[1] != 'X' && text_contains(word, "c")) {
            break; /* As in -uc, code follows. */
        } else if (text_starts(word, "-")) {
            may_be_value = !is_python || text_starts(word, "--");
        } else if (is_script(word) || (!may_be_value && (is_python || is_path(word)) && !is_assignment(word))) {
            return (Script){at, 1};
        } else {
            may_be_value = true;
        }
    }
    return (Script){0};
}

static Index find_program(const Words *words) {
    Index at = 0;
    while (at < words->count && is_assignment(words->items[at]))
        at++;
    if (at == words->count || !is_among(program_name(words->items[at]), wrappers))
        return at;
    Index wrapped = at + 1;
    while (wrapped < words->count && is_assignment(words->items[wrapped]))
        wrapped++;
    return wrapped < words->count && !text_starts(words->items[wrapped], "-") ? wrapped : at;
}

static bool looks_like_command(const Words *words, Index program, Script script, CommandOdds odds) {
    if (odds == SURELY_COMMAND)
        return true;
    if (program == words->count)
        return false;
    bool has_option = false;
    for (Index i = program; i < words->count; i++)
        has_option |= is_option(words->items[i]);
    Text first = words->items[0], name = words->items[program];
    if (odds == UNLIKELY_COMMAND)
        return has_option && (script.count || is_path(name) || is_script(name));
    bool is_labelled = program + 1 < words->count && text_starts(words->items[program + 1], "("); /* As by its pid. */
    return has_option || (is_assignment(first) && first.bytes[0] <= 'Z') ||
           (!is_labelled &&
            (is_path(name) || is_script(name) ||
             (script.count && (is_script(words->items[script.first]) || is_path(words->items[script.first])))));
}

/* One word may be a whole command, in quotes or as a process's title. */
static Text without_inner_options(Text word) {
    size_t option = text_find(word, " -");
    return option == NOT_FOUND ? word : text_trim_end(text_from(text_before(word, option), is_quote(word.bytes[0])));
}

bool drop_argument_words(Words *words, CommandOdds odds) {
    Index program = find_program(words), kept = 0;
    bool has_program = program < words->count && !text_starts(words->items[program], "-"), is_cut = false;
    Script script = has_program ? find_script(words, program) : (Script){0};
    if (!looks_like_command(words, program, script, odds))
        return false;
    for (Index i = 0; has_program && i < words->count; i++) {
        Text word = words->items[i];
        if (i <= program ? is_assignment(word) : i < script.first || i >= script.first + script.count)
            continue;
        words->items[kept] = without_inner_options(word);
        is_cut |= words->items[kept++].length < word.length;
    }
    is_cut |= kept < words->count;
    words->count = kept;
    return is_cut;
}

/* Chromium does not quote its own path, which on Windows and macOS has blanks. */
static size_t end_of_spaced_path(Text line) {
    const char *mark = has_drive(line) ? ".exe" : text_starts(line, "/Applications/") ? "/Contents/MacOS/" : NULL;
    size_t at = mark ? text_find(text_before(line, text_find(line, " -")), mark) : NOT_FOUND;
    return at == NOT_FOUND ? 0 : at;
}

/* py-spy joins words without quoting them, so a quote that is not closed is an ordinary character. */
static Text take_shell_word(Text *line, size_t end) {
    for (; end < line->length && !is_space(line->bytes[end]); end++) {
        const char *c = line->bytes + end;
        size_t closing =
            is_quote(*c) && (!end || c[-1] == '=') ? text_find_byte(text_from(*line, end + 1), *c) : NOT_FOUND;
        if (closing != NOT_FOUND)
            end += closing + 1;
        else if (text_starts(text_from(*line, end), "\\ "))
            end++;
    }
    Text word = text_before(*line, end);
    *line = text_trim_start(text_from(*line, end));
    return word;
}

bool add_without_arguments(Buffer *out, Text line, CommandOdds odds) {
    Words words = {0};
    for (line = text_trim(line); line.length;) {
        Text word = take_shell_word(&line, words.count ? 0 : end_of_spaced_path(line));
        PUSH(words, word);
    }
    bool is_cut = words.count && drop_argument_words(&words, odds);
    for (Index i = 0; is_cut && i < words.count; i++) {
        buffer_add_string(out, i ? " " : "");
        buffer_add(out, words.items[i]);
    }
    free(words.items);
    return is_cut;
}

static bool take_process_label(Text *text) {
    return text_take(text, "process ") && text_take_digits(text).length && text_take(text, ":\"");
}

size_t find_process_command(Text text) {
    for (Text rest = text_contains(text, "\"") ? text : NO_TEXT; rest.length;) {
        rest = text_from(rest, text_find(rest, "process "));
        if (take_process_label(&rest))
            return text.length - rest.length;
    }
    return NOT_FOUND;
}

bool is_process_frame(Text frame) {
    return take_process_label(&frame);
}

/* A quote may also end a piece in the middle of the command, so the last one counts. */
Index count_frame_pieces(const Text *pieces, Index count) {
    Index joined = 1;
    if (is_process_frame(pieces[0]))
        for (Index i = 1; i < count && !is_process_frame(pieces[i]); i++)
            joined = text_ends(pieces[i], "\"") ? i + 1 : joined;
    return joined;
}
