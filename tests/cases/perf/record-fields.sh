#!/bin/sh
# Records PROGRAM without and with stacks, and prints each recording with many sets of fields, into flat/ and stacks/.
# fields.tgz is those two folders, for tests/programs/two_builds.c built with -g -O0.
set -eu
cp "$1" 'io 7: pool 12'
for folder in flat stacks; do
    mkdir $folder
    set --
    [ $folder = flat ] || set -- -g
    perf record -q -N "$@" -e cpu-clock/period=4000000/ -e page-faults/period=9/ -P -k mono --sample-cpu -d -W \
        --phys-data --data-page-size --code-page-size -I --user-regs=sp -o perf.data './io 7: pool 12' >/dev/null
    perf script >$folder/plain
    perf script --ns --header --show-task-events -F +misc | grep -v '^# ' >$folder/records
    perf script --Latency -F +pid >$folder/latency
    for fields in +pid,+ip,+sym,+dso -time -cpu -time,-cpu +pid,-time,-cpu -period -time,-cpu,-period -symoff \
        +misc,+tod +tod,-time +addr +addr,+data_src,+weight,+ins_lat +flags +insn,+insnlen +srcline +srcline,+insn \
        +srccode +iregs +uregs +phys_addr +addr,+phys_addr,+data_page_size,+code_page_size,+ipc; do
        perf script -F $fields >"$folder/F$fields"
    done
done
