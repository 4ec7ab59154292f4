"""From a file's bytes to whole lines of UTF-8."""

from collections.abc import Iterator
from io import IncrementalNewlineDecoder
from typing import BinaryIO

import numpy as np
import webencodings

from demur_dsl.errors import InputError, TooLargeError

LONGEST_LINE = 1 << 26
_BLOCK_CELLS = 500_000
"""Short cells take many times their bytes once they are cut apart."""
_PIECE_BYTES = 1 << 16
"""So much is decoded at a time, as it stays in the processor's cache."""


def text_blocks(name: str, file: BinaryIO, encoding: str | None, size: int, first_lines: int) -> Iterator[bytes]:
    """One or more blocks of up to about `size` bytes, or just one for -1. Each line ends with one line feed."""
    pieces: list[bytes] = []
    held, unended, lines, room = 0, 0, 0, size
    step = size if 0 < size < _PIECE_BYTES else _PIECE_BYTES
    for piece, lines in _decoded(name, file, encoding or "utf-8", step):
        end = piece.rfind(b"\n") + 1
        held, unended = held + len(piece), len(piece) - end + (0 if end else unended)
        if unended > LONGEST_LINE:
            raise TooLargeError(f"{name}:{lines + 1}: this line is over {LONGEST_LINE >> 20} MiB, the limit")
        if len(pieces) == 1 and piece:  # One piece of each block tells how short its cells are.
            room = min(size, _BLOCK_CELLS * len(piece) // max(sum(map(piece.count, b",;\t \n")), 1))
        if end and 0 < room <= held and (lines >= first_lines or held > LONGEST_LINE):
            yield b"".join([*pieces, piece[:end]])
            pieces, held = [piece[end:]], unended
        else:
            pieces.append(piece)
    if held or not lines:
        last = b"".join([*pieces, b"\n" if unended or not held else b""])
        pieces.clear()
        yield last


def _decoded(name: str, file: BinaryIO, encoding: str, size: int) -> Iterator[tuple[bytes, int]]:
    """Pieces of UTF-8, each with the count of the lines that have ended so far."""
    try:
        decode = IncrementalNewlineDecoder(webencodings.IncrementalDecoder(encoding, "strict"), translate=True).decode
    except LookupError:
        raise InputError(f"{name}: there is no encoding `{encoding}`; try windows-1252, shift_jis or gbk") from None
    lines, data = 0, None
    while data != b"":
        try:
            piece = decode(data := file.read(size), not data).encode()
        except UnicodeDecodeError as error:
            line = lines + error.object.count(b"\n", 0, error.start) + 1
            raise InputError(
                f"{name}:{line}: this is not {encoding.upper()} text; save it as CSV UTF-8, or name its encoding: "
                'Excel\'s plain CSV is often `encoding="windows-1252"` in `data table`, or `--encoding windows-1252`'
            ) from None
        lines += int(np.count_nonzero(np.frombuffer(piece, dtype=np.uint8) == ord("\n")))
        yield piece, lines
