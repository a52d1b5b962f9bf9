"""Every table, declared once as a typed row: a module for each part of the pipeline."""
