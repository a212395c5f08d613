#include "record/measurer.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "base/files.h"
#include "base/process.h"
#include "import/format.h"
#include "record/profilers.h"

enum { CANNOT_RUN = 126, SIGNALLED = 128 };

#ifdef __APPLE__
enum { MAXRSS_UNIT = 1 };

static void add_own_path(Buffer *out) {
    char path[PATH_MAX] = "";
    _NSGetExecutablePath(path, &(uint32_t){sizeof path});
    add_resolved_path(out, path);
}
#else
enum { MAXRSS_UNIT = 1024 };

static void add_own_path(Buffer *out) {
    add_resolved_path(out, "/proc/self/exe");
}
#endif

static FILE *open_in_folder(const char *folder, const char *name, const char *mode) {
    Buffer path = {0};
    buffer_printf(&path, "%s/%s", folder, name);
    FILE *file = fopen(buffer_string(&path), mode);
    buffer_free(&path);
    return file;
}

bool write_in_folder(const char *folder, const char *name, Text content) {
    FILE *file = open_in_folder(folder, name, "wb");
    bool ok = file && fwrite(content.bytes, 1, content.length, file) == content.length;
    return file && fclose(file) == 0 && ok;
}

static bool read_in_folder(const char *folder, const char *name, Buffer *content) {
    FILE *file = open_in_folder(folder, name, "rb");
    while (file && !feof(file) && !ferror(file))
        content->length += fread(buffer_reserve(content, BUFSIZ), 1, BUFSIZ, file);
    bool ok = file && !ferror(file);
    return file && fclose(file) == 0 && ok;
}

bool measurer_set_up(const char *folder, const char *command, Buffer *path, Error *error) {
    Buffer self = {0};
    add_own_path(&self);
    buffer_printf(path, "%s/" MEASURER_NAME, folder);
    bool ok =
        (symlink(buffer_string(&self), path->bytes) == 0 && write_in_folder(folder, "command", text_of(command))) ||
        fail(error, "cannot write in %s: %s", folder, strerror(errno));
    buffer_free(&self);
    return ok;
}

bool measurer_collect(const char *folder, Measured *measured) {
    Buffer found = {0};
    bool ok = read_in_folder(folder, "measured", &found) && found.length == sizeof *measured;
    if (ok)
        memcpy(measured, buffer_string(&found), sizeof *measured);
    buffer_free(&found);
    return ok;
}

bool is_measurer(const char *program) {
    return text_ends(text_of(program), "/" MEASURER_NAME);
}

static int64_t nanoseconds(struct timeval time) {
    return (int64_t)time.tv_sec * 1000000000 + (int64_t)time.tv_usec * 1000;
}

/* A plain list of words needs no shell, whose start would count. That leaves builtins and errors to the shell. */
static _Noreturn void become(const char *command) {
    VECTOR(char *) words = {0};
    for (Text rest = text_trim(text_of(command)); rest.length; rest = text_trim(rest))
        PUSH(words, copy_text(text_take_until(&rest, ' ')));
    PUSH(words, NULL);
    if (words.count > 1 && !strpbrk(command, "|&;<>()$`\\\"'*?[]#~{}!\t\n") && !strchr(words.items[0], '='))
        execvp(words.items[0], words.items);
    execl("/bin/sh", "sh", "-c", command, (char *)NULL);
    _exit(CANNOT_RUN);
}

/* With posix_spawn, the child's peak memory would count ours. */
static bool measure(const char *command, Measured *measured) {
    struct rusage before, after;
    getrusage(RUSAGE_CHILDREN, &before);
    int64_t start_ns = now_ns();
    pid_t child = fork();
    if (child == 0)
        become(command);
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return false;
    measured->wall_ns = now_ns() - start_ns;
    getrusage(RUSAGE_CHILDREN, &after);
    measured->cpu_ns = nanoseconds(after.ru_utime) + nanoseconds(after.ru_stime) - nanoseconds(before.ru_utime) -
                       nanoseconds(before.ru_stime);
    measured->peak_bytes = (int64_t)after.ru_maxrss * MAXRSS_UNIT;
    measured->status = status;
    return true;
}

int measurer_main(const char *program) {
    Buffer folder = {0}, command = {0};
    Measured measured = {0};
    add_folder_of(&folder, program);
    unsetenv(MEASURER_VARIABLE);
    unsetenv(COMMAND_VARIABLE);
    bool ok = read_in_folder(buffer_string(&folder), "command", &command) &&
              measure(buffer_string(&command), &measured) &&
              write_in_folder(folder.bytes, "measured", (Text){(const char *)&measured, sizeof measured});
    if (!ok)
        say("cannot run the command: %s", strerror(errno));
    buffer_free(&folder);
    buffer_free(&command);
    int status = (int)measured.status;
    return !ok ? CANNOT_RUN : WIFSIGNALED(status) ? SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}
