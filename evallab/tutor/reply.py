"""The reply to an answer, with the hints and then the solution folded beneath it."""

from evallab.checking import Exercise, Feedback
from evallab.checking.feedback import with_next_step
from evallab.display import Panel, markdown
from evallab.tutor.history import Help, history
from evallab.tutor.live import Live, control


class Reply(Live, Feedback):
    """`helper` is the code that gives the same help, such as `ev.{}("an-id")` or `.{}()`."""

    def __init__(
        self, feedback: Feedback, exercise: Exercise, id: str, seed: int | None, helper: str
    ) -> None:
        vars(self).update(vars(feedback))
        self._verdict = feedback
        with_next_step(self, f"`{helper.format('hint')}` gives a hint.")  # plain text has no folds
        self._exercise, self._helper = exercise, helper
        self._problem = (id, seed)

    def panel(self) -> Panel:
        opened = history().help_opened(*self._problem)
        # "Work it through with me" belongs here: add a `control` with an action of its own to
        # `folds` when a Number or Table is wrong, and handle that action in `clicked`. To show a
        # widget, reserve an empty display in `_ipython_display_`, and update it on the click.
        folds = self._help(opened) if opened or not self else ""
        below = f'<div class="ev-help" style="margin-left:1.3em;max-width:56em">{folds}</div>'
        return Panel(self._verdict._repr_html_() + below * bool(folds), repr(self))

    def clicked(self, action: str, opened: bool) -> None:
        step = int(action.removeprefix("help-"))
        history().add(Help(*self._problem, step if opened else step - 1))

    def _help(self, opened: int) -> str:
        """Each fold holds the next. The solution is left out until it is asked for."""
        hints = self._exercise.hints
        hints = [hints] if isinstance(hints, str) else hints
        last = len(hints) + 1
        elsewhere = markdown(
            "*To see it, run this cell and then open this again, or run* "
            f"`{self._helper.format('solution')}`."
        )
        solution = self._exercise.worked() if opened >= last else elsewhere
        folds = control("Show the solution", f"help-{last}", solution.html, opened=opened >= last)
        for step, hint in reversed(list(enumerate(hints, start=1))):
            label, inside = f"Hint {step} of {len(hints)}", markdown(hint).html
            folds = control(label, f"help-{step}", inside, opened=opened >= step, after=folds)
        return folds
