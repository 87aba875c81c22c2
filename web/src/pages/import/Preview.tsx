import { useMutation, useQuery } from "@tanstack/react-query";
import { api, unwrap } from "../../api/client";
import { Card } from "../../kit/Layout";
import { Warnings } from "../../kit/Ruling";
import { Loaded, Notice } from "../../kit/States";
import { Objects, Tally } from "./Discovered";

interface Props {
  source: string;
  include: string[];
  onBack: () => void;
  onStarted: (job: number) => void;
}

export function Preview({ source, include, onBack, onStarted }: Props) {
  const body = { include };
  const preview = useQuery({
    queryKey: ["preview", source, include],
    queryFn: () =>
      unwrap(api.POST("/sources/{name}/preview", { params: { path: { name: source } }, body })),
    gcTime: 0,
  });
  const start = useMutation({
    mutationFn: () => unwrap(api.POST("/discovery/scan", { params: { query: { source } }, body })),
    onSuccess: ({ jobs: [job] }) => job && onStarted(job.job_id),
  });
  return (
    <>
      {preview.data && <Tally summary={preview.data.summary} />}
      <Warnings warnings={preview.data?.warnings.map((detail) => ({ path: "", detail })) ?? []} />
      {start.error && <Notice tone="bad">{start.error.message}</Notice>}
      <Card
        flush
        title="What would be committed"
        lead={`From ${source}: ${include.join(", ") || "everything"}`}
        actions={
          <>
            <button type="button" className="button" onClick={onBack}>
              Back
            </button>
            <button
              type="button"
              className="button primary"
              disabled={!preview.data || start.isPending}
              onClick={() => start.mutate()}
            >
              Import
            </button>
          </>
        }
      >
        <Loaded query={preview} what="Reading the source">
          {({ objects }) => <Objects objects={objects} areStored={false} />}
        </Loaded>
      </Card>
    </>
  );
}
