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
# With no namespaces, these could reach the user's other processes and files.
_UNSUPERVISED = {
    "socket": (41, 198),
    "tkill": (200, 130),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
    "pidfd_send_signal": (424, 424),
    "migrate_pages": (256, 238),
    "move_pages": (279, 239),
    "inotify_add_watch": (254, 27),
    "fanotify_init": (300, 262),
    "chown": (92, None),
    "lchown": (94, None),
    "fchown": (93, 55),
    "fchownat": (260, 54),
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
    "removexattrat": (466, 466),
    "file_setattr": (469, 469),
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "semop": (65, 193),
    "semctl": (66, 191),
    "semtimedop": (220, 192),
    "msgsnd": (69, 189),
    "msgrcv": (70, 188),
    "msgctl": (71, 187),
    "mq_unlink": (241, 181),
}
_SUPERVISED = {
    "kill": (62, 129),
    "tgkill": (234, 131),
    "clone": (56, 220),
    "fork": (57, None),
    "vfork": (58, None),
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "utimensat": (280, 88),
}
_FCHMODAT2, _FALLOCATE, _SOCKETPAIR, _SECCOMP = (452, 452), (285, 47), (53, 199), (317, 277)
# By their second argument: those that have a signal sent to a process, or set a file's flags.
_REFUSED_COMMANDS = {(72, 25): (8, 15), (16, 29): (0x8901, 0x8902, 0x40086602, 0x401C5820)}
_DATAGRAMS = 2
_SETPRIORITY = (141, 140)
_SOCKET = (41, 198)
_CLONE = (56, 220)
_MMAP = (9, 222)
_AF_UNIX, _AF_INET, _AF_INET6 = 1, 2, 10
_MAP_SHARED, _MAP_ANONYMOUS = 0x01, 0x20
_CLONE_NEWUSER = 0x10000000
_X32_CALL = 0x40000000
_SET_FILTER, _NEW_LISTENER = 1, 8

_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16


def _step(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, value)


def _fail(code: int = errno.EPERM) -> bytes:
    return _step(_RETURN, 0x00050000 | code)


_ALLOW, _SUPERVISE = _step(_RETURN, 0x7FFF0000), _step(_RETURN, 0x7FC00000)


def _on_call(number: int | None, *steps: bytes) -> list[bytes]:
    return [] if number is None else [_step(_IF_EQUAL, number, 0, len(steps)), *steps]


def _require(argument: int, value: int) -> list[bytes]:
    return [_step(_LOAD, _FIRST_ARGUMENT + 8 * argument), _step(_IF_EQUAL, value, 1, 0), _fail()]


def _program(column: int, architecture: int, has_own_network: bool) -> list[bytes]:
    steps = [_step(_LOAD, _ARCHITECTURE), _step(_IF_EQUAL, architecture, 1, 0), _fail()]
    steps += [_step(_LOAD, _NUMBER), _step(_IF_ANY_BIT, _X32_CALL, 0, 1), _fail()]
    tables = (_REFUSED, errno.EPERM), (_ABSENT, errno.ENOSYS), (_UNSUPPORTED, errno.ENOTSUP)
    for table, code in tables:
        for numbers in table.values():
            steps += _on_call(numbers[column], _fail(code))
    for numbers in _ONLY_ON_ITSELF.values():
        steps += _on_call(numbers[column], *_require(0, 0), _ALLOW)
    steps += _on_call(_SETPRIORITY[column], *_require(0, os.PRIO_PROCESS), *_require(1, 0), _ALLOW)
    families = (_AF_UNIX, _AF_INET, _AF_INET6) if has_own_network else (_AF_UNIX,)
    allowed = (each for family in families for each in _on_call(family, _ALLOW))
    steps += _on_call(_SOCKET[column], _step(_LOAD, _FIRST_ARGUMENT), *allowed, _fail())
    # Shared memory with no file stays allocated after it is unmapped, where no limit counts it.
    flags = [_step(_LOAD, _FIRST_ARGUMENT + 8 * 3), _step(_IF_ANY_BIT, _MAP_SHARED, 0, 2)]
    steps += _on_call(
        _MMAP[column], *flags, _step(_IF_ANY_BIT, _MAP_ANONYMOUS, 0, 1), _fail(), _ALLOW
    )
    new_user = [_step(_LOAD, _FIRST_ARGUMENT), _step(_IF_ANY_BIT, _CLONE_NEWUSER, 0, 1), _fail()]
    return [*steps, *_on_call(_CLONE[column], *new_user, _ALLOW), _ALLOW]


def _host_program(column: int, is_supervised: bool) -> list[bytes]:
    """A second filter, for the first has refused every other architecture."""
    steps = [_step(_LOAD, _NUMBER)]
    for numbers in _UNSUPERVISED.values():
        steps += _on_call(numbers[column], _fail())
    for numbers in _SUPERVISED.values() if is_supervised else ():
        steps += _on_call(numbers[column], _SUPERVISE)
    steps += _on_call(_FCHMODAT2[column], _fail(errno.ENOSYS))
    steps += _on_call(_FALLOCATE[column], _fail(errno.ENOTSUP))
    second = _step(_LOAD, _FIRST_ARGUMENT + 8)
    # One of a pair of datagram sockets can still send to any socket that has a name.
    datagrams = [second, _step(_IF_ANY_BIT, _DATAGRAMS, 0, 1), _fail(), _ALLOW]
    steps += _on_call(_SOCKETPAIR[column], *datagrams)
    for numbers, commands in _REFUSED_COMMANDS.items():
        refused = (each for command in commands for each in _on_call(command, _fail()))
        steps += _on_call(numbers[column], second, *refused, _ALLOW)
    return [*steps, _ALLOW]


def _architecture() -> tuple[int, int]:
    machine = os.uname().machine
    if machine not in _ARCHITECTURES:
        raise OSError(f"the sandbox supports x86_64 and aarch64, not {machine}")
    return _ARCHITECTURES[machine]


def _install(steps: list[bytes], flags: int = 0) -> int:
    code = ctypes.create_string_buffer(b"".join(steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    return linux.system_call(_SECCOMP[_architecture()[0]], _SET_FILTER, flags, program)


def install(has_own_network: bool = False) -> None:
    _install(_program(*_architecture(), has_own_network))


def install_on_the_host(is_supervised: bool) -> int:
    """Returns the descriptor on which the steward hears of calls, if it is to."""
    steps = _host_program(_architecture()[0], is_supervised)
    return _install(steps, _NEW_LISTENER * is_supervised)


def supervised_calls() -> dict[int | None, str]:
    return {numbers[_architecture()[0]]: name for name, numbers in _SUPERVISED.items()}
