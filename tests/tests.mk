.PHONY: test fuzz

TEST_FLAGS = -Itests $(shell $(PKG_CONFIG) --cflags check)
TEST_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/*.c) tests/fuzz/targets.c tests/fuzz/shapes.c)

# Check's macros do not pass the strictest warnings.
$(BUILD)/tests/%.o: WARNINGS = -Wall -Wextra -Wshadow -Wno-format-extra-args $(TEST_FLAGS)

$(BUILD)/run-tests: $(TEST_OBJECTS) $(OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(shell $(PKG_CONFIG) --libs check) $(LIBS)

$(BUILD)/faulty-tsdb: $(BUILD)/tests/programs/faulty_tsdb.o $(OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/main.o $(BUILD)/tests/fuzz/targets.o $(BUILD)/tests/fuzz/shapes.o $(OBJECTS)
	@$(CC) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBS)

# CK_RUN_SUITE=chrome runs the tests of one file.
test: $(BUILD)/tsdb $(BUILD)/faulty-tsdb $(BUILD)/run-tests
	@$(BUILD)/run-tests $(BUILD)

FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= chrome repair shapes xctrace toc metal etw stalls perf pprof folded v8 detect
fuzz:
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all' $(BUILD)/fuzz/fuzzer
	tests/fuzz/run.sh $(BUILD)/fuzz/fuzzer $(FUZZ_SECONDS) $(FUZZ_TARGETS)
