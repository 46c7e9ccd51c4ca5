import numpy as np
import pandas as pd
import pytest

from analyses.validate.sensitivity import probe_sensitivity
from report.notes import word


def test_clear_groups_survive_everything(make_study, blobs):
    result = probe_sensitivity(make_study(blobs, 3, scale="standard"))
    assert {(trial.change, trial.option) for trial in result.trials} == {
        *(("scale", scale) for scale in ("robust", "none")),
        *(("distance", name) for name in ("sqeuclidean", "maximum", "manhattan")),
        *(("column", name) for name in "012"),
    }
    assert all(trial.survives and trial.moved == 0 for trial in result.trials)
    assert result.notes == ()


def test_unscaled_arrests_rest_on_assault_and_on_not_scaling(lecture_study):
    result = probe_sensitivity(lecture_study("usarrests_raw"))
    assert [trial.option for trial in result.of("column") if not trial.survives] == ["Assault"]
    assert all(trial.survives for trial in result.of("distance"))
    fragile, resting = map(word, result.notes)
    assert "weighted another way." in fragile
    assert "lean on Assault" in resting


@pytest.mark.parametrize(("unit", "cautioned"), [(1.3, True), (1000, False)])
def test_raw_units_earn_a_caution_unless_one_column_would_drown_the_rest(
    make_study, unit, cautioned
):
    rng = np.random.default_rng(0)
    small = np.arange(200)[:, None] % 2 * 0.1 + rng.normal(0, 0.01, (200, 3))
    values = np.column_stack([small, rng.normal(size=(200, 2)) * (1, unit)])
    result = probe_sensitivity(make_study(values, 2, "ward", scale="standard", transform="none"))
    assert not next(trial for trial in result.of("scale") if trial.option == "none").survives
    assert ("fragile" in {note.kind for note in result.notes}) == cautioned


def test_groups_that_lie_in_a_gappy_column_get_a_caution(make_study):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(120, 3))
    values[::2, 0] += 30
    values[:12, 0] = np.nan
    result = probe_sensitivity(make_study(values, 2, scale="none"))
    assert [trial.survives for trial in result.of("gappy_rows")] == [True]
    assert [trial.survives for trial in result.of("gappy_columns")] == [False]
    assert "columns with many empty cells" in word(result.notes[0])


def test_a_mixed_table_is_tried_without_gowers_distance(make_study, blobs):
    values = pd.DataFrame(blobs).assign(kind=pd.Categorical(list("abc") * 30))
    result = probe_sensitivity(make_study(values, 3, "average"))
    assert {trial.method for trial in result.trials} == {"average"}
    assert "euclidean" in {trial.option for trial in result.of("distance")}
    assert all(trial.survives for trial in result.trials)


def test_a_distance_that_would_move_rows_to_another_centre_is_noticed(make_study):
    # The last rows are closer to the first group in a straight line, but not by city blocks.
    points = np.repeat([[3.0, 3], [-5, 0], [0, 0]], [100, 100, 5], axis=0)
    result = probe_sensitivity(make_study(points, 2, scale="none"))
    moved = {trial.option: trial.moved for trial in result.of("distance")}
    assert moved == {"sqeuclidean": 0, "maximum": 0, "manhattan": 5 / 205}


def test_a_mixtures_long_groups_get_no_caution_about_distances_that_it_never_uses(make_study):
    rng = np.random.default_rng(0)
    along, across = rng.normal(0, 10, 300), np.arange(300) % 2 * 3 + rng.normal(0, 0.3, 300)
    points = np.column_stack([along + across, along - across, *rng.normal(size=(2, 300))])
    result = probe_sensitivity(make_study(points, 2, "mixture"))
    assert not all(trial.survives for trial in result.of("distance"))
    assert "fragile" not in {note.kind for note in result.notes}
