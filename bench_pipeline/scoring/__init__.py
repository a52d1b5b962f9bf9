"""From verdicts to rates, and from rates to ranks."""
