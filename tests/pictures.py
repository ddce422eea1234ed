"""Measures what is in a picture."""

from dataclasses import dataclass

from PIL import ImageChops


@dataclass(frozen=True)
class Patch:
    """The box around some pixels: its centre and size, with y down."""

    x: float
    y: float
    width: int
    height: int


def _patch(mask):
    box = mask.getbbox()
    return box and Patch((box[0] + box[2]) / 2, (box[1] + box[3]) / 2, box[2] - box[0], box[3] - box[1])


def patch_of(picture, channel, margin=100):
    """Where the channel "R", "G" or "B" exceeds both others by `margin`, or None. The sky is never such a place."""
    others = ImageChops.lighter(*(picture.getchannel(other) for other in "RGB" if other != channel))
    return _patch(ImageChops.subtract(picture.getchannel(channel), others).point(lambda lead: 255 * (lead > margin)))


def difference(before, after):
    """Where two pictures differ, or None."""
    return _patch(ImageChops.difference(before, after))
