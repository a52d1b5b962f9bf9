from functools import cache


def expected_dice_winnings(faces: list[int], rolls: int, fee: int) -> float:
    @cache
    def value(pot: int, previous: int | None, left: int) -> float:
        if left == 0:
            return float(pot)
        onward = sum(value(pot + face, face, left - 1) for face in faces if face != previous)
        return max(float(pot), onward / len(faces) - fee)

    return value(0, None, rolls)
