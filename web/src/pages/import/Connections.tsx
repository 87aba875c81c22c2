import { useQuery } from "@tanstack/react-query";
import { Cable, Plus } from "lucide-react";
import { Link } from "react-router";
import { sources } from "../../api/reads";
import { link } from "../../api/references";
import { Card } from "../../kit/Layout";
import { None, Platform, Status, When } from "../../kit/Marks";
import { Empty, Loaded } from "../../kit/States";
import { Table } from "../../kit/Table";
import { useMay } from "../../session/Session";

export function Connections() {
  const mayDefine = useMay("admin");
  return (
    <Card
      flush
      title="Choose a connection"
      lead={mayDefine ? "The sources in weir.yaml." : "Adding one needs the role admin."}
      actions={
        mayDefine && (
          <Link className="button primary" to="/import?step=new">
            <Plus /> Add a connection
          </Link>
        )
      }
    >
      <Loaded query={useQuery(sources)}>
        {({ sources: all }) => (
          <Table
            label="Connections"
            rows={all}
            empty={
              <Empty icon={Cable} title="No connection yet">
                Start with Unity Catalog, a database or a registry.
              </Empty>
            }
            columns={[
              {
                title: "Name",
                cell: (each) => (
                  <>
                    <strong>{each.name}</strong>
                    <p>
                      <code className="muted">{each.settings.url ?? each.settings.path}</code>
                    </p>
                  </>
                ),
              },
              { title: "Platform", cell: (each) => <Platform name={each.platform} /> },
              {
                title: "Schedule",
                cell: (each) => (each.schedule ? <code>{each.schedule}</code> : <None />),
              },
              {
                title: "Last scan",
                cell: ({ name, lastJob }) =>
                  lastJob ? (
                    <span className="row">
                      <Status of={lastJob.status} />
                      <Link to={link("/import", { source: name, job: lastJob.job_id })}>
                        <When time={lastJob.createdAt} />
                      </Link>
                    </span>
                  ) : (
                    <span className="muted">Never</span>
                  ),
              },
              {
                title: "Import",
                numeric: true,
                cell: ({ name }) => (
                  <Link
                    className="button"
                    aria-label={`Choose tables of ${name}`}
                    to={link("/import", { source: name })}
                  >
                    Choose tables
                  </Link>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
