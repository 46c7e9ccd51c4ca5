"""`cluster-report schedule`: print what makes cron, systemd or GitHub Actions run a refresh."""

import os
import re
import shlex
import sys
from pathlib import Path

from analyses.errors import InputError
from report.scheduled.plan import Plan, read_plan
from report.scheduled.wording import render

# As cron and as systemd write it. Off the hour, when shared schedulers are busiest.
TIMES = {
    "hour": ("17 * * * *", "*-*-* *:17:00"),
    "day": ("17 6 * * *", "*-*-* 06:17:00"),
    "week": ("17 6 * * 1", "Mon *-*-* 06:17:00"),
    "month": ("17 6 1 * *", "*-*-01 06:17:00"),
}


def schedule(config: Path, every: str = "day", target: str = "cron") -> int:
    plan = read_plan(config)
    if re.search(r"[\x00-\x1f]|\\%|\$\{\{", " ".join(map(str, (plan.config, *_outputs(plan))))):
        raise InputError("A scheduler cannot be given a path with a line break, \\% or ${{ in it.")
    facts = {"cron": _cron, "systemd": _systemd, "github": _github}[target](plan)
    cron, calendar = TIMES[every]
    variables = sorted({name for job in plan.jobs for name in job.variables})
    name = "cluster-report-" + re.sub(r"[^A-Za-z0-9_-]", "-", plan.config.stem)
    shared = {"name": name, "cron": cron, "calendar": calendar, "variables": variables}
    print(render(f"{target}.txt", **shared, **facts), end="")
    return 0


def _cron(plan: Plan) -> dict[str, object]:
    return {"command": shlex.join(_command(plan)), "secrets": str(plan.config.with_suffix(".env"))}


def _systemd(plan: Plan) -> dict[str, object]:
    program, *arguments = (re.sub(r'["\\]', r"\\\g<0>", word) for word in _command(plan))
    words = [program, *(word.replace("$", "$$") for word in arguments)]
    return _cron(plan) | {"command": " ".join(f'"{word}"' for word in words)}


def _github(plan: Plan) -> dict[str, object]:
    """Paths are those within the repository that holds the configuration."""
    config = plan.config.resolve()
    root = next((each for each in config.parents if (each / ".git").exists()), config.parent)
    kept = [*_outputs(plan), plan.index]
    if outside := next((path for path in kept if not path.is_relative_to(root)), None):
        raise InputError(f"A workflow can keep only what is inside {root}, and {outside} is not.")
    inside = [f"./{path.relative_to(root).as_posix()}" for path in (config, *kept)]
    return {"config": inside[0], "outputs": inside[1:]}


def _outputs(plan: Plan) -> list[Path]:
    return [job.output for job in plan.jobs]


def _command(plan: Plan) -> list[str]:
    """By absolute paths, since a scheduler has neither this shell's PATH nor its folder."""
    script = Path(sys.executable).with_name("cluster-report")
    program = [script] if script.exists() else [sys.executable, "-P", "-m", "report"]
    return [*map(os.fspath, program), "refresh", os.fspath(plan.config)]
