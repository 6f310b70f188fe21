"""The database: its schema, and a module of queries for each kind of thing."""
