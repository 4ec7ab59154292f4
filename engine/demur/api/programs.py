"""A policy file or a plan in JSON, by its path or its text."""

from collections.abc import Mapping
from pathlib import Path

from demur_dsl.compiler import Program, compile_source
from demur_dsl.errors import InputError
from demur_dsl.source import Source


def is_path(policy: str | Path) -> bool:
    """Policy text has a space in it, and never ends as a file name does."""
    if isinstance(policy, Path) or "\n" in policy:
        return isinstance(policy, Path)
    return policy.lower().endswith((".policy", ".json")) or (len(policy) < 256 and Path(policy).is_file())


def open_program(
    policy: str | Path, data_dir: str | Path | None = None, params: Mapping[str, object] | None = None
) -> tuple[Program, Path]:
    """The program, and the folder at which its paths start."""
    if data_dir is not None and not Path(data_dir).is_dir():
        raise InputError(f"{data_dir}: there is no such folder of data")
    if is_path(policy):
        program = compile_source(Source.read(Path(policy)), params, sentence=False, own_folders=data_dir is None)
        return program, Path(data_dir or Path(policy).parent)
    return compile_source(Source.of(str(policy)), params, own_folders=data_dir is None), Path(data_dir or "")
