"""Problems, their file formats and their snapshots."""
