import os

import pytest

from ccgparse.base import hardware
from ccgparse.base.errors import InputError


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu.max": "10000 100000"}, 1),
        ({"cpu.max": "6400000 100000"}, 8),
        ({"pod/cpu.max": "200000 100000", "pod/app/cpu.max": "max 100000"}, 2),
        ({"cpu/cpu.cfs_quota_us": "400000", "cpu/cpu.cfs_period_us": "100000"}, 4),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
    ],
)
def test_cores_respect_affinity_and_quota(tmp_path, monkeypatch, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(8)), raising=False)
    for name, text in {**files, "membership": "0::/pod/app"}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert hardware.usable_cores(tmp_path, tmp_path / "membership") == cores


def test_devices_without_a_driver(monkeypatch):
    monkeypatch.setattr(hardware, "_has_nvidia_driver", lambda: False)
    assert hardware.cuda_device("auto") is hardware.cuda_device("cpu") is None
    with pytest.raises(hardware.DeviceError, match="no NVIDIA driver"):
        hardware.cuda_device("cuda:1")
    with pytest.raises(InputError, match="unknown device 'gpu'"):
        hardware.cuda_device("gpu")


def test_devices_with_a_driver(monkeypatch):
    monkeypatch.setattr(hardware, "_has_nvidia_driver", lambda: True)
    assert [hardware.cuda_device(name) for name in ("auto", "cpu", "cuda:1")] == ["cuda", None, "cuda:1"]
