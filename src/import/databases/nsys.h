/* What the parts of the reader of Nsight Systems' exports share. */
#ifndef TSDB_IMPORT_DATABASES_NSYS_H
#define TSDB_IMPORT_DATABASES_NSYS_H

#include "import/databases/activity.h"
#include "import/databases/rows.h"

typedef struct {
    Reading *reading;
    Activity activity;
    Strings strings;
} Nsys;

/* A global id has the tid in its low 24 bits, then the pid, and then the machine. */
static inline Owner nsys_owner(int64_t global_id) {
    enum { BITS = 24, MASK = (1 << BITS) - 1 };
    int64_t process = (int64_t)((uint64_t)global_id >> BITS);
    return (Owner){process, process & MASK, global_id & MASK};
}

bool read_nsys_launches(Nsys *nsys);
bool read_nsys_samples(Nsys *nsys);

#endif
