"""The speed suite. See README.md in this folder."""
