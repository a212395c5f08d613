# `make bench BENCH_FLAGS=--help` lists the options.
.PHONY: bench simulate

$(BUILD)/%-floor: bench/%-floor.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) -O2 -o $@ $< $(LIBS)

bench: $(BUILD)/tsdb $(BUILD)/yajl-floor $(BUILD)/expat-floor
	python3 bench/speed.py $(BUILD) $(BENCH_FLAGS)

simulate: $(BUILD)/tsdb
	python3 bench/simulate.py $(BUILD)/tsdb $(BENCH_FLAGS)
	python3 bench/looks.py $(BUILD)/tsdb
