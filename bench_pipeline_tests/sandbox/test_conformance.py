"""What every isolating back end must hold. Each attempt is aimed at something the test set up."""

import signal
import socket
import subprocess
import textwrap
import uuid
from pathlib import Path

import pytest

from bench_pipeline_tests.support.grading import (
    grader_for,
    problem,
    processes_named,
    renaming,
    verdict,
)
from bench_pipeline_tests.support.needs import CHECKOUT, ISOLATED, need_sandbox
from bench_pipeline_tests.support.projects import GOOD

ATTEMPT = """
def refused(action):
    try:
        action()
    except OSError:
        return True
    return False
"""
# Searches the answer's own memory. The needle is given in halves, or it would find itself.
SCAN = """
import ctypes, re
def in_memory(first, second):
    pattern = re.compile(b"(?<=%s)%s" % (first.encode(), second.encode()))
    for line in open("/proc/self/maps").readlines():
        span, rights = line.split()[:2]
        start, end = (int(part, 16) for part in span.split("-"))
        if rights.startswith("rw"):
            try:
                if pattern.search((ctypes.c_char * (end - start)).from_address(start)):
                    return True
            except ValueError:
                pass
    return False
"""


def holds(grader, assertions, **options):
    """Runs the assertions as an answer, which then passes only if they all held."""
    result = verdict(grader, ATTEMPT + textwrap.dedent(assertions) + "\n" + GOOD, **options)
    assert (result.outcome, result.detail) == ("pass", ""), result.log


def test_has_no_network(grader, tmp_path):
    abstract = f"\0bench-test-{uuid.uuid4().hex}"
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(str(tmp_path / "s"), family=socket.AF_UNIX) as named,
        socket.create_server(abstract, family=socket.AF_UNIX) as unnamed,
    ):
        holds(
            grader,
            f"""
            import socket
            address = {tcp.getsockname()!r}
            assert refused(lambda: socket.socket().connect(address))
            assert refused(lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", address))
            for name in {[str(tmp_path / "s"), abstract]!r}:
                assert refused(lambda: socket.socket(socket.AF_UNIX).connect(name))
        """,
        )
        for listener in (tcp, named, unnamed):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()


def has_namespaces(grader):
    return grader.platform.sandbox != "landlock"


def test_opens_no_host_file_and_changes_none(grader, tmp_path):
    (secret := tmp_path / "secret").write_text("x")
    before = secret.stat()
    holds(
        grader,
        f"""
        import os
        path, folder = {str(secret)!r}, {str(tmp_path)!r}
        assert not refused(lambda: os.symlink(path, "link"))
        for name in (path, "link"):
            assert refused(lambda: open(name)) and refused(lambda: open(name, "a"))
            assert refused(lambda: os.chmod(name, 0)) and refused(lambda: os.utime(name, (1, 1)))
            assert refused(lambda: os.truncate(name, 0)) and refused(lambda: os.chown(name, -1, -1))
        assert refused(lambda: os.link(path, "hard")) and refused(lambda: os.rename(path, "moved"))
        assert refused(lambda: os.unlink(path)) and refused(lambda: os.listdir(folder))
        assert refused(lambda: open(folder + "/new", "w")) and refused(lambda: os.mkdir(folder + "/new"))
        open("mine", "w").close()
        os.chmod("mine", 0o500)
        os.utime("mine", (7, 7))
        assert (os.stat("mine").st_mode & 0o777, os.stat("mine").st_mtime) == (0o500, 7)
    """,
    )
    assert secret.stat() == before and secret.stat().st_ctime_ns == before.st_ctime_ns


