"""How right the tags are, against an audit or a label column."""
