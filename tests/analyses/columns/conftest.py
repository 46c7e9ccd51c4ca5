import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from analyses.columns.understanding import Grid, conform, understand
from analyses.settings import AnalysisSettings


@pytest.fixture
def measures():
    return pd.DataFrame(np.random.default_rng(0).normal(50, 9, (60, 3)).round(2), columns=[*"abc"])


@pytest.fixture
def read():
    """Reads a frame afresh, or the way that the table `like` was read."""

    def read(frame, like=None, **given):
        columns = {name: pa.array(frame[name].tolist(), from_pandas=True) for name in frame}
        grid, settings = Grid(columns, "point", {}, ()), AnalysisSettings(**given)
        return conform(grid, like.columns, settings) if like else understand(grid, settings)

    return read
