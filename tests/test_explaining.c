/* The views that explain GPU time. */
#include "support.h"

TEST(gpu_time_is_split_without_counting_overlap_twice) {
    import_events(KERNEL("gemm", 0, 10, 1) SPAN("kernel", "NcclAllReduce", 8, 6, 10, "'device':0,'stream':8")
                      SPAN("gpu_memcpy", "Memcpy HtoD (Pinned)", 9, 30, 4, "'device':0,'stream':9,'bytes':8000"));
    assert_rows(
        "SELECT span_ns, busy_ns, idle_ns, compute_ns, communication_ns, memory_ns, overlap_ns FROM gpu_summary",
        "34000|20000|14000|10000|10000|4000|4000");
    assert_rows("SELECT direction, bytes, gb_per_s FROM copy_summary", "HtoD|8000|2.0");
}

TEST(idle_gaps_are_blamed_on_the_host_or_the_gpu) {
    import_events(CALL(0, 1) CALL(1, 2) CALL(2, 3) CALL(200, 4) KERNEL("k", 10, 10, 1) KERNEL("k", 25, 10, 2)
                      KERNEL("k", 100, 10, 3) KERNEL("k", 210, 40, 4));
    assert_rows("SELECT host_wait_ns, kernel_wait_ns, other_ns FROM stream_idle", "100000|5000|65000");
    assert_rows("SELECT launches, median_us, max_us, percent FROM kernel_summary", "4|10.0|40.0|100.0");
}

TEST(a_launch_belongs_to_the_step_of_its_call_on_any_thread) {
    import_events(OP("ProfilerStep#1", 0, 100) OP("ProfilerStep#2", 100, 50) OP("add", 110, 1) CALL(10, 1)
                      SPAN("cuda_runtime", "launch", 2, 90, 1, "'correlation':2") KERNEL("k", 20, 5, 1)
                          KERNEL("k", 120, 7, 2) SPAN("gpu_user_annotation", "ProfilerStep#1", 7, 20, 107, ""));
    assert_rows("SELECT step, wall_ns, gpu_busy_ns, launches FROM step_summary", "1|100000|12000|2\n2|50000|0|0");
}

TEST(gpu_time_rolls_up_to_ops_annotations_modules_and_shapes) {
    import_events(SPAN("user_annotation", "block", 1, 0, 100, "")
                      SPAN("python_function", "nn.Module: Net_0", 1, 1, 90, "")
                          SPAN("python_function", "nn.Module: Linear_0", 1, 2, 40, "") OP("linear", 3, 30)
                              OP("linear", 4, 20) SPAN("cpu_op", "addmm", 1, 5, 10, "'Input Dims':[[2,3]]") CALL(6, 1)
                                  SPAN("cpu_op", "addmm", 1, 50, 10, "'Input Dims':[[4,3]]") CALL(51, 2)
                                      KERNEL("k", 200, 5, 1) KERNEL("k", 210, 8, 2));
    assert_rows("SELECT op_name, gpu_ns, total_gpu_ns FROM op_summary ORDER BY 1",
                "addmm|13000|13000\nblock|0|13000\nlinear|0|5000");
    assert_rows("SELECT annotation, total_gpu_ns FROM annotation_summary", "block|13000");
    assert_rows("SELECT module, gpu_ns, total_gpu_ns FROM module_summary ORDER BY 1",
                "Linear_0|5000|5000\nNet_0|8000|13000");
    assert_rows("SELECT input_shapes, gpu_ns FROM op_shapes ORDER BY 1", "[[2,3]]|5000\n[[4,3]]|8000");
}

TEST(backward_time_is_charged_to_the_forward_op) {
    import_events(
        OP("aten::relu", 0, 10) SPAN("cpu_op", "ReluBackward0", 2, 50, 20,
                                     "") SPAN("cpu_op", "aten::threshold_backward", 2, 52, 10, "")
            SPAN("cuda_runtime", "launch", 2, 53, 1, "'correlation':1") KERNEL(
                "k", 60, 9,
                1) "{'ph':'s','cat':'fwdbwd','name':'fwdbwd','id':1,'pid':1,'tid':1,'ts':0},{'ph':'f','cat':'fwdbwd','name':'fwdbwd','id':1,'pid':1,'tid':2,'ts':50},");
    assert_rows("SELECT op_name, backward_launches, backward_gpu_ns FROM backward_summary", "aten::relu|1|9000");
}

#define MEMORY(ts, allocated)                                                                                          \
    "{'ph':'i','name':'[memory]','pid':1,'tid':1,'ts':" #ts                                                            \
    ",'args':{'Device Type':1,'Device Id':0,'Total Allocated':" #allocated ",'Total Reserved':900}},"

