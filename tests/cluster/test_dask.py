"""tsdb-dask against a real scheduler and two workers on loopback. Run it with the Python that has Dask."""

import json
import multiprocessing
import os
import runpy
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
import unittest
from contextlib import ExitStack, closing
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TSDB_BUILD", SOURCE / "build")).resolve()
RANKS = 12
EVENT_VIEWS = {"kernel_ops", "gpu_gaps", "interval_details", "launch_details", "layer_contents"}

# Loading Dask is most of a short command's time, so commands are forked from a process that has it loaded.
FORKING = multiprocessing.get_context("forkserver")
FORKING.set_forkserver_preload(["distributed"])


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def views_of(path):
    with closing(sqlite3.connect(path)) as db:
        names = {name for (name,) in db.execute("SELECT name FROM _views WHERE name NOT GLOB '_*'")} - EVENT_VIEWS
        return {name: db.execute(f"SELECT * FROM {name}").fetchall() for name in names}


def start(stack, program, *words):
    command = [sys.executable, "-m", f"distributed.cli.{program}", "--host", "127.0.0.1", "--no-dashboard"]
    command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json", *words]
    process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True))
    stack.callback(process.kill)
    return process


def start_scheduler(stack):
    start(stack, "dask_scheduler", "--port", "0")
    wait_for(lambda: Path("scheduler.json").exists() and Path("scheduler.json").read_text().endswith("}"))
    return json.loads(Path("scheduler.json").read_text())["address"]


