#!/bin/sh
# Splits a run with GNU parallel, and merges the shards' reports:
#   parallel.sh SHARDS check|simulate SPEC [FLAGS]
# For other hosts, which need arrowcheck on their PATH:
#   PARALLEL='--sshlogin one,two --basefile lock.ioa --workdir ... --cleanup' parallel.sh 8 check lock.ioa
set -eu
shards=$1
shift
reports=$(mktemp -d)
trap 'rm -rf "$reports"' EXIT

# A shard uses all the cores of its host, so each host takes one at a time. Its exit code does not matter:
# merge gives the verdict, which is never "holds" if a report is missing or cut short.
seq "$shards" | parallel --jobs 1 --quote --results "$reports/{}.report" \
  arrowcheck "$@" --shard "{}/$shards" --format json >/dev/null || true
arrowcheck merge "$reports"/*.report
