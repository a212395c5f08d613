#include "derive/library.h"

#include <ctype.h>
#include <sqlite3.h>

#include "base/buffer.h"

typedef enum { BY_NAME, BY_MODULE, BY_FILE, FIELD_COUNT } Field;

#define GLOBS(...)                                                                                                     \
    (const char *const[]) {                                                                                            \
        __VA_ARGS__, NULL                                                                                              \
    }

/* The first row that matches decides. Names are for captures with no modules, and for code that is linked in. */
static const struct {
    CodeKind kind;
    Field field;
    const char *const *globs;
} patterns[] = {
    {CODE_ADDRESS, BY_NAME, GLOBS("0x*", "*+0x*", "<unresolved>", "[[]*]", "[?][?]*")},
    {CODE_START, BY_NAME,
     GLOBS("_start", "start", "__libc_start*", "start_thread", "clone", "clone3", "__clone*", "__GI___clone*",
           "thread_start", "_pthread_start", "start_wqthread", "_pthread_wqthread", "execute_native_thread_routine",
           "RtlUserThreadStart", "BaseThreadInitThunk", "*CRTStartup", "__scrt_common_main*", "ret_from_fork*",
           "kthread", "runtime.goexit*", "runtime.main", "runtime.mstart*", "runtime.mcall", "runtime.morestack",
           "runtime.systemstack*", "runtime.gcBgMarkWorker*", "runtime.bgsweep", "runtime.bgscavenge",
           "std::rt::lang_start*", "(root)", "(program)", "(idle)", "<no stack>", "[PT][0-9][0-9][0-9][0-9]",
           "[PT][0-9][0-9][0-9][0-9][0-9]*", "T[0-9]:[0-9]*")},
    {CODE_KERNEL, BY_MODULE,
     GLOBS("[[]kernel*", "vmlinux*", "*.ko", "*.ko.*", "kernel", "kernel.release*", "ntoskrnl*", "ntkrnl*", "hal.dll",
           "*.sys")},
    {CODE_KERNEL, BY_NAME,
     GLOBS("entry_SYSCALL*", "do_syscall_64", "asm_exc_*", "asm_sysvec_*", "asm_common_interrupt", "page_fault",
           "el0t_64_*", "el0_svc*", "*_[[]k]")},
    {CODE_LEAF, BY_NAME,
     GLOBS("malloc", "calloc", "realloc", "free", "cfree*", "posix_memalign", "aligned_alloc", "operator new*",
           "operator delete*", "_int_malloc", "_int_free*", "_int_realloc", "__libc_malloc", "__libc_free",
           "__libc_calloc", "__libc_realloc", "__GI___libc_[mcr]*alloc", "__GI___libc_free", "je_*", "_rjem_*",
           "tc_malloc", "tc_free", "tc_new*", "tc_delete*", "tcmalloc::*", "mi_malloc*", "mi_free*", "__rust_*alloc*",
           "__rdl_*", "memcpy", "memmove", "memset", "memcmp", "memchr", "strlen", "strcmp", "strncmp", "__mem*",
           "__str[ln]*", "__strc*", "_platform_*", "runtime.mallocgc*", "(garbage collector)", "RegExp: *")},
    {CODE_OWN, BY_FILE, GLOBS("*/site-packages/*", "*/dist-packages/*")},
    {CODE_OWN, BY_NAME, GLOBS("*/site-packages/*", "*/dist-packages/*")},
    {CODE_LIBRARY, BY_MODULE,
     GLOBS("[[]vdso]", "linux-vdso*", "ld-*", "ld.so*", "libc.*", "libc-*", "libm.*", "libm-*", "libmvec*",
           "libpthread*", "libdl.*", "librt.*", "libstdc++*", "libgcc_s*", "libc++*", "libgomp*", "libomp*", "libiomp*",
           "libtbb*", "libjemalloc*", "libtcmalloc*", "libmimalloc*", "libz.*", "libzstd.*", "liblzma.*", "libbz2.*",
           "liblz4.*", "libssl.*", "libcrypto.*", "libsqlite3.*", "libexpat.*", "libpcre*", "libicu*", "libffi.*",
           "libglib-*", "libgobject-*", "libopenblas*", "libblas*", "liblapack*", "libmkl*", "libcuda*", "libcublas*",
           "libcudnn*", "libnccl*", "libamdhip*", "libhsa-*", "libpython*", "python", "python[23]*", "python.exe",
           "*.cpython-*-linux-*.so", "node", "node.exe", "libnode*", "libuv.*", "libv8*", "libjvm*", "libjava.*",
           "libruby*", "libcoreclr*", "clr.dll", "coreclr.dll", "clrjit.dll", "mscor*", "system.*.dll", "dyld",
           "libdyld*", "libsystem*", "libobjc*", "libdispatch*", "libswift*", "corefoundation", "foundation", "appkit",
           "uikit*", "swiftui*", "quartzcore", "coregraphics", "metal*", "iokit", "hitoolbox", "graphicsservices",
           "ntdll.dll", "kernel32.dll", "kernelbase.dll", "user32.dll", "win32u.dll", "gdi32*.dll", "combase.dll",
           "ucrtbase*", "msvc[pr]*.dll", "vcruntime*")},
    {CODE_LIBRARY, BY_FILE,
     GLOBS("node:*", "/usr/include/*", "/usr/lib/*", "*/include/c++/*", "/rustc/*", "*/go/src/runtime/*",
           "*/lib/python3*", "<frozen *")},
    /* py-spy shortens the paths of Python's own modules. */
    {CODE_LIBRARY, BY_NAME,
     GLOBS("* (re/*.py)", "* (json/*.py)", "* (logging/*.py)", "* (asyncio/*.py)", "* (collections/*.py)",
           "* (concurrent/*.py)", "* (multiprocessing/*.py)", "* (importlib/*.py)", "* (threading.py)",
           "* (functools.py)", "* (contextlib.py)", "* (copy.py)", "* (enum.py)", "* (pathlib.py)", "* (random.py)",
           "* (subprocess.py)", "* (selectors.py)", "* (socket.py)", "* (runpy.py)")},
    {CODE_LIBRARY, BY_NAME,
     GLOBS("*@plt", "*@GLIBC_*", "__GI_*", "__libc_*", "__pthread_*", "___pthread_*", "pthread_*", "__futex*",
           "__lll_*", "__cxa_*", "__ieee754_*", "__vdso_*", "_IO_*", "_dl_*", "_Unwind_*", "DYLD-STUB*", "std::*",
           "__gnu_cxx::*", "core::*", "alloc::*", "hashbrown::*", "<std::*", "<core::*", "<alloc::*", "<hashbrown::*",
           "swift_*", "objc_*", "v8::*", "node::*", "Builtins_*", "Builtin:*", "BytecodeHandler:*", "*node:internal/*",
           "Py[A-Z_]*", "_Py*", "*/lib/python3*", "*<frozen *", "java[./]*", "javax[./]*", "jdk[./]*", "sun[./]*",
           "System.*", "runtime[./]*", "internal/*", "syscall.*", "sync[./]*", "reflect.*", "fmt.*", "strings.*",
           "bytes.*", "sort.*", "slices.*", "maps.*", "strconv.*", "unicode[./]*", "bufio.*", "io.*", "os.*", "time.*",
           "math[./]*", "regexp[./]*", "net[./]*", "context.*", "encoding/*", "compress/*", "container/*", "crypto/*",
           "hash/*", "testing.*")},
};

