"""Whether an entry's confidence can be acted on."""
