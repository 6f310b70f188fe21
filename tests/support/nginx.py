"""A real nginx on loopback, configured as docs/deployment.md says."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager

from tests.support.clients import eventually
from tests.support.needs import need
from tests.support.paths import ROOT


def documented():
    """What goes at the top of nginx.conf, and what goes in its http block."""
    return re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.DOTALL)


@contextmanager
def nginx(folder, certificate, port, upstream_ports):
    """It logs to `folder`, at the default level, whatever the docs leave to nginx.conf."""
    program = need(shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin"), "nginx")
    top, site = documented()
    for old, new in {
        "listen 443": f"listen 127.0.0.1:{port}",
        ":8001;": f":{upstream_ports[0]};",
        ":8002;": f":{upstream_ports[1]};",
        "fullchain.pem": str(certificate.cert),
        "privkey.pem": str(certificate.key),
    }.items():
        assert old in site
        site = site.replace(old, new)
    own = "daemon off; master_process off; pid nginx.pid; error_log error.log;"
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "access_log access.log;" + "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(f"{own}\n{top}\nhttp {{ {paths}\n{site}\n}}")

    def listening():
        assert process.poll() is None, (folder / "error.log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            eventually(listening)
            yield
        finally:
            process.terminate()
