/* faulty-tsdb FAULT STRIDE WORD...: runs tsdb on session.db, and tries FAULT at every STRIDEth place where it can
 * happen. allocation, sqlite-allocation  that allocation fails late-sqlite-allocation         likewise, but only from
 * the first write on write                          that write, sync, truncation or deletion fails full no file can
 * grow from there on, as on a full disk kill, interrupt                SIGKILL or SIGINT comes just before that write
 *
 * To try a place, it forks there, so the work before the place is done only once. The child meets the fault and runs to
 * its end. The parent then puts the files back as they were, and goes on unharmed.
 *
 * Most children end alike, so each distinct ending is kept once, for a test to judge: the folder endings/PLACE holds
 * `status`, `said` (all its output), and whatever was left of the session and its journal. The file `places` counts the
 * places, which is all that a STRIDE of 0 does. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/memory.h"
#include "base/process.h"
#include "cli/cli.h"

enum { MOST_DESCRIPTORS = 16, MOST_ENDINGS = 1 << 16, NAME_SIZE = 64 };

/* Each has a spare name, since the parent may have open a file that the child deletes. */
static const struct {
    const char *name, *spare;
} session_files[] = {{"session.db", "spare.db"}, {"session.db-journal", "spare.db-journal"}};
enum { SESSION_FILES = COUNT_OF(session_files) };

/* SQLite gives journals other methods than databases. */
typedef struct {
    sqlite3_io_methods faulty;
    const sqlite3_io_methods *real;
} Methods;

/* A file's bytes. Their memory is used again for the next place. */
typedef struct {
    char *bytes;
    size_t length, capacity;
} Bytes;

static const char *fault;
static long stride, place;
static bool is_child, has_written, is_about_memory;
static sqlite3_mem_methods real_memory;
static sqlite3_vfs *real_vfs, vfs;

/* A fork copies only one thread. tsdb does the work of threads that cannot start on the one that it has. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument);
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument) {
    (void)thread, (void)attributes, (void)start, (void)argument;
    return EAGAIN;
}

static void must(bool ok, const char *what) {
    if (ok)
        return;
    perror(what);
    abort();
}

/* Writes only the blocks that differ, since after a fork the first write to each page of memory is slow. */
static void load(int file, Bytes *into) {
    static char block[1 << 15];
    into->length = 0;
    for (ssize_t got; file >= 0 && (got = pread(file, block, sizeof block, (off_t)into->length));
         into->length += (size_t)got) {
        if (into->length + sizeof block > into->capacity) {
            char *grown = realloc(into->bytes, into->capacity = into->length + sizeof block);
            must(grown, "realloc");
            into->bytes = grown;
            memset(grown + into->length, 0, sizeof block);
        }
        must(got > 0, "read");
        if (memcmp(into->bytes + into->length, block, (size_t)got) != 0)
            memcpy(into->bytes + into->length, block, (size_t)got);
    }
}

static void store(int file, const Bytes *from) {
    must(pwrite(file, from->bytes, from->length, 0) == (ssize_t)from->length &&
             ftruncate(file, (off_t)from->length) == 0,
         "write");
}

static bool load_named(const char *name, Bytes *into) {
    int file = open(name, O_RDONLY);
    load(file, into);
    return file >= 0 && close(file) == 0;
}

static void store_named(const char *name, const Bytes *from) {
    int file = open(name, O_WRONLY | O_CREAT, 0666);
    store(file, from);
    close(file);
}

static const char *in_ending(const char *name) {
    static char path[NAME_SIZE];
    snprintf(path, sizeof path, "endings/%ld/%s", place, name);
    return path;
}

static void store_number(const char *name, long number) {
    char digits[NAME_SIZE];
    store_named(name, &(Bytes){.bytes = digits, .length = (size_t)snprintf(digits, sizeof digits, "%ld", number)});
}

static bool is_new(uint64_t hash) {
    static uint64_t seen[MOST_ENDINGS];
    static int count;
    for (int i = 0; i < count; i++)
        if (seen[i] == hash)
            return false;
    must(count < MOST_ENDINGS, "too many endings");
    seen[count++] = hash;
    return true;
}

