"""For Dagster's services, which start their own processes. A run is still a process of its own, but
it is forked from one that has its imports."""

import gc
import multiprocessing.forkserver
import sys

if sys.orig_argv[1:4] == ["-m", "dagster", "api"]:  # the code server, which starts the runs
    forks = multiprocessing.get_context("forkserver")
    forks.set_forkserver_preload(["bench_pipeline_tests.support.preloaded"])
    multiprocessing.forkserver.ensure_running()  # or the first launch would time out on a busy host
    multiprocessing.get_context = lambda method=None: forks
gc.set_threshold(50_000)
if sys.orig_argv[1:3] == ["-m", "dagster._daemon"] or "grpc" in sys.orig_argv:
    from bench_pipeline_tests.support import memos

    memos.remember()
