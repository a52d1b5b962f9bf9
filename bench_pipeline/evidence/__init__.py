"""What lets a stranger check a board: registration, commitments, bundles and their audit."""
