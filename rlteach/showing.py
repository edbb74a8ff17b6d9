"""The one link from computing to drawing, made only when something is to be shown."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


class Pictured:
    """Something that shows itself as a picture when it ends a notebook cell."""

    def _ipython_display_(self) -> None:
        picture = import_module("rlteach.display.pictures.defaults").show(self)
        import_module("rlteach.display.page").Live().show(picture)


def lazy_names(
    namespace: dict[str, Any], modules: dict[str, list[str]]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`, which import each of these names when it is used."""
    homes = {name: module for module, names in modules.items() for name in names}

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
        return getattr(import_module(f"rlteach.{homes[name]}"), name)

    return find, lambda: [
        *(x for x in namespace if x not in ("TYPE_CHECKING", "lazy_names")),
        *homes,
    ]
