import ctypes
import os
import resource
import signal
import subprocess
import sys

import pytest

DROP_CAPABILITY, OVERRIDE_PERMISSIONS = 24, 1


class Started(subprocess.Popen):
    def ended(self):
        """The exit status and standard error. No run may end in a traceback."""
        said = self.communicate(timeout=300)[1].decode()
        assert "Traceback" not in said and "Exception" not in said, said
        return self.returncode, said


@pytest.fixture
def start(tmp_path):
    """Start the command line after the Python in `before`, with files of `room` bytes at most.

    Even as root, it is bound by permissions.
    """
    started = []

    def run(*arguments, before="", room=None, **streams):
        def confine():
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            if room is not None:
                resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
            if os.geteuid() == 0:
                ctypes.CDLL(None).prctl(DROP_CAPABILITY, OVERRIDE_PERMISSIONS, 0, 0, 0)

        script = f"import os, signal, sys\n{before}\nfrom sayso.cli import main\nmain()"
        command = [sys.executable, "-B", "-c", script, *map(str, arguments)]
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE} | streams
        started.append(Started(command, cwd=tmp_path, preexec_fn=confine, **pipes))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()