class Cluster(unittest.TestCase):
    def setUp(self):
        os.chdir(self.enterContext(tempfile.TemporaryDirectory()))
        subprocess.run([sys.executable, SOURCE / "bench/make-job", "job", "--ranks", str(RANKS)], check=True)

    def dask(self, *words):
        return subprocess.run([BUILD / "tsdb-dask", *words], capture_output=True, text=True, timeout=300)

    def assert_same_as_plain_import(self):
        subprocess.run([BUILD / "tsdb", "import", "--db=plain.db", "--run=r", "job"], check=True, capture_output=True)
        views = views_of("job.db")
        self.assertEqual(len(views["rank_summary"]), RANKS)
        self.assertEqual(views, views_of("plain.db"))

    def test_a_killed_worker_loses_nothing(self):
        stack = self.enterContext(ExitStack())
        address = start_scheduler(stack)
        workers = [start(stack, "dask_worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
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


def tsdb(*words):
    return subprocess.run([BUILD / "tsdb", *words], check=True, capture_output=True, text=True).stdout


def select(db, sql):
    with closing(sqlite3.connect(db)) as connection, connection:
        return connection.execute(sql).fetchall()


def write_capture(path, rank, duration_us):
    """With a date long past, as mv and rsync -a leave it."""
    event = {"ph": "X", "cat": "kernel", "name": "exchange", "pid": 0, "tid": 7, "ts": 0, "dur": duration_us}
    header = {} if rank is None else {"distributedInfo": {"rank": rank}}
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(json.dumps({**header, "traceEvents": [event]}))
    os.utime(path, (1e9, 1e9))


def write_job(duration_us, folder="job", ranks=(0, 1, 2)):
    for rank in ranks:
        write_capture(f"{folder}/rank{rank}.json", rank, duration_us)


def durations(db="job.db"):
    """For each repeat, what each of its layers says, in the order of their files."""
    repeats = {}
    for repeat, length in select(db, "SELECT repeat, end_ns - start_ns FROM layers ORDER BY source_path"):
        repeats.setdefault(repeat, []).append(length // 1000)
    return repeats


def tags(db="job.db"):
    return select(db, "SELECT key, value, count(*) FROM tags GROUP BY 1, 2")


def run_script(command, folder):
    os.chdir(folder)
    sys.argv, sys.stdout, sys.stderr = command, open("out", "w"), open("err", "w")
    runpy.run_path(command[0], run_name="__main__")


class OnOneCluster(unittest.TestCase):
    """These share a cluster, since starting one takes longer than they do."""

    @classmethod
    def setUpClass(cls):
        stack = cls.enterClassContext(ExitStack())
        os.chdir(stack.enter_context(tempfile.TemporaryDirectory()))
        cls.address = start_scheduler(stack)
        start(stack, "dask_worker", "--nthreads", "2", "--no-nanny")

    def setUp(self):
        os.chdir(self.enterContext(tempfile.TemporaryDirectory()))
        write_job(10)
        self.wrap_tsdb()

    def wrap_tsdb(self, first=""):
        log = Path("calls").absolute()
        Path("tsdb").write_text(f'#!/bin/sh\necho "$*" >>{log}\n{first}\nexec {BUILD}/tsdb "$@"\n')
        Path("tsdb").chmod(0o755)

    def dask(self, *words):
        Path("calls").write_text("")
        command = [str(word) for word in [BUILD / "tsdb-dask", "--scheduler", self.address, "--tsdb=tsdb", *words]]
        process = FORKING.Process(target=run_script, args=[command, Path.cwd()], daemon=True)
        process.start()
        process.join(300)
        return subprocess.CompletedProcess(command, process.exitcode, Path("out").read_text(), Path("err").read_text())

    def assert_import(self, *words, imported=0, there=0, failed=0, read=None):
        """`read` is how many captures tsdb had to import; by default, those that landed."""
        done = self.dask("import", "--db=job.db", "--run=r", *words)
        expected = f"{imported} imported, {there} already there, {failed} failed\n"
        self.assertEqual((done.returncode, done.stdout), (min(failed, 1), expected), done.stderr)
        calls = Path("calls").read_text().splitlines()
        imports = [call for call in calls if call.startswith("import") and call.endswith((".json", ".gz"))]
        self.assertEqual(len(imports), imported if read is None else read)
        return done.stderr

    def test_content_decides_and_not_dates(self):
        subprocess.run(["gzip", "job/rank2.json"], check=True)
        self.assert_import("job", "--tag=a=1", "--tag=b=1", imported=3)
        Path("job/rank0.json").touch()
        self.assert_import("job", "--tag=b=2", there=3)
        self.assertEqual(tags(), [("a", "1", 3), ("b", "2", 3)])
        write_job(20, "new")
        subprocess.run(["gzip", "new/rank2.json"], check=True)
        Path("job").rename("old")
        Path("new").rename("job")
        self.assert_import("job", imported=3)
        self.assert_import("old", there=3, read=3)
        self.assertEqual(durations(), {1: [10] * 3, 2: [20] * 3})

    def test_a_rewritten_rank_is_refused_or_replaced(self):
        self.assert_import("job", "--tag=a=1", imported=3)
        write_job(20, ranks=[1])
        self.assertRegex(self.assert_import("job", there=2, failed=1), "rank1.json was rewritten.*--replace.*--repeat")
        self.assert_import("job/rank1.json", failed=1)
        self.assertEqual(durations(), {1: [10] * 3})
        self.assert_import("job", "--replace", imported=1, there=2)
        self.assertEqual((durations(), tags()), ({1: [10, 20, 10]}, [("a", "1", 3)]))
        write_job(30, ranks=[1])
        self.assert_import("job/rank1.json", "--repeat=2", imported=1)
        write_job(40, ranks=[1])
        self.assert_import("job", there=2, failed=1)
        write_job(20, ranks=[1])
        self.assert_import("job", "--replace", imported=1, there=2)
        self.assertEqual(durations(), {1: [10, 20, 10], 2: [20]})

    def test_a_rewritten_job_is_a_new_repeat_over_several_tries(self):
        tsdb("import", "--db=job.db", "--run=r", "--summary", "job")
        write_job(20)
        self.assert_import("job", "--repeat=1", failed=3)
        for rank in (1, 2, 3):
            Path(f"job/rank{rank}.json").write_text('{"traceEvents": [{"ph"')
        self.assert_import(*sorted(Path("job").iterdir()), imported=1, failed=3, read=4)
        write_job(20, ranks=range(4))
        self.assert_import("job/rank1.json", imported=1)
        self.assert_import("job", imported=2, there=2)
        self.assertEqual(durations(), {1: [10] * 3, 2: [20] * 4})

    def test_captures_with_no_rank_are_one_job(self):
        write_capture("runs/a.json", None, 1)
        write_capture("runs/b.json", None, 2)
        tsdb("import", "--db=job.db", "--run=r", "--summary", "runs")
        write_capture("runs/a.json", None, 3)
        self.assert_import("runs", there=1, failed=1)
        write_capture("runs/b.json", None, 4)
        self.assert_import("runs/a.json", imported=1)
        self.assert_import("runs", imported=1, there=1)
        self.assertEqual(durations(), {1: [1], 2: [2], 3: [3], 4: [4]})

    def test_a_stale_layer_is_not_passed_over(self):
        tsdb("import", "--db=job.db", "--run=r", "--summary", "job")
        stale = "(SELECT id AS layer_id FROM layers WHERE rank = 1)"
        self.wrap_tsdb(f"""[ "$1" = query ] && {{ sed 's/stale_layers/{stale}/' | {BUILD}/tsdb "$@"; exit; }}""")
        self.assert_import("job", imported=1, there=2)
        self.assertEqual(durations(), {1: [10] * 3})

    def test_a_kept_session_gets_todays_tags_and_content(self):
        self.assert_import("job", "--keep=kept", "--tag=old=1", imported=3)
        write_job(20, ranks=[1])
        self.assert_import("job", "--keep=kept", "--tag=new=2", "--db=new.db", imported=3, read=1)
        self.assertEqual((durations("new.db"), tags("new.db")), ({1: [10, 20, 10]}, [("new", "2", 3)]))
        shutil.rmtree("kept")
        self.assert_import("job", "--keep=kept", "--db=new.db", there=3, read=3)
        self.assertEqual(len(list(Path("kept").iterdir())), 3)

    def test_a_kept_session_needs_the_same_options_and_version(self):
        trace = json.loads(Path("job/rank0.json").read_text())
        trace["traceEvents"].append({"ph": "X", "name": "ProfilerStep#1", "pid": 1, "tid": 1, "ts": 0, "dur": 10})
        Path("job/rank0.json").write_text(json.dumps(trace))
        words = ["job/rank0.json", "--keep=kept"]
        options = ["--run=r", "--repeat=4", "--salvage", "--communication=exchange", "--step-pattern=Profiler*"]
        for place, option in enumerate(options):
            words.append(option)
            self.assert_import(*words, f"--db={place}.db", imported=1)
        sql = "SELECT repeat, json_extract(import_options, '$.communication') FROM layers"
        self.assertEqual(select("3.db", sql), [(4, "exchange")])
        self.assertEqual(
            select("4.db", "SELECT json_extract(import_options, '$.step_pattern') FROM layers"), [("Profiler*",)]
        )
        self.wrap_tsdb('[ "$1" = --version ] && echo tsdb 99 && exit')
        self.assert_import(*words, imported=1)

    def query(self, sql, *words):
        if not Path("job.db").exists():
            tsdb("import", "--db=job.db", "job")
        done = self.dask("query", sql, "job.db", "--format=csv", *words)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_values_keep_their_types(self):
        values = ["CAST(7 AS REAL)", "2", "9007199254740993", "-9223372036854775808", "1e300", "0.1 + 0.2", "9e999"]
        values += ["-9e999", "'007'", "'i7;--'", "''", "x'00ff'", "NULL"]
        sql = "WITH unused AS (SELECT 1) " + " UNION ALL ".join(f"SELECT {value} AS v" for value in values) + "; -- end"
        answer = self.query(sql, "--reduce=SELECT typeof(v), quote(v) FROM rows")
        expected = " UNION ALL ".join(f"SELECT typeof({value}), quote({value})" for value in values)
        self.assertEqual(
            answer.splitlines()[1:], tsdb("query", "--db=job.db", "--format=csv", expected).splitlines()[1:]
        )
        self.assertEqual(self.query("SELECT 7.0 AS a, 2.0 AS b", "--reduce=SELECT a / b AS c FROM rows"), "c\n3.5\n")

    def test_columns_may_share_a_name(self):
        sql = "SELECT 1 AS a, 2 AS a, 3 AS A, 4 AS session_path, -rank, NAME FROM layers ORDER BY rank DESC"
        heading, row, *_ = self.query(sql, "--reduce=SELECT * FROM rows").splitlines()
        self.assertEqual(heading.lower(), "a,a:1,a:2,session_path:1,'-rank,name,session_path")
        self.assertEqual(row, f"1,2,3,4,-2,rank2,{Path.cwd()}/job.db")
        for each, style in [(sql, "json"), (f"{sql} LIMIT 0", "csv"), ("PRAGMA table_info(tags)", "json")]:
            plain = tsdb("query", "--db=job.db", f"--format={style}", each)
            self.assertEqual(self.query(each, f"--format={style}"), plain)


if __name__ == "__main__":
    unittest.main()
