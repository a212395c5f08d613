/* Chrome traces from producers other than PyTorch on NVIDIA's GPUs, and the faults that traces have. */
#include "support.h"

#define PROCESS(pid, name) "{'ph':'M','name':'process_name','pid':" #pid ",'args':{'name':'" name "'}},"
#define THREAD(pid, tid, name)                                                                                         \
    "{'ph':'M','name':'thread_name','pid':" #pid ",'tid':" #tid ",'args':{'name':'" name "'}},"
#define IN(pid, tid, name, ts, dur, args)                                                                              \
    "{'ph':'X','name':'" name "','pid':" #pid ",'tid':" #tid ",'ts':" #ts ",'dur':" #dur ",'args':{" args "}},"
#define FLOW(category, phase, pid, tid, ts)                                                                            \
    "{'ph':'" phase "','cat':'" category "','id':1,'pid':" #pid ",'tid':" #tid ",'ts':" #ts "},"
#define RANKED(category, name, pid, ts, dur)                                                                           \
    "{'ph':'X','cat':'" category "','name':'" name "','pid':'" pid "','tid':1,'ts':" #ts ",'dur':" #dur                \
    ",'args':{'correlation':5,'device':0}},"

static const struct {
    const char *events, *launches;
} traces[] = {
    {IN(1, 1, "hipLaunchKernel", 0, 2, "'correlation_id':'7'")
         IN(2, 1, "fused", 10, 5, "'correlation_id':'7','hlo_op':'fusion.1'")
             IN(2, 1, "Copy", 20, 5, "'memcpy_details':'kind:HtoD size:64 dest:0'") IN(2, 9, "fusion.1", 10, 5, "")
                 PROCESS(2, "/device:GPU:3") THREAD(2, 1, "Stream #1(Compute)") THREAD(2, 9, "XLA Ops"),
     "kernel|fused|fusion.1|named|5000|8000\nmemcpy|Copy||no_launch_call|5000|"},
    {SPAN("Node", "conv1_kernel_time", 1, 0, 30, "'op_name':'Conv'")
         SPAN("Kernel", "fprop", 7, 40, 9, "'op_name':'Conv'"),
     "kernel|fprop|Conv|named|9000|"},
    {OP("outer", 0, 9) OP("aclnnMm", 0, 5) IN(3, 1, "Node@launch", 20, 2, "") IN(2, 3, "MatMul", 30, 4, "")
         PROCESS(2, "Ascend Hardware") FLOW("async_npu", "s", 1, 1, 0) FLOW("async_npu", "f", 2, 3, 30)
             FLOW("HostToDevice", "s", 3, 1, 20) FLOW("HostToDevice", "f", 2, 3, 30),
     "kernel|MatMul|aclnnMm|flow|4000|8000"},
    {IN(1, 1, "hipLaunchKernel", 1, 2, "") IN(8, 1, "k", 9, 5, "'BeginNs':'9100','DurationNs':'5280'")
         PROCESS(8, "GPU2") FLOW("DataFlow", "s", 1, 1, 2) FLOW("DataFlow", "t", 8, 1, 9),
     "kernel|k||outside_op|5280|6100"},
    {OP("mm", 0, 9) OP("zeLaunch", 1, 2) SPAN("gpu_op", "k", 7, 9, 5, "") FLOW("Flow_H2D_1_0", "s", 1, 1, 1)
         FLOW("Flow_H2D_1_0", "t", 1, 7, 9),
     "kernel|k|mm|correlation|5000|6000"},
    {SPAN("Operator", "matmul[0.009 ms]", 1, 0, 9, "")
         SPAN("CudaRuntime", "launch[0.001 ms]", 1, 1, 1, "'correlation id':1")
             SPAN("Kernel", "gemm[0.005 ms]", 7, 20, 5, "'correlation id':1"),
     "kernel|gemm|matmul|correlation|5000|18000"},
    {OP("mm", 0, 9) SPAN("xpu_driver", "launch", 1, 1, 1, "'correlation':1") KERNEL("k", 2, 5, 1),
     "kernel|k|mm|correlation|5000|0"},
    /* The call is on another thread, or ends just after its op. */
    {SPAN("cpu_op", "mm", 2, 0, 9, "'External id':4") CALL(1, 1)
         SPAN("kernel", "k", 7, 2, 5, "'correlation':1,'External id':4"),
     "kernel|k|mm|external_id|5000|0"},
    {OP("linear", 0, 9) SPAN("cpu_op", "mm", 1, 1, 1.5, "'External id':4") CALL(2, 1)
         SPAN("kernel", "k", 7, 3, 5, "'correlation':1,'External id':4"),
     "kernel|k|mm|correlation|5000|0"},
    {RANKED("cpu_op", "mm", "a 9", 0, 5) RANKED("cuda_runtime", "launch", "a 9", 1, 1)
         RANKED("kernel", "gemm", "a 0", 30, 5) RANKED("cpu_op", "relu", "b 9", 10, 5)
             RANKED("cuda_runtime", "launch", "b 9", 11, 1) RANKED("kernel", "max", "b 0", 20, 1),
     "kernel|gemm|mm|correlation|5000|28000\nkernel|max|relu|correlation|1000|8000"},
};