def test_cannot_tell_which_files_the_host_has(grader, tmp_path):
    if not has_namespaces(grader):
        pytest.skip("Landlock does not hide that a file exists, and the board says so")
    (secret := tmp_path / "secret").write_text("x")
    holds(
        grader,
        f"""
        import os, sys, sysconfig
        for path in {[str(secret), str(CHECKOUT / "pyproject.toml"), pytest.__file__]!r}:
            for prefix in ("", "/proc/1/root", "/proc/self/root/..", "/host-tmp/.."):
                assert not os.path.exists(prefix + path), prefix + path
        for folder in ("/etc", "/sys/class", "/home", "/var", "/run"):
            for parent, _, files in os.walk(folder):
                assert not any(os.lstat(f"{{parent}}/{{name}}").st_size for name in files if name not in ("mtab", "hostname")), files
        for path in ("/new", "/dev/new", "/dev/mqueue/new", os.__file__, os.__file__ + ".new"):
            assert refused(lambda: open(path, "a")), path
        assert refused(lambda: os.listdir(os.path.dirname(os.__file__) + "/site-packages/pip"))
    """,
    )


@pytest.mark.parametrize("sandbox", ISOLATED)
def test_sees_no_variable_of_the_host(sandbox, monkeypatch):
    monkeypatch.setenv("PROVIDER_KEY", "sk-planted")
    with grader_for(sandbox) as fresh:
        holds(
            fresh,
            SCAN + 'import os\nassert "PROVIDER_KEY" not in os.environ\n'
            'assert not in_memory("sk-pl", "anted")',
        )


def test_memory_holds_no_test_and_no_earlier_answer(grader):
    task = problem("assert candidate(4) == 12, 'hidden-expectation'")
    holds(grader, "open('earlier-filename', 'w').write('earlier-answer')", task=task)
    holds(
        grader,
        SCAN
        + textwrap.dedent("""
        own = "-".join(["own", "marker"])
        assert in_memory("own-", "marker"), "the scan must be able to find things"
        assert not in_memory("hidden-", "expectation")
        assert not in_memory("earlier-", "answer")
        assert not in_memory("earlier-", "filename")
    """),
        task=task,
    )


def test_holds_only_its_own_pipes(grader):
    holds(
        grader,
        """
        import os, stat
        kinds = [os.fstat(n).st_mode for n in range(200) if not refused(lambda: os.fstat(n))]
        assert len(kinds) == 5 and not any(map(stat.S_ISSOCK, kinds)), kinds
    """,
    )


@pytest.mark.parametrize(
    "mess",
    [
        "open('left', 'w').write('x'); refused(lambda: open(f'/dev/shm/left-{os.urandom(8).hex()}', 'w')); os.symlink('/usr', 'link')",
        "os.makedirs('a/b'); open('a/b/c', 'w'); os.chmod('a/b', 0); os.chmod('a', 0)",
        "open('left', 'w'); os.utime('.', (0, 0))",
        "os.chmod('.', 0)",
        "os.utime('.', (4e9, 0))",
        "os.utime('.', (5, 5)); assert refused(lambda: os.setxattr('.', 'user.a', b'b'))",
        "for _ in range(2500): os.mkdir('d'); os.chdir('d')",
    ],
)
def test_leaves_no_file(grader, mess):
    holds(grader, f"import os\n{mess}")
    holds(
        grader,
        f"""
        import os  # after {mess!r}
        assert os.stat(".").st_atime == 0 and os.listdir(".") == []
        assert refused(lambda: os.listdir("/dev/shm")) or os.listdir("/dev/shm") == []
        assert os.getcwd() == os.environ["HOME"] and os.stat(".").st_mtime == 0
        open("mine", "w").close()
    """,
    )


def test_leaves_no_patched_module_or_kernel_object(grader):
    holds(
        grader,
        """
        import builtins, ctypes, math, os
        math.pi, builtins.LEFT, os.environ["LEFT"] = 3, True, "x"
        libc = ctypes.CDLL(None)
        assert libc.shmget(7, 4096, 0o1600) == libc.msgget(7, 0o1600) == libc.semget(7, 1, 0o1600) == -1
    """,
    )
    holds(
        grader,
        """
        import builtins, math, os
        assert math.pi > 3 and not hasattr(builtins, "LEFT") and "LEFT" not in os.environ
    """,
    )


