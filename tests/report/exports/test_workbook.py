import numpy as np
import openpyxl
import pandas as pd
import pytest

import report
from report.exports import workbook


@pytest.fixture(scope="module")
def built():
    points = np.random.default_rng(0).normal(size=(24, 2)) + np.repeat([[0], [9]], 12, axis=0)
    frame = pd.DataFrame(points.round(2), columns=["a", "=b"])
    frame = frame.assign(id=[f"{n:05}" for n in range(24)], name=[f"=1+{n}" for n in range(24)])
    return report.build(frame, jobs=1)


def written(path, built):
    workbook.write_workbook(path / "clusters.xlsx", built.source, built.table, built.analysis)
    return openpyxl.load_workbook(path / "clusters.xlsx")


def test_it_holds_rows_profiles_and_methods_and_no_formula(tmp_path, built):
    book = written(tmp_path, built)
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    header, *cells = book["Rows"].values
    rows = pd.DataFrame(cells, columns=header)
    assert (rows.id[1], rows.name[1], rows.a.dtype) == ("00001", "=1+1", float)
    assert rows.cluster.tolist() == built.clusters.cluster.tolist()
    likeliest = rows.filter(like="membership_").idxmax(axis=1)
    assert likeliest.tolist() == [f"membership_{group}" for group in rows.cluster]
    means = next(row for row in book["Profiles"].values if row[0] == "a")[5:]
    np.testing.assert_allclose(
        means,
        rows.groupby("cluster").a.agg(built.analysis.description.profiles[0].feature.statistic),
        atol=1e-3,
    )
    assert [row[1] for row in book["Scoreboard"].values].count("yes") == 1


def test_rows_go_on_in_further_sheets_past_excels_limit(tmp_path, built, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 10)
    sheets = written(tmp_path, built).worksheets[:3]
    assert [(sheet.title, sheet.max_row) for sheet in sheets] == [
        ("Rows", 11),
        ("Rows 2", 11),
        ("Rows 3", 5),
    ]