static bool matches_any(const char *const *globs, const char *text) {
    for (; *globs; globs++)
        if ((**globs == *text || **globs == '*' || **globs == '[') && sqlite3_strglob(*globs, text) == 0)
            return true;
    return false;
}

/* A C++ template's name starts with what it returns. */
static Text without_return_type(Text name) {
    size_t start = 0, depth = 0;
    for (size_t at = 0; at < name.length && name.bytes[0] != '<'; at++) {
        if ((name.bytes[at] == '(' && !depth) || text_starts(text_from(name, at), "operator"))
            return at && name.bytes[at - 1] == ' ' && name.bytes[at] == '(' ? name : text_from(name, start);
        depth += name.bytes[at] == '<';
        depth -= name.bytes[at] == '>' && depth;
        start = name.bytes[at] == ' ' && !depth ? at + 1 : start;
    }
    return text_contains(text_from(name, start), "::") ? text_from(name, start) : name;
}

CodeKind classify_code(Text name, Text module, Text file) {
    enum { ENOUGH_BYTES = 2000 };
    Buffer fields[FIELD_COUNT] = {{0}};
    size_t bang = text_find_byte(name, '!'); /* As in ntdll.dll!RtlAllocateHeap. */
    if (bang != NOT_FOUND && !text_contains(text_before(name, bang), "operator") && bang + 1 < name.length) {
        module = text_before(name, bang);
        name = text_from(name, bang + 1);
    }
    buffer_add(&fields[BY_NAME], without_return_type(text_before(name, ENOUGH_BYTES)));
    buffer_add(&fields[BY_FILE], file);
    for (size_t i = 0; i < module.length; i++)
        buffer_add_byte(&fields[BY_MODULE], (char)tolower((unsigned char)module.bytes[i]));
    size_t row = 0;
    while (row < COUNT_OF(patterns) && !(fields[patterns[row].field].length &&
                                         matches_any(patterns[row].globs, buffer_string(&fields[patterns[row].field]))))
        row++;
    for (int field = 0; field < FIELD_COUNT; field++)
        buffer_free(&fields[field]);
    return row < COUNT_OF(patterns) ? patterns[row].kind : CODE_OWN;
}

bool waits_for_others(Text name) {
    static const char *const parts[] = {
        "pthread_join", "pthread_clockjoin", "pthread_cond_", "cond_wait",    "sem_wait",    "barrier_wait",
        "wait4",        "waitpid",           "waitid",        "do_wait",      "sigwait",     "sigtimedwait",
        "sigsuspend",   "sys_pause",         "futexsleep",    "Thread::join", "thread::park"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (text_contains(name, parts[i]))
            return true;
    return false;
}
