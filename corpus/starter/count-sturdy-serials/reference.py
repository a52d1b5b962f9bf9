from functools import cache


def count_below(bound: int, divisor: int) -> int:
    digits = [int(digit) for digit in str(bound)]

    # previous is None until the first non-zero digit; tight means equal to the bound so far.
    @cache
    def ways(position: int, previous: int | None, remainder: int, tight: bool) -> int:
        if position == len(digits):
            return int(remainder == 0 and not tight)
        return sum(
            ways(
                position + 1,
                None if previous is None and digit == 0 else digit,
                (remainder + digit) % divisor,
                tight and digit == digits[position],
            )
            for digit in range(digits[position] + 1 if tight else 10)
            if previous is None or abs(digit - previous) != 1
        )

    return ways(0, None, 0, True)


def count_sturdy_serials(low: int, high: int, divisor: int) -> int:
    if low > high:
        return 0
    return count_below(high + 1, divisor) - count_below(low, divisor)
