# Serves a run. With `device: gpu`, the models' replicas bring up the GPU group.
# Set the image to your build of cluster/Dockerfile, and create the Secret `justirec`: see docs/clusters.md.
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: justirec-serve
spec:
  serveConfigV2: |
    http_options:
      host: 0.0.0.0
      port: 8000
    logging_config:
      enable_access_log: false
    applications:
      - name: justirec
        import_path: justirec.service:app
        route_prefix: /
        args:
          run: s3://BUCKET/run
          # The most replicas of each model.
          workers: 4
          device: cpu
  rayClusterConfig:
    rayVersion: "2.61.0"
    # Needs KubeRay 1.5.1 or later, which makes a random token in a Secret named after the cluster.
    authOptions:
      mode: token
    enableInTreeAutoscaling: true
    autoscalerOptions:
      version: v2
      idleTimeoutSeconds: 120
    headGroupSpec:
      rayStartParams:
        num-cpus: "0"
        disable-usage-stats: "true"
      template:
        spec:
          containers:
            - name: ray
              image: &image justirec:0.4.0
              envFrom: &secrets
                - secretRef: {name: justirec}
              ports:
                - {name: gcs, containerPort: 6379}
                - {name: dashboard, containerPort: 8265}
                - {name: serve, containerPort: 8000}
              resources:
                limits: {cpu: "4", memory: 16Gi}
    workerGroupSpecs:
      - groupName: cpu
        replicas: 1
        minReplicas: 1
        maxReplicas: 4
        rayStartParams: {}
        template:
          spec:
            containers:
              - name: ray
                image: *image
                envFrom: *secrets
                resources:
                  limits: {cpu: "16", memory: 64Gi}
      - groupName: gpu
        replicas: 0
        minReplicas: 0
        maxReplicas: 4
        rayStartParams: {}
        template:
          spec:
            tolerations:
              - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
            containers:
              - name: ray
                image: *image
                envFrom: *secrets
                resources:
                  limits: {cpu: "8", memory: 32Gi, nvidia.com/gpu: "1"}
