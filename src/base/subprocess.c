#include "base/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/process.h"

extern char **environ;

enum { STREAM_COUNT = 3, TICK_MS = 10, READ_BYTES = 64 << 10, MOST_OUTPUT = 512 << 20 };
enum { KEPT_END_BYTES = 4 << 10, GRACE_MS = 2000 };

typedef struct {
    Subprocess *run;
    pid_t pid;
    bool has_ended;
    struct pollfd streams[STREAM_COUNT]; /* Our ends of its standard input, output and error. */
    Text unsent;
    Buffer complaints;
} Child;

static void close_stream(struct pollfd *stream) {
    if (stream->fd >= 0)
        close(stream->fd);
    stream->fd = -1;
}

static int connect_stream(Child *child, int stream, posix_spawn_file_actions_t *actions, int *childs_end) {
    int ends[2];
    if (pipe(ends) != 0)
        return errno;
    *childs_end = ends[stream != STDIN_FILENO];
    child->streams[stream] =
        (struct pollfd){.fd = ends[stream == STDIN_FILENO], .events = stream == STDIN_FILENO ? POLLOUT : POLLIN};
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    fcntl(child->streams[stream].fd, F_SETFL, O_NONBLOCK);
    return posix_spawn_file_actions_adddup2(actions, *childs_end, stream);
}

static bool is_given(const Subprocess *run, Text entry) {
    Text name = text_take_until(&entry, '=');
    for (const char *const *given = run->variables; given && *given; given++) {
        Text rest = text_of(*given);
        if (text_equals(text_take_until(&rest, '='), name))
            return true;
    }
    return false;
}

static const char **make_environment(const Subprocess *run) {
    VECTOR(const char *) environment = {0};
    for (char **entry = environ; *entry; entry++)
        if (!is_given(run, text_of(*entry)))
            PUSH(environment, *entry);
    for (const char *const *given = run->variables; given && *given; given++)
        if (strchr(*given, '='))
            PUSH(environment, *given);
    PUSH(environment, NULL);
    return environment.items;
}

/* In a process group of its own, so that its children can be ended with it, and heeding the signals that we ignore. */
static int spawn(Child *child, const posix_spawn_file_actions_t *actions) {
    const char **environment = make_environment(child->run);
    posix_spawnattr_t attributes;
    sigset_t heeded;
    sigemptyset(&heeded);
    sigaddset(&heeded, SIGPIPE);
    sigaddset(&heeded, SIGXFSZ);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &heeded);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    int failure = posix_spawnp(&child->pid, child->run->arguments[0], actions, &attributes,
                               (char *const *)child->run->arguments, (char *const *)environment);
    posix_spawnattr_destroy(&attributes);
    free(environment);
    return failure;
}

/* Returns 0 or an errno value. */
static int start(Child *child) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* So that no other child inherits these pipes. */
    const Subprocess *run = child->run;
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions), childs_ends[STREAM_COUNT] = {-1, -1, -1};
    pthread_mutex_lock(&lock);
    for (int stream = 0; stream < STREAM_COUNT && !failure; stream++)
        failure = stream == STDOUT_FILENO && run->output_path
                      ? posix_spawn_file_actions_addopen(&actions, stream, run->output_path,
                                                         O_WRONLY | O_CREAT | O_TRUNC, 0666)
                  : stream == STDERR_FILENO && run->keeps_only_the_end
                      ? posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, stream)
                      : connect_stream(child, stream, &actions, &childs_ends[stream]);
    if (!failure)
        failure = spawn(child, &actions);
    pthread_mutex_unlock(&lock);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        close_stream(&(struct pollfd){.fd = childs_ends[stream]});
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static void exchange(Child *child) {
    struct pollfd *input = &child->streams[STDIN_FILENO];
    if (input->revents) {
        ssize_t sent = write(input->fd, child->unsent.bytes, child->unsent.length);
        child->unsent = text_from(child->unsent, sent > 0 ? (size_t)sent : 0);
        if (!child->unsent.length || (sent < 0 && errno != EAGAIN && errno != EINTR))
            close_stream(input);
    }
    for (int stream = STDOUT_FILENO; stream < STREAM_COUNT; stream++) {
        if (!child->streams[stream].revents)
            continue;
        Buffer *into = stream == STDOUT_FILENO ? &child->run->output : &child->complaints;
        ssize_t received = read(child->streams[stream].fd, buffer_reserve(into, READ_BYTES), READ_BYTES);
        if (received > 0)
            into->length += (size_t)received;
        else if (received == 0 || (errno != EAGAIN && errno != EINTR))
            close_stream(&child->streams[stream]);
        if (child->run->keeps_only_the_end && into->length > KEPT_END_BYTES)
            buffer_drop_front(into, into->length - KEPT_END_BYTES);
    }
}

