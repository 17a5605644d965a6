"""Drives a running evq through --control, so that tests need no sleeps to know that it is counting."""
import contextlib
import json
import os
import select
import subprocess
import sys

from schemas import valid

# Takes one page fault for each page of each line's number, in each of its threads, and answers with a line.
TOUCHER = """if True:
    import mmap, sys, threading
    threading.stack_size(256 * 1024)
    threads = int(sys.argv[1])
    barrier = threading.Barrier(threads + 1)

    def work():
        while True:
            barrier.wait()
            for _ in range(pages):
                with mmap.mmap(-1, mmap.PAGESIZE) as page:
                    page[0] = 1
            barrier.wait()

    workers = [threading.Thread(target=work, daemon=True) for _ in range(threads)]
    for worker in workers:
        worker.start()
    print(workers[0].native_id, flush=True)
    for line in sys.stdin:
        pages = int(line)
        barrier.wait()
        barrier.wait()
        print(flush=True)"""


def toucher_command(threads=1):
    return [sys.executable, "-c", TOUCHER, str(threads)]


def touch(process, pages):
    """Returns once each thread of a toucher has touched so many pages."""
    print(pages, file=process.stdin, flush=True)
    assert process.stdout.readline() == "\n"


@contextlib.contextmanager
def toucher(threads=1):
    """A running toucher, and the id of its first worker thread."""
    pipe = subprocess.PIPE
    with subprocess.Popen(toucher_command(threads), stdin=pipe, stdout=pipe, text=True) as process:
        yield process, int(process.stdout.readline())


class Steered:
    def __init__(self, process, folder, schema):
        self.schema = schema
        self.process = process
        self.folder = folder
        self.orders = os.open(folder / "ctl", os.O_RDWR)
        self.acks = os.open(folder / "ack", os.O_RDWR)

    def order(self, text):
        os.write(self.orders, text.encode())
        assert select.select([self.acks], [], [], 60)[0], f"no answer to {text!r}"
        assert os.read(self.acks, 5) == b"ack\n\0"

    def report(self):
        """Waits for the end."""
        errors = self.process.communicate(timeout=60)[1]
        assert self.process.returncode == 0, errors
        return valid(self.schema, json.loads((self.folder / "report.json").read_text()))


@contextlib.contextmanager
def steered(evq, *args, command="stat", **options):
    """An evq stat or evq sample that has begun its run."""
    for name in ("ctl", "ack"):
        os.mkfifo(evq.cwd / name)
    with evq.start(command, "--json", "-o", "report.json", "--control", "fifo:ctl,ack", *args, **options) as process:
        run = Steered(process, evq.cwd, "report" if command == "stat" else command)
        try:
            run.order("ping\n")
            yield run
        finally:
            process.kill()
            os.close(run.orders)
            os.close(run.acks)
