from collections.abc import Callable
from pathlib import Path

import pytest


@pytest.fixture
def saved(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Callable[..., str]:
    """Saves a file in the working folder, so that messages hold its bare name."""
    monkeypatch.chdir(tmp_path)

    def save(content: str | bytes, name: str = "t.csv") -> str:
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return save
