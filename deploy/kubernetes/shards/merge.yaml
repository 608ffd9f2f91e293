apiVersion: batch/v1
kind: Job
metadata:
  name: dragnet-merge
  labels: { app.kubernetes.io/name: dragnet, app.kubernetes.io/component: merge }
spec:
  backoffLimit: 2
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{ type: DisruptionTarget, status: "True" }]
      - action: FailJob
        onExitCodes: { operator: In, values: [2] }
  template:
    metadata:
      labels: { app.kubernetes.io/name: dragnet, app.kubernetes.io/component: merge }
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 7411
        runAsGroup: 7411
        fsGroup: 7411
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      # One Job cannot depend on another. A shard file appears whole or not at all.
      initContainers:
        - name: wait
          image: dragnet
          command:
            - bash
            - -c
            - |
              trap 'exit 143' TERM
              for ((i = 0; i < SHARDS; ++i)); do
                until [[ -e /data/$i.shard ]]; do sleep 5; done
              done
          env:
            - { name: SHARDS, value: "0" } # set by kustomization.yaml
          volumeMounts:
            - { name: data, mountPath: /data, readOnly: true }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
      containers:
        - name: merge
          image: dragnet
          command:
            - sh
            - -c
            # A search that only counts refuses --output, with status 2.
            - |
              dragnet merge /data/*.shard --output /data/results.txt; status=$?
              [ $status = 2 ] || exit $status
              exec dragnet merge /data/*.shard
          resources:
            requests: { cpu: 250m, memory: 512Mi }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: dragnet-shards }
        - name: tmp
          emptyDir: {}
