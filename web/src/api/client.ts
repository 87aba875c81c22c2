import { QueryCache, QueryClient } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import type { components, operations, paths } from "../../../build/web/api";
import { token } from "../session/token";

export type Schemas = components["schemas"];

type Json<Holder> = Holder extends { content: { "application/json": infer Body } } ? Body : never;
/** The body of an operation's 200 reply. */
export type Reply<Name extends keyof operations> = operations[Name]["responses"] extends {
  200: infer Response;
}
  ? Json<Response>
  : never;
export type Body<Name extends keyof operations> = Json<
  NonNullable<operations[Name]["requestBody"]>
>;

export class ApiError extends Error {
  /** 0 if no reply came. */
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export const statusOf = (error: unknown) => (error instanceof ApiError ? error.status : undefined);

export const api = createClient<paths>({
  baseUrl: "/api/v1",
  headers: { "X-Requested-With": "weir-ui" },
});

api.use({
  onRequest({ request }) {
    const bearer = token.get();
    if (bearer && !request.headers.has("Authorization")) {
      request.headers.set("Authorization", `Bearer ${bearer}`);
    }
  },
  onError: ({ error }) =>
    error instanceof TypeError ? new ApiError(0, "The server cannot be reached.") : undefined,
});

type Outcome<Data> = { data?: Data; error?: unknown; response: Response };

/** The reply's body. Anything but a success is thrown, with the server's own message. */
export async function unwrap<Data>(call: Promise<Outcome<Data>>): Promise<Data> {
  const { data, error, response } = await call;
  if (data !== undefined) return data;
  const message = (error as Partial<Schemas["Error"]> | undefined)?.message;
  throw new ApiError(response.status, message ?? `The server answered ${response.status}.`);
}

/** For a reply that holds users' values: JSON.stringify gives a 64-bit number back as it came. */
export function parseExactly<Data>(text: string): Data {
  const { rawJSON } = JSON as { rawJSON?: (source: string) => unknown };
  return JSON.parse(text, (_key, value, context?: { source?: string }) => {
    const isRounded = typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
    return isRounded && rawJSON && context?.source ? rawJSON(context.source) : value;
  });
}

export const queries: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError(error, query) {
      // A token may expire or be revoked at any time.
      if (statusOf(error) === 401 && query.queryKey[0] !== "me") {
        void queries.invalidateQueries({ queryKey: ["me"] });
      }
    },
  }),
  defaultOptions: {
    queries: {
      staleTime: 10_000,
      networkMode: "always",
      refetchOnWindowFocus: false,
      retry: (failures, error) => failures < 5 && [429, 503].includes(statusOf(error) ?? 0),
    },
    mutations: { networkMode: "always" },
  },
});

/** After a write, anything may be out of date. */
export const refreshAll = () => void queries.invalidateQueries();
