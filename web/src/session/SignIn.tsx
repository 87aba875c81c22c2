import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation, useNavigate } from "react-router";
import { api, queries, unwrap } from "../api/client";
import { Field } from "../kit/Controls";
import { Loading, Notice } from "../kit/States";
import mark from "../shell/mark.svg";
import type { Issuer } from "./oidc";
import { token } from "./token";

async function accept(bearer: string) {
  if (!/^[!-~]+$/.test(bearer)) throw new Error("A token has only ASCII and no spaces.");
  const me = await unwrap(api.GET("/me", { headers: { Authorization: `Bearer ${bearer}` } }));
  token.set(bearer);
  // What was read for someone else must not show.
  queries.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== "me" });
  queries.setQueryData(["me"], me);
  return me;
}

export function SignIn({ refusal }: { refusal?: string }) {
  const [typed, setTyped] = useState("");
  const { pathname, search } = useLocation();
  const navigate = useNavigate();
  const { data: issuer } = useQuery({
    queryKey: ["issuer"],
    queryFn: async () => (await (await fetch("/ui/sign-in.json")).json()).oidc as Issuer | null,
  });
  const withToken = useMutation({ mutationFn: accept });
  const leave = useMutation({
    mutationFn: async (to: Issuer) =>
      (await import("./oidc")).leaveForIssuer(to, pathname + search),
  });
  const comeBack = useQuery({
    queryKey: ["signed-in"],
    enabled: pathname === "/signed-in" && Boolean(issuer),
    queryFn: async () => {
      const { idToken, returnTo } = await (await import("./oidc")).returnFromIssuer(
        issuer as Issuer,
      );
      navigate(returnTo, { replace: true });
      return accept(idToken);
    },
  });
  const problem = (withToken.error ?? leave.error ?? comeBack.error)?.message ?? refusal;

  return (
    <main className="front">
      <title>Sign in · Weir</title>
      <form
        className="card sign-in"
        onSubmit={(event) => {
          event.preventDefault();
          withToken.mutate(typed.trim());
        }}
      >
        <img src={mark} alt="" width={44} height={44} />
        <h1>Sign in to Weir</h1>
        {problem && <Notice tone="bad">{problem}</Notice>}
        {comeBack.isFetching && <Loading />}
        {issuer && (
          <button type="button" className="button primary" onClick={() => leave.mutate(issuer)}>
            Continue with {URL.parse(issuer.issuer)?.host}
          </button>
        )}
        <Field label="Token" hint="An API token, or a JWT. It is kept until this tab closes.">
          <input
            type="password"
            autoComplete="off"
            required
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        </Field>
        <button type="submit" className={issuer ? "button" : "button primary"}>
          Sign in
        </button>
      </form>
    </main>
  );
}
