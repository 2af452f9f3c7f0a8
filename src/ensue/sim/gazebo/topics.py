"""Gazebo's sensor topics, through gz-transport's C interface.

That interface is the same in Harmonic and Jetty, and is there wherever the simulator is, whereas
gz-transport's Python bindings are built for fewer versions of Python than the simulator's.
"""

import ctypes
import weakref
from collections.abc import Callable
from typing import Any

_Callback = ctypes.CFUNCTYPE(
    None, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_char_p, ctypes.c_void_p
)
"""Takes a message's bytes, their number, the name of its type, and the subscriber's own data."""


class Topics:
    """Subscriptions, which end at `close`, or else when this is dropped."""

    def __init__(self, simulator: str) -> None:
        """`simulator` is the file of gz-sim's bindings, whose own gz-transport is thus used."""
        library = self._library = ctypes.CDLL(simulator)
        library.gzTransportNodeCreate.restype = ctypes.c_void_p
        node = self._node = ctypes.c_void_p(library.gzTransportNodeCreate(None))
        callbacks: list[Any] = []
        self._callbacks = callbacks

        def destroy() -> None:
            library.gzTransportNodeDestroy(ctypes.byref(node))
            callbacks.clear()  # Until now Gazebo could call them.

        self.close = weakref.finalize(self, destroy)

    def subscribe(self, topic: str, deliver: Callable[[bytes], None]) -> None:
        """Has each message delivered as it was serialised, on a thread of Gazebo's."""
        callback = _Callback(lambda data, size, *_: deliver(ctypes.string_at(data, size)))
        self._callbacks.append(callback)
        if self._library.gzTransportSubscribe(self._node, topic.encode(), callback, None):
            raise RuntimeError(f"Gazebo refuses a subscription to {topic}")
