import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture
def root() -> Path:
    return ROOT


@pytest.fixture
def command() -> Callable[..., dict[str, Any]]:
    """What the `fivefold` program says, less the keys that cannot be the same."""

    def run(*words: object) -> dict[str, Any]:
        tool = os.environ.get("FIVEFOLD", ROOT / "target/debug/fivefold")
        answer = json.loads(subprocess.check_output([tool, *map(str, words), "--json"]))
        return {key: value for key, value in answer.items() if key not in ("input", "time_ms")}

    return run
