/* The critical path, the gaps and waits beside it, and the verdict on it. */
#include "support.h"

#define PATH "SELECT category, name, duration_ns / 1000 FROM critical_path ORDER BY category, name"
#define SYNCHRONIZE(ts, dur) SPAN("cuda_runtime", "cudaStreamSynchronize", 1, ts, dur, "'correlation':99")
#define STREAM_8(name, ts, dur, id) SPAN("kernel", name, 8, ts, dur, "'device':0,'stream':8,'correlation':" #id)
#define LOADER "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__"

static const struct {
    const char *events, *path;
} paths[] = {
    /* Work that the CPU does while the GPU is the one behind is not on it. */
    {OP("a", 0, 10) CALL(4, 1) OP("b", 10, 10) CALL(14, 2) KERNEL("k", 8, 50, 1) KERNEL("k", 60, 40, 2),
     "compute|a|50\ncompute|b|40\nhost|a|4\nhost|cudaLaunchKernel|1\nlaunch_gap|a|3\nlaunch_gap|b|2"},
    /* A call that waits is charged only what follows the launch that it awaited. */
    {OP("a", 0, 5) CALL(4, 1) KERNEL("k", 5, 90, 1) OP("aten::item", 10, 90) SYNCHRONIZE(11, 86),
     "compute|a|90\nhost|a|4\nhost|aten::item|3\nhost|cudaLaunchKernel|1\nhost|cudaStreamSynchronize|2"},
    /* A launch that starts long after its call waited for another stream. */
    {CALL(0, 1) CALL(1, 2) STREAM_8("nccl", 1, 99, 1) KERNEL("k", 101, 9, 2),
     "communication|nccl|99\ncompute|k|9\nlaunch_gap|k|1"},
    /* The main thread waits for autograd's. */
    {OP("forward", 0, 10) SPAN("cpu_op", "backward", 2, 12, 80, "") OP("update", 95, 5),
     "host|(between ops)|5\nhost|backward|80\nhost|forward|10\nhost|update|5"},
    {SPAN("user_annotation", LOADER, 1, 0, 70, "") OP("aten::stack", 60, 5) OP("a", 70, 30),
     "host|a|30\ninput|aten::stack|5\ninput|" LOADER "|65"},
    /* Nothing that was recorded explains a millisecond. */
    {OP("a", 0, 2) CALL(1, 1) KERNEL("k", 2002, 8, 1),
     "compute|a|8\nhost|a|1\nhost|cudaLaunchKernel|1\nunrecorded|a|2000"},
    {KERNEL("j", 0, 10, 1) KERNEL("k", 15, 10, 2) KERNEL("l", 525, 10, 3),
     "compute|j|10\ncompute|k|10\ncompute|l|10\nlaunch_gap|k|5\nunrecorded|l|500"},
    /* A call that is slow by itself is no wait. */
    {SPAN("cuda_runtime", "cudaLaunchKernel", 1, 0, 3000, "'correlation':1") OP("a", 0, 3000) KERNEL("k", 2990, 50, 1),
     "compute|a|50\nhost|cudaLaunchKernel|2990"},
    /* Between ops: the user's frame, else a span around it, else one on another thread. */
    {OP("a", 0, 1) SPAN("python_function", "train.py(3): augment", 1, 1, 50, "")
         SPAN("python_function", "torch/x.py(1): f", 1, 2, 9, "") SPAN("host", "tidy", 1, 51, 9, "")
             SPAN("host", "elsewhere", 2, 60, 30, "") OP("a", 99, 1),
     "host|(between ops)|9\nhost|a|2\nhost|elsewhere|30\nhost|tidy|9\nhost|train.py(3): augment|50"},
    {SPAN("user_annotation", "IO 1", 1, 0, 5, "") SPAN("user_annotation", "IO 22", 1, 5, 5, "") OP("log2", 10, 40)
         OP("log10", 50, 1),
     "host|IO|10\nhost|log10|1\nhost|log2|40"},
    /* The collective's record ends after its caller has gone on. */
    {OP("a", 0, 10) SPAN("user_annotation", "gloo:all_reduce", 2, 10, 5020, "") OP("b", 5000, 100),
     "communication|gloo:all_reduce|4990\nhost|a|10\nhost|b|100"},
    {SPAN("user_annotation", "model", 1, 0, 3, "") SPAN("cuda_runtime", "cudaGraphLaunch", 1, 0, 2, "'correlation':1")
         KERNEL("j", 2, 10, 1) KERNEL("k", 12, 20, 1),
     "compute|j|10\ncompute|k|20\nhost|cudaGraphLaunch|2"},
    {CALL(0, 1) KERNEL("j", 1, 90, 1) SPAN("host", "$api.py:1 block_until_ready", 2, 2, 92, "") CALL(99, 2)
         KERNEL("k", 100, 5, 2),
     "compute|j|90\ncompute|k|5\nhost|$api.py:1 block_until_ready|3\nhost|(between ops)|5\nhost|cudaLaunchKernel|1"},
};

