-- contents: 'ops', 'What can each GPU do at most?', 0
CREATE VIEW device_peaks (
    -- One kind of GPU, with its peaks for dense data. Add your own to the table added_peaks.
    device, -- A GLOB for its name. One of yours wins, and then the longest.
    tb_per_s, -- Memory bandwidth, in 10^12 bytes a second.
    fp64, -- Operations on that type, in 10^12 a second; NULL if it has none to speak of.
    fp32, -- Likewise, without tensor cores on NVIDIA's.
    tf32, -- Likewise.
    fp16, -- Likewise.
    bf16, -- Likewise.
    fp8, -- Likewise.
    int8, -- Likewise.
    source, -- Where the figures are from.
    is_added -- 1 for a row of added_peaks.
) AS
SELECT device, tb_per_s, fp64, fp32, tf32, fp16, bf16, fp8, int8, source, 1 FROM added_peaks
UNION ALL
SELECT *, 0 FROM (VALUES
    ('*V100-SXM*', 0.9, 7.8, 15.7, NULL, 125, NULL, NULL, NULL, 'NVIDIA V100 data sheet'),
    ('*V100-DGXS*', 0.9, 7.8, 15.7, NULL, 125, NULL, NULL, NULL, 'NVIDIA DGX Station data sheet'),
    ('*V100-PCIE*', 0.9, 7, 14, NULL, 112, NULL, NULL, NULL, 'NVIDIA V100 data sheet'),
    ('*V100S*', 1.134, 8.2, 16.4, NULL, 130, NULL, NULL, NULL, 'NVIDIA V100 data sheet'),
    ('* T4', 0.32, NULL, 8.1, NULL, 65, NULL, NULL, 130, 'NVIDIA T4 data sheet'),
    ('*A[18]00[ -]*', 1.555, 19.5, 19.5, 156, 312, 312, NULL, 624, 'NVIDIA A100 data sheet, 40 GB'),
    ('*A[18]00-SXM4-80GB', 2.039, 19.5, 19.5, 156, 312, 312, NULL, 624, 'NVIDIA A100 data sheet'),
    ('*A100-PG509-210', 2.039, 19.5, 19.5, 156, 312, 312, NULL, 624, 'NVIDIA A100 data sheet, 80 GB SXM'),
    ('*A[18]00 80GB PCIe', 1.935, 19.5, 19.5, 156, 312, 312, NULL, 624, 'NVIDIA A100 data sheet'),
    ('* A10', 0.6, NULL, 31.2, 62.5, 125, 125, NULL, 250, 'NVIDIA A10 data sheet'),
    ('* A30', 0.933, 10.3, 10.3, 82, 165, 165, NULL, 330, 'NVIDIA A30 data sheet'),
    ('* A40', 0.696, NULL, 37.4, 74.8, 149.7, 149.7, NULL, 299.3, 'NVIDIA A40 data sheet'),
    ('* L4', 0.3, NULL, 30.3, 60, 121, 121, 242.5, 242.5, 'NVIDIA L4 data sheet'),
    ('* L40', 0.864, NULL, 90.5, 90.5, 181, 181, 362, 362, 'NVIDIA L40 data sheet'),
    ('* L40S', 0.864, NULL, 91.6, 183, 362, 362, 733, 733, 'NVIDIA L40S data sheet'),
    ('* H100*', 3.35, 67, 67, 494.7, 989.4, 989.4, 1978.9, 1978.9, 'NVIDIA H100 data sheet, SXM'),
    ('* H100 PCIe', 2, 51, 51, 378, 756, 756, 1513, 1513, 'NVIDIA H100 data sheet'),
    ('* H100 NVL', 3.9, 60, 60, 417.5, 835.5, 835.5, 1670.5, 1670.5, 'NVIDIA H100 data sheet'),
    ('* H800', 3.35, NULL, 67, 494.7, 989.4, 989.4, 1978.9, 1978.9, 'NVIDIA H800 data sheet, SXM'),
    ('* H200', 4.8, 67, 67, 494.7, 989.4, 989.4, 1978.9, 1978.9, 'NVIDIA H200 data sheet'),
    ('* H200 NVL', 4.8, 60, 60, 417.5, 835.5, 835.5, 1670.5, 1670.5, 'NVIDIA H200 data sheet'),
    ('*GH200*', 4, 67, 67, 494.7, 989.4, 989.4, 1978.9, 1978.9, 'NVIDIA GH200 data sheet, HBM3'),
    ('*GH200 144G*', 4.9, 67, 67, 494.7, 989.4, 989.4, 1978.9, 1978.9, 'NVIDIA GH200 data sheet, HBM3e'),
    ('* B200', 7.7, 37, 75, 1100, 2250, 2250, 4500, 4500, 'NVIDIA Blackwell data sheet, HGX B200'),
    ('*GB200*', 8, 40, 80, 1250, 2500, 2500, 5000, 5000, 'NVIDIA Blackwell data sheet, GB200 NVL72'),
    ('*MI210*', 1.638, 45.3, 45.3, NULL, 181, 181, NULL, 181, 'AMD Instinct MI210 data sheet'),
    ('*MI250*', 1.638, 45.3, 45.3, NULL, 181, 181, NULL, 181, 'AMD Instinct MI200 data sheet, one of two dies'),
    ('*MI250X*', 1.638, 47.9, 47.9, NULL, 191.5, 191.5, NULL, 191.5, 'AMD Instinct MI200 data sheet, one of two dies'),
    ('*MI300A*', 5.3, 122.6, 122.6, 490.3, 980.6, 980.6, 1961.2, 1961.2, 'AMD Instinct MI300A data sheet'),
    ('*MI300X*', 5.3, 163.4, 163.4, 653.7, 1307.4, 1307.4, 2614.9, 2614.9, 'AMD Instinct MI300X data sheet'),
    ('*MI325X*', 6, 163.4, 163.4, 653.7, 1307.4, 1307.4, 2614.9, 2614.9, 'AMD Instinct MI325X data sheet'),
    ('*MI350X*', 8, 72.1, 144.2, NULL, 2307, 2307, 4614, 4614, 'AMD Instinct MI350X data sheet'),
    ('*MI355X*', 8, 78.6, 157.3, NULL, 2516.6, 2516.6, 5033.2, 5033.2, 'AMD Instinct MI355X data sheet'));
