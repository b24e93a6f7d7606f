"""Naming topics: NETL, the weak labelers and BART-TL."""
