"""The error for whatever a table leaves ambiguous."""

from typing import Any


class Question(ValueError):
    """`question` is in plain words. `answers` gives each answer's arguments for `read_table`."""

    def __init__(self, question: str, answers: dict[str, dict[str, Any]]) -> None:
        super().__init__(question, answers)
        self.question, self.answers = question, answers

    def __str__(self) -> str:
        lines = [self.question, "Correct the table, or give its file to read_table with an answer:"]
        for label, arguments in self.answers.items():
            passed = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
            lines.append(f"  {label}: pass {passed}")
        return "\n".join(lines)
