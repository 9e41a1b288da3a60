"""The faces that one reading of an array gives, so that a visitor can pick the right one by eye."""

import numpy as np
import streamlit as st

from eigendash.errors import Reading
from eigendash.figures import markup
from eigendash.figures.pictures import Strip

_WIDTH = 85  # of each face, so that four fit in a reading's card


def draw(reading: Reading) -> None:
    """Show the reading's faces side by side, if it has any."""
    if reading.pictures:
        strip = Strip.of(np.stack(reading.pictures), "Some of its faces", "", _WIDTH)
        st.html(f'<div class="ed-strips">{markup.strip(strip)}</div>')
