"""The named arrays in a NumPy or MATLAB file, each format read by its library."""

import io
import math
import sys
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from eigendash.errors import EigendashError
from eigendash.faces.limits import Limits
from eigendash.sources.arrays.isolation import call_isolated
from eigendash.sources.parsing import decoded, failing_with
from eigendash.types import Array

ARRAY_SUFFIXES = (".npy", ".mat")
_MATLAB_MARKS = (b"\0\1IM", b"\1\0MI")
_MATLAB_73_MARK = b"\0\2IM"
_UNREADABLE = np.empty(0)  # stands for an object, such as a categorical array
_BYTES_PER_TEXT = 100  # what Python needs for a short string in a list


def is_array_file(data: bytes) -> bool:
    """Return whether these are the bytes of a NumPy or a MATLAB file."""
    return is_matlab_file(data) or data.startswith(np.lib.format.MAGIC_PREFIX)


def is_matlab_file(data: bytes) -> bool:
    """Return whether these are the bytes of a MATLAB file of version 5 to 7.3."""
    return data[124:128] in (*_MATLAB_MARKS, _MATLAB_73_MARK)


def read_variables(
    name: str, data: bytes, encoding: str | None, limits: Limits
) -> dict[str, Array]:
    """Read a NumPy or MATLAB file as plain arrays of numbers or of text.

    A NumPy file's one array is called `name`, and a struct's fields `struct.field`. A cell array
    becomes one stack of pictures or one list of labels. What cannot be read is an empty array.
    """
    if data.startswith(np.lib.format.MAGIC_PREFIX):
        variables = dict(_plain_arrays(name, _read_numpy(data, limits)))
    elif not is_array_file(data):
        raise EigendashError(
            "This is not a whole NumPy file, nor a MATLAB file of version 5 to 7.3. Save it again."
        )
    elif limits.decode_bytes is None:
        variables = _read_matlab(data, limits)
    else:  # SciPy and HDF5 allocate whatever a header states, and can crash on a damaged file
        variables = call_isolated(_read_matlab, data, limits)
    for variable, array in variables.items():
        if array.dtype.kind == "S":
            limits.check_decoding(_BYTES_PER_TEXT * array.size)
            texts = [decoded(text, encoding) for text in array.flat]
            variables[variable] = np.array(texts, object).reshape(array.shape)
    return variables


def _read_numpy(data: bytes, limits: Limits) -> Array:
    if b"'|O'" in data.partition(b"\n")[0]:
        raise EigendashError(
            "It holds Python objects, which are never read, because they can run code. Save "
            "images as np.stack(images), and names or a table as array.astype(str)."
        )
    limits.check_decoding(2 * len(data))
    with failing_with("This is not a whole NumPy file. Save it again."):
        array: Array = np.load(io.BytesIO(data), allow_pickle=False)
        if not 0 < array.size <= len(data):
            raise EigendashError("It is empty. Save it again.")
    # NumPy does not check text, and Python fails on a code that is no character.
    is_text = array.dtype.kind == "U"
    if is_text and array.ravel("K").view(f"{array.dtype.byteorder}u4").max() > sys.maxunicode:
        raise EigendashError("Its text is damaged. Save it again.")
    return array


def _read_matlab(data: bytes, limits: Limits) -> dict[str, Array]:
    damaged = "This is not a whole MATLAB file. Save it again."
    with failing_with(damaged), warnings.catch_warnings(action="ignore"):
        file, is_73 = io.BytesIO(data), data[124:128] == _MATLAB_73_MARK
        variables = _read_matlab_73(file, limits) if is_73 else _read_matlab_5(file)
        return dict(_plain_arrays("", variables))


def _read_matlab_5(file: io.BytesIO) -> dict[str, Any]:
    from scipy.io import loadmat
    from scipy.io.matlab import MatlabOpaque

    variables = {}
    for name, value in loadmat(file).items():
        if isinstance(value, MatlabOpaque):  # SciPy may call it None, and keep its name inside
            variables[value.item(0)[0].decode() if name == "None" else name] = _UNREADABLE
        elif not name.startswith("__"):
            variables[name] = value
    return variables


def _read_matlab_73(file: io.BytesIO, limits: Limits) -> dict[str, Any]:
    """Read an HDF5 file into the same dictionaries and arrays as `loadmat` gives."""
    try:
        import h5py
    except ImportError as error:  # it has no wheel for the newest Python
        raise EigendashError(
            "A MATLAB 7.3 file needs h5py, which is not installed. Install it, or save the file "
            "with -v7."
        ) from error

    size = 0

    def read(node: Any) -> Any:
        nonlocal size
        limits.check_decoding(size := size + _BYTES_PER_TEXT + getattr(node, "nbytes", 0))
        # Links, and data that is stored elsewhere, could expose other files on a server.
        if isinstance(node, h5py.Group):
            own = [key for key in node if isinstance(node.get(key, getlink=True), h5py.HardLink)]
            return {key: read(node[key]) for key in own if not key.startswith("#")}
        if "MATLAB_object_decode" in node.attrs:
            return _UNREADABLE
        if "MATLAB_empty" in node.attrs or node.external or node.is_virtual:
            return None
        array = np.atleast_2d(node[()]).T  # MATLAB stores the axes in reverse order
        if node.attrs.get("MATLAB_class") == b"char":
            return np.array([row.astype("<u2").tobytes().decode("utf-16-le") for row in array])
        if h5py.check_ref_dtype(node.dtype):
            return np.frompyfunc(lambda reference: read(root[reference]), 1, 1)(array)
        return array

    with h5py.File(file) as root:
        return dict(read(root))


def _plain_arrays(name: str, value: Any) -> Iterator[tuple[str, Array]]:
    """Take structs and cells apart, and pass over what is neither numbers nor text."""
    if fields := _fields(value):
        for key, member in fields.items():
            yield from _plain_arrays(f"{name}.{key}".removeprefix("."), member)
    elif value is _UNREADABLE:
        yield name, value
    elif isinstance(value, np.ndarray) and value.size:
        if value.dtype.kind == "O":
            yield from _joined_cells(name, list(value.ravel("F")))
        elif value.dtype.kind in "buifSU":
            yield name, value


def _fields(value: Any) -> dict[str, Any]:
    if isinstance(value, np.ndarray):
        return {key: value[key] for key in value.dtype.names or ()}
    return value if isinstance(value, dict) else {}


def _joined_cells(name: str, cells: list[Any]) -> Iterator[tuple[str, Array]]:
    """Join cells that each hold a label, a picture, a person's pictures or a struct of these."""
    contents = [dict(_plain_arrays(name, cell)) for cell in cells]
    for variable in dict.fromkeys(key for content in contents for key in content):
        items = [content.get(variable, np.array("")) for content in contents]
        shapes = {item.shape for item in items}
        if len(items) == 1:
            yield variable, items[0]
        elif all(item.size == 1 for item in items):
            yield variable, np.array([str(item.item()) for item in items], object)
        elif len(shapes) == 1 and items[0].shape[2:] in ((), (3,)):
            yield variable, np.stack(items)
        elif len({shape[:2] for shape in shapes}) == 1 and max(map(len, shapes)) == 3:
            yield variable, np.moveaxis(np.dstack(items), -1, 0)
            yield f"{variable} counts", np.array([math.prod(item.shape[2:]) for item in items])
