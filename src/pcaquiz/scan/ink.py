"""What is written in one box: nothing, a plain line, or something that only a person should judge."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pcaquiz.scan.frames import Frame
from pcaquiz.scan.page import MM, Darkness

# Faint pencil is four times as dark as this, and the grain of a scan or a photograph stays below it.
_FAINTEST = 0.03
# Ink this near to a box belongs to it. Nothing is printed there.
_NEAR = round(1.5 * MM)
# How far from its expected place an edge of the frame is looked for.
_SEARCH = round(1.25 * MM)
# In square millimetres: less than the smallest digit, and more than dust.
_LEAST_WRITING = 0.5


class Stroke(NamedTuple):
    """The bounds of a connected piece of ink, and its area, in pixels."""

    left: int
    top: int
    width: int
    height: int
    area: int

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height


@dataclass(frozen=True)
class Ink:
    # The writing alone, at full contrast. None for an empty box.
    line: Darkness | None
    # Its pieces from left to right.
    strokes: list[Stroke]
    is_outside_too: bool

    @property
    def height(self) -> int:
        return max((stroke.height for stroke in self.strokes), default=0)

    @property
    def is_one_line(self) -> bool:
        """False for a stacked fraction, a root's bar, a crossing-out or a correction written above."""
        if any(stroke.width > max(1.7 * self.height, 6 * MM) for stroke in self.strokes):
            return False
        tall = [stroke for stroke in self.strokes if stroke.height > 0.45 * self.height]
        span = max((stroke.bottom for stroke in tall), default=0) - min((stroke.top for stroke in tall), default=0)
        return span < 1.7 * self.height and not any(_overlap(a, b) > 0.8 for a in tall for b in tall if a is not b)

    @property
    def starts_with_dash(self) -> bool:
        first = self.strokes[0]
        is_apart = all(_overlap(first, other) < 0.5 for other in self.strokes[1:])
        return is_apart and first.width > 1.5 * first.height and first.width > 0.25 * self.height

    @property
    def tall_shapes(self) -> int:
        """How many things as tall as a digit stand side by side."""
        tall = [stroke for stroke in self.strokes if stroke.height > 0.6 * self.height]
        return sum(at == 0 or _overlap(tall[at - 1], stroke) < 0.5 for at, stroke in enumerate(tall))


def _overlap(a: Stroke, b: Stroke) -> float:
    """The share of the narrower stroke that lies above, below or within the other."""
    return (min(a.right, b.right) - max(a.left, b.left)) / min(a.width, b.width)


def ink_in(darkness: Darkness, frame: Frame) -> Ink:
    margin = _NEAR + _SEARCH
    size = (frame.width + 2 * margin, frame.height + 2 * margin)
    centre = (frame.left + (frame.width - 1) / 2, frame.top + (frame.height - 1) / 2)
    patch = np.asarray(cv2.getRectSubPix(darkness, size, centre), np.float32)
    patch -= min(float(np.median(patch)), 0.1)
    smooth = np.asarray(cv2.GaussianBlur(patch, (0, 0), 1), np.float32)
    depth, blur = _depth_in_frame(smooth, margin)
    is_inside, is_near = depth > blur, (depth < -blur) & (depth > -_NEAR)
    marks = [stroke for stroke in _strokes(is_inside & (smooth > _FAINTEST)) if stroke.area > 0.1 * MM**2]
    is_empty = sum(stroke.area for stroke in marks) < _LEAST_WRITING * MM**2
    strength = _FAINTEST if is_empty else float(np.percentile(smooth[is_inside & (smooth > _FAINTEST)], 90))
    is_ink = smooth > max(0.35 * strength, _FAINTEST)
    is_outside_too = any(stroke.area > 0.25 * MM**2 for stroke in _strokes(is_near & is_ink))
    strokes = [stroke for stroke in _strokes(is_inside & is_ink) if stroke.area >= 4]
    if is_empty or not strokes:
        return Ink(None, [], is_outside_too or not is_empty)
    rows = slice(max(min(s.top for s in strokes) - 1, 0), max(s.bottom for s in strokes) + 1)
    columns = slice(max(strokes[0].left - 1, 0), max(s.right for s in strokes) + 1)
    line = np.clip(np.where(is_inside, patch, 0)[rows, columns] / strength, 0, 1).astype(np.float32)
    return Ink(line, strokes, is_outside_too)


def _strokes(is_ink: NDArray[np.bool_]) -> list[Stroke]:
    _, _, bounds, _ = cv2.connectedComponentsWithStats(is_ink.astype(np.uint8))
    return sorted(Stroke(*row) for row in bounds[1:].tolist())


def _depth_in_frame(patch: Darkness, margin: int) -> tuple[Darkness, float]:
    """How far inside the frame each pixel is, negative outside, and how far the frame's own ink spreads."""
    top = _depth_below_edge(patch, margin)
    bottom = _depth_below_edge(patch[::-1], margin)[::-1]
    left = _depth_below_edge(patch.T, margin).T
    right = _depth_below_edge(patch.T[::-1], margin)[::-1].T
    depth = np.minimum.reduce([top, bottom, left, right])
    spread = next((at for at in range(2, 7) if np.median(patch[np.abs(depth + at) < 0.5]) < _FAINTEST / 2), 7)
    return depth, spread + 0.5


def _depth_below_edge(patch: Darkness, margin: int) -> Darkness:
    """Each pixel's distance below the frame's top edge, which is the straight line that is darkest nearly all along."""
    height, width = patch.shape
    x = np.arange(width)
    along = x[margin + 2 : -margin - 2 : 4]
    offsets, slopes = np.meshgrid(np.arange(-_SEARCH, _SEARCH + 1), np.linspace(-0.04, 0.04, 17))
    lines = margin + offsets.reshape(-1, 1) + slopes.reshape(-1, 1) * (x - width / 2)
    on_lines = patch[lines[:, along].round().astype(int).clip(0, height - 1), along]
    # Only the paler part of a line counts, so that heavy writing beside the edge cannot outweigh it.
    best = np.sort(on_lines, axis=1)[:, : 2 * len(along) // 3].mean(axis=1).argmax()
    return np.asarray(np.arange(height)[:, None] - lines[best], np.float32)


def png_of(darkness: Darkness) -> bytes:
    """A small picture for the report, in which faint pencil is darkened."""
    small = cv2.resize(darkness, None, fx=0.75, fy=0.75, interpolation=cv2.INTER_AREA)
    shades = np.round(7 * np.clip((small - np.median(small) - 0.02) / 0.6, 0, 1) ** 0.7 - 0.2).clip(0, 7)
    return cv2.imencode(".png", (255 - 36 * shades).astype(np.uint8), [cv2.IMWRITE_PNG_COMPRESSION, 6])[1].tobytes()
