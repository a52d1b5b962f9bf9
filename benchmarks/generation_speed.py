"""How near the generation stage comes to the ideal against a slow server that rate-limits.

usage: generation_speed.py [SAMPLES [CONCURRENCY]]

The server, a process of its own on loopback, takes 1 s a reply and turns every tenth request away
with `Retry-After: 1`. The ideal is SAMPLES / CONCURRENCY seconds, as if none were turned away.
The time is the whole stage's: imports, the ledger under both budgets, and the Parquet files.
"""

import itertools
import multiprocessing
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from bench_pipeline_tests.generation import wire
from bench_pipeline_tests.generation.nights import controlled, entry, generate_in, rows
from bench_pipeline_tests.support.projects import GOOD, make_project
from bench_pipeline_tests.support.servers import ModelServer, completion

SAMPLES_A_PROBLEM = 10


def serve(pipe):
    server, numbers = ModelServer(), itertools.count(1)

    def reply(request):
        if next(numbers) % 10 == 0:
            return wire.openai_error(429, "requests", "rate_limit_exceeded", retry_after="1")
        time.sleep(1)
        return completion(GOOD)

    server.reply = reply
    pipe.send(server.url)
    pipe.recv()
    pipe.send(len(server.requests))


def main(n_samples=1000, concurrency=32):
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=[theirs], daemon=True).start()
    paid = entry(
        provider="openai",
        model="gpt-4o",
        base_url=ours.recv(),
        samples=SAMPLES_A_PROBLEM,
        budget_usd=100,
    )
    limits = f"[provider.openai]\nconcurrency = {concurrency}\n[budget]\nnight_usd = 100"
    with tempfile.TemporaryDirectory() as name:
        problems = [f"p{number}" for number in range(n_samples // SAMPLES_A_PROBLEM)]
        night = controlled(make_project(Path(name), problems, paid, limits))
        started, cpu_before = time.perf_counter(), time.process_time()
        generated = generate_in(night)
        seconds, cpu_s = time.perf_counter() - started, time.process_time() - cpu_before
        calls = Counter(row.status for row in rows(Path(name), "ledger"))
    ours.send("done")
    ideal = n_samples / concurrency
    print(f"{len(generated.rows):,} answers in {seconds:.1f} s ({cpu_s:.1f} s of CPU)")
    print(f"{seconds / ideal:.2f} times the ideal of {ideal:.2f} s")
    print(f"the server saw {ours.recv():,} calls; the ledger has {dict(calls)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
