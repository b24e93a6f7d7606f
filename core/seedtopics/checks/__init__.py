"""What people say that texts are about: checks, their file, and a label column."""
