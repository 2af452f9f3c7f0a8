"""A taught task's graph, as SVG."""

from ensue.model.taught import TaughtTask
from ensue.report.drawing import Edge, Node, draw_graph


def draw_task(name: str, task: TaughtTask) -> str:
    """An edge is what one stage provides for another. Stages with none may go in any order."""
    places = {key: index for index, key in enumerate(task.stages, 1)}
    nodes, edges = [Node("start", style="mark")], list[Edge]()
    for key, stage in task.stages.items():
        way = "by rule or policy" if stage.motion.policy else "by rule"
        effects = (str(formula) for rule in stage.effects for formula in rule.then)
        nodes.append(Node(f"{key}, {way}", "\n".join(effects)))
        providers = task.providers[key].items()
        edges += [Edge(places[each], places[key], need.variable.name) for each, need in providers]
        edges += [] if providers else [Edge(0, places[key])]
        if stage.motion.variable in (formula.variable.name for formula in task.goal):
            edges.append(Edge(places[key], len(places) + 1))
        grasps = (each for each, _ in providers if task.stages[each].motion.verb == "grasp")
        edges += [Edge(places[key], places[each], "after a slip", "retry") for each in grasps]
    nodes.append(Node("goal", "\n".join(map(str, task.goal)), "mark"))
    return draw_graph(nodes, edges, title=name)
