"""The Teach page's parts."""
