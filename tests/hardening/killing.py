"""Running a command that the kernel kills part of the way through a file."""

import io
import multiprocessing
import os
import resource
import signal
import sys
import tempfile
from pathlib import Path

# Each command is forked from one process, which has imported these once.
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        "pytest",
        "typer",
        "rich.progress",
        "onnx",
        "onnxruntime",
        "torch._dynamo",
        "gensim",
        "matplotlib.figure",
    ]
)


def run_until_killed(arguments, folder, doomed, cap, spared=0):
    """Run chuviet in `folder`. Once it opens a file in `doomed`, after `spared` others, `cap` bytes kill it.

    SIGXFSZ ends it as SIGKILL would, with no chance to tidy up. Returns the exit code and the output.
    """
    process = _CONTEXT.Process(target=_run, args=(arguments, folder, doomed.resolve(), cap, spared))
    process.start()
    process.join(300)
    process.kill()
    return process.exitcode, (folder / "log").read_text(encoding="utf-8")


def _run(arguments, folder, doomed, cap, spared):
    from chuviet.cli import main

    opened = set()

    def on_event(event, details):
        if event != "open" or isinstance(details[0], int) or not details[2] & (os.O_WRONLY | os.O_RDWR):
            return
        if Path(os.fsdecode(details[0])).resolve().parent == doomed:
            opened.add(os.fsdecode(details[0]))
            if len(opened) > spared:
                resource.setrlimit(resource.RLIMIT_FSIZE, (cap, cap))

    os.chdir(folder)
    tempfile.tempdir = str(folder)
    if any(argument.endswith(".xlsx") for argument in arguments):
        tempfile.TemporaryFile = io.BytesIO  # or it would die in its draft of the workbook
    log = os.open("log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    os.dup2(log, 1)
    os.dup2(log, 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)  # Python ignores it
    sys.dont_write_bytecode = True
    sys.argv[1:] = arguments
    sys.addaudithook(on_event)
    main()
