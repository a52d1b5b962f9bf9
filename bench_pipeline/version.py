"""The release, as bundles and requests name it."""

__version__ = "0.2.0"
