"""Declares a kernel in a right and a faulty form, as the targets NAME_right and NAME_faulty."""

import functools
import inspect

import shapefuzz


def pair(kinds, signature, **options):
    """The function takes `faulty` besides the signature's names. The benchmark reads `kinds`, which
    lists the kinds of finding that the fault may show as."""

    def declare(function):
        for form in ("right", "faulty"):
            target = functools.partial(function, faulty=form == "faulty")
            target.__name__ = f"{function.__name__}_{form}"
            target.__signature__ = inspect.signature(target)
            shapefuzz.kernel(signature, device="cuda", **options)(target)
        return function

    return declare
