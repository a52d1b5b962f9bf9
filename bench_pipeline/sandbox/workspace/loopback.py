"""A workspace's network: only a loopback device, on which each granted address is a local port."""

import fcntl
import re
import socket
import struct

_SET_FLAGS, _SET_ADDRESS, _SET_MASK = 0x8914, 0x8916, 0x891C
_UP = 1


def local_addresses(hosts: list[str]) -> dict[str, str]:
    """A number stands for itself. A name gets one of its own, so that two can share a port."""
    return {
        host: host if re.fullmatch(r"[\d.]+", host) else f"127.0.99.{position}"
        for position, host in enumerate(hosts, start=1)
    } | {"localhost": "127.0.0.1"}


def listen(granted: list[tuple[str, int]], addresses: dict[str, str]) -> list[socket.socket]:
    with socket.socket() as control:
        fcntl.ioctl(control, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))
        foreign = sorted({each for each in addresses.values() if not each.startswith("127.")})
        for position, address in enumerate(foreign):
            for request, value in ((_SET_ADDRESS, address), (_SET_MASK, "255.255.255.255")):
                name, packed = f"lo:{position}".encode(), socket.inet_aton(value)
                fcntl.ioctl(
                    control, request, struct.pack("16sH2x4s16x", name, socket.AF_INET, packed)
                )
    listeners = []
    for host, port in granted:
        listeners.append(listener := socket.socket())
        # localhost and 127.0.0.1 may both be granted.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        listener.bind((addresses[host], port))
        listener.listen()
    return listeners
