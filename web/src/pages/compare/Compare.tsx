import { useQuery } from "@tanstack/react-query";
import { ArrowLeftRight, GitCompareArrows } from "lucide-react";
import { choicesOf, keyOf, MODES } from "../../api/choices";
import { api, parseExactly, type Reply, unwrap } from "../../api/client";
import { outline, storedVersion } from "../../api/reads";
import { parseReference, referenceText } from "../../api/references";
import { useContextOf } from "../../api/useSubject";
import { Code } from "../../kit/Code";
import { asChoices, Select } from "../../kit/Controls";
import { useUrlState } from "../../kit/hooks";
import { Card, Page } from "../../kit/Layout";
import { Warnings } from "../../kit/Ruling";
import { Empty, Loaded } from "../../kit/States";
import { SubjectPicker } from "../../kit/SubjectPicker";
import { FieldDiffs } from "./FieldDiffs";
import { Migration } from "./Migration";
import { Recommendations, Verdict, Witness } from "./Verdict";

type Version = Reply<"getSchema">;

/** One of the two schemas, as the URL has it. */
function useSide(key: "old" | "new") {
  const [state, update] = useUrlState();
  const [text = "", part] = [state[key], state[`${key}Type`]];
  const reference = parseReference(text);
  const { data: context = "" } = useContextOf(reference);
  const path = { context, subject: reference.subject, version: `${reference.version ?? "latest"}` };
  const enabled = context !== "";
  return {
    text,
    part,
    stored: useQuery({ ...storedVersion(path), enabled }).data,
    parts: useQuery({ ...outline(path), enabled }).data?.schemas.map((each) => each.name) ?? [],
    choose: (chosen: string, type?: string) => update({ [key]: chosen, [`${key}Type`]: type }),
  };
}

function Side({ label, side }: { label: string; side: ReturnType<typeof useSide> }) {
  const { text, part, stored, parts, choose } = side;
  return (
    <div className="field grow">
      <span className="label">{label}</span>
      <div className="row wrap">
        <SubjectPicker
          label={`${label} schema`}
          value={parseReference(text).subject}
          onPick={(found) => choose(referenceText(found))}
        />
        {stored && (
          <Select
            inline
            label={`${label} version`}
            value={`${stored.version}`}
            choices={stored.versions.toReversed().map((each) => [`${each}`, `v${each}`])}
            onChange={(version) => choose(referenceText({ ...stored, version }), part)}
          />
        )}
        {parts.length > 1 && (
          <Select
            inline
            label={`${label} type`}
            value={part ?? ""}
            choices={[["", "Whole schema"], ...asChoices(parts)]}
            onChange={(type) => choose(text, type)}
          />
        )}
      </div>
    </div>
  );
}

function Source({ label, stored }: { label: string; stored?: Version }) {
  if (!stored) return null;
  return (
    <Card flush title={`${label}: ${stored.subject}@${stored.version}`}>
      <Code label={`${label} source`} text={stored.schema} format={stored.schemaType} />
    </Card>
  );
}

export function Compare() {
  const [state, update] = useUrlState();
  const [before, after] = [useSide("old"), useSide("new")];
  const pair = {
    old: { stored: before.text, name: before.part },
    new: { stored: after.text, name: after.part },
  };
  const swap = () =>
    update({ old: after.text, oldType: after.part, new: before.text, newType: before.part });
  const body = {
    ...pair,
    mode: keyOf(MODES, state.mode),
    ignore: state.ignore ? ("naming" as const) : undefined,
  };
  const isChosen = before.text !== "" && after.text !== "";
  const compared = useQuery({
    queryKey: ["compare", body],
    queryFn: () =>
      unwrap(api.POST("/schemas/compare", { body, parseAs: "text" })).then(
        parseExactly<Reply<"compareSchemas">>,
      ),
    enabled: isChosen,
  });

  return (
    <Page title="Compare" lead="Any two schemas or versions, whatever their formats.">
      <div className="card toolbar">
        <Side label="Old" side={before} />
        <button
          type="button"
          className="button"
          aria-label="Swap old and new"
          title="Swap"
          onClick={swap}
        >
          <ArrowLeftRight />
        </button>
        <Side label="New" side={after} />
        <Select
          label="Mode"
          value={body.mode}
          choices={choicesOf(MODES)}
          onChange={(mode) => update({ mode })}
        />
        <Select
          label="Names"
          value={body.ignore ?? ""}
          choices={[
            ["", "Exact"],
            ["naming", "Any style"],
          ]}
          onChange={(ignore) => update({ ignore })}
        />
      </div>
      {isChosen ? (
        <Loaded query={compared} what="Comparing">
          {(report) => (
            <>
              <Verdict report={report} />
              <Warnings warnings={report.warnings} />
              <FieldDiffs diffs={report.field_diffs} />
              {!report.compatible && (
                <div className="columns">
                  <Recommendations report={report} />
                  <Witness report={report} />
                </div>
              )}
              <Migration pair={pair} />
              <div className="columns">
                <Source label="Old" stored={before.stored} />
                <Source label="New" stored={after.stored} />
              </div>
            </>
          )}
        </Loaded>
      ) : (
        <div className="card">
          <Empty icon={GitCompareArrows} title="Choose an old and a new schema">
            Two versions of a topic, or a topic and the table that it feeds.
          </Empty>
        </div>
      )}
    </Page>
  );
}
