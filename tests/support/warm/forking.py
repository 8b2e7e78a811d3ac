"""The server and its client: `forking.py serve ADDRESS`, and `forking.py run ADDRESS ARGUMENT…`.

The second starts for every command, so it imports nothing that is written in Python.
"""

import _socket
import marshal
import posix
import sys

_STREAMS = b"".join(number.to_bytes(4, sys.byteorder) for number in range(3))
_PRELOADED = ("cli", "hook", "lsp", "mcp")


def run(address, arguments):
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
    connection.connect(address)
    request = marshal.dumps((arguments, posix.getcwd(), posix.environ))
    connection.sendmsg([request], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, _STREAMS)])
    for stream in range(3):
        posix.close(stream)
    posix._exit(connection.recv(1)[0])


def serve(address):
    import gc
    import importlib
    import pkgutil
    import select
    import signal
    import socket

    for name in _PRELOADED:
        package = importlib.import_module(f"brain.frontends.{name}")
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    for module in ("brain.frontends.worker.handlers", "brain.tasks.runner"):
        importlib.import_module(module)
    gc.freeze()
    listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    listener.bind(address)
    listener.listen()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    print("ready", flush=True)
    while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
        with listener.accept()[0] as connection:
            if posix.fork() == 0:
                listener.close()
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                _supervise(connection, *socket.recv_fds(connection, 200_000, 3)[:2])


def _supervise(connection, request, streams):
    """Report the command's exit status, or kill it if its caller has been killed."""
    import os
    import select
    import signal

    if (command := os.fork()) == 0:
        connection.close()
        _become_brain(streams, *marshal.loads(request))
    try:
        for stream in streams:
            os.close(stream)
        if connection in select.select([connection, os.pidfd_open(command)], [], [])[0]:
            os.kill(command, signal.SIGKILL)
        connection.send(bytes([os.waitstatus_to_exitcode(os.waitpid(command, 0)[1]) % 256]))
    finally:
        os._exit(0)


def _become_brain(streams, arguments, folder, variables):
    import atexit
    import os
    import threading
    import traceback

    from brain.frontends.main import main

    status = 0
    try:
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        sys.stdin = open(0, encoding="utf-8", errors="surrogateescape")  # noqa: SIM115
        sys.stdout = open(1, "w", encoding="utf-8", errors="surrogateescape")  # noqa: SIM115
        sys.stderr = open(2, "w", 1, encoding="utf-8", errors="backslashreplace")  # noqa: SIM115
        os.chdir(folder)
        os.environ.clear()
        os.environb.update(variables)
        sys.argv = ["brain", *arguments]
        main()
    except SystemExit as ending:
        status = ending.code or 0
        if not isinstance(status, int):
            print(status, file=sys.stderr)
            status = 1
    except BaseException:
        traceback.print_exc()
        status = 1
    finally:
        # What Python does as it ends, less the slow part: freeing every module.
        threading._shutdown()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


if __name__ == "__main__":
    _, role, address, *arguments = sys.argv
    run(address, arguments) if role == "run" else serve(address)
