"""Drawing a box and a name on each face of a photo."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from eigendash.detection.pose import Box
from eigendash.figures import colours
from eigendash.figures.fonts import font_for
from eigendash.gallery.match import Match
from eigendash.sources.photos.decode import decode

MIN_SIDE = 256  # pixels; a smaller photo is enlarged, so that its label can be read
MIN_FONT_SIZE = 12
MAX_LABEL = 48  # characters
LABEL_COLOUR = "#1D2430"


def annotated(photo: bytes, matches: Sequence[Match]) -> Image.Image:
    """Draw a gallery's verdicts on the photo that they are about.

    Parameters
    ----------
    photo : bytes
        The content of the photo's file.
    matches : sequence of Match
        What `Gallery.identify` returned for it.

    Returns
    -------
    PIL.Image.Image
        The upright photo in RGB, at its full size. One under 256 pixels is enlarged.
    """
    image = Image.fromarray(decode(photo, colour=True).picture).convert("RGB")
    whole = (0, 0, *image.size)  # a photo that came cropped is the face
    zoom = math.ceil(MIN_SIDE / max(image.size))
    image = image.resize((zoom * image.width, zoom * image.height), Image.Resampling.NEAREST)
    boxes = [[zoom * side for side in match.box or whole] for match in matches]
    draw = ImageDraw.Draw(image)
    for match, (x, y, width, height) in zip(matches, boxes, strict=True):
        corners = (x, y, x + width - 1, y + height - 1)
        thickness = max(2, min(width // 40, max(image.size) // 200))
        draw.rectangle(corners, outline=colours.VERDICTS[match.verdict], width=thickness)
    # The labels come second, so that no box crosses one.
    for match, (x, y, width, height) in zip(matches, boxes, strict=True):
        _draw_label(image, label(match), (x, y, width, height))
    return image


def label(match: Match) -> str:
    """Return the text under a match's box: its name or its verdict, on one short line."""
    text = " ".join(match.headline.split())
    return text if len(text) <= MAX_LABEL else text[: MAX_LABEL - 3] + "..."


def _draw_label(image: Image.Image, text: str, box: Box) -> None:
    """Write the text under the box, about as wide as it at most, and inside the photo."""
    if font_for(text) is None:
        from anyascii import anyascii

        text = anyascii(text)
    path = font_for(text)
    font = ImageFont.truetype(path) if path else ImageFont.load_default()
    assert isinstance(font, ImageFont.FreeTypeFont)

    x, y, width, height = box
    length = font.font_variant(size=100).getlength(text) / 100 + 0.5  # in units of the font size
    size = min(width / 6, max(image.size) / 16, min(1.3 * width, image.width) / length)
    size = max(size, MIN_FONT_SIZE)
    across, down = length * size, 1.4 * size
    left = max(0, min(x + (width - across) / 2, image.width - across))
    top = max(0, min(y + height, image.height - down))
    draw = ImageDraw.Draw(image)
    draw.rectangle((left, top, left + across, top + down), LABEL_COLOUR)
    draw.text((left + size / 4, top + down / 2), text, "white", font.font_variant(size=size), "lm")
