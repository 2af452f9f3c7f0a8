"""The offline reader's steps: asides, roles, phrases, pieces, commands, and then clauses."""
