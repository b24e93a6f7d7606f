"""plotly.js from the installed package, for the charts that the browser redraws by itself."""

from importlib.metadata import version
from importlib.resources import files

from starlette.responses import FileResponse
from starlette.routing import Route

PLOTLY_SCRIPT = f"plotly-{version('plotly')}.min.js"


def plotly_route() -> Route:
    path, headers = str(files("plotly") / "package_data" / "plotly.min.js"), {"Cache-Control": "max-age=31536000"}
    return Route(f"/{PLOTLY_SCRIPT}", lambda request: FileResponse(path, headers=headers))
