"""Against local processes, and a real PostgreSQL and Dask that are started here, on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
import sqlalchemy

from report.scheduled import spreading
from tests.analyses.track.support import customers
from tests.report.scheduled.support import SHOP, SIZES

INITDB = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default="")
PASSWORD = "s3cr@t/pass"
OTHERS = '[reports.broken]\nsource = "missing.csv"\n'


@pytest.fixture
def postgres():
    """The port of a server whose user `shop` has `PASSWORD`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(INITDB).resolve().with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--username=shop", "--pwfile=password", "--auth=scram-sha-256", "--no-sync")
        run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -F")
        try:
            yield port
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@pytest.mark.skipif(not INITDB, reason="PostgreSQL is not installed")
def test_postgresql(site, postgres, monkeypatch, capsys):
    url = sqlalchemy.URL.create(
        "postgresql+pg8000", "shop", PASSWORD, "127.0.0.1", postgres, "postgres"
    )
    engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
    customers(SIZES | {"D": 12}, 1)[0].to_sql("customers", engine, index=False)
    source = f"postgresql+pg8000://shop:${{SHOP_PASSWORD}}@127.0.0.1:{postgres}/postgres"
    site.configure('query = "select * from customers"', SHOP.replace("shop.csv", source))

    monkeypatch.setenv("SHOP_PASSWORD", PASSWORD)
    assert (site.refresh(), site.refresh(), site.latest()) == (0, 0, 2)
    assert [event["kind"] for event in site.results()["changes"]["events"]] == ["new"]
    monkeypatch.setenv("SHOP_PASSWORD", "wrong-" + PASSWORD)
    assert (site.refresh(), site.latest()) == (2, 2)
    written = b"".join(path.read_bytes() for path in site.folder.rglob("*") if path.is_file())
    assert "s3cr" not in str(capsys.readouterr()) + str(written)


def check_spread(site, **options):
    site.configure(OTHERS)
    site.export(1)
    assert site.refresh(**options) == 2
    assert site.latest() == 2
    assert site.results()["changes"]["quiet"]


def test_a_dask_scheduler_with_two_workers(site):
    from distributed import LocalCluster

    quiet = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **quiet) as cluster:
        check_spread(site, scheduler=cluster.scheduler_address)
        assert cluster.scheduler.n_tasks >= 2


def test_local_processes(site):
    check_spread(site, jobs=2)


def test_a_process_that_dies_fails_only_its_own_report(site, monkeypatch, capsys):
    @contextmanager
    def pool(scheduler, processes, jobs):
        def submit(work, job, *arguments):
            future = Future()
            if jobs > 1 or job.name == "broken":
                future.set_exception(RuntimeError("a process died"))
            else:
                future.set_result(work(job, *arguments))
            return future

        yield SimpleNamespace(submit=submit)

    monkeypatch.setattr(spreading, "_executor", pool)
    site.configure('[reports.broken]\nsource = "shop.csv"')
    site.export(1)
    assert (site.refresh(jobs=2), site.latest()) == (1, 2)
    assert "broken  failed     Its process died" in capsys.readouterr().err


def test_without_dask_the_extra_is_named(site, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ValueError, match=r"cluster-report\[dask\]"):
        site.refresh(force=True, scheduler="tcp://127.0.0.1:0")
