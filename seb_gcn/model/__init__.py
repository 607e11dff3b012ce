"""The SEB-GCN network, its inputs and its saved form."""
