"""Fuzzes the judge's decoder, whose bytes an answer writes. Any must give a value or be refused.

usage: decoder_fuzz.py [-max_total_time=SECONDS]        It needs `pip install atheris`.
"""

import collections
import datetime
import decimal
import fractions
import re
import sys
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["bench_pipeline"]):
    from bench_pipeline.verification.guest import value_types, values
    from bench_pipeline.verification.guest.peer import Peer

SEEDS = [
    [1, 2**70, 1.5, "a", b"b", None, 1j, range(3), slice(1), (1, frozenset({2}))],
    {1: {2}, "d": collections.deque([1], 2), "c": collections.Counter("aa"), "b": bytearray(2)},
    [datetime.datetime(2026, 1, 1, tzinfo=datetime.UTC), datetime.timedelta(1), uuid.UUID(int=1)],
    [decimal.Decimal(1), fractions.Fraction(1, 3), re.compile("a"), Path("a")],
    [np.arange(4).reshape(2, 2), np.float32(1), np.array(["a", None]), np.dtype("i4")],
    [iter([]), object(), len, int, collections.namedtuple("Pair", "a b")(1, 2)],
]


def decode(data):
    with suppress(values.Malformed):
        values.Decoder(Peer()).decoded(data)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        (corpus := Path(name, "corpus")).mkdir()
        for number, seed in enumerate(SEEDS):
            (corpus / str(number)).write_bytes(values.Encoder(Peer()).encoded(seed))
        (words := Path(name, "words")).write_text("".join(f'"{e}"\n' for e in value_types.FIXED))
        atheris.Setup([*sys.argv, str(corpus), f"-dict={words}", "-timeout=10"], decode)
        atheris.Fuzz()
