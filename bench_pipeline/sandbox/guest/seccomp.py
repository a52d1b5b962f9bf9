"""The system calls that no answer may make.

The warden installs the filter once and every answer inherits it, so it costs nothing a sample.
"""

import ctypes
import errno
import os
import struct

from bench_pipeline.sandbox.guest import linux

# (x86-64, AArch64), from the kernel's syscall_64.tbl and asm-generic/unistd.h.
_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_REFUSED = {
    # Reaching into other processes.
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438),
    "ioprio_set": (251, 30),
    # Gaining privilege, or a wide surface of the kernel.
    "unshare": (272, 97),
    "setns": (308, 268),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "io_uring_setup": (425, 425),
    # State that outlives a process, or memory that no limit counts.
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
}
# Libraries carry on without these when told that they do not exist.
_ABSENT = {"clone3": (435, 435)}
_UNSUPPORTED = {
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "setxattrat": (463, 463),
}
# The first argument is a process id, and only 0, the caller, is allowed.
_ONLY_ON_ITSELF = {
    "prlimit64": (302, 261),
    "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119),
    "sched_setaffinity": (203, 122),
    "sched_setattr": (314, 274),
}
_SETPRIORITY = (141, 140)
_SOCKET = (41, 198)
_CLONE = (56, 220)
_MMAP = (9, 222)
_AF_UNIX = 1
_MAP_SHARED, _MAP_ANONYMOUS = 0x01, 0x20
_CLONE_NEWUSER = 0x10000000
_X32_CALL = 0x40000000

_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16


def _step(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, value)


def _fail(code: int = errno.EPERM) -> bytes:
    return _step(_RETURN, 0x00050000 | code)


_ALLOW = _step(_RETURN, 0x7FFF0000)


def _on_call(number: int, *steps: bytes) -> list[bytes]:
    return [_step(_IF_EQUAL, number, 0, len(steps)), *steps]


def _require(argument: int, value: int) -> list[bytes]:
    return [_step(_LOAD, _FIRST_ARGUMENT + 8 * argument), _step(_IF_EQUAL, value, 1, 0), _fail()]


def _program(column: int, architecture: int) -> list[bytes]:
    steps = [_step(_LOAD, _ARCHITECTURE), _step(_IF_EQUAL, architecture, 1, 0), _fail()]
    steps += [_step(_LOAD, _NUMBER), _step(_IF_ANY_BIT, _X32_CALL, 0, 1), _fail()]
    tables = (_REFUSED, errno.EPERM), (_ABSENT, errno.ENOSYS), (_UNSUPPORTED, errno.ENOTSUP)
    for table, code in tables:
        for numbers in table.values():
            steps += _on_call(numbers[column], _fail(code))
    for numbers in _ONLY_ON_ITSELF.values():
        steps += _on_call(numbers[column], *_require(0, 0), _ALLOW)
    steps += _on_call(_SETPRIORITY[column], *_require(0, os.PRIO_PROCESS), *_require(1, 0), _ALLOW)
    steps += _on_call(_SOCKET[column], *_require(0, _AF_UNIX), _ALLOW)
    # Shared memory with no file stays allocated after it is unmapped, where no limit counts it.
    flags = [_step(_LOAD, _FIRST_ARGUMENT + 8 * 3), _step(_IF_ANY_BIT, _MAP_SHARED, 0, 2)]
    steps += _on_call(
        _MMAP[column], *flags, _step(_IF_ANY_BIT, _MAP_ANONYMOUS, 0, 1), _fail(), _ALLOW
    )
    new_user = [_step(_LOAD, _FIRST_ARGUMENT), _step(_IF_ANY_BIT, _CLONE_NEWUSER, 0, 1), _fail()]
    return [*steps, *_on_call(_CLONE[column], *new_user, _ALLOW), _ALLOW]


def install() -> None:
    machine = os.uname().machine
    if machine not in _ARCHITECTURES:
        raise OSError(f"the sandbox supports x86_64 and aarch64, not {machine}")
    steps = _program(*_ARCHITECTURES[machine])
    code = ctypes.create_string_buffer(b"".join(steps))
    filter_mode = 2
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    linux.prctl(linux.PR_SET_SECCOMP, filter_mode, program)
