"""A proof in Lean 4."""
