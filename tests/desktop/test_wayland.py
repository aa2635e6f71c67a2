"""The Wayland backends, under headless sway. The stand-in reaches it through XWayland."""

import sys

import pytest

if sys.platform != "linux":
    pytest.skip("Wayland runs on Linux", allow_module_level=True)

import puzzlepilot
from puzzlepilot.desktop import open_desktop, wlroots
from puzzlepilot.desktop.diagnosis import check_desktop
from puzzlepilot.errors import SetupError
from tests.support import lamps
from tests.support.standin import StandIn
from tests.support.sway import sway, swaymsg
from tests.support.xserver import until


@pytest.fixture(scope="module")
def compositor():
    with sway():
        yield


@pytest.fixture(params=["sway", "wlroots"])
def backend(request, compositor, monkeypatch):
    if request.param == "wlroots":
        monkeypatch.delenv("SWAYSOCK")
    return request.param


def await_window():
    with open_desktop() as desktop:

        def shown():
            images = [desktop.capture(monitor).image() for monitor in desktop.monitors()]
            return any(lamps.LIT in {c for _, c in i.getcolors(2**20)} for i in images)

        until(shown, "the stand-in")


def test_doctor(backend):
    findings = {result.check: result for result in check_desktop()}
    assert backend in findings["desktop"].message
    assert findings["capture"].status == findings["click"].status == "ok"
    assert findings["stopping"].status == "note"


def test_games_are_played(backend, only_lamps):
    table = lamps.LampTable()
    with StandIn(table) as window:
        await_window()
        outcomes = puzzlepilot.play(games=2)
    assert [outcome.result for outcome in outcomes] == window.results == ["won", "won"]


def test_keys_arrive(compositor):
    table = lamps.LampTable()
    with StandIn(table), open_desktop() as desktop:
        until(desktop.focused, "the focus")
        desktop.keys(["ctrl", "n"], 0.05)
        until(lambda: table.keys, "the key")
    assert len(table.keys) == 1


def test_esc_is_heard_and_given_back(compositor):
    with open_desktop() as desktop:
        with desktop.listen(["escape"]) as pressed:
            assert not pressed()
            desktop.keys(["escape"], 0.01)
            until(pressed, "Esc")
        with pytest.raises(SetupError, match="shortcut settings"), desktop.listen(["ctrl", "p"]):
            pass


def test_a_missing_program_is_named(compositor, monkeypatch):
    with open_desktop() as desktop, pytest.raises(SetupError, match="needs the program grim"):
        monkeypatch.setenv("PATH", "")
        desktop.capture(desktop.monitors()[0])


def test_a_desktop_without_a_virtual_pointer_is_reached_through_xwayland(
    compositor, only_lamps, monkeypatch
):
    monkeypatch.setattr(wlroots, "POINTERS", "not offered, as on GNOME and KDE")
    table = lamps.LampTable()
    with StandIn(table) as window:
        with open_desktop() as desktop:
            assert "XWayland" in desktop.name
            until(desktop.focused, "the focus")
        assert [outcome.result for outcome in puzzlepilot.play()] == window.results == ["won"]
    with pytest.raises(puzzlepilot.NoBoardError, match="GDK_BACKEND=x11"):
        puzzlepilot.play()
    monkeypatch.delenv("DISPLAY")
    with pytest.raises(SetupError, match="XWayland is off"):
        open_desktop()


@pytest.mark.parametrize("scale", [2, 1.5])
def test_a_second_monitor_with_its_own_scale(only_lamps, scale):
    with sway():
        swaymsg("create_output")
        swaymsg(f"output HEADLESS-2 resolution 1200x900 scale {scale} position -900 50")
        swaymsg("output HEADLESS-1 position 0 0")
        swaymsg("focus output HEADLESS-2")
        findings = {result.check: result for result in check_desktop()}
        assert f"at {scale} pixels" in findings["capture"].message
        assert findings["click"].status == "ok"
        swaymsg("output HEADLESS-2 position 1280 50")  # XWayland takes no clicks left of zero.
        table = lamps.LampTable()
        with StandIn(table) as window:
            await_window()
            with open_desktop() as desktop:
                assert desktop.area(desktop.windows()[0]).left > 1280
            assert [outcome.result for outcome in puzzlepilot.play()] == window.results == ["won"]


def test_a_missing_compositor_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("WAYLAND_DISPLAY", str(tmp_path / "none"))
    with pytest.raises(SetupError, match="cannot open the Wayland display"):
        open_desktop()
