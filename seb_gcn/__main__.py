"""`python -m seb_gcn` is the `seb-gcn` command."""

from seb_gcn.cli import main

raise SystemExit(main())
