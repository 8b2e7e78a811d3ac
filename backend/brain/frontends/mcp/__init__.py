"""The MCP server. The only package that knows the MCP SDK."""
