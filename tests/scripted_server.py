"""An OpenAI-compatible server on loopback that does as it is told, and keeps what it was sent."""

import contextlib
import json
import select
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SILENCE = object()
"""As a reply: none, until the client hangs up."""


@dataclass
class Raw:
    status: int = 200
    body: str = ""
    headers: dict = field(default_factory=dict)


def completion(content, ending="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": content}}
    return Raw(body=json.dumps({"choices": [choice | {"finish_reason": ending}]}))


def failure(status, message="", **headers):
    return Raw(status, json.dumps({"error": {"message": message}}), headers)


def given(request):
    """The document in a request's last question."""
    asked = [each["content"] for each in request["messages"] if each["role"] == "user"]
    texts = (each if isinstance(each, str) else each[-1]["text"] for each in reversed(asked))
    return next(facts for facts in map(json.loads, texts) if "request" in facts)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = server.replies[min(len(server.requests), len(server.replies) - 1)]
        server.headers.append(self.headers)
        server.requests.append(request)
        reply = reply(given(request)) if callable(reply) else reply
        if reply is SILENCE:
            select.select([self.connection], [], [], 120)
            server.hung_up.set()
            return
        reply = reply if isinstance(reply, Raw) else completion(json.dumps(reply))
        self.send_response(reply.status)
        for name, value in ({"content_type": "application/json"} | reply.headers).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(reply.body.encode())

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def scripted(*replies):
    """A reply is an answer, a ``Raw``, or a function of the document. The last one repeats."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.replies, server.requests, server.headers = replies, [], []
        server.hung_up = threading.Event()
        server.address = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def clause(what, place, **more):
    usual = {"variable": "at", "quantifier": "all", "count": 1, "where": [], "excluding": []}
    return usual | {"what": what, "value": place, "step": 0} | more


def goal(*clauses, question=None, why=None):
    return {"question": question, "goal": list(clauses), "why": why}


def actions(*calls, question=None):
    """Each call is such as "place mug#1 box"."""
    names = {"look": ["region"], "open": ["box"], "close": ["box"], "pick": ["thing"]}
    listed = [
        {"skill": name, "args": dict(zip(names.get(name, ["thing", "region"]), args, strict=True))}
        for name, *args in map(str.split, calls)
    ]
    return {"question": question, "actions": listed}


def competent(facts):
    """Plans to search and to put things away, from nothing but what the prompt says."""
    regions, at = facts["regions"], {name: each["at"] for name, each in facts["objects"].items()}
    spare = next(name for name, each in regions.items() if "spare" in each.get("properties", ()))
    calls = []

    def move(thing, place):
        calls.extend([f"pick {thing}"] * (at[thing] != "gripper") + [f"place {thing} {place}"])
        at[thing] = place

    if facts["held"] != "nothing":
        move(facts["held"], spare)
    calls += [f"look {n}" for n, each in regions.items() if each["open"] and not each["searched"]]
    for box in (name for name, each in regions.items() if not each["open"]):
        for thing in [t for t, place in at.items() if regions[place].get("lid_of") == box]:
            move(thing, spare)
        calls += [f"open {box}", f"look {box}"]
    wanted = dict(each[3:].split(") = ") for each in facts["goal"] if each.startswith("at("))
    for thing in sorted(wanted, key=lambda each: not regions[at[each]].get("lidded")):
        if at[thing] != wanted[thing]:
            move(thing, wanted[thing])
    return actions(*calls)
