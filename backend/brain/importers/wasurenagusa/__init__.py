"""wasurenagusa's stores, of every version. They are only ever read."""
