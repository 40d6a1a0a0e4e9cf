"""The Python functions. The commands make their requests here too."""
