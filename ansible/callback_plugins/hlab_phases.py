"""hlab up's view of the playbook: a line for each phase, and a failure's own message alone."""

import json
import os
from typing import Any

from ansible import context
from ansible.plugins.callback import CallbackBase


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "hlab_phases"

    def v2_playbook_on_play_start(self, play: Any) -> None:
        if not set(play.tags).intersection(context.CLIARGS["skip_tags"]):
            self._display.display(play.get_name(), stderr=True)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        outcome = result._result
        outcome = next((item for item in outcome.get("results", ()) if item.get("failed")), outcome)
        message = str(outcome.get("msg"))
        is_remote = result._host.vars.get("ansible_connection", "ssh") != "local"
        if is_remote and not result._task.delegate_to:
            message = f"{result._host.name}: {message}"
        if not ignore_errors:  # hadoop_lab.cluster.forms.playbook reads this file
            with open(os.environ["HLAB_ERROR_FILE"], "a", encoding="utf-8") as errors:
                print(json.dumps(message), file=errors)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self.v2_runner_on_failed(result, bool(result._task.ignore_unreachable))
