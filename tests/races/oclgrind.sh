#!/usr/bin/env bash
# Runs every kernel in Oclgrind's simulator. Oclgrind always exits with 0, so its log determines the result.
set -euo pipefail

if ! command -v oclgrind >/dev/null; then
  echo "skipped: oclgrind is not installed" >&2
  exit 77 # the test's SKIP_RETURN_CODE
fi

test_program=$1
log=$(mktemp)
trap 'rm -f "$log"' EXIT

# Oclgrind does not support the LLVM intrinsic left by inlining a restrict pointer or a function that returns a struct.
run_simulator() {
  oclgrind --data-races --uniform-writes --check-api --local-mem-size 16384 \
    --build-options "-Drestrict= -DINLINE=" --log "$log" "$test_program" --gtest_filter="$1"
}

run_simulator 'InjectedRaceTest.*'
if ! grep -q 'data race' "$log"; then
  echo "Oclgrind did not detect the deliberate data race" >&2
  exit 1
fi

: >"$log"
run_simulator '*/*RaceTest.*'
if [[ -s $log ]]; then
  head -n 100 "$log" >&2
  exit 1
fi
