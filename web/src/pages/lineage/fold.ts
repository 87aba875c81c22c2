// From the API's graph to the one that is drawn, in which a dataset and its schema are one card.
import type { Schemas } from "../../api/client";

type View = Schemas["GraphView"];
export type GraphNode = View["nodes"][number];
export type Link = View["edges"][number];
export type Direction = "upstream" | "downstream";

export interface Place {
  node: GraphNode;
  schema?: GraphNode;
  upstream: Set<string>;
  downstream: Set<string>;
}

export interface Folded {
  places: Map<string, Place>;
  links: Link[];
  /** The card that stands for a node. */
  placeOf: (id: string) => string;
}

const isHidden = ({ label, properties }: GraphNode) =>
  label === "Region" || properties.implied === true;

export function fold(views: View[]): Folded {
  const nodes = new Map(views.flatMap((view) => view.nodes).map((node) => [node.id, node]));
  const edges = views.flatMap((view) => view.edges);
  const places = new Map<string, Place>();
  for (const node of nodes.values()) {
    if (!isHidden(node)) places.set(node.id, { node, upstream: new Set(), downstream: new Set() });
  }

  const homes = new Map<string, string>();
  for (const { source, target, type } of edges) {
    const [schema, dataset] = [nodes.get(source), places.get(target)];
    if (!schema || !dataset || !["DEFINES", "DEPLOYED_TO"].includes(type)) continue;
    if (!homes.has(source)) homes.set(source, target);
    // A topic has a schema for its keys too.
    if (!dataset.schema || schema.name.includes("-value@")) dataset.schema = schema;
    places.delete(source);
  }
  const placeOf = (id: string) => homes.get(id) ?? id;

  const links: Link[] = [];
  const connect = (edge: Link) => {
    const [source, target] = [placeOf(edge.source), placeOf(edge.target)];
    const [from, to] = [places.get(source), places.get(target)];
    if (!from || !to || from === to || from.downstream.has(target)) return;
    from.downstream.add(target);
    to.upstream.add(source);
    links.push({ ...edge, source, target });
  };
  const outgoing = Map.groupBy(edges, (edge) => edge.source);
  const joinsSchemas = ({ type, source }: Link) =>
    type === "DERIVED_FROM" && nodes.get(source)?.label === "Schema";
  for (const edge of edges.filter((each) => !joinsSchemas(each))) {
    // A job that nobody has named is drawn as a line.
    const onward = nodes.get(edge.target)?.properties.implied ? outgoing.get(edge.target) : [edge];
    for (const { target } of onward ?? []) connect({ ...edge, target });
  }
  // Linked datasets have linked schemas, which needs no second line around the job between them.
  for (const edge of edges.filter(joinsSchemas)) {
    const next = [...(places.get(placeOf(edge.source))?.downstream ?? [])];
    if (!next.some((id) => places.get(id)?.downstream.has(placeOf(edge.target)))) connect(edge);
  }
  return { places, links, placeOf };
}

const FIRST_CARDS = 16;
const CARDS_PER_EXPANSION = 30;

/** What is within `hops` of the roots, as far as it fits, and what the user has expanded since. */
export function visible(
  { places }: Folded,
  roots: string[],
  hops: number,
  expansions: [string, Direction][],
) {
  const shown = new Set(roots.filter((id) => places.has(id)));
  const reveal = (ids: string[], direction: Direction, most: number) => {
    const next = new Set(ids.flatMap((id) => [...(places.get(id)?.[direction] ?? [])]));
    const fresh = [...next].filter((id) => !shown.has(id)).slice(0, most);
    for (const id of fresh) shown.add(id);
    return fresh;
  };
  const fronts = { upstream: roots, downstream: roots };
  for (let hop = 0; hop < hops && shown.size < FIRST_CARDS; hop++) {
    for (const direction of ["upstream", "downstream"] as const) {
      fronts[direction] = reveal(fronts[direction], direction, FIRST_CARDS);
    }
  }
  // A job says little without what it reads or writes.
  const passJobs = (ids: string[], direction: Direction) =>
    reveal(
      ids.filter((id) => places.get(id)?.node.label === "Transformation"),
      direction,
      FIRST_CARDS,
    );
  passJobs(fronts.upstream, "upstream");
  passJobs(fronts.downstream, "downstream");
  for (const [id, direction] of expansions) {
    if (shown.has(id)) passJobs(reveal([id], direction, CARDS_PER_EXPANSION), direction);
  }
  return shown;
}
