"""Two real Ray nodes on loopback, in a process of their own, for the corpus benchmark and tests."""

import os
import secrets
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ccgparse.corpus.ray_start import LOOPBACK_ENVIRONMENT, private_nodes

# By default Ray waits half a minute before it calls a node dead.
_HEALTH_CHECKS = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 1000}
# A token for this run alone, or Ray would leave one in the home folder.
RAY_ENVIRONMENT = LOOPBACK_ENVIRONMENT | {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}


class TwoNodes:
    """A context manager. Jobs join with `--ray` and its `address`, in its `environment`.

    `second_bits` is the second node's CCGPARSE_BITS, so that it can stand for another kind of processor.
    """

    def __init__(self, cores: int, second_bits: str = "") -> None:
        self.environment = os.environ | RAY_ENVIRONMENT
        self._process = subprocess.Popen(
            [sys.executable, "-m", "benchmarks.corpus_cluster", str(cores), second_bits],
            cwd=Path(__file__).parents[1],
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __enter__(self) -> "TwoNodes":
        self.address = self._answer()
        return self

    def __exit__(self, *error: object) -> None:
        self._process.communicate()

    def run_with_kill(self, command: list[str], output: Path, shards: int) -> int:
        """Run a job of that many shards, and SIGKILL the second node for good while both are writing.

        Returns the number of shards that were finished at that moment.
        """
        with subprocess.Popen([*command, "--ray", self.address], env=self.environment) as job:
            try:
                while job.poll() is None and not _is_midway(output, shards):
                    time.sleep(0.02)
                job.send_signal(signal.SIGSTOP)  # or a small job might end before the node does
                print("kill", file=self._process.stdin, flush=True)
                self._answer()
                finished = len(list(output.glob("shards/*")))
                job.send_signal(signal.SIGCONT)
                if job.wait():
                    raise subprocess.CalledProcessError(job.returncode, command)
            finally:
                job.kill()
        return finished

    def _answer(self) -> str:
        if answer := self._process.stdout.readline().strip():
            return answer
        raise RuntimeError("the Ray cluster's process ended")


def _is_midway(output: Path, shards: int) -> bool:
    share = len(list(output.glob("shards/*"))) / shards
    return share >= 0.6 or (share >= 0.3 and len(list(output.glob(".work/*.partial"))) >= 2)


def main() -> None:
    cores = int(sys.argv[1])
    with private_nodes(), tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as scratch:
        from ray.cluster_utils import Cluster

        # Cluster writes its address to Ray's default folder, whatever `temp_dir` is, and does not make it.
        os.environ["RAY_TMPDIR"] = scratch
        Path(scratch, "ray").mkdir()
        cluster = Cluster()
        try:
            node = {"node_ip_address": "127.0.0.1", "include_dashboard": False, "temp_dir": scratch}
            cluster.add_node(num_cpus=max(1, cores - cores // 2), _system_config=_HEALTH_CHECKS, **node)
            os.environ.update({"CCGPARSE_BITS": sys.argv[2]} if sys.argv[2] else {})
            second = cluster.add_node(num_cpus=max(1, cores // 2), **node)
            print(cluster.address, flush=True)
            for _ in sys.stdin:
                cluster.remove_node(second, allow_graceful=False)
                print("killed", flush=True)
        finally:
            cluster.shutdown()


if __name__ == "__main__":
    main()
