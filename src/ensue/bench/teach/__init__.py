"""The ``teach`` suite: tasks learnt from five demonstrations, beside two baselines."""
