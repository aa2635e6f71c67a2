"""`doctor` under Xvfb, when all is well and when one thing at a time is broken."""

import pytest

pytest.importorskip("Xlib")

from puzzlepilot.desktop import diagnosis
from puzzlepilot.desktop.x11 import X11Desktop
from tests.support.xserver import x_server


@pytest.fixture(scope="module")
def x():
    with x_server((800, 600)) as server:
        yield server


def test_a_working_desktop(x, cli):
    x.desktop.move((700, 500))
    outcome = cli("doctor", "--json")
    assert outcome.status == 0
    assert [(line["check"], line["status"]) for line in outcome.lines[1:]] == [
        (check, "ok") for check in ("desktop", "capture", "click", "stopping")
    ]
    assert x.desktop.pointer() == (700, 500)


def blackened(capture):
    return lambda *given: (shot := capture(*given))._replace(data=bytes(len(shot.data)))


def misplaced(capture):
    return lambda *given: (shot := capture(*given))._replace(area=shot.area.moved(30, 0))


@pytest.mark.parametrize(
    ("method", "spoil", "check", "words"),
    [
        ("capture", blackened, "capture", "unlock the screen"),
        ("capture", misplaced, "click", "beside its aim"),
        ("move", lambda _: lambda *_: None, "click", "does not go where it is put"),
        ("button", lambda _: lambda *_: None, "click", "did not arrive"),
    ],
)
def test_a_fault_is_named_with_its_fix(x, cli, monkeypatch, method, spoil, check, words):
    x.desktop.move((700, 500))
    if words in ("unlock the screen", "did not arrive"):  # These are found by waiting in vain.
        monkeypatch.setattr(diagnosis, "PATIENCE", 2)
    monkeypatch.setattr(X11Desktop, method, spoil(getattr(X11Desktop, method)))
    outcome = cli("doctor", "--json")
    last = outcome.lines[-1]
    assert (outcome.status, last["check"], last["status"]) == (1, check, "failed")
    assert words in last["message"]


def test_a_taken_esc_is_noted(x, cli):
    with x.desktop.listen(["escape"]):
        outcome = cli("doctor")
    assert outcome.status == 0 and "Esc will not stop a run" in outcome.out


def test_no_desktop(cli, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    outcome = cli("doctor")
    assert outcome.status == 1 and "puzzlepilot demo" in outcome.out
