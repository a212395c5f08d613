/* The bytes of ops, how near they come to the device's limit, and what holds its memory. */
#include "support.h"

#define HALF "'c10::Half'"
#define INPUTS(shapes, types, rest) "'Input Dims':[" shapes "],'Input type':[" types "]" rest

static void import_op(const char *device, const char *name, const char *inputs, const char *kernel) {
    write_json("t.json", format("{'deviceProperties':[{'name':'%s'}],'traceEvents':[" SPAN(
                                    "cpu_op", "%s", 1, 0, 9, "%s") CALL(1, 1) KERNEL("%s", 10, 1000, 1) "{}]}",
                                device, name, inputs, kernel));
    run("tsdb import --replace t.json");
}

static const struct {
    const char *name, *inputs, *work;
} ops[] = {
    {"aten::addmm", INPUTS("[5],[2,3],[3,5]", HALF "," HALF "," HALF, ""), "60|72"},
    {"aten::convolution",
     INPUTS("[1,2,4,4],[3,2,3,3]", "'float','float'",
            ",'Concrete Inputs':['','','','[1, 1]','[0, 0]','[1, 1]','False']"),
     "432|392"},
    {"aten::scaled_dot_product_attention",
     INPUTS("[1,1,4,8],[1,1,4,8],[1,1,4,8]", HALF "," HALF "," HALF, ",'Concrete Inputs':['','','','','0.','False']"),
     "512|256"},
    {"aten::scaled_dot_product_attention",
     INPUTS("[1,1,4,8],[1,1,4,8],[1,1,4,8]", HALF "," HALF "," HALF, ",'Concrete Inputs':['','','','','0.','True']"),
     "256|256"},
    /* Shapes are broadcast, and types promoted. */
    {"aten::mul", INPUTS("[4,1],[10]", HALF ",'float'", ""), "|208"},
    {"aten::add_", INPUTS("[10],[10],[]", HALF ",'float','Scalar'", ""), "|80"},
    {"aten::add", INPUTS("[4,10],[4,10]", "'float','float'", ",'Input Strides':[[10,1],[0,1]]"), "|360"},
    {"aten::gt", INPUTS("[10],[]", "'float','Scalar'", ""), "|50"},
    {"aten::copy_", INPUTS("[10],[10]", "'float'," HALF, ""), "|60"},
    {"aten::mean", INPUTS("[4,10],[]", "'float','ScalarList'", ",'Concrete Inputs':['','[-1]']"), "|176"},
    {"aten::native_layer_norm", INPUTS("[4,10],[],[10],[10]", HALF ",'ScalarList'," HALF "," HALF, ""), "|200"},
    {"triton_poi_fused_add_0", INPUTS("[10],[10],[]", "'float','float','Scalar'", ""), "|80"},
    {"aten::add", "'Input Dims':[[10],[10]]", "|"},
};

LOOP_TEST(an_op_reads_each_input_once_and_writes_its_output_once, COUNT_OF(ops)) {
    import_op("", ops[i].name, ops[i].inputs, "k");
    assert_rows("SELECT flops, bytes FROM op_rates", ops[i].work);
}

#define CUBE(type) INPUTS("[4000,4000],[4000,4000]", type "," type, "")
#define LIMIT "SELECT limited_by, round(percent_of_peak) FROM op_rates"

static const struct {
    const char *device, *name, *inputs, *kernel, *limit;
} limits[] = {
    {"Tesla V100-SXM2-16GB", "aten::mm", CUBE(HALF), "k", "arithmetic|102.0"},
    {"NVIDIA A100-SXM4-80GB", "aten::mm", CUBE("'float'"), "gemm_tf32", "arithmetic|82.0"},
    {"NVIDIA H100 PCIe", "aten::mm", CUBE(HALF), "k", "arithmetic|17.0"},
    {"AMD Instinct MI355X", "aten::mm", CUBE("'float'"), "k", "arithmetic|81.0"},
    {"NVIDIA A100-SXM4-40GB", "aten::add", CUBE("'float'"), "k", "memory|12.0"},
    {"NVIDIA A100-SXM4-80GB", "aten::add", CUBE("'float'"), "k", "memory|9.0"},
    {"NVIDIA A100-SXM4-80GB MIG 1g.10gb", "aten::add", CUBE("'float'"), "k", "|"},
    {"NVIDIA RTX A1000", "aten::add", CUBE("'float'"), "k", "|"},
};

