import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest


class Loopback:
    """A real scheduler and worker processes, in a folder of their own."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.start("dask_scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        self.address = wait_for(self._address)

    def _address(self):
        file = self.folder / "scheduler.json"
        return file.exists() and file.read_text().endswith("}") and json.loads(file.read_text())["address"]

    def start(self, program, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.{program}", "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", *arguments]
        environment = {**os.environ, "DEMUR_CACHE": str(self.folder / "cache"), "OMP_NUM_THREADS": "1"}
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=environment, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def add_workers(self, count):
        """The process of each worker, by its address."""
        from distributed import Client

        with Client(self.address, set_as_default=False) as client:
            wanted = len(client.nthreads()) + count
            for _ in range(count):
                self.start("dask_worker", self.address, "--no-nanny", "--nthreads", "1")
            client.wait_for_workers(wanted, timeout=120)
            processes = {process.pid: process for process in self.processes}
            return {address: processes[pid] for address, pid in client.run(os.getpid).items()}

    def tasks_done(self):
        """By each worker."""
        from distributed import Client

        with Client(self.address, set_as_default=False) as client:
            return client.run(lambda dask_worker: dask_worker.state.executed_count)


def wait_for(found):
    for _ in range(1200):
        if result := found():
            return result
        time.sleep(0.1)
    raise TimeoutError


@contextmanager
def loopback(folder):
    cluster = Loopback(folder)
    try:
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with loopback(tmp_path_factory.mktemp("cluster")) as running:
        running.add_workers(2)
        yield running


@pytest.fixture
def bare_cluster(tmp_path_factory):
    with loopback(tmp_path_factory.mktemp("cluster")) as running:
        yield running
