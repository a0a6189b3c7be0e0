"""Faults that the user can fix. Each message gives the fault, the value and the remedy."""


class LabError(Exception):
    """One or more faults, printed without a traceback."""

    exit_code = 1

    def __str__(self) -> str:
        if len(self.args) == 1:
            return str(self.args[0])
        return f"{len(self.args)} faults:" + "".join(f"\n- {fault}" for fault in self.args)


class MisuseError(LabError):
    """The command or a setting was typed wrongly."""

    exit_code = 2
