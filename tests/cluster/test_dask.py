"""tsdb-dask against a real scheduler and two workers on loopback. Run it with the Python that has Dask."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
import unittest
from contextlib import closing
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TSDB_BUILD", SOURCE / "build")).resolve()
RANKS = 12
EVENT_VIEWS = {"kernel_ops", "gpu_gaps", "interval_details", "launch_details", "layer_contents"}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def views_of(path):
    with closing(sqlite3.connect(path)) as db:
        names = {name for (name,) in db.execute("SELECT name FROM _views WHERE name NOT GLOB '_*'")} - EVENT_VIEWS
        return {name: db.execute(f"SELECT * FROM {name}").fetchall() for name in names}


class Cluster(unittest.TestCase):
    def setUp(self):
        os.chdir(self.enterContext(tempfile.TemporaryDirectory()))
        subprocess.run([sys.executable, SOURCE / "bench/make-job", "job", "--ranks", str(RANKS)], check=True)
        for trace in Path("job").iterdir():
            os.utime(trace, (time.time() - 60,) * 2)

    def start(self, program, *words):
        command = [sys.executable, "-m", f"distributed.cli.{program}", "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json", *words]
        process = self.enterContext(subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True))
        self.addCleanup(process.kill)
        return process

    def dask(self, *words):
        return subprocess.run([BUILD / "tsdb-dask", *words], capture_output=True, text=True, timeout=300)

    def assert_same_as_plain_import(self):
        subprocess.run([BUILD / "tsdb", "import", "--db=plain.db", "--run=r", "job"], check=True, capture_output=True)
        views = views_of("job.db")
        self.assertEqual(len(views["rank_summary"]), RANKS)
        self.assertEqual(views, views_of("plain.db"))

    def test_a_killed_worker_loses_nothing(self):
        self.start("dask_scheduler", "--port", "0")
        wait_for(lambda: Path("scheduler.json").exists() and Path("scheduler.json").read_text().endswith("}"))
        address = json.loads(Path("scheduler.json").read_text())["address"]
        workers = [self.start("dask_worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        # The first worker hangs in its second import, and the other waits for that.
        Path("tsdb").write_text(
            f"""#!/bin/sh
            if [ "$1" = import ] && [ $PPID = {workers[0].pid} ]; then
                [ -e {Path.cwd()}/first ] && touch {Path.cwd()}/stuck && sleep 300
                touch {Path.cwd()}/first
            elif [ "$1" = import ]; then
                sleep 0.5
            fi
            exec {BUILD}/tsdb "$@"
            """
        )
        Path("tsdb").chmod(0o755)
        command = [BUILD / "tsdb-dask", "import", "--scheduler", address, "--tsdb=tsdb", "--db=job.db", "--run=r"]
        with subprocess.Popen([*command, "--keep=kept", "job"], stdout=subprocess.PIPE, text=True) as importing:
            self.addCleanup(importing.kill)
            wait_for(Path("stuck").exists)
            os.killpg(workers[0].pid, signal.SIGKILL)
            self.assertEqual(importing.communicate(timeout=300)[0], f"{RANKS} imported, 0 already there, 0 failed\n")
        self.assertEqual(importing.returncode, 0)
        self.assert_same_as_plain_import()
        self.assertEqual([path.suffix for path in Path("kept").iterdir()], [".db"] * RANKS)

        sql = "SELECT kernel_name, count(*) AS n, max(duration_ns) AS longest FROM launches GROUP BY 1"
        reduce = "SELECT kernel_name, sum(n), max(longest) FROM rows GROUP BY 1"
        answer = self.dask("query", "--scheduler", address, sql, "kept", "--reduce", reduce, "--format=csv")
        self.assertEqual(answer.stdout.splitlines()[1:], ["ncclKernel_AllReduce,60,600000", "sgemm,1200,100000"])
        answer = self.dask(
            "query",
            "--scheduler",
            address,
            "SELECT 1 AS n WHERE 0",
            "kept",
            "job/rank0.json",
            "--reduce",
            "SELECT count(n) AS n FROM rows",
            "--format=json",
        )
        self.assertEqual((answer.returncode, json.loads(answer.stdout)), (1, [{"n": 0}]))
        self.assertRegex(answer.stderr, "failed, and is left out: .*rank0.json")

    def test_a_second_try_does_only_what_failed(self):
        Path("job/README").write_text("Notes on the job.\n")
        last = Path(f"job/rank{RANKS - 1}.json")
        whole = last.read_text()
        last.write_text(whole[:1000])
        first = self.dask("import", "--db=job.db", "--run=r", "job")
        self.assertEqual((first.returncode, first.stdout), (1, f"{RANKS - 1} imported, 0 already there, 1 failed\n"))
        self.assertRegex(first.stderr, rf"(?s)skipped .*README.*{last.name}.*cut off.*13 of 13 done")
        last.write_text(whole)
        second = self.dask("import", "--db=job.db", "--run=r", "job")
        self.assertEqual((second.returncode, second.stdout), (0, f"1 imported, {RANKS - 1} already there, 0 failed\n"))
        self.assert_same_as_plain_import()


if __name__ == "__main__":
    unittest.main()
