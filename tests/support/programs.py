"""Runs built programs for the tests."""
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
INHERITED = ("PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS", "LD_LIBRARY_PATH", "VALGRIND_LIB", "SYSTEMROOT")


def built(path):
    """A file that the build should have made. Its absence is a failure, not a reason to skip."""
    if sys.platform == "win32":
        path = path.with_suffix(".exe")
    if not path.is_file():
        pytest.fail(f"{path} is not built: run ./dev test", pytrace=False)
    return path


def private_environment(home):
    """An environment whose HOME, XDG folders and TMPDIR lie in the empty folder `home`."""
    env = {name: os.environ[name] for name in INHERITED if name in os.environ}
    env["HOME"] = str(home)
    for name in ("XDG_DATA_HOME", "XDG_DATA_DIRS", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "TMPDIR"):
        folder = home / name.lower()
        folder.mkdir()
        env[name] = str(folder)
    return env


def peak_memory(process):
    """Of a running process on Linux, in KiB."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])


class Program:
    """A program with a private environment and working folder."""

    def __init__(self, path, env, cwd):
        self.path = built(path)
        self.env = env
        self.cwd = cwd

    def __call__(self, *args, status=None, timeout=120, **options):
        """Runs to the end and gives a CompletedProcess. Asserts the exit status when `status` is given.

        `env` adds to the environment (None removes a variable). Other options go to subprocess.run.
        """
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        result = subprocess.run(self._command(args), timeout=timeout, **self._options(options))
        if status is not None:
            assert result.returncode == status, f"{result.args} exited with {result.returncode}:\n{result.stderr}"
        return result

    def json(self, *args, **options):
        """The document that a successful run with --json prints on standard output."""
        return json.loads(self("--json", *args, status=0, **options).stdout)

    def start(self, *args, **options):
        """Starts the program and gives its Popen, for tests that signal it."""
        options.setdefault("stdin", subprocess.DEVNULL)
        return subprocess.Popen(self._command(args), **self._options(options))

    def _command(self, args):
        return [os.fspath(self.path), *(arg if isinstance(arg, bytes) else str(arg) for arg in args)]

    def _options(self, options):
        env = {**self.env, **options.get("env", {})}
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.cwd}
        if options.get("text", True):
            defaults["encoding"] = "utf-8"
        return {**defaults, **options, "env": {name: str(value) for name, value in env.items() if value is not None}}
