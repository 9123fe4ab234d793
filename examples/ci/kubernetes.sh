#!/bin/sh
# Usage: kubernetes.sh IMAGE SHARDS
# Runs the Jobs of kubernetes.yml, which lies beside it. The exit status is the verdict.
set -eu
export IMAGE="$1" SHARDS="$2"
RUN=$(date +%Y%m%d-%H%M%S)-$$
export RUN

# Waits for a Job to end, and sets `conditions`.
await() {
    while :; do
        conditions=$(kubectl get job "$1" \
            -o 'jsonpath={.status.conditions[?(@.status=="True")].type}')
        case $conditions in *Complete* | *Failed*) return ;; esac
        sleep 5
    done
}

# shellcheck disable=SC2016 # envsubst reads the names
envsubst '$IMAGE $RUN $SHARDS' <"$(dirname "$0")/kubernetes.yml" | kubectl apply -f -
await "test-$RUN"
kubectl patch job "verdict-$RUN" -p '{"spec": {"suspend": false}}'
await "verdict-$RUN"
kubectl logs "job/verdict-$RUN"
echo "$conditions" | grep -q Complete
