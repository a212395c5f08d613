#include "session/writing/batch.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/pool.h"
#include "base/process.h"
#include "session/sql/query.h"

enum { MAX_CONNECTIONS = 4 };

typedef struct {
    Task task;
    Session own, *session;
    const BatchQueries *queries;
    atomic_uint *next;
    Error error;
} Worker;

static void work(Task *task) {
    Worker *worker = (Worker *)task;
    for (Index i; (i = atomic_fetch_add(worker->next, 1)) < worker->queries->count;) {
        const BatchQuery *item = &worker->queries->items[i];
        Query query = query_start(worker->session, item->sql, item->parameters);
        query_fill(&query, item->rows, item->limit);
        if (item->has_more)
            *item->has_more = query_next(&query);
        if (!query_finish(&query, &worker->error))
            atomic_store(worker->next, worker->queries->count);
    }
}

bool session_batch(Session *session, const BatchQueries *queries, Error *error) {
    atomic_uint next = 0;
    Worker *workers = allocate(MAX_CONNECTIONS, sizeof *workers);
    int count = 1;
    while (count < MAX_CONNECTIONS && count < processor_count() && session_open_beside(&workers[count].own, session))
        count++;
    Pool *pool = pool_start(count);
    for (int i = 0; i < count; i++) {
        workers[i].task.run = work;
        workers[i].session = i ? &workers[i].own : session;
        workers[i].queries = queries;
        workers[i].next = &next;
        pool_submit(pool, &workers[i].task);
    }
    bool ok = true;
    for (int i = 0; i < count; i++) {
        pool_wait(pool, &workers[i].task);
        if (workers[i].error.kind)
            *error = workers[i].error;
        ok &= !workers[i].error.kind;
        session_close(&workers[i].own);
    }
    pool_stop(pool);
    free(workers);
    return ok;
}
