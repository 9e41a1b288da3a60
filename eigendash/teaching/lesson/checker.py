"""Checking a student's function against the library, and saying what is wrong with it."""

import copy
import traceback
from functools import wraps
from typing import Any

import numpy as np

from eigendash.errors import EigendashError
from eigendash.teaching.lesson.exercises import Exercise, Function, exercises
from eigendash.types import Array


class Checker:
    """A decorator that checks each exercise of the lesson, and keeps the score.

    Attributes
    ----------
    solved : set of str
        The names of the functions that were right when they were last checked.
    """

    def __init__(self) -> None:
        self._exercises = exercises()
        self._checked: set[str] = set()
        self.solved: set[str] = set()

    def __call__(self, function: Function) -> Function:
        """Check a function, and print the outcome.

        Parameters
        ----------
        function : callable
            The student's function. Its name says which exercise it is.

        Returns
        -------
        callable
            The function if it is right. Otherwise the library's, so that the lesson can go on.
        """
        name = function.__name__
        if name not in self._exercises:
            raise EigendashError(
                f"No exercise is called {name!r}. Keep the name that the lesson gave the function: "
                f"one of {', '.join(self._exercises)}."
            )
        exercise = self._exercises[name]
        self._checked.add(name)
        if fault := _find_fault(function, exercise):
            self.solved.discard(name)
            print(f"✗ {name}: {fault}\n  Until it is right, the library's version stands in.")
            return exercise.reference
        self.solved.add(name)
        print(f"✓ {name} is right.")
        return _with_real_results(function)

    def summary(self) -> None:
        """Print how many of the notebook's exercises are solved, and which are left.

        Only those that were checked count, since a teacher may hand out some and not others.
        """
        print(f"{len(self.solved)} of {len(self._checked)} exercises solved.")
        if left := [name for name in self._exercises if name in self._checked - self.solved]:
            print(f"Still to do: {', '.join(left)}.")


def _with_real_results(function: Function) -> Function:
    """Return the function, with any imaginary parts that are mere rounding taken from its results.

    `np.linalg.eig` is a right answer, but makes everything complex if one null eigenvalue is.
    """

    def real(value: Any) -> Any:
        return np.real_if_close(value) if np.iscomplexobj(value) else value

    @wraps(function)
    def wrapped(*arguments: Any, **keywords: Any) -> Any:
        result = function(*arguments, **keywords)
        return tuple(map(real, result)) if isinstance(result, tuple) else real(result)

    return wrapped


def _find_fault(function: Function, exercise: Exercise) -> str | None:
    """Return the most helpful thing to say about a wrong function, or None if it is right."""
    arguments = copy.deepcopy(exercise.arguments)
    try:
        got = _as_tuple(function(*arguments))
    except Exception as error:  # a student's code can raise anything
        line = traceback.extract_tb(error.__traceback__)[:2][-1].line
        shapes = ", ".join(str(np.shape(each) or each) for each in exercise.arguments)
        return f"`{line}` raised {error!r}.\n  The arguments, or their shapes, were: {shapes}."
    if any(value is ... for value in got):
        return "Not done yet. Replace each `...` with your code."
    if len(got) != len(exercise.results) or any(value is None for value in got):
        return f"It must return `{', '.join(exercise.results)}`."
    if not all(map(np.array_equal, arguments, exercise.arguments)):
        return "It changes its argument. Make a new array: write `b = a - c`, not `a -= c`."

    def differs_from(other: Function) -> str | None:
        return _difference(got, _as_tuple(other(*exercise.arguments)), exercise)

    if not (difference := differs_from(exercise.reference)):
        return None
    return next(
        (hint for hint, slip in exercise.slips.items() if not differs_from(slip)), difference
    )


def _difference(got: tuple[Any, ...], wanted: tuple[Any, ...], exercise: Exercise) -> str | None:
    """Describe the first value that differs from what is wanted, or return None."""
    for name, value, right in zip(exercise.results, got, wanted, strict=True):
        value, right = np.asarray(value), np.asarray(right)
        if value.dtype.kind not in "iufc":
            return f"`{name}` must be a number, or an array of numbers."
        if value.shape != right.shape:
            shapes = f"`{name}` has the shape {value.shape}, and on this trial needs {right.shape}."
            is_turned = value.shape == right.shape[::-1]
            return shapes + " You have rows for columns." * is_turned
        if right.dtype.kind == "i" and value.dtype.kind not in "iu":
            return f"`{name}` must be an integer."
        if exercise.vectors and name == exercise.results[-1]:
            return _vector_difference(name, value, right, exercise)
        if not np.allclose(value, right, rtol=0, atol=exercise.tolerance * np.abs(right).max()):
            worst = np.argmax(np.abs(value - right))
            return (
                f"`{name}` has {value.flat[worst]:.5g} where the library has "
                f"{right.flat[worst]:.5g}. Compare your code with the formula above."
            )
    return None


def _vector_difference(name: str, value: Array, right: Array, exercise: Exercise) -> str | None:
    """Describe the first eigenvector that is wrong with either sign, or return None."""
    rows = (value, right) if exercise.vectors == "row" else (value.T, right.T)
    for number, (got, wanted) in enumerate(zip(*rows, strict=True)):
        if exercise.any_length:
            got = got * np.linalg.norm(wanted) / (np.linalg.norm(got) or 1)
        error = min(np.abs(got - sign * wanted).max() for sign in (1, -1))
        if not error <= exercise.tolerance * np.abs(right).max():
            return (
                f"In `{name}`, {exercise.vectors} {number} is not the library's eigenvector, with "
                "either sign. Check that you did not take rows for columns, and that you sorted "
                "the vectors with their values."
            )
    return None


def _as_tuple(result: Any) -> tuple[Any, ...]:
    return result if isinstance(result, tuple) else (result,)
