"""Teach the reader from screenshots that have a corrected board file of the same name."""

import argparse
from pathlib import Path

from puzzlepilot import teach
from puzzlepilot._marking import marked_grid
from puzzlepilot._progress import progress
from puzzlepilot._reading import markable_games
from puzzlepilot._registry import game_named
from puzzlepilot._words import counted, places
from puzzlepilot.cli.common import (
    BAD_INPUT,
    OK,
    add_grid,
    add_json,
    print_json,
    print_stderr,
    printable,
)
from puzzlepilot.errors import InputError
from puzzlepilot.game import Game
from puzzlepilot.inputs.sources import pictures_in
from puzzlepilot.vision.grid import Grid
from puzzlepilot.vision.memory import model_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME")
    parser.add_argument(
        "folder",
        nargs="?",
        metavar="FOLDER",
        help="NAME.png beside NAME.json; leave it out to learn again from what was taught before",
    )
    parser.add_argument("--reset", action="store_true", help="return to the shipped model first")
    add_grid(parser, "the pixels of every picture")
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    game = game_named(arguments.game)
    if grid := marked_grid(arguments.grid):
        markable_games([game])
        if not arguments.folder:
            raise InputError("--grid marks the pictures to be taught; name their folder")
    pictures = _labelled_pictures(Path(arguments.folder), game) if arguments.folder else []
    if arguments.reset:
        _reset(game, arguments.json)
        if not pictures:
            return OK
    elif not pictures and not teach.kept_pictures(game):
        raise InputError(f"nothing has been taught yet; {how_to_teach(game)}")

    taught = _keep(game, pictures, grid)
    if pictures and not taught:
        raise InputError("nothing was learned, and the model is as it was")
    examples = teach.learn(game, print_stderr)
    if not examples:
        raise InputError("none of the stored examples can be used, and the model is as it was")
    for path in taught:
        if wrong := teach.misread_cells(game, _lesson(path, game, grid)):
            print_stderr(
                f"{path}: still read otherwise than its board file says at {places(wrong)}"
            )
    model = str(model_path(game.name))
    if arguments.json:
        print_json({"game": game.name, "taught": len(taught), "examples": examples, "model": model})
    else:
        print(printable(f"Learned {game.title} from {counted(examples, 'picture')}: {model}"))
    return OK if len(taught) == len(pictures) else BAD_INPUT


def how_to_teach(game: Game) -> str:
    return (
        "run 'puzzlepilot parse shots/NAME.png -o shots/NAME.json', correct that file,"
        f" then run 'puzzlepilot train {game.name} shots'"
    )


def _labelled_pictures(folder: Path, game: Game) -> list[Path]:
    pictures = [folder] if folder.is_file() else pictures_in(folder)
    labelled = [path for path in pictures if teach.board_file_for(path, game)]
    if not labelled:
        raise InputError(f"{folder} has no picture with a board file; {how_to_teach(game)}")
    if skipped := len(pictures) - len(labelled):
        print_stderr(f"passing over {counted(skipped, 'picture')} with no board file")
    return labelled


def _lesson(path: Path, game: Game, grid: Grid | None) -> teach.LabelledPicture:
    return teach.straightened(game, teach.load_labelled(path, game, grid))


def _keep(game: Game, pictures: list[Path], grid: Grid | None) -> list[Path]:
    """Store each labelled picture, reporting those that cannot be used. Returns the others."""
    taught = []
    with progress(len(pictures), "pictures") as advance:
        for path in pictures:
            try:
                labelled = _lesson(path, game, grid)
                suspect = teach.looks_mislabelled(game, labelled)
                teach.keep(game, labelled)
                if suspect:
                    print_stderr(
                        f"warning: {path}: its board file is very unlike what is plainly read; if"
                        " it is another picture's, correct it and train again, or use --reset"
                    )
                taught.append(path)
            except InputError as error:
                print_stderr(f"error: {path}: {error}")
            advance(1)
    return taught


def _reset(game: Game, as_json: bool) -> None:
    aside = teach.reset(game)
    if as_json:
        print_json({"game": game.name, "reset": True, "kept": aside and str(aside)})
    else:
        kept = f" What you taught is kept in {aside}" if aside else ""
        print(printable(f"{game.title} now uses the shipped model.{kept}"))
