import numpy as np
import pytest

from analyses.validate.resampling import resample, structureless_jaccard
from tests.reference import lecture


@pytest.mark.parametrize("table", lecture.COMPLETE_TABLES)
def test_jaccards_are_clusterboots(lecture_study, table):
    study, known = lecture_study(table), lecture.R[table]["kmeans_3_bootstrap"]
    theirs = lecture.labels(known["labels"])[study.sample.rows]
    for group in resample(study, resamples=150).groups:
        (label,) = set(theirs[study.clusters == group.id])
        # One resample's Jaccard has a deviation of up to 0.25, so this is three standard errors.
        assert group.jaccard == pytest.approx(known["mean_jaccard"][label], abs=0.06)


@pytest.mark.parametrize("method", ["kmeans", "mixture", "average", "hdbscan"])
def test_clear_groups_are_highly_stable_and_their_rows_sure(make_study, blobs, method):
    study = make_study(blobs, 3, method)
    result = resample(study, resamples=10)
    assert [(group.id, group.band) for group in result.groups] == [
        (group, "highly stable") for group in (3, 5, 7)
    ]
    assert result.jaccard > structureless_jaccard(study)
    own = study.chosen.assigner.memberships(study.sample.space).max(axis=1)
    assert np.median(result.confidence(own)) > 0.99


def test_one_long_cloud_is_stable_but_no_more_than_its_reference(make_study):
    cloud = np.random.default_rng(0).normal(size=(400, 2)) * [5, 1]
    study = make_study(cloud, 2, scale="none")
    result = resample(study)
    assert result.jaccard > 0.9
    assert structureless_jaccard(study) == pytest.approx(result.jaccard, abs=0.05)

    border, core, unknown = result.confidence(np.array([0.5, 0.99, np.nan]))
    assert border == pytest.approx(0.5, abs=0.2)
    assert core == 1
    assert np.isnan(unknown)
    assert np.all(np.diff(result.confidence.confidences) >= 0)