#define LAUNCHES                                                                                                       \
    "SELECT kind, kernel_name, op_name, method, duration_ns, delay_ns FROM kernel_ops WHERE layer = '%s' ORDER BY kind, kernel_name"

LOOP_TEST(launches_get_their_calls_and_ops_and_keep_them_through_an_export, COUNT_OF(traces)) {
    import_events(traces[i].events);
    assert_rows(format(LAUNCHES, "t"), traces[i].launches);
    run("tsdb export t --format chrome | tsdb import --name again - && tsdb check");
    assert_rows(format(LAUNCHES, "again"), traces[i].launches);
}

TEST(merged_ranks_keep_their_devices_apart_or_are_noted) {
    import_events(traces[COUNT_OF(traces) - 1].events);
    assert_rows("SELECT device FROM gpu_summary", "a 0\nb 0");
    assert_has(import_events(RANKED("cuda_runtime", "launch", "8", 1, 1) RANKED("cuda_runtime", "launch", "9", 2, 1)
                                 RANKED("kernel", "k", "0", 5, 1)),
               "unpaired_device");
}

#define ON(pid, tid, args)                                                                                             \
    "{'ph':'X','cat':'kernel','name':'k','pid':" #pid ",'tid':" #tid ",'ts':1,'dur':1,'args':{" args "}},"
#define XLA(pid, host) IN(pid, 1, "k", 1, 1, "") PROCESS(pid, host " /device:GPU:0") THREAD(pid, 1, "Stream #1")

static const struct {
    const char *events, *streams, *is_marked;
} devices[] = {
    {ON(0, 7, "'device':0") ON(100, 7, "'device':0"), "0|\n100|", "1"},
    {ON(1, 7, "'device':0") ON(2, 7, "'device':0") ON(3, 7, "'device':1"), "1|\n2|\n1/0|", "1"},
    {ON(8, 7, "'device':0") ON(8, 7, "'device':1") ON(9, 7, "'device':0") ON(9, 7, "'device':1"),
     "8/0|\n8/1|\n9/0|\n9/1|", "1"},
    {XLA(5, "a") XLA(6, "b"), "5|1\n6|1", "1"},
    {ON(0, 1, "'sycl queue':64") ON(0, 2, "'sycl queue':128"), "0|1\n0|2", "1"},
    {ON(0, 1, "'stream':7") ON(0, 1, ""), "0|7", "1"},
    {ON(0, 1, "") ON(1, 2, ""), "0|\n1|", "0"},
    {ON(0, 7, "'device':0,'stream':7") ON(0, 8, "'device':0,'stream':8"), "0|7\n0|8", "0"},
};

LOOP_TEST(devices_and_streams_stay_apart, COUNT_OF(devices)) {
    import_events(devices[i].events);
    run("tsdb export t --format chrome | tsdb import --db again.db - && tsdb check");
    assert_rows("SELECT device, stream_id FROM stream_idle", devices[i].streams);
    assert_rows("SELECT device FROM stream_idle", rows_of("again.db", "SELECT device FROM stream_idle"));
    assert_rows("SELECT count(*) FROM layers WHERE reader_rules LIKE '%devices%'", devices[i].is_marked);
}

TEST(a_device_that_gives_no_launches_is_noted) {
    assert_has(import_events(IN(17, 1, "job", 0, 5, "") PROCESS(17, "MTIA 17")), "MTIA 17");
    assert_lacks(import_events(IN(17, 1, "paint", 0, 5, "") PROCESS(17, "GPU Process")), "no_launches");
}

