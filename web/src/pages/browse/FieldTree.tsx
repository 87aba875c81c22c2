import { ChevronDown, ChevronRight, Fingerprint, KeyRound, Lock, Waypoints } from "lucide-react";
import { useMemo, useState } from "react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import type { Outline } from "../../api/reads";
import { link } from "../../api/references";
import { Card } from "../../kit/Layout";
import { Badge } from "../../kit/Marks";
import { Empty } from "../../kit/States";
import { Table } from "../../kit/Table";
import { plural } from "../../kit/words";

type Part = Schemas["FieldTree"];
type Row = Part["fields"][number] & { name: string; parents: string[]; hasChildren: boolean };

/** Fields come flat and in order, each path starting with its parent's. */
function asTree(fields: Part["fields"]): Row[] {
  const open: Row[] = [];
  return fields.map((field) => {
    const isWithin = ({ path }: Row) =>
      field.path.startsWith(path) && /^[.[{<]/.test(field.path.slice(path.length));
    open.length = open.findLastIndex(isWithin) + 1;
    const parent = open.at(-1);
    if (parent) parent.hasChildren = true;
    const rest = field.path.slice(parent?.path.length ?? 0).replace(/^\./, "");
    const name = rest === "[]" ? "[ each item ]" : rest === "{}" ? "{ each value }" : rest;
    const row = { ...field, name, parents: open.map((each) => each.path), hasChildren: false };
    open.push(row);
    return row;
  });
}

function Notes({ row }: { row: Row }) {
  return (
    <>
      {row.doc && <p>{row.doc}</p>}
      {row.symbols && <p className="muted small">One of {row.symbols.join(", ")}</p>}
      {row.default != null && (
        <p className="muted small">
          Default <code>{JSON.stringify(row.default)}</code>
        </p>
      )}
    </>
  );
}

interface Props {
  part: Part;
  contract?: Outline["contracts"][number];
  /** Of a stored schema, whose fields have a lineage. */
  subject?: string;
}

export function FieldTree({ part, contract, subject }: Props) {
  const tree = useMemo(() => asTree(part.fields), [part]);
  const [closed, setClosed] = useState<string[]>([]);
  const [filter, setFilter] = useState("");
  const protections = new Map(contract?.columns.map((each) => [each.path, each.protectedBy]));
  const personal = tree.filter((row) => row.pii).length;
  const rows = tree.filter((row) =>
    filter
      ? row.path.toLowerCase().includes(filter.toLowerCase())
      : !row.parents.some((path) => closed.includes(path)),
  );

  const name = (row: Row) => {
    const isClosed = closed.includes(row.path);
    return (
      <div className="tree-name" style={{ marginLeft: filter ? 0 : row.parents.length * 18 }}>
        {row.hasChildren && !filter && (
          <button
            type="button"
            className="icon-button"
            aria-label={`Fields of ${row.path}`}
            aria-expanded={!isClosed}
            onClick={() =>
              setClosed(
                isClosed ? closed.filter((path) => path !== row.path) : [...closed, row.path],
              )
            }
          >
            {isClosed ? <ChevronRight /> : <ChevronDown />}
          </button>
        )}
        <code>{filter ? row.path : row.name}</code>
        {row.key_position !== undefined && (
          <KeyRound className="ink-warn" role="img" aria-label="Key" />
        )}
        {row.pii && (
          <Badge tone="pii" title={`Personal data, by ${row.pii.evidence}`}>
            <Fingerprint />{" "}
            {row.pii.kind === "recorded" ? "PII" : `PII: ${row.pii.kind.replaceAll("_", " ")}`}
          </Badge>
        )}
        {protections.get(row.path) && (
          <Badge tone="good" title="Protected by the contract">
            <Lock /> {protections.get(row.path)}
          </Badge>
        )}
      </div>
    );
  };
  const type = (row: Row) => (
    <span className="nowrap">
      <code className="ink-info" title={row.source_type ?? row.type_name}>
        {row.type}
      </code>
      {row.nullable && <span className="muted small"> optional</span>}
    </span>
  );

  return (
    <Card
      flush
      title={part.name || "Fields"}
      lead={[
        part.doc,
        plural(tree.length, "field") + (personal ? `, ${personal} with personal data` : ""),
      ]
        .filter(Boolean)
        .join(" · ")}
      actions={
        subject && (
          <input
            type="search"
            aria-label={`Filter the fields of ${part.name}`}
            placeholder="Filter fields"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
          />
        )
      }
    >
      <Table<Row>
        label="Fields"
        rows={rows}
        empty={<Empty title="No fields" />}
        columns={[
          { title: "Field", cell: name },
          { title: "Type", cell: type },
          subject !== undefined && {
            title: "Description",
            cell: (row) => <Notes row={row} />,
            width: "40%",
          },
          subject !== undefined && {
            title: "Lineage",
            numeric: true,
            cell: (row) => (
              <Link
                className="icon-button"
                aria-label={`Follow ${row.path}`}
                title="Follow this field"
                to={link("/lineage", { subject, field: row.path })}
              >
                <Waypoints />
              </Link>
            ),
          },
        ]}
      />
    </Card>
  );
}
