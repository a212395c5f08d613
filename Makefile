# `make` builds build/tsdb. The README describes the other targets.
VERSION := 1.2.0
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O3 -g
PKG_CONFIG ?= pkg-config

LIBRARIES := sqlite3 yajl expat zlib libisal libzstd libxxhash
ifeq ($(shell uname -s),Darwin)
# Homebrew keeps these out of the default path, since macOS has its own.
BREW = $(shell brew --prefix 2>/dev/null)
PKG_CONFIG_ENV := PKG_CONFIG_PATH="$(BREW)/opt/sqlite/lib/pkgconfig:$(BREW)/opt/expat/lib/pkgconfig:$(BREW)/opt/zlib/lib/pkgconfig:$$PKG_CONFIG_PATH"
PKG_CONFIG := $(PKG_CONFIG_ENV) $(PKG_CONFIG)
SYSTEM_LIBS := -liconv
endif

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
# Expanded late, so that `make deps demo` finds what deps has just installed.
# yajl's pkg-config file names the folder of its headers, not the one above it.
SOURCE_FLAGS = -std=c11 -D_XOPEN_SOURCE=700 -D_DARWIN_C_SOURCE -D_FILE_OFFSET_BITS=64 -DTSDB_VERSION='"$(VERSION)"' -Isrc \
	$(patsubst -I%/yajl,-I%,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES))) $(CPPFLAGS)
LIBS = $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) $(SYSTEM_LIBS) -lm -pthread

SOURCES := $(wildcard src/*/*.c src/*/*/*.c)
EMBEDDED := $(sort $(wildcard migrations/*.sql schema/*.sql schema/*/*.sql schema/*/*/*.sql src/output/page/* src/record/*.cjs))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded_files.o

.PHONY: all objects deps demo clean source-flags
.DELETE_ON_ERROR:
all: $(BUILD)/tsdb $(BUILD)/tsdb-dask
objects: $(BUILD)/src/main.o $(OBJECTS)

$(BUILD)/tsdb: $(BUILD)/src/main.o $(OBJECTS)
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/tsdb-dask: scripts/tsdb-dask
	@mkdir -p $(@D)
	@install -m 755 $< $@

# With -j, nothing may compile before deps has finished.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

$(BUILD)/%.o: %.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(SOURCE_FLAGS) $(WARNINGS) $(CFLAGS) -pthread -MMD -MP -c -o $@ $<

# The folders are listed so that removing a file also rebuilds.
$(BUILD)/embedded_files.o: scripts/embed.sh $(EMBEDDED) $(sort $(dir $(EMBEDDED))) | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo "EMBED $@"
	@scripts/embed.sh $(EMBEDDED) > $(@:.o=.c)
	@$(CC) -Isrc $(CFLAGS) -c -o $@ $(@:.o=.c)

deps:
	@$(PKG_CONFIG_ENV) scripts/install-deps.sh

demo: $(BUILD)/tsdb
	@sample-traces/demo.sh $(BUILD)/tsdb $(BUILD)/demo.db

clean:
	rm -rf $(BUILD)

# For linters.
source-flags:
	@echo $(SOURCE_FLAGS) $(shell $(PKG_CONFIG) --cflags check)

-include tests/tests.mk bench/bench.mk packaging/packaging.mk
-include $(wildcard $(patsubst %.c,$(BUILD)/%.d,src/main.c $(SOURCES)) $(BUILD)/tests/*.d $(BUILD)/tests/*/*.d)
