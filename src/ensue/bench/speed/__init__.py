"""How fast Ensue plans, tracks and starts, beside other tools on the same problems."""
