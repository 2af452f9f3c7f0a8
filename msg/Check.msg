# A condition to verify. Observations older than `since` count as unknown.
Condition condition
builtin_interfaces/Time since
