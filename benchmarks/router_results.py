"""The router's published figures: its frontier, the time of a pick, and the bandit's simulation.

    python benchmarks/router_results.py DATA WORK

DATA is the folder of public data. WORK keeps the graded night between runs.
"""

import json
import sys
import time
from pathlib import Path
from subprocess import run

import numpy as np

from bench_pipeline import Router
from bench_pipeline.config.router import RouterSettings
from bench_pipeline.routing.policies import Policies
from bench_pipeline.routing.selector import Profile

COMMAND = str(Path(sys.executable).with_name("bench-pipeline"))


def write_project(data: Path, work: Path, has_examples: bool) -> None:
    def quoted(path: Path) -> str:
        return json.dumps(str(path.resolve()))

    text = '[benchmark]\nname = "Router"\nstart_date = 2026-01-01\n[[suite]]\nid = "humaneval"\n'
    text += f'path = {quoted(data / "problems/HumanEval.jsonl.gz")}\nformat = "humaneval"\n'
    if has_examples:
        text += f"examples = {quoted(data / 'problems/HumanEval-visible-tests.jsonl.gz')}\n"
    for path in sorted((data / "answers/chat").iterdir()):
        name = path.name.removesuffix(".jsonl.gz")
        text += f'[[entry]]\nid = "{name}"\nmodel = "{name}"\n'
        text += f"answers = {{ humaneval = {quoted(path)} }}\n"
    work.mkdir(parents=True, exist_ok=True)
    (work / "bench.toml").write_text(text)


def time_picks(work: Path) -> None:
    router, request = Router.load(work, seed=0), "Return the longest common prefix. " * 30
    for policy in ("best", "bandit", "learned", "cascade"):
        router.pick(request, policy=policy)
        times = []
        for number in range(1000):
            started = np.array([time.perf_counter(), time.process_time()])
            choice = router.pick(f"{request}{number}", policy=policy, max_cost_usd=0.02)
            times.append(1000 * ([time.perf_counter(), time.process_time()] - started))
            if policy == "bandit":
                router.report(choice.entry, True)
        wall, cpu = np.quantile(times, [0.5, 0.99], axis=0).T.round(2)
        print(f"pick, {policy}: median and 99th percentile in ms: wall {wall}, CPU {cpu}")


def simulate_a_drop(seed: int) -> list[bool]:
    """Whether each request went to an entry that passes 90%, and from the 500th on 50%."""
    policies = Policies([Profile("a", False, 0.9, 164, 0, 1), Profile("b", False, 0.75, 164, 0, 1)])
    generator, goal, picks = np.random.default_rng(seed), RouterSettings(), []
    for number in range(1200):
        (arm,) = policies.winners(policies.beliefs("bandit", [""], generator), goal)
        rate = (0.9 if number < 500 else 0.5, 0.75)[arm]
        policies.bandit.learn("ab"[arm], generator.random() < rate)
        picks.append(arm == 0)
    return picks


def main(data: Path, work: Path) -> None:
    for has_examples in (False, True):
        write_project(data, work, has_examples)
        if not (work / "warehouse").exists():
            run([COMMAND, "run", "--project", work], check=True)
        print(f"\nExamples from {'the file' if has_examples else 'docstrings'}:", flush=True)
        run([COMMAND, "route", "evaluate", "--project", work], check=True)
    time_picks(work)
    picks = np.array([simulate_a_drop(seed) for seed in range(50)])
    for start in range(400, 1200, 100):
        print(
            f"bandit, requests {start} to {start + 99}: {picks[:, start : start + 100].mean():.0%}"
        )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
