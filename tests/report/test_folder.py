import json

import pytest

from analyses.errors import InputError, OutputError
from report.folder import RECORD, staged


def write(folder, files, source=None, then=None):
    with staged(folder, source) as staging:
        for name, text in files.items():
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_text(text)
        if then:
            raise then


def visible(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_our_files_are_replaced_our_stale_ones_removed_and_no_others_touched(tmp_path):
    write(tmp_path, {"report.html": "1", "figures/a.svg": "1"})
    (tmp_path / "notes.txt").write_text("mine")
    write(tmp_path, {"report.html": "2"})
    assert visible(tmp_path) == {"report.html": "2", "notes.txt": "mine"}
    assert not (tmp_path / "figures").exists()


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left"), OutputError)],
)
def test_a_failed_run_leaves_the_previous_one_whole(tmp_path, failure, raised):
    write(tmp_path, {"a": "1", "b": "1"})
    with pytest.raises(raised):
        write(tmp_path, {"a": "2"}, then=failure)
    assert visible(tmp_path) == {"a": "1", "b": "1"}


def test_a_file_of_the_users_is_never_replaced(tmp_path):
    (tmp_path / "report.pdf").write_text("thesis")
    with pytest.raises(InputError, match="not written by cluster-report"):
        write(tmp_path, {"clusters.csv": "1", "report.pdf": "1"})
    assert visible(tmp_path) == {"report.pdf": "thesis"}


def test_the_source_is_never_replaced_even_if_we_wrote_it(tmp_path):
    write(tmp_path, {"clusters.csv": "1"})
    with pytest.raises(InputError, match="its own source"):
        write(tmp_path, {"clusters.csv": "2"}, source=tmp_path / "clusters.csv")
    assert visible(tmp_path) == {"clusters.csv": "1"}


def test_the_record_cannot_remove_a_file_outside_the_folder(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "keep").write_text("mine")
    (tmp_path / "out" / RECORD).write_text(json.dumps({"format": 1, "files": ["../keep"]}))
    write(tmp_path / "out", {"a": "1"})
    assert (tmp_path / "keep").read_text() == "mine"
