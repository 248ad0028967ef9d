import numpy as np
import pytest
from engine_kit import decoded
from hypothesis import given
from hypothesis import strategies as st

from afpdf.engine.images.encoding import encode, flat_png


def paper(height=400, width=300):
    return np.full((height, width, 4), 255, np.uint8)


def noise(*shape):
    return np.random.default_rng(1).integers(0, 256, shape, np.uint8)


def as_rgb(picture):
    return np.asarray(decoded(picture).convert("RGB"), int)


@given(st.integers(1, 140), st.integers(1, 9), st.sampled_from([(), (3,), (4,)]))
def test_a_flat_png_keeps_every_pixel(height, width, channels):
    pixels = noise(height, width, *channels)
    picture = flat_png(pixels)
    assert (picture.width_px, picture.height_px) == (width, height)
    assert np.array_equal(decoded(picture), pixels)


def test_a_palette_keeps_paper_ink_and_flat_colours_and_comes_close_to_the_rest():
    pixels = paper()
    exact = [(0, 0, 0), (255, 0, 0), (0, 0, 255), (0, 255, 255), (222, 235, 247)]
    pixels[10:15, :, :3] = np.array(exact)[:, None]
    for row, ink in ((20, (35, 31, 32)), (21, (44, 92, 251))):
        pixels[row, :, :3] = np.linspace(ink, (255, 255, 255), 300)
    picture = encode(pixels, "auto")

    assert decoded(picture).mode == "P"
    errors = np.abs(as_rgb(picture) - pixels[..., :3])
    assert errors[:20].max() == 0 and errors.max() <= 15


@pytest.mark.parametrize(
    ("rows", "paint"),
    [(slice(None), noise(400, 300, 3)), (slice(0, 100), (200, 220, 255)), (slice(0, 2), noise(2, 300, 3))],
    ids=["a photograph", "much colour", "many colours that the sample misses"],
)
def test_what_suits_no_palette_is_a_jpeg_unless_png_is_asked_for(rows, paint):
    pixels = paper()
    pixels[rows, :, :3] = paint
    assert decoded(encode(pixels, "auto")).format == "JPEG"
    assert np.array_equal(as_rgb(encode(pixels, "png")), pixels[..., :3])


def test_grey_print_is_a_png_and_a_grey_photograph_a_jpeg():
    assert [encode(pixels, "auto").format for pixels in (paper()[..., 0].copy(), noise(400, 300))] == ["png", "jpeg"]
