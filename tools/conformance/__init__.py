"""Runs the same inputs through Mote and its peers, and compares the results."""
