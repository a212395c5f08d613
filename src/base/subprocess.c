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

typedef struct {
    Subprocess *run;
    pid_t pid;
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

/* Returns 0 or an errno value. */
static int start(Child *child) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* So that no other child inherits these pipes. */
    VECTOR(char *) environment = {0};
    for (char **entry = environ; *entry; entry++) {
        Text rest = text_of(*entry);
        if (!text_is(text_take_until(&rest, '='), child->run->cleared_variable))
            PUSH(environment, *entry);
    }
    PUSH(environment, NULL);
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions), childs_ends[STREAM_COUNT] = {-1, -1, -1};
    pthread_mutex_lock(&lock);
    for (int stream = 0; stream < STREAM_COUNT && !failure; stream++)
        failure = connect_stream(child, stream, &actions, &childs_ends[stream]);
    if (!failure)
        failure = posix_spawnp(&child->pid, child->run->arguments[0], &actions, NULL,
                               (char *const *)child->run->arguments, environment.items);
    pthread_mutex_unlock(&lock);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        close_stream(&(struct pollfd){.fd = childs_ends[stream]});
    posix_spawn_file_actions_destroy(&actions);
    free(environment.items);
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
    }
}

/* Ends once the child has exited and nothing more is waiting, even if a child of its own keeps the pipes open. */
static bool converse(Child *child, int *status, Error *error) {
    const char *name = child->run->arguments[0];
    for (int64_t silent_ms = 0;;) {
        if (interrupted())
            return fail_interrupted(error);
        if (child->run->output.length + child->complaints.length > MOST_OUTPUT)
            return fail(error, "%s wrote more than 512 MiB, and was stopped", name);
        if (child->pid && waitpid(child->pid, status, WNOHANG) != 0)
            child->pid = 0;
        int ready = poll(child->streams, STREAM_COUNT, child->pid ? TICK_MS : 0);
        if (ready > 0)
            exchange(child);
        else if (!child->pid)
            return true;
        silent_ms = ready > 0 ? 0 : silent_ms + TICK_MS;
        if (silent_ms / 1000 >= child->run->patience_seconds && silent_ms)
            return fail(error, "%s gave no answer for %d s, and was stopped", name, (int)(silent_ms / 1000));
    }
}

bool subprocess_run(Subprocess *run, Error *error) {
    Child child = {.run = run, .streams = {{.fd = -1}, {.fd = -1}, {.fd = -1}}, .unsent = run->input};
    const char *name = run->arguments[0];
    int failure = start(&child), status = 0;
    run->was_missing = failure == ENOENT;
    bool ok = failure ? fail(error, "cannot start %s: %s", name, strerror(failure)) : converse(&child, &status, error);
    if (!failure && child.pid) {
        kill(child.pid, SIGKILL);
        waitpid(child.pid, NULL, 0);
    }
    Text complaints = buffer_text(&child.complaints), complaint = text_before(text_take_until(&complaints, '\n'), 300);
    if (ok && status)
        ok = fail(error, "%s %s %d%s%.*s", name,
                  WIFSIGNALED(status) ? "was killed by signal" : "failed with exit status",
                  WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status), complaint.length ? ": " : "",
                  (int)complaint.length, complaint.bytes);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        close_stream(&child.streams[stream]);
    buffer_free(&child.complaints);
    return ok;
}
