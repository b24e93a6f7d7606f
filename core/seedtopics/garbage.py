"""How often our own processes look for cycles of garbage."""

import gc


def collect_less_often() -> None:
    """Call this before the large imports, a fifth of whose time Python would spend on searching their objects."""
    gc.set_threshold(20_000)
