"""The SQL that owners write, parsed once and made to mean the same on every engine."""
