"""One real account with all that a university's machine may have, from the clone to each verb.

Its home is a link to a folder with a space and an accent, its group has no name, python3 is 3.6,
the network is behind a proxy, and the shell is a notebook's.
"""

import os
import re
import tempfile
from pathlib import Path

import pytest

from tests.cluster import mirrored
from tests.cluster.install import surroundings
from tests.cluster.install.student import Student
from tests.support import lacks

pytestmark = pytest.mark.slow

UID = 47690
# With no login, the user id has no entry in /etc/passwd.
LOGINS = {"jdoe@uni.edu": "jdoe", "UNI\\jdoe": "jdoe", "20231234": "20231234", "": str(UID)}
NOTEBOOK = {"MPLBACKEND": "module://matplotlib_inline.backend_inline", "CFLAGS": "-march=none"}
ALL_VERBS = """
hlab up >&2
eval "$(hlab env)"
show() { echo "$1:" $(hdfs dfs -cat "$1/part-*"); }
echo to be or to be > line
hdfs dfs -put line
hdfs dfs -stat 'owner: %u' "/user/$NAME/line"

hlab run wordcount line pydoop; show pydoop
hlab run --no-uber wordcount line containers; show containers
echo 'def mapper(_, text, writer): writer.emit(len(text), "")' > length.py
pydoop script --num-reducers 0 length.py line script; show script
printf '#!/usr/bin/env python3\\nprint(open(0).read().upper(), end="")\\n' > upper.py
hadoop jar $HADOOP_HOME/share/hadoop/tools/lib/hadoop-streaming-*.jar -files upper.py \\
  -mapper upper.py -input line -output streaming >&2; show streaming
mapred streaming -file upper.py -mapper upper.py -input line -output mapred >&2; show mapred
jar cf empty.jar line
hadoop jar "$HADOOP_HOME"/share/hadoop/mapreduce/*examples*.jar wordcount \\
  -libjars empty.jar -archives empty.jar#linked line java 2> said
show java
python -c 'import pydoop.hdfs as fs; fs.dump("by libhdfs", "written")'
echo "webhdfs: $(hdfscli download --silent written -)"

job=$(grep -om1 'job_[0-9_]*' said)
hlab logs "$job" | grep -c 'LogType:syslog' | sed 's/^[1-9].*/logs: kept/'
mapred job -status "$job" | grep 'Job state'
echo 'text.usetex: True' > matplotlibrc
hlab report "$job" -o report.html
hlab doctor >&2
hlab snapshot save saved.zip >&2
hdfs dfs -rm -skipTrash line >&2
hlab snapshot restore --yes saved.zip >&2
hdfs dfs -cat line
hlab up >&2
hlab down >&2
pgrep -u "$(id -u)" --runstates R,S,D,T -a java || echo no JVM is left
rm saved.zip
"""
RESULTS = """\
owner: {name}
pydoop: be 2 or 1 to 2
containers: be 2 or 1 to 2
script: 14
streaming: TO BE OR TO BE
mapred: TO BE OR TO BE
java: be 2 or 1 to 2
webhdfs: by libhdfs
logs: kept
Job state: SUCCEEDED
report.html
to be or to be
no JVM is left
"""


class Account(Student):
    def __init__(self, folder):
        (folder / "Zoë Adams").mkdir()
        folder.chmod(0o755)
        (folder / "home").symlink_to("Zoë Adams")
        super().__init__(folder / "Zoë Adams")
        self.owner = f"{UID}:{UID}"
        self.become = ["setpriv", f"--reuid={UID}", f"--regid={UID}", "--clear-groups"]
        (self.folder / "tools/python3").unlink()
        (self.folder / "tools/python3").symlink_to(surroundings.old_python("3.6", folder))

    def log_in(self, login, script, env, machine=(), **options):
        home, passwd = self.folder.with_name("home"), self.folder.with_name("passwd")
        entry = f"{login}:*:{UID}:{UID}::{home}:/bin/bash\n" * bool(login)
        passwd.write_text(Path("/etc/passwd").read_text() + entry)
        mount = ["unshare", "--mount", "sh", "-c", 'mount --bind "$0" /etc/passwd && exec "$@"']
        env = {"HOME": str(home), "USER": login, "LOGNAME": login} | NOTEBOOK | env
        return self.shell(script, machine=[*machine, *mount, passwd], env=env, **options)


@pytest.fixture(scope="module")
def account():
    """With the kit installed through a proxy that wants a password."""
    if os.geteuid():
        lacks("root")
    with tempfile.TemporaryDirectory(prefix="hlab-odd-") as folder:
        made = Account(Path(folder))
        with surroundings.proxy(Path(folder)) as (variables, log):
            script = "'my work/hadoop-lab/scripts/quickstart' --port-offset $OFFSET"
            made.quickstart = made.log_in("jdoe@uni.edu", script, variables)
            made.proxied = log.read_text()
        yield made


def test_quickstart_fetches_all_through_the_proxy_but_nothing_of_the_clusters(account):
    assert "It works" in account.quickstart.stderr
    asked = set(re.findall(r"Request \(.*\): \w+ (\S+)", account.proxied))
    assert len(asked) >= 3  # conda-forge, Maven's repository and pip's index
    assert all(target.endswith(":443") for target in asked)


@pytest.mark.parametrize(("login", "name"), LOGINS.items())
def test_every_verb_works(account, login, name):
    """Under WSL2's mirrored networking too, where nothing answers at the proxy's address."""
    env = {"NAME": name, "http_proxy": "http://127.0.0.1:9", "no_proxy": "uni.invalid"}
    with mirrored.machine() as (linux, _):
        ran = account.log_in(login, ALL_VERBS, env, linux)
    assert ran.stdout == RESULTS.format(name=name), ran.stderr
    assert "SLF4J" not in ran.stderr


def test_a_bundle_finds_the_newer_python(account):
    script = "hlab bundle lab.pyz; HLAB_CACHE=$PWD/offline python3 lab.pyz; hlab --help"
    assert "Installed. Next: hlab up" in account.log_in("20231234", script, {}).stderr
