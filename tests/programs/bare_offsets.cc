// Stalls for real, and logs it as Scylla does: every frame as a bare offset into whichever binary holds it.
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

// Code that never runs, where the C library's offsets fall. It also puts the rest high, as in a large server.
asm(".text\n.type never_ran, @function\nnever_ran: .fill 0x500000, 1, 0\n.size never_ran, . - never_ran");

static void *frames[32];
static volatile std::sig_atomic_t depth;

static void cpu_stall_detector(int) {
    depth = backtrace(frames, 32);
}

__attribute__((noinline)) void scan_all() {
    while (!depth) {
    }
}

int main() {
    backtrace(frames, 1); // Loads the unwinder, which a signal handler must not.
    std::signal(SIGALRM, cpu_stall_detector);
    ualarm(50000, 0);
    scan_all();
    std::printf("Reactor stalled for 50 ms on shard 0. Backtrace:");
    for (int i = 0; i < depth; i++) {
        Dl_info binary;
        dladdr(frames[i], &binary);
        std::printf(" %#lx", reinterpret_cast<std::uintptr_t>(frames[i]) -
                                 reinterpret_cast<std::uintptr_t>(binary.dli_fbase) - 1);
    }
    std::printf("\n");
}
