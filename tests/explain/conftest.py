import warnings

import pytest
from typer.testing import CliRunner

from demur.cli import app


@pytest.fixture
def demur(tmp_path, monkeypatch):
    """Runs a command in this process, which is quicker than `cli`. Gives its output on one line; a fault is raised."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == status, done.output
        return " ".join([*done.stdout.split(), *(str(each.message) for each in caught)])

    return run
