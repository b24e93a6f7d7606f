"""Projects on this machine: the database, stored files and runs, and the job worker."""
