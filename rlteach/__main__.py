"""The `rlteach` command. See docs/teaching.md."""

import argparse
import io
import os
import sys
from pathlib import Path

from rlteach.course import files
from rlteach.validation import positive, whole

COMMANDS = {
    "lab": ("course", "put the course in a folder, and open it in JupyterLab"),
    "copy": ("course", "put the course in a folder; nothing is ever overwritten"),
    "upgrade": ("course", "bring a course folder up to date, with your work carried over"),
    "homework": ("homework", "put the model homework in a folder, for you to edit"),
    "handout": ("handout", "write student copies, with no answers in them"),
    "slides": ("slides", "export one notebook as slides"),
    "site": ("site", "export the course as linked HTML pages"),
}
MARK = "mark submissions by your notebook's checks. This runs the students' code"
WARM = "compile now what the notebooks will need, as `lab` does in the background"


def main(argv: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a student's name may not suit the terminal
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = _parser()
    options, extra = parser.parse_known_args(argv)
    if extra and options.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    try:
        print(_carry_out(options), flush=True)  # JupyterLab may then run for hours
    except (OSError, ValueError) as error:
        sys.exit(f"rlteach: {error}")
    except KeyboardInterrupt:
        sys.exit("rlteach: Stopped. It is safe to run the command again.")
    if options.command == "lab":
        from jupyterlab.labapp import LabApp

        from rlteach.course.warming import warm_in_background

        warm_in_background(files.COURSE)
        os.chdir(options.folder)
        arguments = [files.notebooks(files.COURSE)[0].name, *extra]
        LabApp.launch_instance(arguments)  # type: ignore[no-untyped-call]


def _carry_out(given: argparse.Namespace) -> str:
    """Each command loads only what it needs."""
    match given.command:
        case "homework":
            model = files.COURSE / "instructor/homework.ipynb"
            return files.write_new({model.name: model.read_bytes()}, given.folder)
        case "handout":
            from rlteach.course.handout import write_handouts

            return write_handouts(given.source, given.folder)
        case "slides":
            from rlteach.course.slides import write_slides

            return write_slides(given.lecture, given.source, given.folder, not given.saved)
        case "site":
            from rlteach.course.site import write_site

            return write_site(given.source, given.folder, not given.saved)
        case "warm":
            from rlteach.course.warming import warm

            return warm(given.source)
        case "mark":
            from rlteach.course.marking import mark

            limits = positive("--seconds", given.seconds), positive("--gb", given.gb)
            jobs = whole("--jobs", given.jobs)
            return mark(given.homework, given.submissions, given.marks, jobs, *limits)
    from rlteach.course.upgrade import copy_course, upgrade

    return (upgrade if given.command == "upgrade" else copy_course)(given.folder)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("rlteach", description="A reinforcement learning course.")
    commands = parser.add_subparsers(dest="command", required=True)
    where = "your own notebook, or a folder of them"
    for name, (folder, purpose) in COMMANDS.items():
        add = commands.add_parser(name, help=purpose, description=purpose).add_argument
        if name == "slides":
            add("lecture", help="a notebook's number, part of its name, or a path")
        add(
            "folder",
            nargs="?",
            type=_path,
            default=f"rlteach-{folder}",
            help="default: %(default)s",
        )
        if name in ("handout", "slides", "site"):
            add("--from", dest="source", type=_path, default=files.COURSE, help=where)
        if name in ("slides", "site"):
            add("--saved", action="store_true", help="run nothing, and use the saved pictures")
    add = commands.add_parser("warm", help=WARM, description=WARM).add_argument
    add("--from", dest="source", type=_path, default=files.COURSE, help=where)
    add = commands.add_parser("mark", help=MARK, description=MARK).add_argument
    add("homework", type=_path, help="your notebook, with its marking cells")
    add("submissions", type=_path, help="a folder of the students' notebooks")
    add("marks", type=_path, help="the .csv file to write")
    add("--seconds", type=float, default=60, help="for each cell or check; default: %(default)s")
    add("--gb", type=float, default=2, help="of memory for each student; default: %(default)s")
    add("--jobs", type=int, default=2, help="students to mark at once; default: %(default)s")
    return parser


def _path(text: str) -> Path:
    return Path(text).expanduser()


if __name__ == "__main__":
    main()
