// The reads that several pages share.
import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, parseExactly, queries, type Reply, unwrap } from "./client";

export type Found = Reply<"searchSubjects">["results"][number];
export type Outline = Reply<"outlineSchema">;

export interface Search {
  q?: string;
  platform?: string;
  pii?: boolean;
  offset?: number;
  limit?: number;
}

export const search = (query: Search) =>
  queryOptions({
    queryKey: ["search", query],
    queryFn: ({ signal }) => unwrap(api.GET("/search", { params: { query }, signal })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.indexing ? 1000 : false),
  });

export interface VersionPath {
  context: string;
  subject: string;
  version: string;
}

export const storedVersion = (path: VersionPath) =>
  queryOptions({
    queryKey: ["version", path],
    queryFn: () => unwrap(api.GET("/schemas/{context}/{subject}/{version}", { params: { path } })),
  });

export const outline = (path: VersionPath) =>
  queryOptions({
    queryKey: ["outline", path],
    queryFn: () =>
      unwrap(
        api.GET("/schemas/{context}/{subject}/{version}/outline", {
          params: { path },
          parseAs: "text",
        }),
      ).then(parseExactly<Outline>),
  });

export const findings = queryOptions({
  queryKey: ["findings"],
  queryFn: () => unwrap(api.GET("/findings")),
});

export const proposals = queryOptions({
  queryKey: ["proposals"],
  queryFn: () => unwrap(api.GET("/proposals")),
});

export const sources = queryOptions({
  queryKey: ["sources"],
  queryFn: () => unwrap(api.GET("/sources")),
});

export const alerts = queryOptions({
  queryKey: ["alerts"],
  queryFn: () => unwrap(api.GET("/alerts")),
});

// These make the server read other systems, so their answers are kept for longer.
const REMOTE = { staleTime: 60_000 };

export const registries = queryOptions({
  queryKey: ["registries"],
  queryFn: () => unwrap(api.GET("/registries")),
});

/** The server takes a plan without regions for a mistake, but to a page it is an empty list. */
async function ifAnyRegion<Region>(read: () => Promise<{ regions: Region[] }>) {
  const defined = await queries.fetchQuery(registries);
  return defined.registries.some(({ kind }) => kind === "region") ? read() : { regions: [] };
}

export const regionStatus = queryOptions({
  queryKey: ["regions"],
  queryFn: () => ifAnyRegion(() => unwrap(api.GET("/health/sync-status"))),
  ...REMOTE,
});

export const deploymentPlan = queryOptions({
  queryKey: ["plan"],
  queryFn: () =>
    ifAnyRegion(() =>
      unwrap(api.POST("/deployment/deploy", { params: { query: { dry_run: true } }, body: {} })),
    ),
  ...REMOTE,
});

export const driftReport = queryOptions({
  queryKey: ["drift"],
  queryFn: () => unwrap(api.GET("/schemas/drift-report")),
  ...REMOTE,
});
