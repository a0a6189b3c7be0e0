"""Runs Maven on the runtime's JDK, with the user's settings.xml, proxy and certificates."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.sax.saxutils import escape

from hadoop_lab.cluster.base import programs, proxies
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.install import conda, mirrors, runtime
from hadoop_lab.errors import LabError

DEPENDENCY_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"
SIDE_BY_SIDE = (
    "-Daether.dependencyCollector.impl=bf",
    "-Daether.dependencyCollector.bf.threads=12",
    "-Dmaven.artifact.threads=12",
)
# keytool takes one certificate a call, and cryptography objects to some common root certificates.
PEM_TO_KEY_STORE = """
var store = java.security.KeyStore.getInstance("JKS");
store.load(null, null);
java.security.cert.CertificateFactory.getInstance("X.509")
  .generateCertificates(new java.io.FileInputStream(arguments[0]))
  .forEach(function (one) { store.setCertificateEntry("ca" + store.size(), one); });
store.store(new java.io.FileOutputStream(arguments[1]), "public".toCharArray());
"""


def artifact_xml(coordinates: str) -> str:
    """Maven's elements for group:artifact:version[:classifier]."""
    tags = ("groupId", "artifactId", "version", "classifier")
    parts = zip(tags, coordinates.split(":"), strict=False)
    return "".join(f"<{tag}>{part}</{tag}>" for tag, part in parts)


def run_dependency_goal(
    cache: Cache, goal: str, project: str, on_line: Callable[[str], None] | None = None
) -> str:
    """Run one goal of the dependency plug-in on a pom.xml that holds `project`."""
    with cache.scratch() as scratch:
        conda.link(cache, "maven", scratch / "maven")
        (scratch / "pom.xml").write_text(
            "<project><modelVersion>4.0.0</modelVersion>"
            f"{artifact_xml('hadoop-lab:jars:1')}{project}</project>",
            "utf-8",
        )
        # A file that only the user can reach, as it may hold a password. Their own settings win.
        (scratch / "settings.xml").write_text(_proxy_settings(), "utf-8")
        options = f"-XX:TieredStopAtLevel=1 {os.environ.get('MAVEN_OPTS', '')}"
        if "trustStore" not in options:
            options += _trust_options(cache, scratch / "trust.jks")
        return programs.run(
            [
                scratch / "maven" / "bin" / "mvn",
                *("--batch-mode", "--update-snapshots"),  # the latter retries earlier failures
                *("--global-settings", "settings.xml"),
                *SIDE_BY_SIDE,
                f"-Dmaven.repo.local={cache.maven_repository}",
                f"{DEPENDENCY_PLUGIN}:{goal}",
            ],
            cwd=scratch,
            env=runtime.environment(cache) | {"MAVEN_OPTS": options},
            on_line=on_line,
            failure="Maven could not fetch the jars. Check the network and https_proxy, or name "
            "a mirror in ~/.m2/settings.xml, and run the same command again: it resumes.",
        )


def copy(
    cache: Cache, artifacts: list[str], folder: Path, on_line: Callable[[str], None] | None = None
) -> None:
    """Fetch exactly these artifacts into a folder, under their Maven file names."""
    # As dependencies, which Maven fetches side by side; the goal "copy" takes one at a time.
    alone = f"<exclusions><exclusion>{artifact_xml('*:*')}</exclusion></exclusions>"
    items = "".join(f"<dependency>{artifact_xml(name)}{alone}</dependency>" for name in artifacts)
    place = f"<properties><outputDirectory>{escape(str(folder))}</outputDirectory></properties>"
    project = f"{place}<dependencies>{items}</dependencies>"
    run_dependency_goal(cache, "copy-dependencies", project, on_line)


def _proxy_settings() -> str:
    """Maven does not read https_proxy and its like."""
    domains = [re.sub(r"^\*?\.|:\d+$", "", host) for host in proxies.exempt_hosts()]
    entries = ""
    for protocol in filter(proxies.setting, ("https", "http")):
        address = proxies.setting(protocol)
        try:
            url = urlsplit(address if "://" in address else f"http://{address}")
            port = url.port or 80
        except ValueError:
            raise LabError(f"{protocol}_proxy is no address. Give http://HOST:PORT") from None
        values = {
            "id": f"hadoop-lab-{protocol}",
            "protocol": protocol,
            "host": url.hostname,
            "port": str(port),
            "username": unquote(url.username or ""),
            "password": unquote(url.password or ""),
            "nonProxyHosts": "|".join(f"{domain}|*.{domain}" for domain in domains),
        }
        elements = (f"<{tag}>{escape(text)}</{tag}>" for tag, text in values.items() if text)
        entries += f"<proxy>{''.join(elements)}</proxy>"
    return f"<settings><proxies>{entries}</proxies></settings>"


def _trust_options(cache: Cache, store: Path) -> str:
    """This JDK ignores the system's certificates, so hand them to it."""
    if not (bundle := mirrors.ca_bundle()):
        return ""
    script = ["-e", PEM_TO_KEY_STORE, "-f", os.devnull]
    programs.run(
        [cache.runtime / "bin" / "jrunscript", *script, bundle, store],
        env=runtime.environment(cache),
        failure=f"Could not read the certificate authorities in {bundle}:",
    )
    return f" -Djavax.net.ssl.trustStore={store.name}"  # mvn would split a path at a space
