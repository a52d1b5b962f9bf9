"""From answers to verdicts: the judge, its controls and the integrity pass."""
