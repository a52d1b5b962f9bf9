from functools import cache


def schedule_workshop(durations: list[int], needs: list[list[int]], workers: int) -> list[int]:
    jobs = range(len(durations))

    @cache
    def urgency(job: int) -> int:
        return durations[job] + max((urgency(j) for j in jobs if job in needs[j]), default=0)

    ranked = sorted(jobs, key=lambda job: (-urgency(job), durations[job], job))
    ends: dict[int, int] = {}
    now = 0
    while len(ends) < len(durations):
        finished = {job for job, end in ends.items() if end <= now}
        ready = [job for job in ranked if job not in ends and finished.issuperset(needs[job])]
        for job in ready[: workers - (len(ends) - len(finished))]:
            ends[job] = now + durations[job]
        now = min(end for end in ends.values() if end > now)
    return [ends[job] - durations[job] for job in jobs]
