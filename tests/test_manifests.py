"""The files in cluster/, against KubeRay's and Ray's schemas and our own command line."""

import gzip
import json
import os
import re
import shlex
import subprocess
import sys
from importlib.metadata import distribution, version
from pathlib import Path

import jsonschema
import pytest
import typer
import yaml

import justirec
from justirec.cli.configuration import parsed
from justirec.cli.main import app

CLUSTER = Path(__file__).parent.parent / "cluster"
KINDS = {"raycluster": None, "rayjob": "rayClusterSpec", "rayservice": "rayClusterConfig"}


def manifest(kind):
    return yaml.safe_load((CLUSTER / "kuberay" / f"{kind}.yaml").read_text())


def strict(schema):
    """Kubernetes drops a misspelled key without a word."""
    closed = {"additionalProperties": False} if "properties" in schema else {}
    inner = {key: strict(schema[key]) for key in ("items", "additionalProperties") if isinstance(schema.get(key), dict)}
    named = {"properties": {name: strict(one) for name, one in schema["properties"].items()}} if closed else {}
    return closed | schema | inner | named


@pytest.mark.parametrize("kind", KINDS)
def test_kuberay_knows_every_key(kind):
    if not (folder := os.environ.get("KUBERAY_SCHEMAS")):
        pytest.skip("needs KUBERAY_SCHEMAS, a folder with rayclusters.schema.json.gz and the like")
    schema = strict(json.loads(gzip.decompress(Path(folder, f"{kind}s.schema.json.gz").read_bytes())))
    jsonschema.validate(manifest(kind), schema)
    misspelled = json.loads(json.dumps(manifest(kind)).replace('"tolerations"', '"toleration"'))
    with pytest.raises(jsonschema.ValidationError, match="toleration"):
        jsonschema.validate(misspelled, schema)


@pytest.mark.parametrize("kind", KINDS)
def test_each_cluster_has_auth_our_versions_and_both_groups(kind):
    spec = manifest(kind)["spec"]
    spec = spec.get(KINDS[kind], spec)
    assert (spec["authOptions"]["mode"], spec["enableInTreeAutoscaling"]) == ("token", True)
    assert spec["rayVersion"] == version("ray")
    containers = [group["template"]["spec"]["containers"][0] for group in spec["workerGroupSpecs"]]
    assert {container["image"] for container in containers} == {f"justirec:{justirec.__version__}"}
    assert ["nvidia.com/gpu" in container["resources"]["limits"] for container in containers] == [False, True]


def test_the_jobs_entrypoint_parses():
    program, *arguments = shlex.split(manifest("rayjob")["spec"]["entrypoint"])
    options = parsed(typer.main.get_command(app), arguments).params
    assert (program, options["device"], options["classifier"]) == ("justirec", "gpu", "s3://BUCKET/bert")
    with pytest.raises(typer.TyperException, match="--devise"):
        parsed(typer.main.get_command(app), [*arguments, "--devise", "gpu"])


def test_the_serve_configs_load_in_rays_schema():
    # In a process of its own: Ray must not be imported here before a session.
    check = """
import json, sys
from ray.serve.schema import ServeDeploySchema
from justirec.service import Arguments
for config in json.load(sys.stdin):
    assert config.keys() <= ServeDeploySchema.model_fields.keys()
    (application,) = ServeDeploySchema(**config).applications
    print(application.import_path, Arguments(**application.args).run)
"""
    texts = (CLUSTER / "serve.yaml").read_text(), manifest("rayservice")["spec"]["serveConfigV2"]
    configs = json.dumps(list(map(yaml.safe_load, texts)))
    printed = subprocess.check_output([sys.executable, "-c", check], input=configs, text=True)
    assert printed.splitlines() == ["justirec.service:app s3://BUCKET/run"] * 2


def test_the_launcher_file_passes_rays_schema_and_names_the_image():
    config = yaml.safe_load((CLUSTER / "vm.yaml").read_text())
    jsonschema.validate(
        config, json.loads(distribution("ray").locate_file("ray/autoscaler/ray-schema.json").read_text())
    )
    dockerfile = (CLUSTER / "Dockerfile").read_text()
    # The launcher would otherwise mount its token under /root, where the head cannot read it to pass it on.
    assert "ENV HOME=/home/ray NVIDIA_VISIBLE_DEVICES=all" in dockerfile
    assert "ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64" in dockerfile, "where GKE mounts the driver"
    assert config["docker"]["image"] == re.search(r"-t (\S+)", dockerfile)[1] == f"justirec:{justirec.__version__}"


def test_the_launchers_nodes_get_a_driver_a_token_and_the_api_key():
    config = yaml.safe_load((CLUSTER / "vm.yaml").read_text())
    # With none, Ray takes an image whose driver is too old for torch.
    assert {kind["node_config"].get("ImageId") for kind in config["available_node_types"].values()} == {"AMI"}
    assert (config["auth_mode"], "--env RAY_AUTH_MODE=token" in config["docker"]["run_options"]) == ("token", True)
    ask = "import sys, ray.autoscaler.sdk as sdk; print(sdk.get_docker_host_mount_location(sys.argv[1]), end='')"
    on_host = subprocess.check_output([sys.executable, "-c", ask, config["cluster_name"]], text=True)
    (secrets,) = config["file_mounts"]
    assert f"--env-file {on_host}{secrets}" in config["docker"]["run_options"]
