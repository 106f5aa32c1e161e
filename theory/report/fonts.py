"""A font for mathematics inside the page, without which no bracket would stretch."""

import base64
import io
from functools import lru_cache
from importlib.metadata import distribution

_FILE = "ziamath/fonts/STIXTwoMath-Regular.ttf"
# A browser sets a lone letter from these italics.
_ALWAYS = frozenset(
    [
        *range(0x20, 0x7F),
        *range(0x1D434, 0x1D468),
        *range(0x1D6E2, 0x1D71C),
        *map(ord, "ℎ√‖−·’×≤≥→…"),
    ]
)


def unusual(text: str) -> str:
    """Its characters that not every face has."""
    return "".join(sorted(each for each in {*text} if each > " " and ord(each) not in _ALWAYS))


@lru_cache(maxsize=16)
def font_face(characters: str) -> str:
    """A rule of CSS for STIX Two Math, with no more than these characters and the usual ones."""
    from fontTools import subset

    # With no time of its own in it, the same results give the same page.
    options = subset.Options(flavor="woff", hinting=False, layout_features=["ssty"])
    options.drop_tables += ["FFTM", "meta"]
    font = subset.load_font(str(distribution("ziamath").locate_file(_FILE)), options)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=_ALWAYS | {*map(ord, characters)})
    subsetter.subset(font)
    subset.save_font(font, packed := io.BytesIO(), options)
    data = base64.b64encode(packed.getvalue()).decode()
    source = f"url(data:font/woff;base64,{data})"
    return f'@font-face {{ font-family: "Lemmacheck Math"; src: {source}; }}\n'
