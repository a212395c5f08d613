/* Runs tasks on a few threads. Callers wait for tasks in the order they submitted them,
 * so results never depend on the number of threads. */
#ifndef TSDB_BASE_POOL_H
#define TSDB_BASE_POOL_H

#include <stdbool.h>

/* The first member of a struct that holds the task's input and result. */
typedef struct Task {
    void (*run)(struct Task *task);
    struct Task *next;
    bool done;
} Task;

typedef struct Pool Pool;

/* `threads` counts the caller, which runs tasks while it waits. With 1, no thread is started. */
Pool *pool_start(int threads);
void pool_submit(Pool *pool, Task *task);
void pool_wait(Pool *pool, Task *task);

/* Lets running tasks finish, drops those not begun, and frees the pool. */
void pool_stop(Pool *pool);

#endif
