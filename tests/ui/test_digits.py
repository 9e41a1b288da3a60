"""The pages on pictures that are not faces."""

import re
from html import unescape

from tests.ui.views import VIEWS

OF_FACES = re.compile(
    r"(?i)\b(faces?|photos?|eigenfaces?|person|people|strangers?|(some|no|every|any)(body|one)|who"
    r"|nose|cheeks?|brow|eyes|mouth|lighting)\b|-0\b(?!\.)"
)
FIELDS = ("label", "body", "help", "placeholder", "content", "text", "options")


def sentences(proto):
    """All the text for a reader in one of Streamlit's elements."""
    for field, value in proto.ListFields():
        for each in value if field.is_repeated else [value]:
            if field.message_type:
                yield from sentences(each) if hasattr(each, "ListFields") else ()
            elif field.name in FIELDS and isinstance(each, str):
                yield unescape(re.sub(r"(?s)<(style|script).*?</\1>|<[^>]*>", " ", each))


def test_every_page_speaks_of_pictures_and_digits_and_keeps_their_pixels_sharp(dashboard):
    app, found = dashboard("dataset", data="digits", methods=["eigenfaces"]), set()
    for page, link in VIEWS:
        if next(iter(link.values()), "").startswith(("By", "Use your own")):
            continue  # the curves are long, and the photos that one brings are of faces
        assert not app.go(page, **link).errors, (page, link)
        for element in (*app.main, *app.sidebar):
            is_prose = element.type not in ("code", "download_button") and element.proto
            if is_prose and getattr(element, "label", "") != "Data set":
                found |= {(page, s) for s in sentences(element.proto) if OF_FACES.search(s)}
        found |= {(page, c["label"]) for c in app.choosers if OF_FACES.search(c["label"])}
        tiny = re.findall(r'<img [^>]*width="8"', app.html)
        assert all("ed-sharp" in image and "image/png" in image for image in tiny)
    assert not found, "\n".join(map(str, sorted(found)))
    assert "A picture is roughly the mean picture" in app.go("start").words
    assert "ed-sharp" in app.html
    assert "AT&amp;T" not in app.sidebar.get("html")[-1].proto.body
    assert "A face is roughly the mean face" in app.go("start", data="att").words


def test_a_files_name_is_not_reworded(dashboard):
    app = dashboard("mean_faces", data="digits")
    app.upload("Or your", **{"my face photo 1.jpg": b"not a picture"})
    assert "my face photo 1.jpg" in app.errors[0].replace("\\", "")
