import numpy as np
import pytest

from analyses.validate.homogeneity import measure_homogeneity
from tests.reference import lecture


@pytest.mark.parametrize("table", lecture.COMPLETE_TABLES)
def test_indexes_are_those_of_cluster_stats(lecture_study, table):
    result, known = measure_homogeneity(lecture_study(table)), lecture.R[table]["kmeans_3_indexes"]
    assert result.calinski_harabasz == pytest.approx(known["ch"])
    assert result.dunn == pytest.approx(known["dunn"])
    assert result.silhouette == pytest.approx(known["avg.silwidth"])
    names = {
        "diameter": "diameter",
        "separation": "separation",
        "mean_distance": "average.distance",
    }
    for ours, theirs in names.items():
        found = sorted(getattr(group, ours) for group in result.groups)
        assert found == pytest.approx(sorted(known[theirs]))


def test_cophenetic_correlations_are_rs(lecture_study):
    trees = lecture.R["usarrests_raw"]["distances"]["euclidean"]["trees"]
    known = {name: tree["cophenetic"] for name, tree in trees.items() if name != "diana"}
    assert measure_homogeneity(lecture_study("usarrests_raw")).cophenetic == pytest.approx(known)


def test_the_lectures_mixture_has_misplaced_states(lecture_study):
    study = lecture_study("usarrests_raw")
    kmeans, mixture = measure_homogeneity(study).silhouettes
    assert (kmeans.recommended, kmeans.misplaced) == (True, 0)
    assert (mixture.k, mixture.mean) == (3, pytest.approx(0.374, abs=0.001))
    worst = mixture.worst[0]
    assert worst.name == study.sample.names[np.argmin(mixture.widths)]
    assert worst.value < 0
    assert worst.rival in {3, 5, 7} - {worst.id}
