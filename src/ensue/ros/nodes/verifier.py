"""The verifier node: says whether conditions hold, on fresh enough observation."""

from ensue_ros.srv import Verify

from ensue.executive.verifier import Check, verify
from ensue.ros.convert import decode, encode
from ensue.ros.node import EnsueNode, spin


class VerifierNode(EnsueNode):
    def __init__(self) -> None:
        super().__init__("verifier")
        self.follow_state()
        self.create_service(Verify, "verify", self._verify)

    def _verify(self, request: Verify.Request, _: Verify.Response) -> Verify.Response:
        checks = [decode(each, Check) for each in request.checks]
        return encode(verify(self.belief, checks), Verify.Response)


if __name__ == "__main__":
    spin(VerifierNode)
