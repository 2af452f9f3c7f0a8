# Something that happened. docs/interfaces.md lists the kinds.
builtin_interfaces/Time stamp
string kind
# The node that raised it.
string source
string message
# The place of the stage in its task, from 1; 0 outside any stage.
uint32 stage
ToolCall action
# For a failure: "L1", "L2" or "execution", and what went wrong.
string level
string code
# The conditions at issue, and what was observed of them.
Condition[] conditions
Variable[] evidence
