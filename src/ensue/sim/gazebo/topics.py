"""Gazebo's sensor topics, through gz-transport's C interface.

That interface is the same in Harmonic and Jetty, and is there wherever the simulator is. Unlike
gz-transport's Python bindings, it needs no build for each version of Python.
"""

import ctypes
from collections.abc import Callable
from typing import Any

_Callback = ctypes.CFUNCTYPE(
    None, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_char_p, ctypes.c_void_p
)
"""Takes a message's bytes, their number, the name of its type, and the subscriber's own data."""
_CALLBACKS: list[Any] = []
"""Never freed: a message that is on its way is still delivered after its subscription has ended."""


class Topics:
    def __init__(self, simulator: str) -> None:
        """`simulator` is the file of gz-sim's bindings, whose own gz-transport is thus used."""
        self._library = ctypes.CDLL(simulator)
        self._library.gzTransportNodeCreate.restype = ctypes.c_void_p
        self._node = ctypes.c_void_p(self._library.gzTransportNodeCreate(None))

    def close(self) -> None:
        self._library.gzTransportNodeDestroy(ctypes.byref(self._node))

    def subscribe(self, topic: str, deliver: Callable[[bytes], None]) -> None:
        """Has each message delivered as it was serialised, on a thread of Gazebo's."""
        callback = _Callback(lambda data, size, *_: deliver(ctypes.string_at(data, size)))
        _CALLBACKS.append(callback)
        if self._library.gzTransportSubscribe(self._node, topic.encode(), callback, None):
            raise RuntimeError(f"Gazebo refuses a subscription to {topic}")
