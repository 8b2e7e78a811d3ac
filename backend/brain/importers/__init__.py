"""Other tools' notes, stores and rule files, read as memories."""
