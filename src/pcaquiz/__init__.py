"""Individual PCA problems for every student, with worked solutions and marking."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pcaquiz.errors import QuizError
    from pcaquiz.jobs.grade import grade
    from pcaquiz.jobs.make import make
    from pcaquiz.jobs.publish import publish
    from pcaquiz.jobs.solve import solve

__all__ = ["QuizError", "grade", "make", "publish", "solve"]


def __getattr__(name: str) -> Any:
    # On first use, so that --help does not wait for numpy and sympy.
    if name not in __all__:
        raise AttributeError(f"module 'pcaquiz' has no attribute '{name}'")
    return getattr(import_module("pcaquiz.errors" if name == "QuizError" else f"pcaquiz.jobs.{name}"), name)
