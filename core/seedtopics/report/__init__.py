"""The report: its findings, their wording, and the files that it is exported as."""