LOOP_TEST(the_path_follows_whatever_finished_last, COUNT_OF(paths)) {
    import_events(paths[i].events);
    assert_rows(PATH, paths[i].path);
}

TEST(a_recorded_wait_is_believed_over_the_guess) {
    import_events(
        CALL(0, 1) SPAN("cuda_runtime", "cudaEventRecord", 1, 1, 1, "'correlation':2") CALL(2, 3) SPAN(
            "cuda_runtime", "cudaStreamWaitEvent", 1, 3, 1, "'correlation':4") CALL(4, 5) STREAM_8("awaited", 1, 90, 1)
            SPAN("kernel", "bystander", 9, 3, 95, "'device':0,'stream':9,'correlation':3")
                SPAN("cuda_sync", "Stream Wait Event", 7, 3, 1,
                     "'device':0,'stream':7,'correlation':4,'wait_on_stream':8,'wait_on_cuda_event_record_corr_id':2")
                    KERNEL("k", 100, 10, 5));
    assert_rows(PATH, "compute|awaited|90\ncompute|k|10\nlaunch_gap|k|9");
}

#define ON_GPU_0(category, name, pid, stream, ts, dur, args)                                                           \
    "{'ph':'X','cat':'" category "','name':'" name "','pid':'" pid "','tid':" #stream ",'ts':" #ts ",'dur':" #dur      \
    ",'args':{'device':0,'stream':" #stream "," args "}},"

TEST(a_recorded_wait_follows_its_device_in_a_merged_file) {
    import_events(CALL(0, 1) CALL(2, 3) CALL(4, 5) ON_GPU_0("kernel", "awaited", "a", 8, 1, 90, "'correlation':1")
                      ON_GPU_0("kernel", "bystander", "a", 9, 3, 95, "'correlation':3")
                          ON_GPU_0("cuda_sync", "Stream Wait Event", "a", 7, 3, 1,
                                   "'correlation':4,'wait_on_stream':8,'wait_on_cuda_event_record_corr_id':2")
                              ON_GPU_0("kernel", "k", "a", 7, 100, 10, "'correlation':5")
                                  ON_GPU_0("kernel", "elsewhere", "b", 7, 2, 1, "'correlation':6"));
    assert_rows("SELECT code FROM import_notes", "shared_device");
    assert_rows(PATH, "compute|awaited|90\ncompute|k|10\nlaunch_gap|k|9");
}

TEST(gaps_name_the_op_that_kept_the_gpu_waiting) {
    import_events(CALL(0, 1) KERNEL("k", 5, 5, 1) OP("outer", 6, 200) OP("slow", 12, 80) CALL(100, 2) CALL(101, 3)
                      KERNEL("k", 105, 5, 2) KERNEL("k", 112, 5, 3));
    assert_rows("SELECT start_ns, duration_ns, cause, host_op FROM gpu_gaps ORDER BY start_ns",
                "10000|95000|host|slow\n110000|2000|launch|outer");
}

TEST(a_sync_point_names_the_outermost_op_and_the_users_frame) {
    import_events(SPAN("python_function", "train.py(7): step", 1, 0, 200, "")
                      SPAN("python_function", "torch/_tensor.py(1): item", 1, 8, 100, "") OP("aten::item", 9, 95)
                          OP("aten::_local_scalar_dense", 10, 90) SYNCHRONIZE(11, 86) CALL(1, 1) KERNEL("k", 5, 90, 1));
    assert_rows("SELECT call, op_name, frame, calls, blocked_ns FROM sync_points",
                "cudaStreamSynchronize|aten::item|train.py(7): step|1|86000");
}

