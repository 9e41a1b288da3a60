import io

import numpy as np
import pytest
from PIL import Image, ImageSequence

import eigendash
from eigendash.figures.animation import gif


@pytest.mark.parametrize("name", ["att", "london"])
def test_a_gif_plays_its_frames_there_and_back(name):
    frames = [eigendash.load(name).picture(position) for position in (0, 11, 22)]
    saved, mode = Image.open(io.BytesIO(gif(frames))), "RGB" if name == "london" else "L"
    assert saved.info["loop"] == 0 and max(saved.size) >= 300
    size = frames[0].shape[1::-1]
    played = [np.asarray(f.convert(mode).resize(size), int) for f in ImageSequence.Iterator(saved)]
    assert np.abs(np.array(played) - [*frames, frames[1]]).mean() < 3
