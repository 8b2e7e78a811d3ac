"""What a memory is, its Markdown form, and secret redaction. No I/O."""
