"""What can be checked of the image and the compose file without a container engine."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
import yaml
from serving import SMALL, program

from ccgserve.settings import Settings

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "Dockerfile").read_text()


def instructions(name, *stages):
    """The arguments of each such instruction in these stages."""
    bodies = dict(re.findall(r"^FROM \S+ AS (\S+)\n(.*?)(?=^FROM|\Z)", DOCKERFILE, re.MULTILINE | re.DOTALL))
    return [found for stage in stages for found in re.findall(rf"^{name} (.*)", bodies[stage], re.MULTILINE)]


def health_check():
    (check,) = instructions("HEALTHCHECK", "runtime")
    return json.loads(check.partition("CMD")[2])


@pytest.mark.parametrize(
    ("profile", "parsers"), [([], {"parser"}), (["--profile", "gpu"], {"parser", "parser-gpu"})]
)
def test_compose_accepts_the_file_and_its_parts_agree(profile, parsers):
    command = [program("docker-compose"), *profile, "config", "--format", "json"]
    services = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)[
        "services"
    ]
    assert services.keys() == parsers | {"prometheus", "grafana"}
    for service in services.values():
        assert {port["host_ip"] for port in service["ports"]} == {"127.0.0.1"}
        assert all(Path(v["source"]).is_dir() for v in service.get("volumes", []) if v["type"] == "bind")
    (job,) = yaml.safe_load((ROOT / "service/deploy/prometheus/prometheus.yml").read_text())["scrape_configs"]
    for name in parsers:
        stages = "runtime", services[name]["build"]["target"]
        variables = [*services[name]["environment"], *instructions("ENV", *stages)]
        settings = {name.lower() for name in re.findall(r"CCGSERVE_(\w+)", " ".join(variables))}
        assert settings <= Settings.model_fields.keys()
        assert (
            f"{name}:8000" in job["static_configs"][0]["targets"] or name in job["dns_sd_configs"][0]["names"]
        )


def test_the_cuda_image_installs_the_pytorch_that_is_tested():
    tested, installed = (
        re.findall(r"torch==\S+", (ROOT / path).read_text())
        for path in (".ci/run", "service/deploy/install.sh")
    )
    assert installed and installed == tested


def test_the_health_check_passes_only_with_a_ready_server(client):
    def check(port):
        environment = {**os.environ, "CCGSERVE_PORT": str(port)}
        return subprocess.run([sys.executable, *health_check()[1:]], env=environment, capture_output=True)

    assert check(client.base_url.port).returncode == 0
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        stopped = check(deaf.getsockname()[1])
    assert (stopped.returncode, stopped.stderr.count(b"\n")) == (1, 1)


@pytest.mark.skipif(
    "CCGPARSE_TEST_IMAGE" not in os.environ, reason="set CCGPARSE_TEST_IMAGE: it installs packages"
)
def test_the_cpu_images_steps_give_a_server_that_needs_no_compiling(tmp_path):
    def relocated(text):
        return re.sub(r"/(source|opt|var)\b", rf"{tmp_path}/\1", text)

    for path in re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        (copy := tmp_path / "source" / path).parent.mkdir(parents=True, exist_ok=True)
        if (ROOT / path).is_dir():
            shutil.copytree(ROOT / path, copy, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / path, copy)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    for setting in instructions("ENV", "runtime", "cpu"):
        name, _, value = relocated(setting).partition("=")
        environment[name] = os.path.expandvars(value)
    for step in instructions("RUN", "install-cpu", "cpu"):
        subprocess.run(relocated(step), shell=True, cwd=tmp_path, env=environment, check=True)
    shutil.rmtree(tmp_path / "source")
    assert not [*tmp_path.glob("opt/ccgparse/lib/*/site-packages/torch")]
    cached = [*(tmp_path / "var/cache/ccgparse").rglob("*")]
    assert cached and all(path.stat().st_mode & 0o006 == 0o006 for path in cached)  # for any user id

    (entry_point,) = map(json.loads, instructions("ENTRYPOINT", "runtime"))
    command = [*entry_point, "--host", "127.0.0.1", "--port", "0", "--workers", "1"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE) as server:
        try:
            starting, ready = (json.loads(server.stderr.readline())["message"] for _ in range(2))
            assert ready.startswith("ready on")
            url = httpx.URL(starting.split()[-1])
            subprocess.run(health_check(), env=environment | {"CCGSERVE_PORT": str(url.port)}, check=True)
            reply = httpx.post(url.join("/v1/parse"), json=SMALL, trust_env=False)
            assert reply.json()["sentences"][0]["words"] == ["Owls", "hunt", "."]
        finally:
            server.terminate()
            server.communicate()
    assert server.returncode == 0
