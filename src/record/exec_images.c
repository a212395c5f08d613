#include "record/exec_images.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"
#include "base/interner.h"
#include "base/number.h"
#include "base/sort.h"

/* As in perf_event_open(2) and perf.data-file-format.txt. */
enum {
    RECORD_COMM = 3,
    RECORD_FORK = 7,
    RECORD_MMAP2 = 10,
    MISC_EXEC = 1 << 13,
    MISC_BUILD_ID = 1 << 14,
    SAMPLE_STACK_USER = 1 << 13
};
enum {
    SAMPLE_TYPE_AT = 24,
    COMM_NAME_AT = 16,
    FORK_TIME_AT = 24,
    MMAP2_INODE_AT = 48,
    MMAP2_NAME_AT = 72,
    DEPTH_SHIFT = 48
};

typedef struct {
    char magic[8];
    uint64_t size, attr_size, attrs_offset, attrs_size, data_offset, data_size;
} FileHeader;

typedef struct {
    uint32_t type;
    uint16_t misc, size;
    uint32_t pid, other; /* The thread; for a fork, the parent. */
} RecordHeader;

typedef struct {
    RecordHeader header;
    uint64_t time;
    char *bytes;
} Record;

typedef VECTOR(Record) Records;

static uint64_t word_at(const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* After the padded name come the process and thread again, and then the time. */
static size_t find_time(const Record *record) {
    const RecordHeader *header = &record->header;
    if (header->type == RECORD_FORK)
        return FORK_TIME_AT;
    size_t name_at = header->type == RECORD_COMM ? COMM_NAME_AT : MMAP2_NAME_AT;
    return name_at >= header->size
               ? name_at
               : ((name_at + strnlen(record->bytes + name_at, header->size - name_at)) & ~(size_t)7) + 16;
}

static void find_records(char *data, uint64_t size, Records *records) {
    Record record;
    for (uint64_t at = 0; at + sizeof record.header <= size; at += record.header.size) {
        const RecordHeader *header = memcpy(&record.header, record.bytes = data + at, sizeof record.header);
        if (!header->size || at + header->size > size)
            return;
        bool matters = header->type == RECORD_FORK || (header->type == RECORD_COMM && (header->misc & MISC_EXEC)) ||
                       (header->type == RECORD_MMAP2 && !(header->misc & MISC_BUILD_ID));
        if (!matters || find_time(&record) + sizeof record.time > header->size)
            continue;
        record.time = word_at(record.bytes + find_time(&record));
        PUSH(*records, record);
    }
}

static int by_time(const void *first, const void *second, const void *unused) {
    (void)unused;
    return ORDER(((const Record *)first)->time, ((const Record *)second)->time);
}

/* By how many execs led to an image, not by image, since perf loads the symbols of each copy. */
static void renumber(Records *records) {
    Interner pids = {0};
    uint64_t *depths = allocate(2 * (size_t)records->count + 1, sizeof *depths);
    SORT(*records, by_time, NULL);
    for (Index i = 0; i < records->count; i++) {
        const Record *record = &records->items[i];
        uint64_t *depth = &depths[intern(&pids, KEY(record->header.pid))];
        if (record->header.type == RECORD_FORK) {
            *depth = depths[intern(&pids, KEY(record->header.other))];
        } else if (record->header.type == RECORD_COMM) {
            ++*depth;
        } else {
            uint64_t inode = word_at(record->bytes + MMAP2_INODE_AT);
            inode ^= inode ? *depth << DEPTH_SHIFT : 0;
            memcpy(record->bytes + MMAP2_INODE_AT, &inode, sizeof inode);
        }
    }
    free(depths);
    interner_free(&pids);
}

static void mend(char *file, uint64_t size) {
    FileHeader header;
    memcpy(&header, file, sizeof header);
    if (memcmp(header.magic, "PERFILE2", sizeof header.magic) != 0 || header.size < sizeof header ||
        header.attrs_offset > size - SAMPLE_TYPE_AT - sizeof(uint64_t) || header.data_offset > size ||
        header.data_size > size - header.data_offset ||
        !(word_at(file + header.attrs_offset + SAMPLE_TYPE_AT) & SAMPLE_STACK_USER))
        return;
    Records records = {0};
    find_records(file + header.data_offset, header.data_size, &records);
    renumber(&records);
    free(records.items);
}

void separate_exec_images(const char *path) {
    int64_t size = file_size(path);
    int descriptor = size < (int64_t)sizeof(FileHeader) ? -1 : open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (descriptor < 0)
        return;
    char *file = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    close(descriptor);
    if (file == MAP_FAILED)
        return;
    mend(file, (uint64_t)size);
    munmap(file, (size_t)size);
}
