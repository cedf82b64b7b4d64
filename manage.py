#!/usr/bin/env python
"""The `askdata` command, for running from a checkout."""

from askdata.cli import main

if __name__ == "__main__":
    main()
