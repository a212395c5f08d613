#!/bin/sh
# run.sh FUZZER SECONDS TARGET...: fuzzes each target, starting from the project's own samples.
# Afterwards the inputs that were kept are stored and checked too, which is too slow to do for each.
# Move what it finds into tests/fuzz/findings/, named TARGET-WHAT, for the tests to replay.
set -eu
fuzzer=$1 seconds=$2
shift 2
for target; do
    corpus=$(dirname "$fuzzer")/corpus-$target
    mkdir -p "$corpus"
    case $target in
    repair) for case in tests/cases/chrome/*.json; do grep -a '^ *{"ph"' "$case" | head -n 3 >"$corpus/${case##*/}"; done ;;
    shapes) for case in tests/cases/chrome/*.json tests/cases/etw/*.jsonl; do grep -a '^ *{"' "$case" | sed -n '2,4{p;p;}' >"$corpus/${case##*/}"; done ;;
    toc) cp tests/cases/xctrace/*toc.xml "$corpus" ;;
    detect) cp tests/cases/*/* "$corpus" 2>/dev/null || true ;;
    *) for case in tests/cases/"$target"/*; do gzip -dcf "$case" | head -c 6000 >"$corpus/${case##*/}"; done ;;
    esac
    rm -f "$corpus/expected.json"
    FUZZ_TARGET=$target "$fuzzer" -max_total_time="$seconds" -max_len=6000 -timeout=10 -dict=tests/fuzz/words.dict \
        -artifact_prefix="$(dirname "$fuzzer")/$target-" -print_final_stats=1 "$corpus"
    FUZZ_STORE_ALL=1 FUZZ_TARGET=$target "$fuzzer" -runs=0 -artifact_prefix="$(dirname "$fuzzer")/$target-" "$corpus"
done
