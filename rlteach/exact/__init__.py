"""Exact answers from a known model. The ADP agents run the same backups on a learned one."""
