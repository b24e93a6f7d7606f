"""The HTML templates in assets/."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from seedtopics.folders import web_folder


@cache
def templates(folder: str) -> Environment:
    loader = FileSystemLoader(web_folder() / "assets" / folder)
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
