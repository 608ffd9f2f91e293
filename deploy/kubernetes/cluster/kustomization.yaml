# dragnet keys --state deploy/kubernetes/cluster/keys --advertise dragnet-coordinator:7411
# kubectl apply -k deploy/kubernetes/cluster
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - coordinator.yaml
  - workers.yaml

images:
  - name: dragnet
    newName: dragnet # where you pushed the image
    newTag: local

# Each name gains a hash of the contents, so new keys restart the pods that hold them.
secretGenerator:
  - name: dragnet-keys
    files: [keys/keys.json]
  - name: dragnet-worker-access
    files: [keys/worker.access]
  - name: dragnet-client-access
    files: [keys/client.access]
