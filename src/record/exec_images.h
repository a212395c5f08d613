/* Mends a perf.data file so that perf can unwind programs that others started.
 *
 * perf keeps a process's old mappings across exec, and its libunwind code takes a library's lowest mapping for its
 * base. So under a shell, stacks end in libc whenever the shell's copy lay lower, which is half the time. With another
 * inode number after each exec, the copies are different libraries to perf. */
#ifndef TSDB_RECORD_EXEC_IMAGES_H
#define TSDB_RECORD_EXEC_IMAGES_H

/* Changes the file in place. One that is no plain perf.data with copies of stacks stays as it is. */
void separate_exec_images(const char *path);

#endif
