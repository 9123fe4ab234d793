#!/bin/sh
# Usage: slurm.sh SHARDS [TARGET...] [OPTION...]
# Run it in the project, on a file system that the nodes share. It submits itself as an array of
# shards and as a merge job, and waits. The exit status is the verdict.
set -eu
timings=ostraka-runs/timings.xml

case $1 in
--as-shard)
    run=$2
    shift 2
    exec ostraka run "$@" --shard auto --run-id "$SLURM_ARRAY_JOB_ID" \
        --balance --timings "$run/timings.xml" --junit "$run/reports/shard-$SLURM_ARRAY_TASK_ID.xml"
    ;;
--as-merge)
    run=$2
    ostraka merge "$run/reports" "$3" --junit "$run/merged.xml" --html "$run/report.html"
    mv "$run/merged.xml" "$timings"
    ;;
*)
    shards=$1
    shift
    mkdir -p ostraka-runs
    run=$(mktemp -d ostraka-runs/run-XXXXXX)
    # Another run may replace the timings, so these shards get a copy of their own.
    touch "$timings"
    cp "$timings" "$run/timings.xml"

    array=$(sbatch --parsable --job-name=ostraka --array="0-$((shards - 1))" \
        --output="$run/shard-%a.log" "$0" --as-shard "$run" "$@")
    array=${array%%;*}
    echo "The shards are job $array; logs and reports go to $run" >&2

    # afterany: the merge runs even when a shard fails, dies or is cancelled.
    status=0
    sbatch --quiet --wait --job-name=ostraka-merge --dependency="afterany:$array" \
        --output="$run/merge.log" "$0" --as-merge "$run" "$shards" || status=$?
    cat "$run/merge.log"
    exit "$status"
    ;;
esac
