"""Join fragments into lines, and pile lines into stacks."""
