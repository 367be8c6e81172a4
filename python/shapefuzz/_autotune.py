"""Makes each of Triton's autotuned kernels run the config that the case names, with no timing."""

from typing import Any

from triton.runtime.autotuner import Autotuner

from shapefuzz import _engine

# The most configs that any kernel has, among those that have been defined.
most_configs = 0
# The case's `autotune` variant. A kernel with fewer configs takes it modulo their number.
chosen = 0


class _Forgetful(dict[Any, Any]):
    """An autotuner's cache of best configs, which never has an answer."""

    def __contains__(self, key: object) -> bool:
        return False


def take_over() -> None:
    initialize, prune = Autotuner.__init__, Autotuner.prune_configs

    def counting(tuner: Any, *args: Any, **kwargs: Any) -> None:
        global most_configs
        initialize(tuner, *args, **kwargs)
        tuner.cache, tuner.cache_results = _Forgetful(), False
        most_configs = max(most_configs, len(tuner.configs))

    def choosing(tuner: Any, *args: Any, **kwargs: Any) -> list[Any]:
        configs = list(prune(tuner, *args, **kwargs))
        config = configs[chosen % len(configs)]
        settings = config.kwargs | {"num_warps": config.num_warps}
        _engine.note(
            f"{tuner.base_fn.__name__} had "
            + ", ".join(f"{name}={value}" for name, value in settings.items())
        )
        return [config]

    Autotuner.__init__, Autotuner.prune_configs = counting, choosing
    Autotuner._bench = lambda *args, **kwargs: [0.0]