/* What the child may change under the parent. */
static struct {
    bool exists[SESSION_FILES], is_temporary[MOST_DESCRIPTORS];
    Bytes files[SESSION_FILES], temporaries[MOST_DESCRIPTORS];
    off_t offsets[MOST_DESCRIPTORS], said;
} saved;

static void save_files(void) {
    saved.said = lseek(STDERR_FILENO, 0, SEEK_END);
    for (int i = 0; i < SESSION_FILES; i++) {
        saved.exists[i] = load_named(session_files[i].name, &saved.files[i]);
        must(!saved.exists[i] || link(session_files[i].name, session_files[i].spare) == 0, "link");
    }
    for (int file = STDERR_FILENO + 1; file < MOST_DESCRIPTORS; file++) {
        struct stat status;
        saved.offsets[file] = lseek(file, 0, SEEK_CUR);
        saved.is_temporary[file] = saved.offsets[file] >= 0 && fstat(file, &status) == 0 && status.st_nlink == 0;
        if (saved.is_temporary[file])
            load(file, &saved.temporaries[file]);
        /* A child inherits no locks, so the parent's would keep it out. */
        if (saved.offsets[file] >= 0)
            fcntl(file, F_SETLK, &(struct flock){.l_type = F_UNLCK, .l_whence = SEEK_SET});
    }
    must(saved.offsets[MOST_DESCRIPTORS - 1] < 0, "too many open files");
}

static void keep_ending_and_restore_files(int status) {
    static Bytes said, left[SESSION_FILES];
    bool exists[SESSION_FILES];
    must(load_named("said", &said) && ftruncate(STDERR_FILENO, saved.said) == 0, "said");
    uint64_t hash = XXH3_64bits_withSeed(said.bytes, said.length, (uint64_t)status);
    for (int i = 0; i < SESSION_FILES; i++) {
        exists[i] = load_named(session_files[i].name, &left[i]);
        hash = XXH3_64bits_withSeed(left[i].bytes, left[i].length, hash + exists[i]);
    }
    if (is_new(hash)) {
        must(mkdir(in_ending(""), 0777) == 0, "mkdir");
        store_number(in_ending("status"), status);
        store_named(in_ending("said"), &said);
        for (int i = 0; i < SESSION_FILES; i++)
            if (exists[i])
                store_named(in_ending(session_files[i].name), &left[i]);
    }
    for (int i = 0; i < SESSION_FILES; i++) {
        const Bytes *was = &saved.files[i];
        unlink(session_files[i].name);
        must(!saved.exists[i] || rename(session_files[i].spare, session_files[i].name) == 0, "rename");
        if (saved.exists[i] && (!exists[i] || was->length != left[i].length ||
                                (was->length && memcmp(was->bytes, left[i].bytes, was->length) != 0)))
            store_named(session_files[i].name, was);
    }
    for (int file = STDERR_FILENO + 1; file < MOST_DESCRIPTORS; file++) {
        if (saved.is_temporary[file])
            store(file, &saved.temporaries[file]);
        if (saved.offsets[file] >= 0)
            lseek(file, saved.offsets[file], SEEK_SET);
    }
}

