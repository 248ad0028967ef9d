"""From a sheet's fragments to stacks, floats and notes in reading order."""
