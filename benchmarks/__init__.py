"""Speed, memory and their cost in accuracy; see docs/performance.md."""
