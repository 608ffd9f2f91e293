apiVersion: v1
kind: Service
metadata:
  name: dragnet-coordinator
  labels: { app.kubernetes.io/name: dragnet, app.kubernetes.io/component: coordinator }
spec:
  selector: { app.kubernetes.io/name: dragnet, app.kubernetes.io/component: coordinator }
  # With a full disk the pod is not ready, and that is when users need it, to delete jobs.
  publishNotReadyAddresses: true
  ports:
    - { name: tls-grpc, port: 7411, targetPort: grpc }
    - { name: https, port: 7412, targetPort: https }
---
# A StatefulSet never runs two pods on one volume, as a Deployment may.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: dragnet-coordinator
  labels: { app.kubernetes.io/name: dragnet, app.kubernetes.io/component: coordinator }
spec:
  serviceName: dragnet-coordinator
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/name: dragnet, app.kubernetes.io/component: coordinator }
  template:
    metadata:
      labels: { app.kubernetes.io/name: dragnet, app.kubernetes.io/component: coordinator }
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
        - name: coordinator
          image: dragnet
          args:
            - coordinator
            - --state=/state/dragnet # the volume's own root belongs to root
            - --keys=/keys/keys.json
            - --listen=0.0.0.0:7411
            - --advertise=dragnet-coordinator:7411
            - --http=0.0.0.0:7412
          env: # for `kubectl exec ... -- dragnet SEARCH`
            - { name: DRAGNET_ACCESS, value: /access/client/client.access }
            - { name: DRAGNET_COORDINATOR, value: "127.0.0.1:7411" }
          ports:
            - { name: grpc, containerPort: 7411 }
            - { name: https, containerPort: 7412 }
          # The kubelet's gRPC probe cannot speak TLS. Loading a large state may take minutes.
          startupProbe:
            httpGet: { path: /healthz, port: https, scheme: HTTPS }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /healthz, port: https, scheme: HTTPS }
            timeoutSeconds: 5
            failureThreshold: 6
          # Not /healthz: a restart does not cure a full disk.
          livenessProbe:
            tcpSocket: { port: grpc }
            periodSeconds: 20
            timeoutSeconds: 5
          resources:
            requests: { cpu: 500m, memory: 512Mi }
          volumeMounts:
            - { name: state, mountPath: /state }
            - { name: keys, mountPath: /keys, readOnly: true }
            - { name: access, mountPath: /access/client, readOnly: true }
            - { name: tmp, mountPath: /tmp }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
      volumes:
        - name: keys
          secret: { secretName: dragnet-keys, defaultMode: 0440 }
        - name: access
          secret: { secretName: dragnet-client-access, defaultMode: 0440 }
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 10Gi }
