"""Tables as people save them, and the names that they give to faces."""
