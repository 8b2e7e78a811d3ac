"""Working while the owner is away: a timer fires often, and each cycle decides for itself."""