TEST(collectives_and_memory_are_summed) {
    import_events(SPAN("kernel", "ncclDevKernel", 8, 0, 10,
                       "'Collective name':'allreduce','In msg nelems':1000,'dtype':'BFloat16','Group size':8")
                      MEMORY(1, 100) MEMORY(2, 700) MEMORY(3, 50));
    assert_rows("SELECT collective, group_size, bytes, gpu_ns FROM collective_summary", "allreduce|8|2000|10000");
    assert_rows("SELECT device_type, device, peak_allocated_bytes, peak_reserved_bytes FROM memory_summary",
                "cuda|0|700|900");
}

TEST(peak_memory_is_a_running_sum_where_the_trace_has_no_totals) {
    import_events(
        "{'ph':'i','name':'[memory]','ts':3,'args':{'Bytes':-30}},{'ph':'i','name':'[memory]','ts':1,'args':{'Bytes':30}},"
        "{'ph':'i','name':'[memory]','ts':2,'args':{'Bytes':12}},");
    assert_rows("SELECT peak_allocated_bytes FROM memory_summary", "42");
}

TEST(ranks_show_which_one_the_others_wait_for) {
    write_json("0.json", "[" KERNEL("gemm", 0, 10, 1) KERNEL("nccl", 10, 35, 2) KERNEL("nccl", 52, 5, 3));
    write_json("1.json", "[" KERNEL("gemm", 0, 40, 1) KERNEL("nccl", 40, 5, 2) KERNEL("nccl", 50, 7, 3));
    run("tsdb import --run r --rank 0 0.json && tsdb import --run r --rank 1 1.json");
    assert_rows("SELECT rank, compute_ns, wait_ns, others_wait_for_it FROM rank_summary",
                "0|10000|30000|0\n1|40000|2000|1");
    assert_has(run("tsdb report r"), "Ranks side by side");
}

#define COLLECTIVE(kind, ts, dur) SPAN("kernel", "nccl", 8, ts, dur, "'Collective name':'" kind "'")

TEST(only_collectives_of_one_kind_that_end_together_are_paired) {
    write_json("0.json", "{'distributedInfo':{'rank':0,'world_size':8},'traceEvents':[" COLLECTIVE(
                             "all_to_all", 0, 9000) COLLECTIVE("allreduce", 20000, 5000) "{}]}");
    write_json("1.json", "{'distributedInfo':{'rank':1,'world_size':8},'traceEvents':[" COLLECTIVE(
                             "allreduce", 8000, 1000) COLLECTIVE("allreduce", 23000, 2100) "{}]}");
    run("tsdb import --run r 0.json 1.json");
    assert_rows("SELECT rank, wait_ns, matched, unmatched, ranks_present, world_size FROM rank_summary ORDER BY rank",
                "0|2900000|1|1|2|8\n1|0|1|1|2|8");
    assert_has(run("tsdb report r"), "Only 2 of 8 ranks");
}

TEST(a_step_is_done_when_its_last_launch_ends) {
    import_events(OP("ProfilerStep#1", 0, 10) OP("ProfilerStep#2", 10, 10) OP("ProfilerStep#3", 20, 10) CALL(1, 1)
                      CALL(11, 2) CALL(21, 3) KERNEL("k", 5, 30, 1) KERNEL("k", 35, 30, 2) KERNEL("k", 65, 40, 3));
    assert_rows("SELECT wall_ns, step_ns FROM step_summary", "10000|\n10000|30000\n10000|40000");
    assert_rows("SELECT value FROM headlines WHERE name = 'step time'", "35000.0");
}

TEST(recomputation_is_not_the_backward_cost_of_the_op_that_set_it_off) {
    import_events(
        OP("aten::relu", 0, 10) SPAN("cpu_op", "ReluBackward0", 2, 50, 40,
                                     "") SPAN("cpu_op", "aten::mm", 2, 51, 10, "'Sequence number':9,'Fwd thread id':0")
            SPAN("cuda_runtime", "launch", 2, 52, 1, "'correlation':1") KERNEL("gemm", 60, 100, 1)
                SPAN("cpu_op", "aten::threshold_backward", 2, 70, 10, "") SPAN("cuda_runtime", "launch", 2, 71, 1,
                                                                               "'correlation':2")
                    KERNEL("k", 160, 9, 2) "{'ph':'s','cat':'fwdbwd','name':'fwdbwd','id':1,'pid':1,'tid':1,'ts':0},"
                                           "{'ph':'f','cat':'fwdbwd','name':'fwdbwd','id':1,'pid':1,'tid':2,'ts':50},");
    assert_rows("SELECT op_name, backward_gpu_ns FROM backward_summary", "aten::relu|9000");
}

TEST(copies_of_unknown_size_are_counted_apart) {
    import_events(SPAN("gpu_memcpy", "Memcpy DtoD", 9, 0, 4, "'bytes':8000")
                      SPAN("gpu_memcpy", "Memcpy DtoD", 9, 5, 6, ""));
    assert_rows("SELECT copies, unsized_copies, bytes, gpu_ns, sized_gpu_ns, gb_per_s FROM copy_summary",
                "2|1|8000|10000|4000|2.0");
}