/* Called at each place. True only in a child, at the place that it is for. */
static bool is_due(void) {
    if (is_child || (place++, !stride) || (place - 1) % stride)
        return false;
    int status = 0, cause = errno;
    save_files();
    pid_t child = fork();
    is_child = child == 0;
    if (!is_child) {
        must(child > 0 && waitpid(child, &status, 0) == child, "fork");
        keep_ending_and_restore_files(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    }
    errno = cause;
    return is_child;
}

static bool is(const char *name) {
    return strcmp(fault, name) == 0;
}

static bool sqlite_allocation_fails(void) {
    return (has_written || is("sqlite-allocation")) && is_due();
}

static void *faulty_malloc(int size) {
    return sqlite_allocation_fails() ? NULL : real_memory.xMalloc(size);
}

static void *faulty_realloc(void *block, int size) {
    return sqlite_allocation_fails() ? NULL : real_memory.xRealloc(block, size);
}

/* Freeing the parsed schema would copy every page of it, which is half the cost of a child. So when every place is
 * tried, children leave SQLite's memory to their exit. A sample frees it, for the sanitizers to watch. */
static void faulty_free(void *block) {
    if (!is_child || stride > 1)
        real_memory.xFree(block);
}

static bool write_fails(void) {
    has_written = true;
    if (is_about_memory || !is_due())
        return false;
    if (is("kill") || is("interrupt"))
        raise(is("kill") ? SIGKILL : SIGINT);
    return is("write");
}

static const sqlite3_io_methods *real_methods(const sqlite3_file *file) {
    return ((const Methods *)file->pMethods)->real;
}

/* A full disk still lets a file be overwritten. */
static int faulty_write(sqlite3_file *file, const void *bytes, int length, sqlite3_int64 offset) {
    sqlite3_int64 size = 0;
    if (write_fails())
        return SQLITE_IOERR_WRITE;
    real_methods(file)->xFileSize(file, &size);
    return is("full") && is_child && offset + length > size ? SQLITE_FULL
                                                            : real_methods(file)->xWrite(file, bytes, length, offset);
}

/* Nothing here loses power, so the slow sync itself is left out. */
static int faulty_sync(sqlite3_file *file, int flags) {
    (void)file, (void)flags;
    return write_fails() ? SQLITE_IOERR_FSYNC : SQLITE_OK;
}

static int faulty_truncate(sqlite3_file *file, sqlite3_int64 size) {
    return write_fails() ? SQLITE_IOERR_TRUNCATE : real_methods(file)->xTruncate(file, size);
}

static int faulty_delete(sqlite3_vfs *unused, const char *path, int sync) {
    (void)unused;
    return write_fails() ? SQLITE_IOERR_DELETE : real_vfs->xDelete(real_vfs, path, sync);
}

static int faulty_open(sqlite3_vfs *unused, const char *path, sqlite3_file *file, int flags, int *out_flags) {
    (void)unused;
    static Methods kinds[2];
    int status = real_vfs->xOpen(real_vfs, path, file, flags, out_flags);
    Methods *methods = &kinds[(flags & SQLITE_OPEN_MAIN_DB) != 0];
    if (status != SQLITE_OK)
        return status;
    *methods = (Methods){*file->pMethods, file->pMethods};
    methods->faulty.xWrite = faulty_write;
    methods->faulty.xSync = faulty_sync;
    methods->faulty.xTruncate = faulty_truncate;
    file->pMethods = &methods->faulty;
    return SQLITE_OK;
}

static void plant_fault(void) {
    is_about_memory = strstr(fault, "allocation");
    if (is("allocation")) {
        allocation_should_fail = is_due;
    } else if (is_about_memory) {
        sqlite3_config(SQLITE_CONFIG_GETMALLOC, &real_memory);
        sqlite3_mem_methods memory = real_memory;
        memory.xMalloc = faulty_malloc;
        memory.xRealloc = faulty_realloc;
        memory.xFree = faulty_free;
        sqlite3_config(SQLITE_CONFIG_MALLOC, &memory);
    }
    if (is("sqlite-allocation"))
        return; /* Registering would start SQLite, whose first allocations must fail in tsdb's hands. */
    real_vfs = sqlite3_vfs_find(NULL);
    vfs = *real_vfs;
    vfs.zName = "faulty";
    vfs.xOpen = faulty_open;
    vfs.xDelete = faulty_delete;
    sqlite3_vfs_register(&vfs, 1);
}

int main(int argc, char **argv) {
    if (argc < 4)
        return STATUS_USAGE;
    fault = argv[1];
    stride = strtol(argv[2], NULL, 10);
    for (int file = STDERR_FILENO + 1; file < MOST_DESCRIPTORS; file++)
        close(file); /* What was inherited is not ours to restore. */
    int said = open("said", O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0666);
    must(dup2(said, STDOUT_FILENO) >= 0 && dup2(said, STDERR_FILENO) >= 0 && close(said) == 0, "said");
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); /* As in tsdb. */
    plant_fault();
    catch_signals();
    int status = cli_main(argc - 2, argv + 2);
    if (!is_child)
        store_number("places", place);
    return status;
}
