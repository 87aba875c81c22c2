// As much of an OIDC issuer as the code flow with PKCE needs. It signs anyone in as one steward.
import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export async function startIssuer() {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  let asked = new URLSearchParams();

  const idToken = () => {
    const claims = {
      iss: url,
      aud: asked.get("client_id"),
      nonce: asked.get("nonce"),
      exp: Date.now() / 1000 + 600,
    };
    const body = [
      { alg: "RS256", kid: "1" },
      { ...claims, sub: "7", name: "A steward", groups: ["stewards"] },
    ]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    return `${body}.${sign("sha256", Buffer.from(body), privateKey).toString("base64url")}`;
  };

  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", url);
    const reply = (body: object, status = 200) =>
      response
        .writeHead(status, {
          "Content-Type": "application/json",
          "Access-Control-Allow-Origin": "*",
        })
        .end(JSON.stringify(body));
    if (pathname === "/keys")
      return reply({ keys: [{ ...publicKey.export({ format: "jwk" }), kid: "1" }] });
    if (pathname === "/authorize") {
      asked = searchParams;
      const back = `${asked.get("redirect_uri")}?code=granted&state=${asked.get("state")}`;
      return response
        .writeHead(200, { "Content-Type": "text/html" })
        .end(`<a href="${back}">Allow</a>`);
    }
    if (pathname === "/token") {
      const verifier = new URLSearchParams(await text(request)).get("code_verifier") ?? "";
      const isProven =
        createHash("sha256").update(verifier).digest("base64url") === asked.get("code_challenge");
      return isProven
        ? reply({ id_token: idToken(), token_type: "Bearer" })
        : reply({ error: "invalid_grant" }, 400);
    }
    return reply({
      issuer: url,
      jwks_uri: `${url}/keys`,
      authorization_endpoint: `${url}/authorize`,
      token_endpoint: `${url}/token`,
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, [Symbol.dispose]: () => server.close().closeAllConnections() };
}
