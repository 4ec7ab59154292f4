"""Text whose cells lie between runs of spaces."""

import polars as pl


def tabbed(block: bytes) -> bytes:
    """The same lines with one tab between cells, and comment lines blank."""
    text = pl.Series([block.decode()])
    if b"#" in block:
        text = text.str.replace_all(r"(?m)^[ \t]*#.*", "")
    if b'"' in block:
        text = text.str.replace_all(r'[ \t]*((?:"[^"\n]*")+|[^ \t\n]+)[ \t]*', "$1\t")
        return str(text[0]).encode().replace(b"\t\n", b"\n")
    if block.startswith((b" ", b"\t")) or any(each in block for each in (b"  ", b"\t", b" \n", b"\n ")):
        text = text.str.replace_all(r"(?m)^[ \t]+|[ \t]+$", "").str.replace_all(r"[ \t]+", " ")
    return str(text[0]).encode().replace(b" ", b"\t")
