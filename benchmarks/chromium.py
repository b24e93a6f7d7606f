"""Starting Chromium for the browser tests and the benchmark of pages."""

import shutil

from playwright.sync_api import Browser, Playwright

# A moving spinner takes a core from the work that it waits for.
NO_ANIMATION = """
const still = new CSSStyleSheet();
still.replaceSync("*, ::before, ::after { animation-duration: 0s !important; transition-duration: 0s !important; }");
document.adoptedStyleSheets = [still];
"""


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


def launch_chromium(playwright: Playwright) -> Browser:
    # Without a graphics card, WebGL is emulated for the map, and must not be for the rest of the page.
    options = ["--disable-background-networking", "--enable-unsafe-swiftshader", "--disable-gpu-compositing"]
    # Whatever a page asks for, no other machine is reached.
    options.append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost")
    return playwright.chromium.launch(executable_path=find_chromium(), args=options)
