import pytest

from analyses.errors import InputError
from report.cli import parse
from report.config import as_options, chosen_settings, make_settings


def test_options_toml_and_python_spell_the_same_settings(tmp_path):
    config = tmp_path / "settings.toml"
    config.write_text(
        'k = 3\ncolumns = ["a", 1976]\ntogether = [["x", "y"]]\nanonymous = true\n'
        '[names]\n1 = "Big = good"\n'
    )
    python = make_settings(
        {"k": 3, "columns": "a,1976", "together": ["x", "y"], "anonymous": True}
        | {"names": {1: "Big = good"}}
    )
    options = ["--k", "3", "--columns", "a,1976", "--together", "x,y", "--anonymous"]
    assert parse(["run", "t.csv", *options, "--names", "1=Big = good"])["settings"] == python
    assert parse(["run", "t.csv", "--config", str(config)])["settings"] == python
    assert python.together == (("x", "y"),)
    assert parse(["run", "t.csv", "-c", str(config), "--k", "5"])["settings"].k == 5


def test_the_stated_command_gives_back_the_settings():
    settings = make_settings(
        {"columns": ["Hiphop, Rap", "Pop"], "compare": [["a", "b"], ["c", "d"]], "seed": 4}
        | {"anonymous": True, "descriptions": {"Pop": "a=b"}, "mixture_groups": [2, 3]}
    )
    assert parse(["run", "t.csv", *as_options(chosen_settings(settings))])["settings"] == settings


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"colums": "a"}, "Did you mean 'columns'"),
        ({"k": 1}, "`k` cannot be 1"),
        ({"k": "many"}, "`k` cannot be 'many'"),
        ({"scale": "z"}, "'standard', 'robust'"),
        ({"format": "html,docx"}, "`format` cannot be 'docx'"),
        ({"accent": "red; background: url(x)"}, "`accent` cannot be"),
        ({"together": 1.5}, "`together` cannot be"),
        ({"logo": "absent.png"}, "is not a file"),
    ],
)
def test_a_bad_setting_is_named(given, message):
    with pytest.raises(InputError, match=message):
        make_settings(given)