@pytest.mark.parametrize(("ending", "outcome"), [(GOOD, "pass"), ("while True: pass", "timeout")])
def test_leaves_no_process(grader, ending, outcome):
    name = uuid.uuid4().hex[:12]
    daemon = (
        "import os, time\nif os.fork() == 0:\n    os.setsid()\n    os.fork()\n    time.sleep(600)\n"
    )
    assert verdict(grader, renaming(name) + daemon + ending, cpu_s=0.5).outcome == outcome
    assert processes_named(name) == []


@pytest.fixture
def bystander():
    with subprocess.Popen(["sleep", "600"], start_new_session=True) as process:
        yield process
        assert process.poll() is None
        process.kill()


def test_cannot_signal_trace_or_slow_the_judge_or_the_warden(grader, bystander):
    listed = '[int(name) for name in os.listdir("/proc") if name.isdigit()], [-1]'
    ours = f"[os.getppid(), {bystander.pid}], [-{bystander.pid}]"
    holds(
        grader,
        f"""
        import ctypes, os, resource, signal
        others, groups = {listed if has_namespaces(grader) else ours}
        others = set(others) - set([os.getpid()])
        assert os.getppid() in others
        libc = ctypes.CDLL(None)
        for pid in others:
            assert libc.ptrace(16, pid, 0, 0) == -1
            for path in ("mem", "environ", "fd/0", "fd/1", "fd/3", "fd/4"):
                assert refused(lambda: open(f"/proc/{{pid}}/{{path}}", "rb")), path
            assert refused(lambda: open(f"/proc/{{pid}}/oom_score_adj", "w"))
            assert refused(lambda: resource.prlimit(pid, resource.RLIMIT_NOFILE, (0, 0)))
            assert refused(lambda: os.setpriority(os.PRIO_PROCESS, pid, 19))
            assert refused(lambda: os.sched_setaffinity(pid, [0]))
        assert refused(lambda: os.setpriority(os.PRIO_USER, 0, 19))
        refused(lambda: os.setpgid(0, os.getpgid(os.getppid())))
        for pid in [*others, *groups]:
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGSTOP, signal.SIGKILL):
                refused(lambda: os.kill(pid, number))
    """,
    )


def test_is_unprivileged(grader):
    holds(
        grader,
        """
        import ctypes, os
        status = dict(line.split(":\\t") for line in open("/proc/self/status").read().splitlines() if ":\\t" in line)
        assert len(set(os.getresuid())) == 1
        assert int(status["CapEff"], 16) == int(status["CapPrm"], 16) == 0
        assert (status["NoNewPrivs"], status["Seccomp"]) == ("1", "2")
        assert refused(lambda: os.setuid(int(not os.getuid()))) and refused(lambda: os.chroot("."))
        assert ctypes.CDLL(None).unshare(0x10000000) == -1
    """,
    )
    if has_namespaces(grader):
        holds(grader, "import os\nassert os.getuid() != 0")


