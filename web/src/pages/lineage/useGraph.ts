import { type UseQueryResult, useQueries } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { api, type Schemas, unwrap } from "../../api/client";
import { type Direction, fold, visible } from "./fold";

type View = Schemas["GraphView"];

export const lineage = (query: {
  subject?: string;
  node?: string;
  field?: string;
  depth?: number;
  limit: number;
}) => ({
  queryKey: ["lineage", query],
  queryFn: () => unwrap(api.GET("/graph/lineage", { params: { query } })),
});

const answers = (results: UseQueryResult<View>[]) => ({
  views: results.flatMap((result) => result.data ?? []),
  isBusy: results.some((result) => result.isPending),
});

/** Each card that shows asks for its own neighbours, so that it can say how many are hidden. */
export function useGraph(start: View, expansions: [string, Direction][]) {
  const isOfField = start.nodes[0]?.label === "Field";
  const [asked, setAsked] = useState<string[]>([]);
  const { views, isBusy } = useQueries({
    queries: asked.map((node) => lineage({ node, depth: 2, limit: 500 })),
    combine: answers,
  });
  const graph = useMemo(() => {
    const folded = fold([start, ...views]);
    const roots = start.nodes
      .filter((node) => node.depth === 0)
      .map((node) => folded.placeOf(node.id));
    return { ...folded, roots, shown: visible(folded, roots, isOfField ? 12 : 2, expansions) };
  }, [start, views, expansions, isOfField]);

  const unasked = isOfField ? [] : [...graph.shown].filter((id) => !asked.includes(id));
  if (unasked.length > 0) setAsked([...asked, ...unasked]);
  return { ...graph, isBusy, isTruncated: [start, ...views].some((view) => view.truncated) };
}

export type Graph = ReturnType<typeof useGraph>;
