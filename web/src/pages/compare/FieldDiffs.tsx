import type { Schemas } from "../../api/client";
import { Toggle } from "../../kit/Controls";
import { useUrlState } from "../../kit/hooks";
import { Card } from "../../kit/Layout";
import { None, Status } from "../../kit/Marks";
import { Empty } from "../../kit/States";
import { Table } from "../../kit/Table";
import { phrase } from "../../kit/words";

type FieldDiff = Schemas["FieldDiff"];

function side(diff: FieldDiff, which: "source1" | "source2") {
  const type = diff[`${which}_type`];
  if (!type) return <None />;
  const tone = diff.change === "NONE" ? "" : which === "source1" ? "was" : "is";
  return (
    <span className={`diff-side ${tone}`}>
      <code>{diff[`${which}_field`] || "(the schema)"}</code>
      <code>
        {type}
        {diff[`${which}_nullable`] ? "?" : ""}
      </code>
    </span>
  );
}

export function FieldDiffs({ diffs }: { diffs: FieldDiff[] }) {
  const [{ only }, update] = useUrlState();
  const isChanged = (diff: FieldDiff) => diff.change !== "NONE" || diff.impact !== "NONE";
  return (
    <Card
      flush
      title="Field by field"
      lead="A ? marks an optional field."
      actions={
        <Toggle
          label="Only changes"
          checked={Boolean(only)}
          onChange={(on) => update({ only: on ? "changes" : "" })}
        />
      }
    >
      <Table
        label="Differences"
        rows={only ? diffs.filter(isChanged) : diffs}
        empty={<Empty title="No field differs" />}
        columns={[
          { title: "Old", cell: (diff) => side(diff, "source1"), width: "25%" },
          { title: "New", cell: (diff) => side(diff, "source2"), width: "25%" },
          { title: "Impact", cell: (diff) => isChanged(diff) && <Status of={diff.impact} /> },
          {
            title: "Change",
            cell: (diff) =>
              isChanged(diff) && (
                <>
                  {phrase(diff.change)}
                  {diff.detail && ` (${diff.detail})`}
                  {diff.impact !== "LOW" && <p className="muted small">{diff.recommendation}</p>}
                </>
              ),
          },
        ]}
      />
    </Card>
  );
}
