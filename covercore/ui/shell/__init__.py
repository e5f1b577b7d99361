"""What every page runs in: the session, the command channel, components and progress."""
