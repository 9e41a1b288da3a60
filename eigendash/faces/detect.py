"""Finding the faces in a picture."""

import threading
from functools import cache
from typing import Any

from eigendash.faces.pose import Pose, cut, turn
from eigendash.types import Grey

_LOCK = threading.Lock()


@cache
def _cascade() -> Any:
    import cv2.data

    return cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_alt2.xml")


def find_faces(grey: Grey) -> list[Pose]:
    """Every face, largest first."""
    middle = complex(*grey.shape[::-1]) / 2
    step = max(grey.shape) / 320
    shape = round(grey.shape[0] / step), round(grey.shape[1] / step)
    for tilt in (0, 15, -15, 30, -30):
        axis = step * turn(tilt)
        view = Pose(middle - axis * middle / step, axis)
        with _LOCK:
            boxes = _cascade().detectMultiScale(cut(grey, view, shape), 1.15, 4, minSize=(36, 36))
        poses = [view @ Pose(complex(x + w / 2, y + h / 2), int(w)) for x, y, w, h in boxes]
        if poses:
            return sorted(poses, key=lambda pose: -pose.size)
    return []
