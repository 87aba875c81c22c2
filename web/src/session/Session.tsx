import { useQuery } from "@tanstack/react-query";
import { createContext, type ReactNode, use } from "react";
import { api, type Reply, statusOf, unwrap } from "../api/client";
import { Failure, Loading } from "../kit/States";
import { SignIn } from "./SignIn";
import { token } from "./token";

type Caller = Reply<"describeCaller">;
export type Role = Caller["role"];

const ROLES: Role[] = ["viewer", "editor", "approver", "admin"];
const CallerContext = createContext<Caller | undefined>(undefined);

export function useCaller() {
  const caller = use(CallerContext);
  if (!caller) throw new Error("useCaller is used outside a Session");
  return caller;
}

/** Only so that the page can say so beforehand: the server decides. */
export function useMay(least: Role) {
  return ROLES.indexOf(useCaller().role) >= ROLES.indexOf(least);
}

export function signOut() {
  token.clear();
  location.assign("/ui/schemas");
}

/** Shows its children to a caller whom the server knows, and the sign-in page to others. */
export function Session({ children }: { children: ReactNode }) {
  const me = useQuery({
    queryKey: ["me"],
    queryFn: () => unwrap(api.GET("/me")),
    refetchInterval: ({ state }) => (state.data ? 30_000 : false),
  });
  if ([401, 403].includes(statusOf(me.error) ?? 0)) {
    return <SignIn refusal={token.get() ? me.error?.message : undefined} />;
  }
  if (me.data) return <CallerContext value={me.data}>{children}</CallerContext>;
  return (
    <main className="front">
      {me.error ? <Failure error={me.error} retry={me.refetch} /> : <Loading />}
    </main>
  );
}
