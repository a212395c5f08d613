#include "base/pool.h"

#include <pthread.h>

#include "base/memory.h"

struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Task *first, *last;
    bool stopping;
    int worker_count;
    pthread_t workers[];
};

/* Runs one task, or sleeps until something changes. Called with the lock held. */
static void work_or_sleep(Pool *pool) {
    Task *task = pool->first;
    if (!task) {
        pthread_cond_wait(&pool->changed, &pool->lock);
        return;
    }
    pool->first = task->next;
    pthread_mutex_unlock(&pool->lock);
    task->run(task);
    pthread_mutex_lock(&pool->lock);
    task->done = true;
    pthread_cond_broadcast(&pool->changed);
}

static void *work(void *context) {
    Pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping)
        work_or_sleep(pool);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

Pool *pool_start(int threads) {
    Pool *pool = allocate(1, sizeof *pool + (size_t)threads * sizeof(pthread_t));
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    /* A thread that cannot start only costs time. */
    while (pool->worker_count < threads - 1 && !pthread_create(&pool->workers[pool->worker_count], NULL, work, pool))
        pool->worker_count++;
    return pool;
}

void pool_submit(Pool *pool, Task *task) {
    task->next = NULL;
    task->done = false;
    pthread_mutex_lock(&pool->lock);
    *(pool->first ? &pool->last->next : &pool->first) = task;
    pool->last = task;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

void pool_wait(Pool *pool, Task *task) {
    pthread_mutex_lock(&pool->lock);
    while (!task->done)
        work_or_sleep(pool);
    pthread_mutex_unlock(&pool->lock);
}

void pool_stop(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
