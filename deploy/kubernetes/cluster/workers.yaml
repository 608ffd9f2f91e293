# No `replicas`, so that applying this again does not undo `kubectl scale`.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: dragnet-worker
  labels: { app.kubernetes.io/name: dragnet, app.kubernetes.io/component: worker }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: dragnet, app.kubernetes.io/component: worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: dragnet, app.kubernetes.io/component: worker }
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 7411
        runAsGroup: 7411
        fsGroup: 7411
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: worker
          image: dragnet
          args: [worker, --access=/access/worker/worker.access]
          # A worker starts one thread for each CPU of its limit.
          resources:
            requests: { cpu: "2", memory: 1Gi }
            limits: { cpu: "2" }
          volumeMounts:
            - { name: access, mountPath: /access/worker, readOnly: true }
            - { name: tmp, mountPath: /tmp }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
      volumes:
        - name: access
          secret: { secretName: dragnet-worker-access, defaultMode: 0440 }
        - name: tmp
          emptyDir: {}
