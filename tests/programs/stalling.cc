// Prints a stall report whose addresses are real places in this program.
#include <cstdint>
#include <cstdio>

static std::uintptr_t frames[2];

__attribute__((noinline)) void note_caller(int slot) {
    // Seastar logs addresses that point inside the call.
    frames[slot] = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)) - 1;
}

namespace db {

__attribute__((always_inline)) inline void merge_rows(int slot) {
    note_caller(slot); // merge_rows calls here.
}

__attribute__((noinline)) void compact(int slot, const char *reason) {
    merge_rows(slot); // compact calls here.
    std::printf("# %s\n", reason);
}

} // namespace db

int main() {
    db::compact(0, "a comment");
    note_caller(1);
    std::printf("Reactor stalled for 40 ms on shard 0. Backtrace: %#lx %#lx\n", frames[0], frames[1]);
}
