"""Starts `sayso` by forking a process that has its modules loaded, which saves a second's work."""

import multiprocessing
import os
import sys

from sayso.cli.main import main

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        __name__,
        "sayso.cli.worker",
        "sayso.bridge.app",
        "sayso.search.indexer",
        "sayso.workers.classifier",
        "sayso.workers.consumers",
        "sayso.workers.handler",
    ]
)


class Forked:
    """As much of `subprocess.Popen` as a replica needs."""

    def __init__(self, words, environment, log):
        self._process = _FORKS.Process(target=_run, args=(words, environment, log))
        self._process.start()
        self.pid = self._process.pid
        self.kill = self._process.kill
        self.wait = self._process.join

    def poll(self):
        return self._process.exitcode


def _run(words, environment, log):
    os.environ.clear()
    os.environ.update(environment)
    with log.open("ab") as output:
        for descriptor in (1, 2):
            os.dup2(output.fileno(), descriptor)
    sys.exit(main(words))
