"""What commands other than `run` read and write of the nights."""
