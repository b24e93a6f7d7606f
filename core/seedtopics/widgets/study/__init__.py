"""The Label study page's parts."""
