"""One command for each bundled weight file; see docs/recipes.md."""
