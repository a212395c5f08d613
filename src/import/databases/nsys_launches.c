/* The GPU's work in an export of Nsight Systems. Copies and memsets get the names that PyTorch gives them. */
#include <inttypes.h>

#include "import/databases/nsys.h"

enum { START = 1, END, DEVICE, STREAM, CORRELATION, PROCESS, OWN };

typedef struct {
    Nsys *nsys;
    Interner numbers; /* A pid, and CUDA's number for a device in that process. */
    VECTOR(int64_t) cards;
    Interner used_numbers;
    VECTOR(int64_t) used_cards;
    bool goes_by_card;
    Buffer name;
} Launches;

static void read_card(void *context, DatabaseRow *row) {
    Launches *launches = context;
    int64_t key[] = {row_optional(row, 1), row_optional(row, 2)}, card = row_optional(row, 3);
    if (!row->is_damaged && card != NO_NUMBER && intern(&launches->numbers, KEY(key)) == launches->cards.count)
        PUSH(launches->cards, card);
}

static int64_t card_of(const Launches *launches, Owner owner, int64_t device) {
    int64_t key[] = {owner.pid, device};
    Index index = interner_find(&launches->numbers, KEY(key));
    return index < launches->cards.count ? launches->cards.items[index] : NO_NUMBER;
}

/* Processes number devices by themselves, which only matters if two give one number to different cards. */
static void check_number(void *context, DatabaseRow *row) {
    Launches *launches = context;
    int64_t device = sqlite3_column_int64(row->statement, 2);
    int64_t card = card_of(launches, nsys_owner(sqlite3_column_int64(row->statement, 1)), device);
    if (card == NO_NUMBER)
        return;
    Index index = intern(&launches->used_numbers, KEY(device));
    if (index >= launches->used_cards.count)
        PUSH(launches->used_cards, card);
    launches->goes_by_card |= launches->used_cards.items[index] != card;
}

static void add_row(Launches *launches, DatabaseRow *row, Role role, StringId name, Work work) {
    Span span = row_span(row, START);
    Owner owner = nsys_owner(row_integer(row, PROCESS));
    int64_t correlation = row_optional(row, CORRELATION);
    work.device = row_integer(row, DEVICE);
    work.stream = row_integer(row, STREAM);
    if (launches->goes_by_card && card_of(launches, owner, work.device) != NO_NUMBER)
        work.device = card_of(launches, owner, work.device);
    if (!row->is_damaged)
        activity_launch(&launches->nsys->activity, span, owner, role, name, work,
                        correlation ? correlation : NO_NUMBER);
}

static StringId take_name(Launches *launches) {
    StringId name = layer_string(launches->nsys->reading->layer, buffer_text(&launches->name));
    launches->name.length = 0;
    return name;
}

static void read_kernel(void *context, DatabaseRow *row) {
    Launches *launches = context;
    Work work = NO_WORK;
    for (int i = 0; i < 3; i++) {
        work.grid[i] = row_optional(row, OWN + 1 + i);
        work.block[i] = row_optional(row, OWN + 4 + i);
    }
    add_row(launches, row, ROLE_KERNEL, row_string(row, OWN, &launches->nsys->strings), work);
}

static void read_graph(void *context, DatabaseRow *row) {
    Launches *launches = context;
    buffer_printf(&launches->name, "CUDA graph %" PRId64, row_integer(row, OWN));
    add_row(launches, row, ROLE_KERNEL, take_name(launches), NO_WORK);
    if (!row->is_damaged)
        layer_note(row->reading->layer, NOTE_WHOLE_GRAPHS, NO_TEXT);
}

static const char *memory_name(int64_t kind) {
    static const char *const names[] = {"Pageable", "Pinned",        "Device",        "Array",
                                        "Managed",  "Device Static", "Managed Static"};
    return kind >= 0 && kind < (int64_t)COUNT_OF(names) ? names[kind] : "Unknown";
}

static void read_copy(void *context, DatabaseRow *row) {
    enum { FIRST_MIGRATION = 11 };
    static const char *const names[] = {"Unknown", "HtoD", "DtoH", "HtoA", "AtoH", "AtoA", "AtoD",
                                        "DtoA",    "DtoD", "HtoH", "PtoP", "HtoD", "DtoH", "DtoD"};
    Launches *launches = context;
    int64_t kind = row_optional(row, OWN + 1);
    kind = kind > 0 && kind < (int64_t)COUNT_OF(names) ? kind : 0;
    if (kind >= FIRST_MIGRATION)
        buffer_printf(&launches->name, "Memcpy %s (Unified)", names[kind]);
    else
        buffer_printf(&launches->name, "Memcpy %s (%s -> %s)", names[kind], memory_name(row_optional(row, OWN + 2)),
                      memory_name(row_optional(row, OWN + 3)));
    Work work = NO_WORK;
    work.bytes = row_optional(row, OWN);
    add_row(launches, row, ROLE_MEMCPY, take_name(launches), work);
}

static void read_memset(void *context, DatabaseRow *row) {
    Launches *launches = context;
    Work work = NO_WORK;
    work.bytes = row_optional(row, OWN);
    buffer_printf(&launches->name, "Memset (%s)", memory_name(row_optional(row, OWN + 1)));
    add_row(launches, row, ROLE_MEMSET, take_name(launches), work);
}

#define LAUNCH_TABLE(kind, columns, handler)                                                                           \
    {                                                                                                                  \
        "CUPTI_ACTIVITY_KIND_" kind,                                                                                   \
            "SELECT rowid, start, end, deviceId, streamId, correlationId, globalPid, " columns                         \
            " FROM CUPTI_ACTIVITY_KIND_" kind,                                                                         \
            "SELECT DISTINCT 0, globalPid, deviceId FROM CUPTI_ACTIVITY_KIND_" kind, handler                           \
    }

static const struct {
    const char *name, *select, *select_devices;
    RowHandler read;
} tables[] = {
    LAUNCH_TABLE("KERNEL", "demangledName, gridX, gridY, gridZ, blockX, blockY, blockZ", read_kernel),
    LAUNCH_TABLE("GRAPH_TRACE", "graphId", read_graph),
    LAUNCH_TABLE("MEMCPY", "bytes, copyKind, srcKind, dstKind", read_copy),
    LAUNCH_TABLE("MEMSET", "bytes, memKind", read_memset),
};

bool read_nsys_launches(Nsys *nsys) {
    Launches launches = {.nsys = nsys};
    bool ok = !has_column(nsys->reading->database, "TARGET_INFO_CUDA_DEVICE", "cudaId") ||
              each_row(nsys->reading, "TARGET_INFO_CUDA_DEVICE",
                       "SELECT rowid, pid, cudaId, gpuId FROM TARGET_INFO_CUDA_DEVICE", read_card, &launches);
    for (size_t i = 0; ok && launches.cards.count > 1 && i < COUNT_OF(tables); i++)
        ok = each_row(nsys->reading, tables[i].name, tables[i].select_devices, check_number, &launches);
    for (size_t i = 0; ok && i < COUNT_OF(tables); i++)
        ok = each_row(nsys->reading, tables[i].name, tables[i].select, tables[i].read, &launches);
    interner_free(&launches.numbers);
    interner_free(&launches.used_numbers);
    free(launches.cards.items);
    free(launches.used_cards.items);
    buffer_free(&launches.name);
    return ok;
}
