apiVersion: batch/v1
kind: Job
metadata:
  name: dragnet-shards
  labels: { app.kubernetes.io/name: dragnet, app.kubernetes.io/component: shards }
spec:
  completionMode: Indexed
  completions: 8 # the number of shards
  parallelism: 4
  backoffLimit: 16
  podFailurePolicy:
    rules:
      - action: Ignore # an evicted shard resumes from its checkpoint
        onPodConditions: [{ type: DisruptionTarget, status: "True" }]
      - action: FailJob # bad usage or input: another try would not help
        onExitCodes: { operator: In, values: [2] }
  template:
    metadata:
      labels: { app.kubernetes.io/name: dragnet, app.kubernetes.io/component: shards }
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
      containers:
        - name: shard
          image: dragnet
          args:
            # The search:
            - queens
            - "8"
            - --queens=5
            # Where it runs:
            - --shard=$(JOB_COMPLETION_INDEX)/$(SHARDS)
            - --state=/data/state/$(JOB_COMPLETION_INDEX)
            - --output=/data/$(JOB_COMPLETION_INDEX).shard
          env:
            - { name: SHARDS, value: "0" } # set by kustomization.yaml
          resources:
            requests: { cpu: "2", memory: 1Gi }
            limits: { cpu: "2" }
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
