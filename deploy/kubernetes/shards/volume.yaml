# Checkpoints, shard files and the merged results. Pods on every node write to it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: dragnet-shards
  labels: { app.kubernetes.io/name: dragnet, app.kubernetes.io/component: files }
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: { storage: 10Gi }
