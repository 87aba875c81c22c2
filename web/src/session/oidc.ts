// The authorization code flow with PKCE. The server takes the ID token, whose audience is the client.
import { OidcClient, WebStorageStateStore } from "oidc-client-ts";

export interface Issuer {
  issuer: string;
  clientId: string;
}

function clientOf({ issuer, clientId }: Issuer) {
  return new OidcClient({
    authority: issuer,
    client_id: clientId,
    redirect_uri: `${location.origin}/ui/signed-in`,
    scope: "openid profile email",
    stateStore: new WebStorageStateStore({ store: sessionStorage }),
  });
}

export async function leaveForIssuer(issuer: Issuer, returnTo: string) {
  const nonce = crypto.randomUUID();
  location.assign((await clientOf(issuer).createSigninRequest({ state: returnTo, nonce })).url);
}

export async function returnFromIssuer(issuer: Issuer) {
  const reply = await clientOf(issuer).processSigninResponse(location.href);
  if (!reply.id_token) throw new Error("The issuer sent no ID token.");
  return { idToken: reply.id_token, returnTo: String(reply.userState) };
}
