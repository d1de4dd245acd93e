// A person's assistant on the official TypeScript SDK: node assistant.js MCP_URL TOOL ARGUMENTS
// It prints the address to consent at, reads the code from stdin, and prints the tool's result.

import { once } from "node:events";
import { createInterface } from "node:readline";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [url, name, args] = process.argv.slice(2);
const redirectUrl = "http://localhost:1/callback";
let registration, tokens, verifier;

/** @type {import("@modelcontextprotocol/sdk/client/auth.js").OAuthClientProvider} */
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "TypeScript SDK", redirect_uris: [redirectUrl] },
  clientInformation: () => registration,
  saveClientInformation: (value) => void (registration = value),
  tokens: () => tokens,
  saveTokens: (value) => void (tokens = value),
  codeVerifier: () => verifier,
  saveCodeVerifier: (value) => void (verifier = value),
  redirectToAuthorization: (address) => console.log(address.href),
};

const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
const client = new Client({ name: "assistant", version: "1" });

const refused = newTransport();
await client.connect(refused).catch((error) => {
  if (!(error instanceof UnauthorizedError)) throw error;
});
const [code] = await once(createInterface(process.stdin), "line");
await refused.finishAuth(code);
await client.connect(newTransport());

// The call has to refresh first.
tokens.access_token = "spoilt";
console.log(JSON.stringify(await client.callTool({ name, arguments: JSON.parse(args) })));
process.exit();
