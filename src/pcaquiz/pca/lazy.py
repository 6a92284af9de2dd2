"""functools.cached_property without the lock that Python 3.11 takes, which costs more than most steps here."""

from collections.abc import Callable
from typing import Generic, TypeVar

Owner = TypeVar("Owner")
T = TypeVar("T")


class lazy(Generic[Owner, T]):
    def __init__(self, compute: Callable[[Owner], T]) -> None:
        self.compute, self.name = compute, compute.__name__

    def __get__(self, instance: Owner, owner: object = None) -> T:
        value = instance.__dict__[self.name] = self.compute(instance)
        return value