LOOP_TEST(the_limit_is_whichever_the_device_needs_longer_for, COUNT_OF(limits)) {
    import_op(limits[i].device, limits[i].name, limits[i].inputs, limits[i].kernel);
    assert_rows(LIMIT, limits[i].limit);
}

TEST(a_user_adds_a_device) {
    import_op("Home-made", "aten::mm", CUBE(HALF), "k");
    assert_rows(LIMIT, "|");
    rows("INSERT INTO added_peaks (device, tb_per_s, fp16) VALUES ('Home*', 1, 256)");
    assert_rows(LIMIT, "arithmetic|50.0");
    run("tsdb check && tsdb remove t && tsdb import t.json");
    assert_rows(LIMIT, "arithmetic|50.0");
}

#define MEMORY(ts, address, bytes, total)                                                                              \
    "{'ph':'i','name':'[memory]','pid':1,'tid':1,'ts':" #ts ",'args':{'Device Type':1,'Device Id':0,'Addr':" #address  \
    ",'Bytes':" #bytes "000000,'Total Allocated':" #total "000000}},"

TEST(the_holders_add_up_to_the_peak_and_a_leak_grows) {
    // clang-format off
    import_events(
        OP("ProfilerStep#1", 0, 10) OP("state", 0, 1) MEMORY(0.5, 1, 5, 105) OP("leak", 2, 2) OP("empty", 2, 1) MEMORY(2.5, 2, 3, 108)
            OP("scratch", 5, 1) MEMORY(5.5, 9, 20, 128) MEMORY(7, 9, -20, 108)
        OP("ProfilerStep#2", 10, 10) OP("leak", 12, 2) MEMORY(12.5, 3, 3, 111) OP("gone", 15, 1) MEMORY(15.5, 9, 1, 112) MEMORY(17, 9, -1, 111)
        OP("ProfilerStep#3", 20, 10) OP("leak", 22, 2) MEMORY(22.5, 4, 3, 114) SPAN("python_function", "a.py(1): f", 1, 24, 4, "")
            OP("scratch", 25, 1) MEMORY(25.5, 9, 20, 134) MEMORY(27, 9, -20, 114));
    // clang-format on
    assert_rows(
        "SELECT op_name, frame, allocations, bytes / 1000000, growth_per_step_bytes FROM memory_holders ORDER BY bytes DESC",
        "(before the capture)|||100|\nscratch|a.py(1): f|1|20|0\nleak||3|9|3000000\nstate||1|5|0");
    assert_rows("SELECT sum(bytes) = (SELECT peak_allocated_bytes FROM memory_summary) FROM memory_holders", "1");
    assert_rows("SELECT time_ns, highest_bytes / 1000000 FROM memory_levels WHERE time_ns > 20000",
                "22500|114\n25500|134\n27000|114");
    assert_has(
        run("tsdb report | tr '\\n' ' '"),
        "Memory on cuda:0 peaks at 134 MB, of which 75% is from before the capture. What is from leak grows by 3 MB a step.");
}

TEST(memory_levels_keep_the_peak_of_a_burst_and_what_it_left) {
    import_events(MEMORY(0, 1, 5, 5) MEMORY(1, 2, 20, 25) MEMORY(2, 2, -20, 5) MEMORY(9000, 3, 1, 6));
    assert_rows("SELECT time_ns, events, highest_bytes, final_bytes FROM memory_levels",
                "1000|3|25000000|5000000\n9000000|1|6000000|6000000");
}
