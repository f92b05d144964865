# For Ray's cluster launcher, on AWS: see docs/clusters.md. Set AMI, and the image to your build of cluster/Dockerfile.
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
    # Where the launcher keeps the host's copy of the mount below. The path has the cluster's name in it.
    - --env-file /tmp/ray_tmp_mount/justirec/secrets.env
    - --env RAY_USAGE_STATS_ENABLED=0
    - --ulimit nofile=65536:65536

# `ray up` sends your ~/.ray/auth_token to every node, and makes one if there is none.
auth_mode: token

# It holds JUSTIREC_API_KEY. A file, so that no command line does.
file_mounts:
  /secrets.env: ~/justirec.env

head_node_type: head
available_node_types:
  head:
    resources: {CPU: 0}
    node_config:
      InstanceType: m6i.xlarge
      # An Ubuntu image with Docker, NVIDIA's container toolkit and driver 580 or later, for torch's CUDA 13.
      # Ray's default is an Ubuntu 18.04 whose driver is too old.
      ImageId: &ami AMI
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
      ImageId: *ami
      IamInstanceProfile: {Name: justirec-worker}
      BlockDeviceMappings: *disk
  gpu:
    min_workers: 0
    max_workers: 4
    resources: {CPU: 8, GPU: 1}
    node_config:
      InstanceType: g6.2xlarge
      ImageId: *ami
      IamInstanceProfile: {Name: justirec-worker}
      BlockDeviceMappings: *disk

# The image has everything.
setup_commands: []
head_setup_commands: []
worker_setup_commands: []
