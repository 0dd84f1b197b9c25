"""What the tests of every SDK share."""

from collections.abc import Iterator

import pytest

from testing.certificates import Secrets
from testing.programs import CSharp
from testing.service import Service


@pytest.fixture
def service() -> Iterator[Service]:
    with Service() as running:
        yield running


@pytest.fixture(scope="session")
def secrets(tmp_path_factory: pytest.TempPathFactory) -> Secrets:
    return Secrets(tmp_path_factory.mktemp("secrets"))


@pytest.fixture(scope="session")
def csharp(tmp_path_factory: pytest.TempPathFactory) -> CSharp:
    return CSharp(tmp_path_factory.mktemp("csharp"))
