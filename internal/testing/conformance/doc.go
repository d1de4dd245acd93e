// Package conformance checks the server with the MCP project's own programs, which run on Node.
// Its tests have the build tag "conformance"; run them with make conformance.
package conformance
