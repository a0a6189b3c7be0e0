import json
import sys
from pathlib import Path

from hadoop_lab import output
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.diagnose.evidence import Evidence
from hadoop_lab.diagnose.nodes import KINDS

found = Evidence(Home(Path.cwd())).findings(rule for kind in sys.argv[1:] for rule in KINDS[kind])
output.result(json.dumps([(it.rule, it.cause, it.remedy, bool(it.fix)) for it in found]))
