"""Installing the engine, or choosing one."""