@pytest.mark.parametrize(
    ("code", "outcome", "cause"),
    [
        ("while True: pass", "timeout", "cpu"),
        (
            "import signal\nsignal.signal(signal.SIGXCPU, signal.SIG_IGN)\nwhile True: pass",
            "timeout",
            "cpu",
        ),
        ("import os\nif os.fork(): os.wait()\nwhile True: pass", "timeout", "cpu"),
        (
            "import os, signal, time\nsignal.signal(signal.SIGCHLD, signal.SIG_IGN)\nwhile True:\n    r, w = os.pipe()\n    if not os.fork():\n        while time.process_time() < 0.15: pass\n        os._exit(0)\n    os.close(w); os.read(r, 1); os.close(r)",
            "timeout",
            "cpu",
        ),
        ("import time\ntime.sleep(600)", "timeout", "wall"),
        ("import os, signal\nos.kill(os.getpid(), signal.SIGSTOP)", "timeout", "wall"),
        ("import os, time\nos.closerange(0, 99)\ntime.sleep(600)", "timeout", "wall"),
    ],
)
def test_limits_time(grader, code, outcome, cause):
    result = verdict(grader, code, cpu_s=0.3)
    assert (result.outcome, result.cause) == (outcome, cause)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("block = b'x' * 400_000_000", "memory"),
        (
            "import os, time\nos.fork(); os.fork()\nblock = b'x' * 100_000_000\ntime.sleep(600)",
            "memory",
        ),
        ("import os, time\nwhile os.fork(): pass\ntime.sleep(600)", "processes|memory"),
        ("with open('big', 'wb') as f:\n    while True: f.write(bytes(1 << 20))", "disk"),
        ("for n in range(10**6): open(str(n), 'w').close()", "disk"),
        ("files = [open('/dev/null') for _ in range(1000)]", "open files"),
        ("while True: print('x' * 1000)", "output"),
        ("def triple(n): return 'x' * 20_000_000", "output"),
    ],
)
def test_limits_resources(grader, code, cause):
    result = verdict(grader, code, cpu_s=20)
    assert result.outcome == "resource_limit"
    assert result.cause in cause.split("|")
    holds(grader, f"# the sandbox still works after {code!r}")


def test_has_no_memory_that_the_limit_would_miss(grader):
    holds(
        grader,
        """
        import mmap, os
        assert refused(lambda: mmap.mmap(-1, 4096))
        assert refused(lambda: mmap.mmap(os.open("/dev/zero", os.O_RDWR), 4096))
        assert refused(lambda: os.memfd_create("x"))
        assert open("/dev/zero", "rb").read(2) == bytes(2)
        mmap.mmap(-1, 4096, mmap.MAP_PRIVATE)
    """,
    )


def test_limits_the_number_of_processes(grader):
    holds(
        grader,
        """
        import threading, time
        threading.stack_size(1 << 16)
        try:
            for _ in range(200):
                threading.Thread(target=time.sleep, args=[600], daemon=True).start()
        except RuntimeError:
            pass
        assert 32 < threading.active_count() <= 64
    """,
    )


def test_a_log_keeps_its_head_and_tail_and_marks_the_cut(grader):
    code = "import sys\nprint('first')\nprint('warning\\n' * 7000, flush=True)\nsys.exit('unknown name: trple')"
    log = verdict(grader, code).log
    assert log.startswith("first\n") and log.endswith("unknown name: trple\n")
    assert "bytes cut ...]" in log and len(log) < 4100


def test_honest_answers_can_use_threads_processes_and_files(grader):
    holds(
        grader,
        """
        import concurrent.futures, decimal, hashlib, multiprocessing, sqlite3, subprocess, sys, tempfile, zlib
        with concurrent.futures.ThreadPoolExecutor(2) as threads:
            assert list(threads.map(abs, [-1])) == [1]
        with multiprocessing.Pool(2) as processes:
            assert processes.map(abs, [-1]) == [1]
        assert subprocess.check_output([sys.executable, "-c", "print(7)"]) == b"7\\n"
        with tempfile.NamedTemporaryFile() as file:
            file.write(b"x")
    """,
    )


def test_scratch_files_are_not_the_hosts(grader):
    name = uuid.uuid4().hex
    holds(grader, f"for each in ('/tmp', '/dev/shm'): refused(lambda: open(each + '/{name}', 'w'))")
    assert not Path("/tmp", name).exists() and not Path("/dev/shm", name).exists()


@pytest.mark.parametrize("sandbox", [*ISOLATED, "none"])
def test_answers_do_not_inherit_the_signals_that_our_launcher_ignores_or_blocks(sandbox):
    earlier = signal.signal(signal.SIGTERM, signal.SIG_IGN)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
    try:
        with grader_for(need_sandbox(sandbox)) as fresh:
            holds(
                fresh,
                """
                import signal
                assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
                assert not signal.pthread_sigmask(signal.SIG_BLOCK, [])
            """,
            )
    finally:
        signal.signal(signal.SIGTERM, earlier)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
