"""The few operations on a Linux process that Python's standard library lacks."""

import ctypes
import os
import signal

PR_SET_PDEATHSIG = 1
PR_SET_DUMPABLE = 4
PR_SET_SECCOMP = 22
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38

_libc = ctypes.CDLL(None, use_errno=True)


def call(name: str, *arguments: int | str | bytes | None) -> None:
    converted = [
        ctypes.c_ulong(each) if isinstance(each, int) else each and os.fsencode(each)
        for each in arguments
    ]
    if getattr(_libc, name)(*converted) != 0:
        errno = ctypes.get_errno()
        paths = "".join(f" {each}" for each in arguments if isinstance(each, str))
        raise OSError(errno, f"{name}{paths}: {os.strerror(errno)}")


def prctl(option: int, first: int, second: int | bytes = 0) -> None:
    call("prctl", option, first, second, 0, 0)


def become(real: int, effective: int) -> None:
    """Take these user ids and give up every capability, for good."""
    if os.geteuid() == 0:
        os.setgroups([])
        os.setresgid(effective, effective, effective)
        os.setresuid(real, effective, real)
    capability_version_3 = (ctypes.c_uint32 * 2)(0x20080522, 0)
    call("capset", bytes(capability_version_3), bytes(24))
    prctl(PR_SET_NO_NEW_PRIVS, 1)
    # Closes this process's memory and descriptors to others with the same user id.
    prctl(PR_SET_DUMPABLE, 0)


def reset_signals() -> None:
    """Ignored and blocked signals are inherited, and a verdict must not depend on our launcher.

    In a background job Dagster leaves SIGTERM ignored, which can hang an answer's process pool.
    No handler is left either: only then is process 1 immune to signals from inside.
    """
    kept = {signal.SIGKILL, signal.SIGSTOP, signal.SIGPIPE, signal.SIGXFSZ}  # fixed, or Python's
    for number in signal.valid_signals() - kept:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
