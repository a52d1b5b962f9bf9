"""Pure statistics: no files, tables or settings."""
