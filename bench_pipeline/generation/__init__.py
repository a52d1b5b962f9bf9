"""Where answers come from: recorded files and live models."""
