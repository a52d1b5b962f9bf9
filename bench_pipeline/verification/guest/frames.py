"""How messages between the judge and an answer's process are delimited."""

import struct

HEADER = struct.Struct("<cI")  # kind, length

# To the answer. The judge is trusted, so these hold marshalled data.
TASK, CALL = b"t", b"c"
# From the answer. These hold encoded values.
COMPILED, LOADED, RETURNED, RAISED, FAILED = b"C", b"L", b"V", b"R", b"F"


def frame(kind: bytes, payload: bytes = b"") -> bytes:
    return HEADER.pack(kind, len(payload)) + payload
