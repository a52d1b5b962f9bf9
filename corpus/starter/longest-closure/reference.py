def longest_closure(open_days: list[bool]) -> int:
    if not any(open_days):
        return -1
    longest = run = 0
    for is_open in open_days * 2:
        run = 0 if is_open else run + 1
        longest = max(longest, run)
    return longest
