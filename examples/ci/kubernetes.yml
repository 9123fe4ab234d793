# Submitted by kubernetes.sh, which fills in IMAGE, RUN and SHARDS. The image holds the project, in
# its working directory, and ostraka. The cluster needs Kubernetes 1.29 and ReadWriteMany volumes.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: ostraka
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 1Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: test-${RUN}
spec:
  completionMode: Indexed
  completions: ${SHARDS}
  parallelism: ${SHARDS}
  backoffLimitPerIndex: 0 # a failed shard is not retried, and stops no other
  activeDeadlineSeconds: 3600
  ttlSecondsAfterFinished: 86400
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: test
          image: ${IMAGE}
          command: [sh, -ec]
          args:
            - |
              mkdir -p /ostraka/${RUN}
              # The first shard to start pins the timings for them all.
              touch /ostraka/timings.xml
              ln /ostraka/timings.xml /ostraka/${RUN}/timings.xml 2>/dev/null || true
              exec ostraka run --shard auto/${SHARDS} --run-id ${RUN} \
                --balance --timings /ostraka/${RUN}/timings.xml \
                --junit "/ostraka/${RUN}/reports/shard-$JOB_COMPLETION_INDEX.xml"
          volumeMounts:
            - { name: results, mountPath: /ostraka }
      volumes:
        - { name: results, persistentVolumeClaim: { claimName: ostraka } }
---
apiVersion: batch/v1
kind: Job
metadata:
  name: verdict-${RUN}
spec:
  suspend: true # until the shards have ended, however they end
  backoffLimit: 0
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 86400
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: verdict
          image: ${IMAGE}
          command: [sh, -ec]
          args:
            - |
              ostraka merge /ostraka/${RUN}/reports ${SHARDS} \
                --junit /ostraka/${RUN}/merged.xml --html /ostraka/${RUN}/report.html
              mv /ostraka/${RUN}/merged.xml /ostraka/timings.xml
          volumeMounts:
            - { name: results, mountPath: /ostraka }
      volumes:
        - { name: results, persistentVolumeClaim: { claimName: ostraka } }
