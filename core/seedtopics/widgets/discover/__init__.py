"""The Discover page's parts."""
