"""From a file's bytes to whole lines of UTF-8."""

from collections.abc import Iterator
from io import IncrementalNewlineDecoder
from typing import BinaryIO

import numpy as np
import webencodings

from demur_dsl.errors import InputError, TooLargeError

LONGEST_LINE = 1 << 26


def text_blocks(name: str, file: BinaryIO, encoding: str | None, size: int, first_lines: int) -> Iterator[bytes]:
    """One or more blocks of about `size` bytes, or just one for -1, in which each line ends with one line feed."""
    if webencodings.lookup(encoding := encoding or "utf-8") is None:
        raise InputError(f"{name}: there is no encoding `{encoding}`; try windows-1252, windows-1251, shift_jis or gbk")
    # A byte order mark, of UTF-8 or UTF-16, overrules the encoding. Nothing is guessed.
    decoder = IncrementalNewlineDecoder(webencodings.IncrementalDecoder(encoding, errors="strict"), translate=True)
    lines, text, ended = 0, b"", False
    while not ended:
        data = file.read(size)
        ended = size < 0 or not data
        try:
            text += decoder.decode(data, ended).encode()
        except UnicodeDecodeError as error:
            before = text + error.object[: error.start]
            raise _unreadable(name, lines + _count_lines(before) + 1, encoding, b"\0" in data) from None
        if (zero := text.find(b"\0")) >= 0:
            raise _unreadable(name, lines + _count_lines(text[:zero]) + 1, encoding, binary=True)
        end, count = text.rfind(b"\n") + 1, _count_lines(text)
        if len(text) - end > LONGEST_LINE:
            raise TooLargeError(f"{name}:{lines + count + 1}: this line is over {LONGEST_LINE >> 20} MiB, the limit")
        if ended and (text or not lines):
            yield text if text.endswith(b"\n") else text + b"\n"
        elif count and (lines + count >= first_lines or len(text) > LONGEST_LINE or lines):
            yield text[:end]
            lines, text = lines + count, text[end:]


def _count_lines(text: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(text, dtype=np.uint8) == ord("\n")))


def _unreadable(name: str, line: int, encoding: str, binary: bool) -> InputError:
    if binary:
        way_out = "give it the suffix of its format, such as .xlsx or .parquet, or save it as CSV in UTF-8"
        return InputError(f"{name}:{line}: this is binary, or UTF-16 with no byte order mark; {way_out}")
    return InputError(
        f"{name}:{line}: this text is not {encoding.upper()}; save it as CSV UTF-8, or name its encoding: Excel's "
        'plain CSV is often `encoding="windows-1252"` in `data table`, or `--encoding windows-1252`'
    )
