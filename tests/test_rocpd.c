#include "support.h"

#define SAMPLE "simulated-rocpd.db.gz"

static void write_rpd(const char *change) {
    write_file("capture.db", "");
    rows_of(
        "capture.db",
        format(
            "CREATE TABLE rocpd_metadata (tag, value); INSERT INTO rocpd_metadata VALUES ('schema_version', '2');"
            "CREATE TABLE rocpd_string (id INTEGER PRIMARY KEY, string);"
            "INSERT INTO rocpd_string VALUES (1, ''), (2, 'UserMarker'), (3, 'aten::mm, seq = 1'), (4, 'hipExtModuleLaunchKernel'),"
            " (5, 'gemm'), (6, 'KernelExecution'), (7, 'CopyHostToDevice'), (8, 'hipMemcpy');"
            "CREATE TABLE rocpd_api (id INTEGER PRIMARY KEY, pid, tid, start, end, apiName_id, args_id);"
            "INSERT INTO rocpd_api VALUES (1, 9, 9, 9007199254740993, 9007199254741093, 2, 3),"
            " (2, 9, 9, 9007199254741001, 9007199254741011, 4, 1), (3, 9, 9, 9007199254742001, 9007199254742011, 8, 1);"
            "CREATE TABLE rocpd_op (id INTEGER PRIMARY KEY, gpuId, queueId, start, end, description_id, opType_id);"
            "INSERT INTO rocpd_op VALUES (1, 2, 0, 9007199254741021, 9007199254741521, 5, 6), (2, 2, 0, 9007199254742005, 9007199254742010, 1, 7);"
            "CREATE TABLE rocpd_api_ops (api_id, op_id); INSERT INTO rocpd_api_ops VALUES (2, 1), (3, 2);"
            "CREATE TABLE rocpd_copyapi (api_ptr_id, size); INSERT INTO rocpd_copyapi VALUES (3, 64);"
            "CREATE TABLE rocpd_kernelapi (api_ptr_id, gridX, gridY, gridZ, workgroupX, workgroupY, workgroupZ);"
            "INSERT INTO rocpd_kernelapi VALUES (2, 1000, 1, 1, 256, 1, 1); %s",
            change));
}

LOOP_TEST(damaged_rows_are_named_or_salvaged, 40) {
    if (i % 2)
        write_rpd("");
    else
        unpack_database(SAMPLE, "");
    assert_damage_is_survived((uint64_t)i + 1);
}

TEST(an_rpd_file_gives_exact_launches_with_their_ops) {
    write_rpd("");
    run("tsdb import capture.db");
    assert_rows("SELECT kind, kernel_name, device, start_ns, grid_x, bytes FROM launches",
                "kernel|gemm|2|9007199254741021|4|\nmemcpy|CopyHostToDevice|2|9007199254742005||64");
    assert_rows("SELECT op_name, method FROM kernel_ops", "aten::mm|correlation\n|outside_op");
}

TEST(without_calls_a_launch_goes_to_its_range_or_is_noted) {
    unpack_database(
        SAMPLE,
        "DELETE FROM rocpd_region_1 WHERE name_id <> 5; UPDATE rocpd_event_1 SET stack_id = stack_id + 1 WHERE category_id = 0");
    run("tsdb import capture.db && ! grep -q simulated-secret session.db");
    assert_rows("SELECT method, count(op_name) FROM kernel_ops GROUP BY method", "external_id|200");
    unpack_database(SAMPLE, "DELETE FROM rocpd_region_1");
    assert_has(run("tsdb import capture.db 2>&1"), "--hip-trace --marker-trace");
}

TEST(a_newer_schema_or_a_missing_column_is_refused) {
    unpack_database(SAMPLE, "UPDATE rocpd_metadata_1 SET value = '4'");
    assert_fails("tsdb import capture.db", 1, "schema version 4");
    write_rpd("ALTER TABLE rocpd_op DROP COLUMN queueId");
    assert_fails("tsdb import capture.db", 1, "no such column: o.queueId");
    assert_fails("tsdb import --format nsys capture.db", 1, "no table StringIds");
}
