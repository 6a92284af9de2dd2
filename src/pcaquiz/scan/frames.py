"""Finding the answer boxes on a flattened page. Their places are not stored, so any layout can be read."""

from typing import NamedTuple

import cv2
import numpy as np

from pcaquiz.scan.page import MM, Darkness

# The share of a frame that must be seen. Correction tape may hide the rest.
_ENOUGH_FRAME = 0.7
_LINE_DARKNESS = 0.12
# How far a line may stray on paper that is not flat, in half-size pixels.
_SLACK = 3


class Frame(NamedTuple):
    """In pixels."""

    left: int
    top: int
    width: int
    height: int

    def around(self, margin: int) -> tuple[slice, slice]:
        return (
            slice(max(self.top - margin, 0), self.top + self.height + margin),
            slice(max(self.left - margin, 0), self.left + self.width + margin),
        )


def find_frames(darkness: Darkness, width: int, height: int) -> list[list[Frame]]:
    """Every frame of this size, in rows from the top."""
    fit = _fit(darkness, width // 2, height // 2)
    frames = []
    while (best := cv2.minMaxLoc(fit))[1] >= _ENOUGH_FRAME:
        x, y = best[3]
        frames.append(Frame(2 * x, 2 * y, width, height))
        # No other frame can overlap this one.
        fit[max(y - height // 2, 0) : y + height // 2, max(x - width // 2, 0) : x + width // 2] = 0
    rows: list[list[Frame]] = []
    for frame in sorted(frames, key=lambda frame: frame.top):
        if not rows or frame.top - rows[-1][-1].top > height / 2:
            rows.append([])
        rows[-1].append(frame)
    return [sorted(row) for row in rows]


def _fit(darkness: Darkness, width: int, height: int) -> Darkness:
    """For each half-size pixel, how much is seen of a frame with its top left corner there."""
    half = cv2.resize(darkness, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    is_dark = (half > _LINE_DARKNESS).astype(np.uint8)
    across, down = _line_from(is_dark, width), _line_from(np.ascontiguousarray(is_dark.T), height).T
    sides = across[:-height, :-width] + across[height:, :-width] + down[:-height, :-width] + down[:-height, width:]
    # Blurring moves the best fit to the middle of the slack.
    return np.asarray(cv2.blur(sides / 4, (_SLACK, _SLACK)), np.float32)


def _line_from(is_dark: np.ndarray, length: int) -> Darkness:
    """For each pixel, how much of the `length` to its right lies on a straight line, which print does not."""
    straight = cv2.morphologyEx(is_dark, cv2.MORPH_OPEN, np.ones((1, 2 * MM + 1), np.uint8))
    near = cv2.dilate(straight, np.ones((2 * _SLACK + 1, 1), np.uint8))
    return np.asarray(cv2.boxFilter(near, cv2.CV_32F, (length, 1), anchor=(0, 0)), np.float32)
