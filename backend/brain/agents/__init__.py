"""Events, tool calls, transcripts and rule files, in the same terms for every agent host."""