/* Ends once the child has exited and nothing more is waiting, even if a child of its own keeps the pipes open. */
static bool converse(Child *child, Error *error) {
    Subprocess *run = child->run;
    const char *name = run->arguments[0];
    for (int64_t silent_ms = 0;;) {
        if (interrupted())
            return fail_interrupted(error);
        if (run->output.length + child->complaints.length > MOST_OUTPUT)
            return fail(error, "%s wrote more than 512 MiB, and was stopped", name);
        if (!child->has_ended && waitpid(child->pid, &run->status, WNOHANG | WUNTRACED) != 0) {
            child->has_ended = !WIFSTOPPED(run->status);
            if (!child->has_ended && (WSTOPSIG(run->status) == SIGTTIN || WSTOPSIG(run->status) == SIGTTOU))
                return true;
        }
        int ready = poll(child->streams, STREAM_COUNT, child->has_ended ? 0 : TICK_MS);
        if (ready > 0)
            exchange(child);
        /* What it left running may write for ever, and of that only the end would be kept. */
        if (child->has_ended && (ready <= 0 || run->keeps_only_the_end))
            return true;
        silent_ms = ready > 0 ? 0 : silent_ms + TICK_MS;
        if (silent_ms / 1000 >= run->patience_seconds && silent_ms)
            return fail(error, "%s gave no answer for %d s, and was stopped", name, (int)(silent_ms / 1000));
    }
}

/* They get a moment to tidy up. */
static void end_group(Child *child) {
    kill(-child->pid, SIGTERM);
    kill(-child->pid, SIGCONT);
    for (int64_t since = now_ms(); now_ms() - since < GRACE_MS; poll(NULL, 0, TICK_MS)) {
        child->has_ended = child->has_ended || waitpid(child->pid, NULL, WNOHANG) != 0;
        if (kill(-child->pid, 0) != 0)
            break;
    }
    kill(-child->pid, SIGKILL);
    if (!child->has_ended)
        waitpid(child->pid, NULL, 0);
}

void add_ending(Buffer *out, int status) {
    if (WIFSIGNALED(status))
        buffer_printf(out, "was killed by signal %d", WTERMSIG(status));
    else if (WIFSTOPPED(status))
        buffer_add_string(out, "waits for the terminal, and cannot have it");
    else
        buffer_printf(out, "failed with exit status %d", WEXITSTATUS(status));
}

bool subprocess_run(Subprocess *run, Error *error) {
    Child child = {.run = run, .streams = {{.fd = -1}, {.fd = -1}, {.fd = -1}}, .unsent = run->input};
    const char *name = run->arguments[0];
    int failure = start(&child);
    run->was_missing = failure == ENOENT;
    run->status = 0;
    bool ok = failure ? fail(error, "cannot start %s: %s", name, strerror(failure)) : converse(&child, error);
    Text complaints = buffer_text(&child.complaints), complaint = text_before(text_take_until(&complaints, '\n'), 300);
    Buffer ending = {0};
    add_ending(&ending, run->status);
    if (ok && run->status)
        ok = fail(error, "%s %s%s%.*s", name, buffer_string(&ending), complaint.length ? ": " : "",
                  (int)complaint.length, complaint.bytes);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        close_stream(&child.streams[stream]);
    if (!ok && !failure)
        end_group(&child);
    buffer_free(&ending);
    buffer_free(&child.complaints);
    return ok;
}
