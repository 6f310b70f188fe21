"""Pages, tables and the annotated video."""
