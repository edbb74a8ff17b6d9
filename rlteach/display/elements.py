"""The scripts that notebooks and exported pages share."""

import html
import re
from pathlib import Path

SCRIPTS = ("predict.js", "player.js")


def read(*names: str) -> str:
    """Files of this folder, joined into one, in which they need not import each other."""
    texts = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)
    return re.sub(r"(?m)^import .*", "", "".join(texts))


def played(picture: str, tracks: str, attributes: str = "") -> str:
    """A picture's HTML, inside a player if it has tracks."""
    opening = f'<rl-player data-tracks="{html.escape(tracks)}"{attributes}>'
    return f"{opening}<div>{picture}</div></rl-player>" if tracks else picture
