# From the repository's root: docker build -f cluster/Dockerfile -t justirec:0.4.0 .
# PyPI's torch brings its own CUDA libraries, so this one image serves CPU and GPU nodes.
FROM python:3.14-slim

# KubeRay's probes call wget. The VM launcher reaches workers with ssh and rsync, and AWS with boto3.
RUN apt-get update \
    && apt-get install -y --no-install-recommends openssh-client rsync wget \
    && rm -rf /var/lib/apt/lists/*

RUN --mount=target=/source,rw \
    pip install --no-cache-dir --constraint /source/constraints.txt /source boto3 cryptography

# Docker would make the folder for the launcher's token as root.
RUN useradd --create-home --uid 1000 ray && install -d -o ray /home/ray/.ray
USER 1000
WORKDIR /home/ray
# The VM launcher mounts its token under the image's HOME. GKE mounts its driver's libraries at that path.
ENV HOME=/home/ray NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
ENV RAY_USAGE_STATS_ENABLED=0 RAY_USAGE_STATS_REPORT_URL=disabled
# Serve replaces a dead proxy after three failed checks, which are otherwise 10 seconds apart.
ENV RAY_SERVE_PROXY_HEALTH_CHECK_PERIOD_S=0.5
CMD ["justirec", "--help"]
