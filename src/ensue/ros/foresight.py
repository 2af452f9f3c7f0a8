"""The ``predict`` service from both ends."""

import array
import math
from collections.abc import Sequence
from concurrent.futures import Future

import numpy as np
from ensue_ros import msg
from ensue_ros.srv import Predict
from rclpy.node import Node

from ensue.world_model.library import WorldModel
from ensue.world_model.schema import Columns, ModelError, Prediction, Query, Refusal

SERVICE = "predict"


def to_columns(columns: Columns) -> list[msg.Column]:
    return [
        msg.Column(name=name, shape=np.shape(each), values=array.array("d", np.ravel(each)))
        for name, each in columns.items()
    ]


def _from_columns(columns: Sequence[msg.Column]) -> Columns:
    for each in columns:
        if not 1 <= len(each.shape) <= 2 or math.prod(each.shape) != len(each.values):
            raise ModelError(
                Refusal.WRONG_SHAPE, f"the values of {each.name[:100]} do not fill its shape"
            )
    return {each.name: np.reshape(each.values, each.shape) for each in columns}


def answer(model: WorldModel, request: Predict.Request) -> Predict.Response:
    try:
        own, others = _from_columns(request.own), _from_columns(request.others)
        found = model.predict(Query(request.action, own, others))
    except ModelError as error:
        return Predict.Response(error=str(error.code), message=str(error))
    return Predict.Response(
        chance=found.chance.tolist(),
        doubt=found.doubt.tolist(),
        familiar=found.familiar.tolist(),
        changes=to_columns(found.changes),
        spreads=to_columns(found.spreads),
    )


class RemoteModel:
    """The world model node, as the tools know it."""

    def __init__(self, node: Node) -> None:
        self._client, self._log = node.create_client(Predict, SERVICE), node.get_logger()
        self._question: object = None

    def ask(self, query: Query) -> Future[Prediction | None]:
        prediction: Future[Prediction | None] = Future()
        self._client.remove_pending_request(self._question)
        if not self._client.service_is_ready():
            prediction.set_result(None)
            return prediction
        own, others = to_columns(query.own), to_columns(query.others)
        request = Predict.Request(action=query.action, own=own, others=others)
        self._question = asked = self._client.call_async(request)
        asked.add_done_callback(lambda done: prediction.set_result(self._read(done.result())))
        return prediction

    def _read(self, response: Predict.Response) -> Prediction | None:
        if response.error:
            self._log.warning(f"world_model: {response.message}", throttle_duration_sec=60.0)
            return None
        return Prediction(
            np.array(response.chance),
            np.array(response.doubt),
            np.array(response.familiar),
            _from_columns(response.changes),
            _from_columns(response.spreads),
        )
