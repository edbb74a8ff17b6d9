"""Run cells in a fresh kernel and a scratch folder, under limits on time and memory."""

import logging
import math
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from rlteach.course import files


class Stopped(Exception):
    """The kernel died, or was killed for passing a limit."""


class Kernel(NotebookClient):
    """The defaults set no limits. A `quiet` kernel drops what is printed, which may never end."""

    seconds = gigabytes = math.inf
    quiet = False
    cancelled = threading.Event()

    def __init__(self, **options: Any) -> None:
        # With no folders to search, "python3" is the Python that is running now.
        manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        super().__init__(new_notebook(), manager, allow_errors=True, shutdown_kernel="immediate")
        vars(self).update(options)
        self.log = logging.getLogger(__name__)
        self.log.setLevel(logging.CRITICAL)  # `Stopped` reports a kernel's death, with its cause

    @contextmanager
    def started(self, contents: Mapping[str, bytes], **variables: str) -> Iterator["Kernel"]:
        """`contents` are the files that the cells will find beside them."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            files.write_new(contents, Path(scratch))
            silent = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
            where = {"cwd": scratch, "env": os.environ | variables}
            with self.setup_kernel(cleanup_kc=True, **where, **silent):
                yield self

    def run(self, source: str) -> list[Any]:
        """The cell's outputs, errors included."""
        self.nb.cells.append(cell := new_code_cell(source))
        done, self._why = threading.Event(), "It stopped the kernel."
        threading.Thread(target=self._enforce_limits, args=[done], daemon=True).start()
        try:
            self.execute_cell(cell, len(self.nb.cells) - 1)
        except DeadKernelError:
            raise Stopped(self._why) from None
        finally:
            done.set()
        return list(cell.outputs)

    def ask(self, module: str, function: str, *arguments: Any) -> Any:
        """Call one of our own functions in the kernel, with plain data both ways."""
        call = f"__import__('importlib').import_module({module!r}).{function}(*{arguments!r})"
        for output in self.run(f"__import__('IPython').display.JSON([{call}])"):
            if output.output_type == "execute_result":
                return output.data["application/json"][0]
            if output.output_type == "error":
                raise Stopped(f"{output.ename}: {output.evalue}")
        raise Stopped("It left the kernel unable to answer.")

    def output(self, outs: Any, msg: Any, display_id: Any, cell_index: int) -> Any:
        if not self.quiet or msg["msg_type"] in ("error", "execute_result"):
            return super().output(outs, msg, display_id, cell_index)

    def _enforce_limits(self, done: threading.Event) -> None:
        deadline, pid = time.monotonic() + self.seconds, self.km.provisioner.pid  # type: ignore[union-attr]
        while not done.wait(0.1):
            with suppress(psutil.Error):
                family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
                if sum(process.memory_info().rss for process in family) > self.gigabytes * 1e9:
                    self._why = f"It used more than {self.gigabytes:g} GB of memory."
                elif time.monotonic() > deadline or self.cancelled.is_set():
                    self._why = f"It was still running after {self.seconds:g} seconds."
                else:
                    continue
                for process in family:
                    process.kill()
