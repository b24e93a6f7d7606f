"""The database, its migrations, and project archives."""
