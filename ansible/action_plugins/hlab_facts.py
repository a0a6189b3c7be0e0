"""Where Ansible finds the action when ansible/ is no installed collection."""

import site
from pathlib import Path

site.addsitedir(str(Path(__file__).parents[1]))
from plugins.action.hlab_facts import ActionModule  # noqa: F401
