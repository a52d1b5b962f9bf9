"""One contract for running guest code in isolation, and its back ends."""
