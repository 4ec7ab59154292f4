from tests.belief.conftest import _no_numeric_warnings  # noqa: F401
