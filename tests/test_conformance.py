"""The suite ships in the package, so that the authors of other games can run it."""

import pytest

pytest.register_assert_rewrite("puzzlepilot.conformance")

from puzzlepilot.conformance import *  # noqa: E402, F403