TEST(communication_goes_by_name_and_by_the_users_pattern) {
    import_events(KERNEL("deep_ep::dispatch", 0, 1, 1) KERNEL("Multimem_All_Reduce", 1, 2, 2)
                      KERNEL("my_Send7", 3, 4, 3));
    run("tsdb import --name own --communication 'send[0-9]|recv' t.json");
    assert_rows("SELECT communication_ns FROM gpu_summary", "3000\n7000");
    assert_fails("tsdb import --communication '(' t.json", 2, "regular expression");
}

TEST(a_pattern_that_changes_what_is_communication_makes_a_new_layer) {
    import_events(KERNEL("deep_ep::dispatch", 0, 1, 1) KERNEL("my_Send7", 3, 4, 2));
    assert_has(run("tsdb import --communication 'matches_nothing' t.json"), "Already imported");
    run("tsdb import --communication 'send[0-9]' t.json");
    assert_has(run("tsdb import --communication 'send[0-9]' t.json"), "Already imported");
    assert_rows("SELECT communication_ns FROM gpu_summary", "1000\n5000");
}

static const struct {
    const char *events, *note, *select, *answer;
} faults[] = {
    {OP("a", 5000000000000, 9) CALL(0, 1) KERNEL("lost", 0, 4, 2) KERNEL("k", 5000000000010, 5, 1), "lost_time",
     "SELECT end_ns - start_ns FROM layers", "15000"},
    {KERNEL("long", 0, 900000, 1) KERNEL("k", 10, 5, 2) KERNEL("k", 20, 5, 3) KERNEL("k", 30, 5, 4),
     "recorded as 900000000 ns", "SELECT busy_ns, end_ns FROM gpu_summary, layers", "25000|35000"},
    {OP("outer", 0, 100) OP("a", 5, -0.4), "negative_length", "SELECT duration_ns FROM intervals WHERE name = 'a'",
     "0"},
    {OP("outer", 0, 100) OP("a", 5, -1) OP("later", 900, 1), "unclosed_span",
     "SELECT duration_ns FROM intervals WHERE name = 'a'", "95000"},
    {"{'ph':'B','name':'a','ts':0,'args':{'x':1,'y':2}},{'ph':'B','name':'lost','ts':5},{'ph':'E','name':'a','ts':9,'args':{'x':3}}," OP(
         "later", 900, 1),
     "unclosed_span", "SELECT name, duration_ns, args FROM interval_details WHERE name <> 'later'",
     "a|9000|{\"y\":2,\"x\":3}\nlost|4000|{}"},
    {OP("a", 0, 9) KERNEL("k", 1, 1, 0), "zero_correlation", "SELECT method FROM kernel_ops", "time"},
    {OP("a", 0, 9) "{'ph':'N','ts':1},{'ph':'O','ts':1},{'ph':'N','ts':2},", "N, O", "SELECT count FROM import_notes",
     "3"},
};

LOOP_TEST(faults_are_mended_and_noted, COUNT_OF(faults)) {
    assert_has(import_events(faults[i].events), faults[i].note);
    assert_rows(faults[i].select, faults[i].answer);
}

TEST(an_export_keeps_bound_flows_whole_and_counter_ids_text) {
    import_events(
        "{'ph':'X','cat':'x','name':'a','ts':0,'dur':1,'bind_id':'0x1','flow_out':true},"
        "{'ph':'X','cat':'y','name':'b','ts':5,'dur':1,'bind_id':'0x1','flow_in':true},{'ph':'C','name':'c','id':'12','ts':1,'args':{'v':1}},");
    ck_assert_str_eq(run("tsdb export t --format chrome | grep -c '\"cat\":\"bind_id\",\"name\":\"flow\"'"), "2\n");
    assert_has(run("tsdb export t --format chrome"), "\"id\":\"12\"");
}

TEST(files_of_these_tools_that_cannot_be_read_are_named) {
    assert_fails("printf '\\n\\1\\22\\16/host:metadata' > x.pb; tsdb import x.pb", 1, "trace.json.gz");
    assert_fails("echo '{\"rocprofiler-sdk-tool\":[]}' > x.json; tsdb import x.json", 1, "--output-format rocpd");
    assert_fails("echo '[{\"a\":1}]' > x.json; tsdb import x.json", 1, "not a Chrome trace");
}