TEST(a_call_with_a_memset_and_a_kernel_is_one_call) {
    import_events(SPAN("cpu_op", "aten::mm", 1, 0, 10, "'Input Dims':[[100,200],[200,300]]") CALL(1, 1) CALL(3, 2)
                      SPAN("gpu_memset", "Memset", 7, 10, 1, "'correlation':1") KERNEL("sm90_gemm", 11, 5, 2));
    assert_rows("SELECT calls, launches FROM op_shapes", "1|2");
    assert_rows("SELECT calls, flops, tflop_per_s FROM op_rates", "1|12000000|2.0");
    assert_rows("SELECT gpu_ns FROM kernel_class_summary WHERE class = 'matrix product'", "5000");
}

static const struct {
    const char *op, *arguments, *flops;
} arithmetic[] = {
    {"aten::addmm", "'Input Dims':[[5],[2,3],[3,5],[],[]]", "60"},
    {"aten::bmm", "'Input Dims':[[7,2,3],[7,3,5]]", "420"},
    /* 2 x 4 filters x 3 x 3 x 3 weights x 4 x 4 outputs. */
    {"aten::conv2d",
     "'Input Dims':[[1,3,8,8],[4,3,3,3],[],[],[],[],[]],'Concrete Inputs':['','','','[2, 2]','[1, 1]','[1, 1]','1']",
     "3456"},
    {"aten::mm", "'Input Dims':[[2,3],[]]", ""},
    {"aten::relu", "'Input Dims':[[2,3]]", ""},
};

LOOP_TEST(flops_are_counted_where_the_shapes_tell, COUNT_OF(arithmetic)) {
    import_events(format(SPAN("cpu_op", "%s", 1, 0, 10, "%s"), arithmetic[i].op, arithmetic[i].arguments));
    assert_rows("SELECT flops FROM op_rates", arithmetic[i].flops);
}

#define FRAME(name, ts, dur) SPAN("python_function", name, 1, ts, dur, "")

TEST(time_rolls_up_to_module_classes_and_the_users_own_frames) {
    import_events(FRAME("net.py(3): forward", 0, 100) FRAME("nn.Module: Linear_0", 1, 40)
                      FRAME("torch/nn/modules/linear.py(9): forward", 2, 30) OP("aten::mm", 3, 10) CALL(4, 1)
                          FRAME("nn.Module: Linear_1", 50, 40) OP("aten::mm", 51, 10) CALL(52, 2) KERNEL("k", 200, 5, 1)
                              KERNEL("k", 210, 8, 2));
    assert_rows("SELECT module_class, calls, cpu_ns, gpu_ns FROM module_class_summary", "Linear|2|80000|13000");
    assert_rows("SELECT frame, gpu_ns FROM python_frame_summary", "net.py(3): forward|13000");
    ck_assert_str_eq(run("tsdb export t --format folded --modules"),
                     "nn.Module: Linear_0;aten::mm;k 5000\nnn.Module: Linear_1;aten::mm;k 8000\n");
    assert_has(run("tsdb export t --format folded --frames"), "net.py: forward;aten::mm;k 8000\n");
}

TEST(a_kernels_class_goes_by_its_work_and_not_its_library) {
    import_events(KERNEL("fbgemm_gpu::permute<int>(int)", 0, 1, 1) KERNEL("bmm_Bfloat16_t128x16", 2, 1, 2) KERNEL(
        "moe::finalize<cutlass::bfloat16_t>()", 4, 1, 3) KERNEL("fbgemm_gpu::fast_gemv(int)", 6, 1, 4));
    assert_rows("SELECT group_concat(class) FROM kernel_classes", "other,matrix product,other,matrix product");
}

#define ATTENTION(ts, offsets)                                                                                         \
    SPAN("cpu_op", "aten::_efficient_attention_forward", 1, ts, 1,                                                     \
         "'Input Dims':[[1,8,2,4],[1,8,2,4],[1,8,2,4],[]," offsets "," offsets "]")

TEST(the_operations_of_packed_sequences_are_unknown) {
    import_events(ATTENTION(0, "[]") ATTENTION(2, "[2]") ATTENTION(4, "[5]"));
    assert_rows("SELECT coalesce(flops, '?') FROM op_rates ORDER BY 1", "2048\n2048\n?");
}

TEST(a_gather_loads_each_link_with_the_other_ranks_parts) {
    import_events(
        SPAN("kernel", "ncclDevKernel_SendRecv", 7, 0, 1,
             "'Collective name':'gather','Group size':4,'dtype':'Byte','In msg nelems':1000,'Out msg nelems':4000"));
    assert_rows("SELECT gb_per_s, bus_gb_per_s FROM collective_summary", "4.0|3.0");
}
