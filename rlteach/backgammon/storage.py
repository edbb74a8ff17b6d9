"""Save and load networks, as NumPy's .npz. The format is described in docs/backgammon.md."""

import io
import os
import zipfile
from importlib.resources import as_file, files
from pathlib import Path
from typing import BinaryIO

import numpy as np

from rlteach.backgammon.td_gammon import Network, require_network

FORMAT = 1
LARGEST_FILE = 10_000_000  # bytes, unpacked; the widest network takes 3.5 MB


def save(network: Network, path: str | os.PathLike[str]) -> None:
    """Write a network to exactly this path. An old file is replaced only by a good one."""
    require_network(network)
    packed, path = io.BytesIO(), Path(path).expanduser().resolve()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent} to save the network in.")
    np.savez(packed, format=FORMAT, w=network.w, hand_made=network.hand_made, games=network.games)
    try:
        _read(packed)
    except (ValueError, TypeError) as cause:
        raise ValueError(f"Nothing was saved, since it could not be loaded: {cause}.") from None
    unfinished = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        unfinished.write_bytes(packed.getvalue())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def load(path: str | os.PathLike[str]) -> Network:
    """Read a network that `save` wrote. Nothing in the file is ever run."""
    with open(Path(path).expanduser(), "rb") as file:
        try:
            return _read(file)
        except _OtherFormat as version:
            raise ValueError(
                f"{path} has format {version}, and this rlteach reads {FORMAT}. Upgrade it."
            ) from None
        except Exception as error:  # zipfile and NumPy report damage in many ways
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            raise ValueError(f"{path} is damaged, or is not a saved network: {cause}.") from error


class _OtherFormat(Exception):
    pass


def _read(file: BinaryIO) -> Network:
    if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > LARGEST_FILE:
        raise ValueError("it is larger than any network")
    file.seek(0)
    stored = dict(np.load(file, allow_pickle=False))
    if int(stored["format"]) != FORMAT:
        raise _OtherFormat(int(stored["format"]))
    w, games = stored["w"], int(stored["games"])
    network = Network(w.shape[-1], hand_made=bool(stored["hand_made"]))
    if w.shape != network.w.shape or w.dtype.kind != "f" or games < 0:
        raise ValueError("its weights or its count of games are not those of a network")
    network.w, network.games = w, games
    if not np.isfinite(network.w).all():
        raise ValueError("some of its weights are infinite or NaN")
    return network


def pretrained() -> Network:
    """A strong network that learned from self-play alone. `pretrain.py` made it.

    >>> from rlteach.backgammon import Board
    >>> pretrained().rank(Board(), (3, 1))[0][0]
    '8/5 6/5'
    """
    with as_file(files("rlteach.backgammon") / "pretrained.npz") as path:
        return load(path)
