"""The modules of bench/run.py."""
