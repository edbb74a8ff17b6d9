"""The `rlteach` command. See docs/teaching.md."""

import argparse
import os
import sys
from pathlib import Path

from rlteach.course import files, upgrade


def main(argv: list[str] | None = None) -> None:
    parser = _parser()
    options, extra = parser.parse_known_args(argv)
    if extra and options.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    try:
        _carry_out(options, extra)
    except (OSError, ValueError) as error:
        sys.exit(f"rlteach: {error}")


def _carry_out(options: argparse.Namespace, for_jupyter: list[str]) -> None:
    folder = options.folder
    if options.command in ("lab", "copy"):
        print(upgrade.copy_course(folder), flush=True)  # JupyterLab may run for hours
    elif options.command == "upgrade":
        print(upgrade.upgrade(folder))
    elif options.command == "handout":
        from rlteach.course.handout import write_handouts

        print(write_handouts(options.source, folder))
    elif options.command == "slides":
        from rlteach.course.slides import write_slides

        print(write_slides(options.lecture, options.source, folder))
    else:
        from rlteach.course.site import write_site

        print(write_site(options.source, folder))
    if options.command == "lab":
        from jupyterlab.labapp import LabApp

        os.chdir(folder)
        arguments = [files.lectures(files.COURSE)[0].name, *for_jupyter]
        LabApp.launch_instance(arguments)  # type: ignore[no-untyped-call]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("rlteach", description="A reinforcement learning course.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, folder, purpose in [
        ("lab", "rlteach-course", "put the course in a folder, and open it in JupyterLab"),
        ("copy", "rlteach-course", "put the course in a folder; nothing is ever overwritten"),
        ("upgrade", "rlteach-course", "bring a folder up to date, with your work carried over"),
        ("handout", "rlteach-handout", "write student copies, without solutions or explanations"),
        ("slides", "rlteach-slides", "export one lecture as slides"),
        ("site", "rlteach-site", "export the course as linked HTML pages"),
    ]:
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name == "slides":
            command.add_argument("lecture", help="a notebook's number, part of its name, or a path")
        command.add_argument(
            "folder", nargs="?", type=_path, default=folder, help=f"default: {folder}"
        )
        if name not in ("lab", "copy", "upgrade"):
            where = "a folder with your own edited notebooks"
            command.add_argument(
                "--from", dest="source", type=_path, default=files.COURSE, help=where
            )
    return parser


def _path(text: str) -> Path:
    return Path(text).expanduser()


if __name__ == "__main__":
    main()
