"""Checking an Ed25519 signature (RFC 8032), which the standard library cannot do."""

import hashlib

PRIME = 2**255 - 19
GROUP_ORDER = 2**252 + 27742317777372353535851937790883648493
CURVE_D = -121665 * pow(121666, -1, PRIME) % PRIME

Point = tuple[int, int]


def point_sum(first: Point, second: Point) -> Point:
    (x1, y1), (x2, y2) = first, second
    cross = CURVE_D * x1 * x2 * y1 * y2 % PRIME
    inverse = pow(1 - cross * cross, -1, PRIME)
    return (
        (x1 * y2 + x2 * y1) * (1 - cross) * inverse % PRIME,
        (y1 * y2 + x1 * x2) * (1 + cross) * inverse % PRIME,
    )


def multiple(times: int, point: Point) -> Point:
    total = 0, 1
    for bit in f"{times:b}":
        total = point_sum(total, total)
        if bit == "1":
            total = point_sum(total, point)
    return total


def decoded_point(encoded: int) -> Point | None:
    is_odd, y = divmod(encoded, 1 << 255)
    square = (y * y - 1) * pow(CURVE_D * y * y + 1, -1, PRIME) % PRIME
    root = pow(square, (PRIME + 3) // 8, PRIME)
    for x in (root, root * pow(2, (PRIME - 1) // 4, PRIME) % PRIME):
        if y < PRIME and x * x % PRIME == square and (x or not is_odd):
            return (x if x % 2 == is_odd else PRIME - x), y
    return None


def is_signed(key: bytes, signature: bytes, message: bytes) -> bool:
    if len(key) != 32 or len(signature) != 64:
        return False
    challenge = hashlib.sha512(signature[:32] + key + message).digest()
    a, r, s, k = (
        int.from_bytes(x, "little") for x in (key, signature[:32], signature[32:], challenge)
    )
    public, nonce, base = map(decoded_point, (a, r, 4 * pow(5, -1, PRIME) % PRIME))
    if not (public and nonce and base) or s >= GROUP_ORDER:
        return False
    return multiple(s, base) == point_sum(nonce, multiple(k % GROUP_ORDER, public))
