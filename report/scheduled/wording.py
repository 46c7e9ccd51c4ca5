"""The templates of the index page and of the schedulers' files."""

import json
import shlex

import jinja2


def render(name: str, /, **context: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("report.templates", "scheduled"),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        shell=shlex.quote, yaml=lambda text: json.dumps(text, ensure_ascii=False)
    )
    return environment.get_template(name).render(context)
