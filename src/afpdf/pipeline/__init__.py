"""The work behind every entry point: a `Job` goes in, `Reply` messages come out, in a worker or in this process."""
