"""The nginx set-up in docs/server.md, on loopback."""

import os
import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPSConnection
from urllib.parse import urljoin, urlsplit

import pytest
from serving import instructor_link, issue, links_of, running
from support import ROOT, key_of

PUBLIC = "quiz.example.edu"


@pytest.fixture
def nginx():
    if not (program := shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")):
        give_up = pytest.fail if os.environ.get("QUIZGEN_REQUIRE_BROWSER") else pytest.skip
        give_up("needs nginx, which .ci/run installs")
    return program


def configuration(folder, port, upstream):
    """Only the ports and the certificate's folder are changed. Any log that the doc leaves on goes into `folder`."""
    site = re.search(r"^```nginx\n(.*?)^```", (ROOT / "docs/server.md").read_text("utf-8"), re.M | re.S)[1]
    own = {"listen 443 ": f"listen 127.0.0.1:{port} ", "http://127.0.0.1:8000": upstream, "/etc/ssl/quiz": str(folder)}
    for written, used in own.items():
        assert written in site
        site = site.replace(written, used)
    scratch = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    return f"""daemon off; master_process off; pid nginx.pid; error_log error.log info; events {{}}
        http {{ access_log access.log; {scratch} {site} }}"""


@contextmanager
def proxy(nginx, folder, upstream):
    """Yields a function that makes one request, and checks the certificate."""
    certify = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={PUBLIC} -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*certify.split(), "-keyout", "privkey.pem", "-out", "fullchain.pem"], cwd=folder, check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "nginx.conf").write_text(configuration(folder, port, upstream))
    trust = ssl.create_default_context(cafile=folder / "fullchain.pem")

    def ask(url, body=None):
        with closing(HTTPSConnection("127.0.0.1", port, timeout=30, context=trust)) as connection:
            connection.request("POST" if body else "GET", urlsplit(url).path, body, {"Host": PUBLIC})
            response = connection.getresponse()
            return response.status, response.headers, response.read().decode()

    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            while process.poll() is None:
                with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.02)
            yield ask
        finally:
            process.terminate()


def test_the_documented_proxy_serves_a_class_and_logs_no_link(nginx, tmp_path):
    out, url = issue(tmp_path / "set", templates=["one-model"]), f"https://{PUBLIC}/homework"
    assert f"--url {url}" in (ROOT / "docs/server.md").read_text("utf-8")
    with running(out, "--url", url) as (server, upstream), proxy(nginx, tmp_path, upstream) as ask:
        link = links_of(out)["s001"]
        status, headers, page = ask(link)
        assert status == 200 and "s001" in page
        assert "max-age" in headers["Strict-Transport-Security"] and headers["Cache-Control"] == "no-store"
        answer = f'{{"part": "1a", "answer": "{key_of(out)["s001"]["1a"]}", "edited": 1}}'
        assert "Correct" in ask(f"{link}/answer", answer)[2]
        assert "s001,,1," in ask(f"{instructor_link(out)}/grades.csv")[2]
        assert urljoin(f"{link}/", ask(f"{link}/")[1]["Location"]) == link
        assert "private link" in ask(f"{url}/")[2]

        server.kill()
        server.wait()
        assert ask(link)[0] == 502
    assert link[-32:] not in (tmp_path / "access.log").read_text() + (tmp_path / "error.log").read_text()
