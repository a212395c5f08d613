#include "cli/output_path.h"

#include "base/files.h"
#include "cli/options.h"
#include "session/file.h"

static void hint_at_format(const Command *command, const char *path) {
    static const struct {
        const char *extension, *format;
    } meanings[] = {{".html", "html"}, {".htm", "html"}, {".json", "json"}, {".csv", "csv"}, {".md", "markdown"}};
    const Option *format = find_option(command, "--format");
    Text extension = text_from(text_of(path), text_find_last_byte(text_of(path), '.'));
    for (size_t i = 0; format && i < COUNT_OF(meanings); i++)
        if (text_is_ignoring_case(extension, meanings[i].extension) && is_choice(format, meanings[i].format))
            say("%s gets a plain table, whatever its name; add --format %s if that is what you meant", path,
                meanings[i].format);
}

static bool is_input(const Command *command, const Call *call, const char *path) {
    bool found = is_same_file(path, "-") || is_same_file(path, call->executable);
    for (Index i = 0; command->operand_kind == OPERANDS_FILES && i < call->operands.count; i++)
        found |= is_same_file(path, call->operands.items[i]);
    return found;
}

bool check_output_path(const Command *command, const Call *call, Error *error) {
    const char *path = call->output;
    if (!path || strcmp(path, "-") == 0)
        return true;
    if (is_part_of_session(path, call->db))
        return fail(error, "%s is the session or its journal, and -o never overwrites one", path);
    if (is_input(command, call, path))
        return fail(error, "%s is read by this command, and -o never overwrites an input", path);
    if (!call->format)
        hint_at_format(command, path);
    return true;
}
