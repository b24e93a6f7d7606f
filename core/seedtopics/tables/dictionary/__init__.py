"""The data dictionary: what each column of a table means."""
