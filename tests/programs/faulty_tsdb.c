/* faulty-tsdb FAULT N WORD...: tsdb, except that the Nth of something goes wrong. It then makes the file "fired".
 *   allocation, sqlite-allocation  that allocation fails
 *   write                          that write, sync, truncation or deletion fails
 *   full                           every write fails from there on, as on a full disk
 *   kill, interrupt                SIGKILL or SIGINT comes just before that write */
#include <fcntl.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/process.h"
#include "cli/cli.h"

static const char *fault;
static atomic_long countdown;
static sqlite3_mem_methods real_memory;
static sqlite3_vfs *real_vfs, vfs;

/* SQLite gives journals other methods than databases. */
typedef struct {
    sqlite3_io_methods faulty;
    const sqlite3_io_methods *real;
} Methods;

static bool is(const char *name) {
    return strcmp(fault, name) == 0;
}

static bool is_due(void) {
    if (--countdown != 0)
        return false;
    close(open("fired", O_WRONLY | O_CREAT, 0666));
    return true;
}

static void *faulty_malloc(int size) {
    return is_due() ? NULL : real_memory.xMalloc(size);
}

static void *faulty_realloc(void *block, int size) {
    return is_due() ? NULL : real_memory.xRealloc(block, size);
}

static bool write_fails(void) {
    if (!is_due())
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
    return is("full") && countdown <= 0 && offset + length > size
               ? SQLITE_FULL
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
    if (is("allocation")) {
        allocation_should_fail = is_due;
    } else if (is("sqlite-allocation")) {
        sqlite3_config(SQLITE_CONFIG_GETMALLOC, &real_memory);
        sqlite3_mem_methods memory = real_memory;
        memory.xMalloc = faulty_malloc;
        memory.xRealloc = faulty_realloc;
        sqlite3_config(SQLITE_CONFIG_MALLOC, &memory);
    } else {
        real_vfs = sqlite3_vfs_find(NULL);
        vfs = *real_vfs;
        vfs.zName = "faulty";
        vfs.xOpen = faulty_open;
        vfs.xDelete = faulty_delete;
        sqlite3_vfs_register(&vfs, 1);
    }
}

int main(int argc, char **argv) {
    if (argc < 4)
        return STATUS_USAGE;
    fault = argv[1];
    countdown = strtol(argv[2], NULL, 10);
    plant_fault();
    catch_signals();
    return cli_main(argc - 2, argv + 2);
}
