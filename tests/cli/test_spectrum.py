import json

import numpy as np
import pandas as pd
import pytest

from eigendash import Gallery


def test_inspect_and_export_give_the_plain_svd_and_keep_a_share(run, att):
    np.save("few.npy", att.images[:30])
    values = np.linalg.svd(att.images[:30].reshape(30, -1), compute_uv=False)
    record = json.loads(run("inspect", "few.npy", "--no-center", "--json").out)
    assert record["singular_values"] == pytest.approx(values, rel=1e-5)
    assert f"{values[0]:,.1f}" in run("inspect", "few.npy", "--no-center").out

    assert run("export", "few.npy", "-o", "out", "--no-center", "--components", 0.99).status == 0
    needed = np.searchsorted(np.cumsum(values**2), 0.99 * np.sum(values**2)) + 1
    written = pd.read_csv("out/spectrum.csv")["singular_value"].to_numpy()
    assert written == pytest.approx(values[:needed], rel=1e-5)
    assert "a share between" in run("export", "few.npy", "-o", "x", "--components", 2.5).err


def test_fit_takes_a_share_of_the_variance(run):
    assert run("fit", "att", "-o", "g", "--method", "eigenfaces", "--components", 0.5).status == 0
    assert Gallery.load("g").method.components == 0.5
