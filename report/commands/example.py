"""`cluster-report example`: the lecture's tables, each run as any other table would be."""

from importlib.resources import files
from pathlib import Path

from report.cli import EXAMPLES
from report.commands.run import write_report
from report.config import make_settings, read_toml
from report.writing import start_workers


def example(name: str, output: Path, **options: str) -> int:
    data = Path(str(files("report.data")))
    with start_workers(make_settings(options)) as workers:
        for each in EXAMPLES if name == "all" else (name,):
            settings = make_settings(read_toml(data / f"{each}.toml") | options)
            write_report(str(next(data.glob(f"{each}.?sv"))), output / each, settings, workers)
    return 0
