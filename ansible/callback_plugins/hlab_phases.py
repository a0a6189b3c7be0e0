"""hlab up's view of the playbook: a line for each phase, and a failure's own message alone."""

import os
from pathlib import Path
from typing import Any

from ansible.plugins.callback import CallbackBase


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "hlab_phases"

    def v2_playbook_on_play_start(self, play: Any) -> None:
        self._display.display(play.get_name(), stderr=True)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        outcome = result._result
        outcome = next((item for item in outcome.get("results", ()) if item.get("failed")), outcome)
        message = outcome.get("stderr") or f"{result.task_name}: {outcome.get('msg')}"
        Path(os.environ["HLAB_ERROR_FILE"]).write_text(message)  # see hadoop_lab.cluster.playbook

    v2_runner_on_unreachable = v2_runner_on_failed