static const struct {
    const char *events, *first_line;
} verdicts[] = {
    {KERNEL("gemm", 0, 100, 1), "Compute-bound: 100.0% of the 100 us critical path is GPU compute."},
    {KERNEL("gemm", 0, 10, 1) KERNEL("nccl", 10, 90, 2), "Communication-bound: 90.0%"},
    {SPAN("gpu_memcpy", "Memcpy HtoD", 7, 0, 2000, ""), "Memory-copy-bound: 100.0% of the 2 ms"},
    {OP("a", 0, 10), "CPU-bound: 100.0%"},
    {SPAN("user_annotation", LOADER, 1, 0, 70, "") OP("a", 70, 30), "Input-bound: 70.0%"},
    {KERNEL("gemm", 0, 45, 1) KERNEL("nccl", 45, 55, 2),
     "Mixed: partly communication-bound (55.0% of the 100 us critical path), partly compute-bound (45.0%)."},
};

LOOP_TEST(a_report_gives_the_verdict, COUNT_OF(verdicts)) {
    import_events(verdicts[i].events);
    assert_has(run("tsdb report"), verdicts[i].first_line);
    assert_has(run("tsdb report --format json"), verdicts[i].first_line);
}

TEST(a_step_has_a_verdict_of_its_own) {
    import_events(OP("ProfilerStep#1", 0, 100) OP("slow", 0, 100) OP("ProfilerStep#2", 100, 10) OP("mm", 100, 10)
                      CALL(101, 1) KERNEL("k", 102, 50, 1));
    assert_has(run("tsdb report --step 1"), "CPU-bound: 100.0% of the 100 us");
    const char *second = run("tsdb report --step 2");
    assert_has(second, "Compute-bound: 96.2% of the 52 us");
    assert_lacks(second, "slow");
    assert_has(run("tsdb report --step 2 --format json"), "\"collectives\": []");
    assert_fails("tsdb report --step 3", 1, "no step 3; its steps are 1 to 2");
}

TEST(one_section_is_one_table) {
    import_events(OP("a", 0, 10));
    ck_assert_str_eq(run("tsdb report --section critical_path --format csv"),
                     "section,layer,category,name,duration_ns,percent\ncritical_path,t,host,a,10000,100\n");
    assert_fails("tsdb report --section path", 2, "there are findings, ");
}

TEST(the_table_form_leaves_out_what_says_nothing) {
    import_events(OP("busy", 0, 10) OP("instant", 10, 0));
    const char *report = run("tsdb report");
    assert_lacks(report, "gpu");
    assert_lacks(report, "instant");
    assert_has(run("tsdb report --format json"), "\"op_name\":\"instant\",\"calls\":1,\"gpu_ns\":0");
    run("tsdb import \"$SAMPLES/simulated-cuda.json.gz\"");
    assert_lacks(run("tsdb report simulated-cuda"), "each stream");
    assert_has(run("tsdb report simulated-cuda --all"), "each stream");
    assert_has(run("tsdb report simulated-cuda | sed -n 2p"), "is compute-bound");
}

TEST(a_run_is_summed_up_for_people_and_by_layer_for_scripts) {
    write_json("a.json", "[" OP("x", 0, 10));
    write_json("b.json", "[" OP("x", 0, 30));
    run("tsdb import --run r a.json b.json");
    assert_has(run("tsdb report r"), "100.0% of the 20 us critical path");
    assert_has(run("tsdb report r --each"), "== b ==\nThe capture takes 30 us");
    assert_has(run("tsdb report r --format json"), "{\"layer\":\"b\",\"place\":0");
}

TEST(upgrading_explains_the_layers_of_a_release) {
    unpack_fixture(1);
    run("tsdb upgrade && tsdb check");
    assert_rows("SELECT count(*) > 0 FROM verdict WHERE bound = 'CPU-bound'", "1");
    assert_rows("SELECT count(*) FROM layer_contents WHERE ops AND NOT path", "0");
}
