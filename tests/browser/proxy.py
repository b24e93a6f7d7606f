"""nginx on loopback, with the set-up that the manual gives."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager

from waiting import wait_until

from seedtopics.folders import web_folder

# Browsers take any such name for this machine without asking, and Streamlit gives it none of localhost's favours.
HOST = "topics.localhost"
NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
_SCRATCH = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))


@contextmanager
def https_proxy(folder, app_port):
    """Yields its port. Its certificate is cert.pem in the folder."""
    certificate = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={HOST} -out cert.pem"
    subprocess.run(["openssl", *certificate.split(), "-keyout", "key.pem"], cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (site,) = re.findall(r"```nginx\n(.*?)```", (web_folder() / "docs" / "label-study.md").read_text("utf-8"), re.S)
    for documented, here in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "topics.example.org": HOST,
        "/etc/ssl/topics.pem": "cert.pem",
        "/etc/ssl/topics.key": "key.pem",
        "127.0.0.1:8501": f"127.0.0.1:{app_port}",
    }.items():
        assert documented in site
        site = site.replace(documented, here)
    settings = f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {_SCRATCH}\n{site} }}"
    (folder / "nginx.conf").write_text(settings, "utf-8")
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            # It writes this once it listens.
            wait_until(lambda: (folder / "nginx.pid").exists() or process.poll() is not None)
            assert process.poll() is None
            yield port
        finally:
            process.kill()
