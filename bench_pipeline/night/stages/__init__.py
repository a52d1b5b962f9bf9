"""A module for each stage. It reads the stage's inputs, calls the domain and writes the tables."""
