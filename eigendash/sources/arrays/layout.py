"""Deciding how an array holds its faces: along which axes, at what shape and which way up."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from eigendash.errors import AmbiguousError, Reading
from eigendash.faces.limits import LARGEST_SIDE
from eigendash.faces.scale import GreyScale
from eigendash.sources.arrays.cues import faces_seen, period, roughness
from eigendash.sources.options import LAYOUTS
from eigendash.types import Array

_SMALLEST_SIDE = 8  # of a face whose shape is not stated
FEWEST_PIXELS = _SMALLEST_SIDE**2
_ROUGHEST_PICTURE = 2.0
_AS_SMOOTH = 1.12  # a layout is plausible if it is at most this much rougher than the smoothest
_SOME_FACES = 0.15  # a larger share of the sample than the detector finds by mistake
_MOST_READINGS = 4
_OPTIONS_HINT = "Give --layout and --shape WIDTHxHEIGHT."

Shape = tuple[int, int]  # a width and a height


@dataclass(frozen=True, eq=False)
class Layout:
    """One way to read an array as faces, named by one of LAYOUTS.

    `stored` is a view of shape (people, photos, lines, line length), where `people` is 1 if the
    array has no such axis. `classes` is the number before or after each face's pixels, if any.
    """

    name: str
    stored: Array = field(repr=False)
    classes: Array | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return "{} at {}x{}".format(self.name, *self.shape)

    def __len__(self) -> int:
        return math.prod(self.stored.shape[:2])

    @property
    def shape(self) -> Shape:
        """The width and height of an upright face."""
        lines, length = self.stored.shape[2:]
        return (lines, length) if "turned" in self.name else (length, lines)

    def faces(self) -> Array:
        """Return the upright faces, of shape (n, height, width)."""
        return self._upright(self.stored.reshape(-1, *self.stored.shape[2:]))

    def sample(self, count: int = 12) -> Array:
        """Return a few of the upright faces, evenly spaced."""
        chosen = np.linspace(0, len(self) - 1, min(len(self), count)).astype(int)
        return self._upright(self.stored[np.divmod(chosen, self.stored.shape[1])])

    def _upright(self, stack: Array) -> Array:
        stack = stack.swapaxes(1, 2) if "turned" in self.name else stack
        return stack[:, ::-1] if "flipped" in self.name else stack


def choose_layout(
    array: Array, shape: Shape | None, name: str | None, *, from_matlab: bool = False
) -> Layout:
    """Find how an array of grey pixels holds its faces, within the shape and layout that are given.

    The smoothest pictures give the axis and the shape, and the detector says which way is up. Where
    it finds no faces, only a stack or square pictures in NumPy's order are read without a question.
    """
    if name != "sheet" and shape in (array.shape, array.shape[::-1]):
        array = array[None]
    size = " by ".join(f"{length:,}" for length in array.shape)
    layouts = _plausible(array, shape, name)
    if not layouts:
        wanted = "faces of {}x{}".format(*shape) if shape else "faces of a usual shape"
        raise AmbiguousError(
            f"Its {size} values do not divide into {wanted}{f' in {name}' if name else ''}. "
            f"Give each face a row or a column, and at most {LARGEST_SIDE:,} pixels a side.",
            code="layout",
            hint=_OPTIONS_HINT,
        )
    if len(layouts) == 1 or (shape and name):
        return layouts[0]
    for layout in layouts:  # a glance at a few pictures settles most sets
        if all(faces_seen(layout.sample(3), longest=48)):
            return layout
    shares = {layout: float(np.mean([*faces_seen(layout.sample())])) for layout in layouts}
    first, best = layouts[0], max(layouts, key=shares.__getitem__)
    if shares[best] > 0.5:
        return best
    is_usual = not from_matlab and (shape or _is_as_numpy_stores_it(first, array))
    if is_usual and shares[best] - shares[first] < _SOME_FACES:
        return first
    # MATLAB flattens a picture column by column, and so do most who keep a face in each column.
    is_turned = array.ndim == 2 and (from_matlab or first.name == "columns")

    def rank(layout: Layout) -> tuple[float, float, bool]:
        rough = 0 if layout.name == "sheet" else round(roughness(layout.sample()), 3)
        return -shares[layout], rough, ("turned" in layout.name) != is_turned

    # Pictures are rarely stored upside down, so that is offered only on some evidence.
    likely = [layout for layout in layouts if "flipped" not in layout.name or shares[layout]]
    raise _question(size, sorted(likely or layouts, key=rank)[:_MOST_READINGS])


def _is_as_numpy_stores_it(layout: Layout, array: Array) -> bool:
    """Return whether a layout reads a stack of pictures, or square ones in rows as in MNIST."""
    is_stack = array.ndim > 2 and layout.stored.shape[2:] == array.shape[-2:]
    is_square = len(set(layout.shape)) == 1 and roughness(layout.sample()) < _ROUGHEST_PICTURE
    return layout.name == "rows" and (is_stack or is_square)


def _plausible(array: Array, shape: Shape | None, name: str | None) -> list[Layout]:
    """Return the layouts that fit and that make the smoothest pictures, led by the most usual."""
    rough: list[tuple[float, Layout]] = []
    for stored in _stored_ways(array):
        named = [each for each in LAYOUTS if each.startswith(stored.name) and name in (None, each)]
        ways = [replace(stored, name=each) for each in named]
        if ways := [way for way in ways if _fits(way, shape, array)]:
            value = roughness(stored.sample())
            rough += [(value, way) for way in ways]
    least = min((value for value, _ in rough), default=math.inf)
    rough.sort(key=lambda pair: (LAYOUTS.index(pair[1].name), pair[0]))
    layouts = [layout for value, layout in rough if value <= _AS_SMOOTH * least]
    if array.ndim == 2 and name in (None, "sheet"):
        whole = roughness(array[None, :LARGEST_SIDE, :LARGEST_SIDE])
        if name or _AS_SMOOTH * whole < min(least, 1):  # the array is itself a picture
            layouts = [*_sheets(array, shape, is_asked=bool(name)), *layouts]
    return layouts


def _stored_ways(array: Array) -> Iterator[Layout]:
    """Yield each way to cut an array into pictures along its first or its last axes."""
    for name in ("rows", "columns"):
        for axes in (2, 1):  # that one picture takes
            if not 1 <= (outer := array.ndim - axes) <= 2:
                continue
            # The people's axis is the outermost: the first for rows, and the last for columns.
            last = range(-1, -1 - outer, -1)
            view = array if name == "rows" else np.moveaxis(array, last, range(outer))
            view = view if outer == 2 else view[None]
            if axes == 2:
                yield Layout(name, view)
                continue
            for pixels, classes in _with_and_without_classes(view):
                for length in _factors(pixels.shape[2]):
                    yield Layout(name, pixels.reshape(*view.shape[:2], -1, length), classes)


def _with_and_without_classes(rows: Array) -> Iterator[tuple[Array, Array | None]]:
    """Yield the rows, and then the rows without the outer column that may hold their classes.

    That column has whole numbers, and is the less like its neighbour if both do.
    """
    yield rows, None
    if len(rows) == 1 and rows.shape[2] > 2:
        ends = rows[0][:, [0, 1, -1, -2]].astype(float).reshape(-1, 2, 2)
        steps = np.abs(np.diff(ends)).mean(axis=(0, 2))
        first, last = np.where((ends[..., 0] % 1).any(axis=0), -1, steps)
        if first >= max(last, 0):
            yield rows[..., 1:], rows[0, :, 0]
        elif last >= 0:
            yield rows[..., :-1], rows[0, :, -1]


def _sheets(picture: Array, shape: Shape | None, *, is_asked: bool) -> list[Layout]:
    """Cut a picture into tiles of the given shape, or else where its pattern repeats."""
    if shape:
        sides = [[side] for side in shape]
    else:
        sides = []
        for profile in (picture.mean(axis=0, dtype=float), picture.mean(axis=1, dtype=float)):
            lengths = [side for side in _factors(len(profile)) if side >= _SMALLEST_SIDE]
            sides.append([period(profile, lengths), len(profile)] if lengths else [])
    sheets = {}
    for width in sides[0]:
        for height in sides[1]:
            (down, below), (across, beside) = map(divmod, picture.shape, (height, width))
            if down and across and (is_asked or not below + beside):
                tiles = picture[: down * height, : across * width].reshape(down, height, -1, width)
                sheets[width, height] = Layout("sheet", tiles.swapaxes(1, 2))
    return [sheet for sheet in sheets.values() if _fits(sheet, shape, picture)]


def _factors(length: int) -> list[int]:
    return [side for side in range(1, min(length, LARGEST_SIDE) + 1) if length % side == 0]


def _fits(layout: Layout, shape: Shape | None, array: Array) -> bool:
    """Return whether faces have the shape that is given, or else a usual one or that of a stack."""
    short, long = sorted(layout.shape)
    is_plain_stack = layout.name == "rows" and layout.stored.shape[1:] == array.shape
    is_usual = short >= max(_SMALLEST_SIDE, long / 2) or is_plain_stack
    return long <= LARGEST_SIDE and (layout.shape == shape if shape else is_usual)


def _question(size: str, choices: list[Layout]) -> AmbiguousError:
    readings = []
    for each in choices:
        sample = each.sample(4)
        pictures = tuple(GreyScale.of(sample).grey_levels(sample))
        options = {"layout": each.name, "shape": each.shape}
        readings.append(Reading(f"{len(each):,} faces in {each}", options, pictures=pictures))
    return AmbiguousError(
        f"It is not clear how its {size} values hold faces. They seem to lie in "
        f"{' or in '.join(map(str, choices))}.",
        code="layout",
        hint="Try --layout {} --shape {}x{}.".format(choices[0].name, *choices[0].shape),
        readings=readings,
    )
