import { Link } from "react-router";
import type { Outline } from "../../api/reads";
import { compareLink, type Reference, schemaLink } from "../../api/references";
import { Card } from "../../kit/Layout";
import { Badge, Status, When } from "../../kit/Marks";
import { Table } from "../../kit/Table";

export function History({ subject, history }: { subject: Reference; history: Outline["history"] }) {
  const at = (version: number) => ({ ...subject, version });
  return (
    <Card flush title="Versions" lead="A version never changes once it is released.">
      <Table
        label="Versions"
        rows={history.map((each, index) => ({ ...each, previous: history[index + 1]?.version }))}
        columns={[
          {
            title: "Version",
            cell: (row) => (
              <Link className="name" to={schemaLink(at(row.version))}>
                v{row.version}
              </Link>
            ),
          },
          { title: "Id", cell: (row) => <code>{row.schemaId}</code> },
          {
            title: "State",
            cell: (row) => (
              <span className="row">
                <Status of={row.state} />
                {row.imported && <Badge>Imported</Badge>}
                {row.breaking && <Status of="breaking" />}
              </span>
            ),
          },
          {
            title: "Added by",
            cell: (row) => (
              <>
                {row.createdBy}
                <p className="muted small">{row.description}</p>
              </>
            ),
          },
          { title: "When", cell: (row) => <When time={row.createdAt} /> },
          {
            title: "Changes",
            numeric: true,
            cell: ({ previous, version }) =>
              previous && (
                <Link to={compareLink(at(previous), at(version))}>Since v{previous}</Link>
              ),
          },
        ]}
      />
    </Card>
  );
}
