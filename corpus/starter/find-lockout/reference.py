def find_lockout(seconds: list[int], succeeded: list[bool], period: int) -> int | None:
    failures: list[int] = []
    for second, success in zip(seconds, succeeded, strict=True):
        if success:
            failures.clear()
            continue
        failures.append(second)
        if len(failures) >= 3 and second - failures[-3] <= period:
            return second
    return None
