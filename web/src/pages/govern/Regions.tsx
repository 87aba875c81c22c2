import { useMutation, useQuery } from "@tanstack/react-query";
import { Globe, Rocket } from "lucide-react";
import { useState } from "react";
import { api, type Reply, refreshAll, type Schemas, unwrap } from "../../api/client";
import { deploymentPlan, regionStatus, registries } from "../../api/reads";
import { Refresh } from "../../kit/Controls";
import { Card, Page } from "../../kit/Layout";
import { Meter, None, Status, SubjectLink } from "../../kit/Marks";
import { Empty, Loaded, Notice } from "../../kit/States";
import { Table } from "../../kit/Table";
import { count, plural } from "../../kit/words";
import { useMay } from "../../session/Session";

type Region = Schemas["RegionStatus"] &
  Partial<Pick<Reply<"deploy">["regions"][number], "schemas">>;

function RegionCard({ region, url }: { region: Region; url?: string }) {
  const mayDeploy = useMay("admin");
  const [isAsking, setAsking] = useState(false);
  const deploy = useMutation({
    mutationFn: async () =>
      (await unwrap(api.POST("/deployment/deploy", { body: { regions: [region.name] } })))
        .regions[0],
    onSettled: () => {
      setAsking(false);
      refreshAll();
    },
  });
  const { inSync = 0, missing = 0, conflict = 0, extra = 0 } = region.summary ?? {};
  const wanted = inSync + missing + conflict;
  const problem = deploy.error?.message ?? deploy.data?.error ?? region.error;
  const apart = region.schemas?.filter((each) => each.state !== "in_sync") ?? [];

  const actions = isAsking ? (
    <>
      <button type="button" className="button" onClick={() => setAsking(false)}>
        Cancel
      </button>
      <button
        type="button"
        className="button primary"
        disabled={deploy.isPending}
        onClick={() => deploy.mutate()}
      >
        Register {plural(missing, "version")} in {region.name}
      </button>
    </>
  ) : (
    <>
      <Status of={region.status} />
      {mayDeploy && missing > 0 && (
        <button type="button" className="button primary" onClick={() => setAsking(true)}>
          <Rocket /> Redeploy
        </button>
      )}
    </>
  );

  return (
    <Card title={region.name} lead={<code>{url}</code>} actions={actions}>
      {problem && <Notice tone="bad">{problem}</Notice>}
      {deploy.data && !problem && (
        <Notice tone="good">
          Deployed {plural(deploy.data.summary?.deployed ?? 0, "version")}.
        </Notice>
      )}
      {region.summary && (
        <div>
          <p className="row spread">
            <span>
              <strong>{count(inSync)}</strong> of {plural(wanted, "version")} in sync
            </span>
            <span className="muted">
              {count(missing)} missing · {count(conflict)} in conflict · {count(extra)} extra
            </span>
          </p>
          <Meter part={inSync} whole={wanted} />
        </div>
      )}
      {apart.length > 0 && (
        <Table
          label={`Out of sync in ${region.name}`}
          rows={apart}
          step={20}
          columns={[
            {
              title: "Version",
              cell: ({ subject, version, state }) =>
                state === "extra" ? (
                  `${subject}@${version}`
                ) : (
                  <SubjectLink name={`${subject}@${version}`} />
                ),
            },
            { title: "Id", cell: (each) => <code>{each.schemaId}</code> },
            { title: "State", cell: (each) => <Status of={each.state} /> },
            { title: "Detail", cell: (each) => each.detail ?? <None /> },
          ]}
        />
      )}
    </Card>
  );
}

export function Regions() {
  const mayDeploy = useMay("admin");
  const plan = useQuery({ ...deploymentPlan, enabled: mayDeploy });
  const status = useQuery({ ...regionStatus, enabled: !mayDeploy });
  const asked = mayDeploy ? plan : status;
  const defined = useQuery(registries);
  const urlOf = (name: string) =>
    defined.data?.registries.find((each) => each.kind === "region" && each.name === name)?.url;
  return (
    <Page
      title="Regions"
      lead={`Each regional registry against the served branch.${mayDeploy ? "" : " Redeploying needs the role admin."}`}
      actions={<Refresh label="Read again" busy={asked.isFetching} onClick={asked.refetch} />}
    >
      <Loaded<{ regions: Region[] }> query={asked} what="Reading the regions">
        {({ regions }) =>
          regions.length === 0 ? (
            <div className="card">
              <Empty icon={Globe} title="No regions">
                List them under <code>regions</code> in weir.yaml, to give a schema one id
                everywhere.
              </Empty>
            </div>
          ) : (
            regions.map((region) => (
              <RegionCard key={region.name} region={region} url={urlOf(region.name)} />
            ))
          )
        }
      </Loaded>
    </Page>
  );
}
