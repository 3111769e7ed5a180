# Each predictor pod takes one GPU. docs/kubernetes.md says how three share a card, and how to upgrade with no gap.
predictors:
  device: cuda
  replicas: 1
  args: [--gpu-memory-mb=2048]
  resources:
    requests: {cpu: "2", memory: 2Gi}
    limits: {memory: 4Gi, nvidia.com/gpu: 1}
  tolerations:
    - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
  autoscaling:
    maxReplicas: 4
    cpuPercent: 50  # Python fills one of the two cores before the GPU is full
    queueRows: 64

orchestrator:
  replicas: 4
  resources:
    requests: {cpu: "1"}
  autoscaling:
    maxReplicas: 24
