#include "import/rust_names.h"
#include "support.h"

static const char *const names[][2] = {
    {"_$LT$a..B$LT$T$GT$$u20$as$u20$c..D$GT$::next::h89148bc07d25b3ae", "<a::B<T> as c::D>::next::h89148bc07d25b3ae"},
    {"rt::start::_$u7b$$u7b$closure$u7d$$u7d$::h7d0ebd26afb1a225", "rt::start::{{closure}}::h7d0ebd26afb1a225"},
    {"__ZN3app4main17h0123456789abcdefE.llvm.1", "app::main::h0123456789abcdef"},
    {"_RNCNvCs1234_3app4main0B3_", "app::main::{closure#0}"},
    {"_RINvCs1_3app3sumRShKj4_E", "app::sum::<&[u8], 4>"},
    {"_RNvXCs1_3appNtB2_4TreeNtB2_4Walk4next", "<app::Tree as app::Walk>::next"},
    {"_ZN3app4mainEv", ""},
    {"_Read_RuneMagi", ""},
    {"objc_msgSend$init", ""},
    {"_RB_", ""},
    {"_RNvC99a", ""},
};

LOOP_TEST(rusts_names_are_demangled_and_no_others, COUNT_OF(names)) {
    Buffer name = {0};
    ck_assert_int_eq(add_rust_name(&name, text_of(names[i][0])), *names[i][1] != 0);
    ck_assert_str_eq(keep(&name), names[i][1]);
}

TEST(an_export_gets_rusts_names) {
    run("sed 's/<frame \\([^>]*\\)name=\"[^\"]*\"/<frame \\1name=\"_RNvCs1_3app4main\"/g' \"$CASES\"/xctrace/flat-backtrace.xml > t.xml && tsdb import t.xml");
    assert_rows("SELECT DISTINCT symbol FROM frames; SELECT reader_rules FROM layers", "app::main\ndemangled");
}
