"""SEB-GCN and its rivals. Each method's module has a `train` and a `load`."""
