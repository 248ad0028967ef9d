"""From stacks in reading order to passages, across columns and pages."""
