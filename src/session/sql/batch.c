#include "session/sql/batch.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/pool.h"
#include "base/process.h"
#include "session/sql/query.h"

enum { MAX_CONNECTIONS = 4 };

typedef struct {
    Task task;
    Session *session;
    const BatchQueries *queries;
    const SharedRows *shared;
    bool is_first;
    atomic_uint *next;
    Error error;
} Worker;

static void run_query(Worker *worker, const BatchQuery *item) {
    Query query = query_start(worker->session, item->sql, item->parameters);
    query_fill(&query, item->rows, item->limit);
    if (item->has_more)
        *item->has_more = query_next(&query);
    if (!query_finish(&query, &worker->error))
        atomic_store(worker->next, worker->queries->count);
}

static bool reads_copy(const SharedRows *shared, const BatchQuery *item) {
    return shared && text_contains(text_of(item->sql), shared->view);
}

/* SQLite looks for a name among the temporary tables first. */
static void run_on_copy(Worker *worker) {
    const SharedRows *shared = worker->shared;
    if (!session_runf(worker->session, &worker->error,
                      "PRAGMA query_only = OFF; CREATE TEMP TABLE %s AS SELECT * FROM main.%s WHERE %s IN (%s)",
                      shared->view, shared->view, shared->column, shared->values))
        return;
    for (Index i = 0; !worker->error.kind && i < worker->queries->count; i++)
        if (reads_copy(shared, &worker->queries->items[i]))
            run_query(worker, &worker->queries->items[i]);
    if (!worker->error.kind)
        session_runf(worker->session, &worker->error, "DROP TABLE temp.%s; PRAGMA query_only = ON", shared->view);
}

static void work(Task *task) {
    Worker *worker = (Worker *)task;
    if (worker->shared && worker->is_first)
        run_on_copy(worker);
    for (Index i; !worker->error.kind && (i = atomic_fetch_add(worker->next, 1)) < worker->queries->count;)
        if (!reads_copy(worker->shared, &worker->queries->items[i]))
            run_query(worker, &worker->queries->items[i]);
}

bool session_batch(Session *session, const BatchQueries *queries, const SharedRows *shared, Error *error) {
    atomic_uint next = 0;
    Worker *workers = allocate(MAX_CONNECTIONS, sizeof *workers);
    int count = 1;
    workers[0].session = session;
    while (count < MAX_CONNECTIONS && count < processor_count() &&
           (workers[count].session = session_beside(workers[count - 1].session)))
        count++;
    Pool *pool = pool_start(count);
    for (int i = 0; i < count; i++) {
        workers[i] = (Worker){{.run = work}, workers[i].session, queries, shared, i == 0, &next, {0}};
        pool_submit(pool, &workers[i].task);
    }
    bool ok = true;
    for (int i = 0; i < count; i++) {
        pool_wait(pool, &workers[i].task);
        if (workers[i].error.kind)
            *error = workers[i].error;
        ok &= !workers[i].error.kind;
    }
    pool_stop(pool);
    free(workers);
    return ok;
}
