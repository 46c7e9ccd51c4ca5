"""How long `refresh` takes when nothing has changed, against a first run and a bare Python.

python benchmarks/refresh.py [ROWS] [REPORTS]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

REPEATS = 5
COLUMNS = 8


def seconds(*arguments: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main(rows: int = 5_000, reports: int = 1) -> None:
    rng = np.random.default_rng(0)
    cells = rng.normal(0, 4, (4, COLUMNS))[rng.integers(4, size=rows)]
    header = ",".join(f"x{column}" for column in range(COLUMNS))
    with tempfile.TemporaryDirectory() as folder:
        table, config = Path(folder, "table.csv"), Path(folder, "reports.toml")
        np.savetxt(table, rng.normal(cells), "%.3f", ",", header=header, comments="")
        config.write_text(
            "".join(f'[reports.r{n}]\nsource = "table.csv"\n' for n in range(reports))
        )
        first = seconds("-m", "report", "refresh", config)
        unchanged = min(seconds("-m", "report", "refresh", config) for _ in range(REPEATS))
    bare = min(seconds("-c", "pass") for _ in range(REPEATS))
    print(f"{reports} x {rows:,} rows: first run {first:.1f} s, unchanged {unchanged:.2f} s")
    print(
        f"Unchanged is {unchanged / first:.1%} of the first, {unchanged / bare:.0f} x bare Python"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
