"""How messages between the judge and an answer's process are delimited."""

import struct

HEADER = struct.Struct("<cI")  # kind, length

# To the answer. The judge is trusted, so it holds marshalled data.
TASK = b"t"
# From the answer.
COMPILED, LOADED, FAILED = b"C", b"L", b"F"
# Either way. These hold encoded values.
ASKED, RETURNED, RAISED = b"A", b"V", b"R"


def frame(kind: bytes, payload: bytes = b"") -> bytes:
    return HEADER.pack(kind, len(payload)) + payload
