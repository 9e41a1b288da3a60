"""A photo on which faces are chosen, added, corrected and dropped. It is drawn by picker.js."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from eigendash.detection.framing import Framer
from eigendash.errors import EigendashError
from eigendash.figures import colours
from eigendash.ui.uploaded_photo import UploadedPhoto
from eigendash.ui.widgets import components, text


def draw(
    photo: UploadedPhoto, framer: Framer, captions: Mapping[int, tuple[str, str]] | None = None
) -> None:
    """Show a photo with a box on each face, and change `photo` as the visitor changes the boxes.

    `captions` gives a caption and a colour for each face, by its number.
    """
    boxes = []
    for number, face in photo.faces.items():
        caption, colour = (captions or {}).get(number, ("", colours.PINK))
        if face.box:
            place = {"box": [int(side) for side in face.box], "angle": float(face.angle)}
            boxes.append({"number": number, "caption": caption, "colour": colour, **place})
    key = f"picker-{photo.id}"
    data = {
        "url": photo.preview,
        "file": photo.file,
        "size": photo.pixels.size,
        "faces": boxes,
        "chosen": photo.chosen,
        "corrected": photo.is_corrected,
        # An edit that changes nothing must redraw too, to put a dragged box back.
        "edits": st.session_state.get(f"{key}-edits", 0),
    }
    components.mount("picker", key, data, edited=partial(_apply, photo, framer, key))
    if photo.faces and not boxes:
        text.footnote("This photo is cropped like the enrolled faces, so it is used whole.")


def _apply(photo: UploadedPhoto, framer: Framer, key: str, edit: dict[str, Any]) -> None:
    st.session_state[f"{key}-edits"] = st.session_state.get(f"{key}-edits", 0) + 1
    match edit:
        case {"choose": int(number)}:
            photo.choose(number)
        case {"drop": int(number)}:
            photo.drop(number)
        case {"reset": True}:
            photo.reset()
        case {"place": number, "box": [x, y, width, height], "angle": angle, "align": align}:
            try:
                face = framer.frame_box(photo.decoded, (x, y, width, height), angle, align=align)
            except EigendashError as error:
                text.announce_later(error.fact, failed=True)
            else:
                photo.place(face, number)
