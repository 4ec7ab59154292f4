import json

import pytest

from demur.shipping.archive import pack, unpack
from tests.shipping.freeze import FROZEN


@pytest.fixture
def edited(tmp_path):
    """A copy of a frozen model, after `change(manifest, members)`."""

    def edit(name, change):
        with (FROZEN / "format-1" / f"{name}.demur").open("rb") as file:
            members = unpack(file)
        manifest = json.loads(members["model.json"])
        change(manifest, members)
        if "model.json" in members:
            members["model.json"] = json.dumps(manifest).encode()
        with (path := tmp_path / "edited.demur").open("wb") as file:
            pack(members, file)
        return path

    return edit
