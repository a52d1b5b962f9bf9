"""Both ends of the codec in one process, with no channel between them."""

from bench_pipeline.verification.guest.peer import Peer
from bench_pipeline.verification.guest.values import Decoder, Encoder


def crossed(value, sender=None, receiver=None):
    return Decoder(receiver or Peer()).decoded(Encoder(sender or Peer()).encoded(value))
