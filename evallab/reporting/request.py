"""What the user asked for, and how a message should name it: as a flag or as an argument."""

import shlex
from dataclasses import dataclass, field

ARGUMENTS = {
    "actual": "y_true",
    "predicted": "y_pred",
    "score": "y_score",
    "group": "groups",
    "positive": "pos_label",
}


@dataclass(frozen=True)
class Request:
    task: str | None
    positive: str | None
    on_command_line: bool = False
    notes: list[str] = field(default_factory=list)  # each step adds what it assumed

    def name(self, option: str) -> str:
        """--score, or y_score."""
        return f"--{option}" if self.on_command_line else ARGUMENTS.get(option, option)

    def option(self, option: str, value: str) -> str:
        """--task binary, or task='binary'."""
        name = self.name(option)
        if not self.on_command_line:
            is_literal = value in ("True", "False", "...") or value.lstrip("-").isdigit()
            return f"{name}={value if is_literal else repr(value)}"
        if not value.isprintable():
            return f"{name} {value!r}"
        return f"{name}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"
