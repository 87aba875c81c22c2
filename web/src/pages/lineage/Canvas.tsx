import "@xyflow/react/dist/style.css";
import "./lineage.css";
import { Graph as Layout, layout } from "@dagrejs/dagre";
import {
  Background,
  Controls,
  type Edge,
  Handle,
  MarkerType,
  type Node,
  type NodeProps,
  Position,
  ReactFlow,
  useReactFlow,
  useStore,
} from "@xyflow/react";
import { Fingerprint } from "lucide-react";
import { useEffect, useMemo } from "react";
import { parseReference } from "../../api/references";
import { plural } from "../../kit/words";
import type { Direction, Place } from "./fold";
import { KINDS } from "./kinds";
import type { Graph } from "./useGraph";

const HEIGHT = 56;
const FIT = { padding: "24px" as const, maxZoom: 1.05 };
const CARRIES: Record<string, string> = {
  tokens: "tokenized",
  masked: "masked",
  nothing: "joins or filters",
};

interface Actions {
  onSelect: (id: string) => void;
  onExpand: (id: string, direction: Direction) => void;
}

type CardNode = Node<{
  place: Place;
  shown: Set<string>;
  isSelected: boolean;
  look: string;
  actions: Actions;
}>;

function captionsOf({ node, schema }: Place): [string, string] {
  if (node.holderName) return [parseReference(node.holderName).subject, node.name];
  return [
    node.name,
    [KINDS[node.label].title, node.owner ?? schema?.owner].filter(Boolean).join(" · "),
  ];
}

/** Estimated, since the layout comes before anything is drawn. */
function widthOf(place: Place) {
  const [name, detail] = captionsOf(place);
  return Math.min(300, Math.round(66 + Math.max(7.6 * name.length, 6.2 * detail.length + 16)));
}

function Card({ id, data: { place, shown, isSelected, look, actions } }: NodeProps<CardNode>) {
  const { node, schema } = place;
  const { icon: Icon, colour } = KINDS[node.label];
  const [name, detail] = captionsOf(place);
  const personal = (schema ?? node).properties.piiFields;
  const hasPii = node.properties.pii === true || (Array.isArray(personal) && personal.length > 0);
  const expander = (direction: Direction) => {
    const hidden = place[direction].difference(shown).size;
    const label = `Show ${plural(hidden, "more node")} ${direction} of ${node.name}`;
    return (
      hidden > 0 && (
        <button
          type="button"
          className={`expand ${direction}`}
          aria-label={label}
          title={label}
          onClick={() => actions.onExpand(id, direction)}
        >
          +{hidden}
        </button>
      )
    );
  };
  return (
    <div className={`graph-card ${look}`}>
      <Handle type="target" position={Position.Left} isConnectable={false} />
      {expander("upstream")}
      <button
        type="button"
        aria-pressed={isSelected}
        title={name}
        onClick={() => actions.onSelect(id)}
      >
        <span className="kind" style={{ color: colour }}>
          <Icon />
        </span>
        <span className="clip">
          <strong className="clip">{name}</strong>
          <span className="muted clip">
            {hasPii && <Fingerprint className="ink-pii" role="img" aria-label="Personal data" />}
            {detail}
          </span>
        </span>
      </button>
      {expander("downstream")}
      <Handle type="source" position={Position.Right} isConnectable={false} />
    </div>
  );
}

const NODE_TYPES = { card: Card };

function framesOf(shape: string, hasLabels: boolean) {
  const [cards, pairs] = JSON.parse(shape) as [[string, number][], [string, string][]];
  const graph = new Layout().setGraph({
    rankdir: "LR",
    nodesep: 34,
    ranksep: hasLabels ? 150 : 52,
  });
  for (const [id, width] of cards) graph.setNode(id, { width, height: HEIGHT });
  for (const [source, target] of pairs) graph.setEdge(source, target, {});
  layout(graph);
  // The cards of a column are made equally wide.
  const columns = Map.groupBy(cards, ([id]) => graph.node(id).x as number);
  return new Map(
    [...columns].flatMap(([middle, column]) => {
      const size = { width: Math.max(...column.map(([, width]) => width)), height: HEIGHT };
      const x = middle - size.width / 2;
      return column.map(
        ([id]) => [id, { size, position: { x, y: graph.node(id).y as number } }] as const,
      );
    }),
  );
}

function FitTo({ shape }: { shape: string }) {
  const { fitView } = useReactFlow();
  const room = useStore(({ width, height }) => width * height);
  useEffect(() => void (shape && room && fitView(FIT)), [shape, room, fitView]);
  return null;
}

interface Props extends Actions {
  graph: Graph;
  selected?: string;
  /** The cards that a change would reach, and whether it surely would. */
  impact?: Map<string, boolean>;
}

export function Canvas({ graph, selected, impact, ...actions }: Props) {
  const { shown, places } = graph;
  const links = graph.links.filter(({ source, target }) => shown.has(source) && shown.has(target));

  const cards = [...places].filter(([id]) => shown.has(id));
  // As text, so that cards move only when what is drawn changes.
  const shape = JSON.stringify([
    cards.map(([id, place]) => [id, widthOf(place)]).sort(),
    links.map((each) => [each.source, each.target]).sort(),
  ]);
  const hasLabels = links.some((each) => each.carries);
  const frames = useMemo(() => framesOf(shape, hasLabels), [shape, hasLabels]);
  const isHit = (id: string) => impact !== undefined && (id === selected || impact.has(id));
  const lookOf = (id: string) => {
    if (!impact || id === selected) return "";
    return impact.has(id) ? (impact.get(id) ? "hit" : "hit maybe") : "spared";
  };

  const nodes = cards.flatMap(([id, place]): CardNode[] => {
    const frame = frames.get(id);
    if (!frame) return [];
    const data = { place, shown, actions, isSelected: id === selected, look: lookOf(id) };
    return [
      { id, type: "card", data, position: frame.position, ...frame.size, measured: frame.size },
    ];
  });
  const edges = links.map(({ source, target, assumed, carries }): Edge => {
    const stroke = isHit(source) && isHit(target) ? "var(--series-2)" : "var(--edge)";
    return {
      id: JSON.stringify([source, target]),
      source,
      target,
      ariaLabel: `From ${places.get(source)?.node.name} to ${places.get(target)?.node.name}`,
      label: CARRIES[carries ?? ""],
      style: { stroke, strokeWidth: 1.6, strokeDasharray: assumed && carries ? "5 4" : undefined },
      markerEnd: { type: MarkerType.ArrowClosed, color: stroke },
    };
  });

  return (
    <ReactFlow
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      aria-label="Lineage graph"
      fitView
      fitViewOptions={FIT}
      minZoom={0.15}
      nodesDraggable={false}
      nodesConnectable={false}
      nodesFocusable={false}
      edgesFocusable={false}
    >
      <Background gap={20} />
      <Controls showInteractive={false} fitViewOptions={FIT} />
      <FitTo shape={shape} />
    </ReactFlow>
  );
}
