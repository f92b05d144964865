# For Ray's cluster launcher, on AWS: see docs/clusters.md. Set the image to your build of cluster/Dockerfile.
cluster_name: justirec
max_workers: 20
idle_timeout_minutes: 2

provider:
  type: aws
  region: us-east-1
  cache_stopped_nodes: false

auth:
  ssh_user: ubuntu

docker:
  image: justirec:0.4.0
  container_name: justirec
  run_options:
    - --env RAY_AUTH_MODE=token
    - --env RAY_AUTH_TOKEN_PATH=/ray/auth_token
    - --env RAY_USAGE_STATS_ENABLED=0
    - --ulimit nofile=65536:65536

# From `ray get-auth-token --generate`. A file, so that no command line holds it.
file_mounts:
  /ray/auth_token: ~/.ray/auth_token

head_node_type: head
available_node_types:
  head:
    resources: {CPU: 0}
    node_config:
      InstanceType: m6i.xlarge
      # A role that may read and write your bucket and, for the head, start instances.
      IamInstanceProfile: {Name: justirec-head}
      BlockDeviceMappings: &disk
        - {DeviceName: /dev/sda1, Ebs: {VolumeSize: 200}}
  cpu:
    min_workers: 1
    max_workers: 16
    resources: {CPU: 16}
    node_config:
      InstanceType: m6i.4xlarge
      IamInstanceProfile: {Name: justirec-worker}
      BlockDeviceMappings: *disk
  gpu:
    min_workers: 0
    max_workers: 4
    resources: {CPU: 8, GPU: 1}
    node_config:
      InstanceType: g6.2xlarge
      IamInstanceProfile: {Name: justirec-worker}
      BlockDeviceMappings: *disk

# The image has everything.
setup_commands: []
head_setup_commands: []
worker_setup_commands: []
