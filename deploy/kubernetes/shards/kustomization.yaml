# Put your search in shards.yaml, then: kubectl apply -k deploy/kubernetes/shards
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - volume.yaml
  - files.yaml
  - shards.yaml
  - merge.yaml

images:
  - name: dragnet
    newName: dragnet # where you pushed the image
    newTag: local

# The number of shards is written once, as `completions`.
replacements:
  - source: { kind: Job, name: dragnet-shards, fieldPath: spec.completions }
    targets:
      - select: { kind: Job, name: dragnet-shards }
        fieldPaths: ["spec.template.spec.containers.0.env.[name=SHARDS].value"]
      - select: { kind: Job, name: dragnet-merge }
        fieldPaths: ["spec.template.spec.initContainers.0.env.[name=SHARDS].value"]
