"""Declares a kernel in a right and a faulty form, as the targets NAME_right and NAME_faulty."""

import functools
import inspect

import shapefuzz

# The kinds of finding that each pair's fault may show as, by the pair's name.
KINDS = {}


def pair(kinds, signature, **options):
    """The function takes `faulty` besides the signature's names."""

    def declare(function):
        KINDS[function.__name__] = kinds.split()
        for form in ("right", "faulty"):
            target = functools.partial(function, faulty=form == "faulty")
            target.__name__ = f"{function.__name__}_{form}"
            target.__signature__ = inspect.signature(target)
            shapefuzz.kernel(signature, device="cuda", **options)(target)
        return function

    return declare
