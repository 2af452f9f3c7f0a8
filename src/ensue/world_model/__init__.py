"""The causal world model: what a candidate action will change, and whether it will go well."""
