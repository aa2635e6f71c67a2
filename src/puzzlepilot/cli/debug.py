"""Draw what was seen in a screenshot: grid, coordinates, features, kinds and confidence."""

import argparse
from pathlib import Path

from puzzlepilot._answer import board_line
from puzzlepilot._files import write_image
from puzzlepilot.cli.common import OK, add_games, print_json, printable
from puzzlepilot.cli.input_list import InputList, add_inputs
from puzzlepilot.cli.outputs import Destination, picture_destination
from puzzlepilot.cli.viewer import open_picture
from puzzlepilot.drawing.debug import debug_picture
from puzzlepilot.errors import InputError
from puzzlepilot.inputs.item import Item


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser, "IMAGE", "a screenshot")
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="where to save it (default: IMAGE_debug.png)"
    )
    parser.add_argument("--show", action="store_true", help="open the picture")
    add_games(parser, "debug")


def run(arguments: argparse.Namespace) -> int:
    inputs = InputList(arguments)
    output = arguments.output
    chosen = picture_destination(output, inputs.many, inputs.names) if output else None
    beside: dict[Path, Destination] = {}

    def handle(item: Item) -> int:
        if item.picture is None or item.reading is None:
            raise InputError("this is a board file, and debug needs a screenshot")
        source = item.origin.source
        folder = Path(source).parent if source in inputs.names and source else Path()
        place = chosen or beside.setdefault(folder, Destination(str(folder), True, inputs.names))
        path = place.path_for(item.origin, "_debug.png")
        write_image(path, debug_picture(item.picture, item.reading, item.game.title))
        if arguments.json:
            print_json(board_line(item.board) | {"picture": str(path)})
        else:
            print(printable(str(path)), flush=True)
        if arguments.show:
            open_picture(path)
        return OK

    return inputs.run(handle)
