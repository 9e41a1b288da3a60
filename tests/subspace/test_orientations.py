import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigendash.subspace import orientations


@given(st.sampled_from([3, 4, 4.5, 5]), st.integers(1, 12), st.integers(1, 12))
def test_a_cell_sums_the_pixels_under_a_tent(cell, rows, columns):
    height, width = int(cell * (rows + 1)), int(cell * (columns + 1))
    channels = np.random.default_rng(0).random((2, 8, height, width), np.float32)

    def tents(length, count):
        centres = np.linspace(-0.5, 0.5, count) * cell * (count - 1) + (length - 1) / 2
        return np.maximum(1 - abs(np.arange(length) - centres[:, None]) / cell, 0)

    expected = tents(height, rows) @ channels @ tents(width, columns).T
    assert orientations.cell_sums(channels, cell, rows, columns) == pytest.approx(expected, 1e-4)


@pytest.mark.parametrize(
    ("channels_of", "mirrored"),
    [
        (orientations.edge_channels, orientations.MIRRORED_EDGES),
        (orientations.line_channels, orientations.MIRRORED_LINES),
    ],
)
def test_a_face_and_its_mirror_image_have_the_same_blocks(att, channels_of, mirrored):
    light = orientations.logarithms(np.stack([att.images[0], att.images[0, :, ::-1]]))
    cells = orientations.cell_sums(channels_of(light), 5, rows=20, columns=16)
    face, mirror_image = orientations.symmetric_blocks(cells, mirrored)
    assert face == pytest.approx(mirror_image, abs=1e-3)
    assert np.linalg.norm(face, axis=1) == pytest.approx(0.9, abs=0.1)
