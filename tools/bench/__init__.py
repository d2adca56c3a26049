"""Times Mote and its peers."""
