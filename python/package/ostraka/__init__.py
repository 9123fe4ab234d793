"""What tests may ask of ostraka: parameters, a folder of their own, marks and real servers.

All of it also works under plain unittest and pytest, where marks have no effect.
"""

from __future__ import annotations

from ._marks import requires, size, tag
from ._output import output_path
from ._params import param

TYPE_CHECKING = False  # Importing typing would cost more than this whole package.
if TYPE_CHECKING:
    from ._server import Server
    from ._servers import Servers
else:

    def __getattr__(name):
        if name in ("Server", "Servers"):
            from . import _servers

            return getattr(_servers, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = ["Server", "Servers", "output_path", "param", "requires", "size", "tag"]
