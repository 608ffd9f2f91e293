# `kubectl cp` needs a pod that is running, and those of the Jobs end.
apiVersion: v1
kind: Pod
metadata:
  name: dragnet-files
  labels: { app.kubernetes.io/name: dragnet, app.kubernetes.io/component: files }
spec:
  automountServiceAccountToken: false
  terminationGracePeriodSeconds: 1
  securityContext:
    runAsNonRoot: true
    runAsUser: 7411
    runAsGroup: 7411
    fsGroup: 7411
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: { type: RuntimeDefault }
  containers:
    - name: files
      image: dragnet
      command: [sleep, infinity]
      resources:
        requests: { cpu: 10m, memory: 16Mi }
      volumeMounts:
        - { name: data, mountPath: /data }
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: { drop: [ALL] }
  volumes:
    - name: data
      persistentVolumeClaim: { claimName: dragnet-shards }
