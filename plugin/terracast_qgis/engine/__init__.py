"""The client of `terracast serve`. It needs nothing but Python's standard library."""
