"""Releases: an audited public bundle, staged for a service and sent there when asked."""
