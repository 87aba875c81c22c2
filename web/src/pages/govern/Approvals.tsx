import { useMutation, useQuery } from "@tanstack/react-query";
import { CircleCheck, CircleDashed, GitPullRequest } from "lucide-react";
import { useState } from "react";
import { api, type Reply, refreshAll, type Schemas, unwrap } from "../../api/client";
import { proposals } from "../../api/reads";
import { Diff } from "../../kit/Code";
import { CopyButton, Field } from "../../kit/Controls";
import { Card, Page } from "../../kit/Layout";
import { Badge } from "../../kit/Marks";
import { FindingList } from "../../kit/Ruling";
import { Empty, Loaded, Notice } from "../../kit/States";
import { shortCommit } from "../../kit/words";
import { useMay } from "../../session/Session";

type Approval = Schemas["Approval"];
type Stage = Approval["stages"][number];
type Proposal = Reply<"listProposals">["proposals"][number];

/** For a POSIX shell. The message ends in a newline, which is signed too. */
function signingCommand(message: string) {
  const quoted = `'${message.replace(/\n$/, "").replaceAll("'", "'\\''")}'`;
  return `printf '%s\\n' ${quoted} | ssh-keygen -Y sign -n weir-approval -f ~/.ssh/id_ed25519`;
}

function Sign({ approval, stage }: { approval: Approval; stage: Stage }) {
  const [signature, setSignature] = useState("");
  const { branch, item } = approval;
  const send = useMutation({
    mutationFn: () =>
      unwrap(
        api.POST("/approvals", {
          body: { branch, item, stage: stage.name, signature: `${signature.trim()}\n` },
        }),
      ),
    onSuccess: refreshAll,
  });
  const command = signingCommand(stage.message);
  return (
    <details>
      <summary>Sign for {stage.name}</summary>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          send.mutate();
        }}
      >
        <p className="muted small">
          Your SSH key stays on your machine. Run this, and paste what it prints.
        </p>
        <pre className="command">{command}</pre>
        <Field label="Signature">
          <textarea
            required
            rows={4}
            spellCheck={false}
            placeholder="-----BEGIN SSH SIGNATURE-----"
            value={signature}
            onChange={(event) => setSignature(event.target.value)}
          />
        </Field>
        {send.error && <Notice tone="bad">{send.error.message}</Notice>}
        <div className="row">
          <button type="submit" className="button primary" disabled={send.isPending}>
            Approve
          </button>
          <CopyButton text={command} />
        </div>
      </form>
    </details>
  );
}

function Stages({ approval }: { approval: Approval }) {
  const mayApprove = useMay("approver");
  return approval.stages.map((stage) => {
    const isMet = stage.approvedBy.length >= stage.needs;
    return (
      <div key={stage.name} className="stage">
        {isMet ? <CircleCheck className="ink-good" /> : <CircleDashed className="ink-warn" />}
        <div className="grow">
          <strong>{stage.name}</strong> <span className="muted">of {approval.item}</span>
          <p className="muted small">
            {stage.approvedBy.length} of {stage.needs}
            {stage.approvedBy.length > 0 && `, signed by ${stage.approvedBy.join(", ")}`}
            {!isMet &&
              `. Waits for ${stage.approvers.filter((name) => !stage.approvedBy.includes(name)).join(" or ") || "any approver"}`}
          </p>
          {!isMet && mayApprove && <Sign approval={approval} stage={stage} />}
        </div>
      </div>
    );
  });
}

function Branch({ proposal, approvals }: { proposal: Proposal; approvals: Approval[] }) {
  const { passed, findings, proposals: changes = [] } = proposal.ruling;
  const others = findings.filter((each) => each.rule !== "approval_missing");
  const isBlocked = others.some((each) => each.severity === "error" && !each.exemption);
  const names = changes.map((each) =>
    each.version ? `${each.subject}@${each.version}` : each.subject,
  );
  return (
    <Card
      title={names.join(", ") || proposal.branch}
      lead={
        <>
          <code>{proposal.branch}</code> at <code>{shortCommit(proposal.commit)}</code>
        </>
      }
      actions={
        passed ? (
          <Badge tone="good">Ready to merge</Badge>
        ) : isBlocked ? (
          <Badge tone="bad">Blocked</Badge>
        ) : (
          <Badge tone="warn">Waits for approval</Badge>
        )
      }
    >
      <div className="with-aside wide">
        <div className="stack">
          {changes.map((each) => (
            <div key={each.file}>
              <p className="muted small">{each.file}</p>
              <Diff text={each.diff} />
            </div>
          ))}
          {changes.length === 0 && (
            <p className="muted">It changes settings or metadata, and no schema.</p>
          )}
        </div>
        <div className="stack">
          {approvals.map((each) => (
            <Stages key={each.item} approval={each} />
          ))}
          <FindingList findings={others} />
          {passed && (
            <Notice tone="good">The gate passes. Merge the branch on your Git host.</Notice>
          )}
        </div>
      </div>
    </Card>
  );
}

export function Approvals() {
  const open = useQuery(proposals);
  const waiting = useQuery({
    queryKey: ["approvals"],
    queryFn: () => unwrap(api.GET("/approvals")),
  });
  return (
    <Page title="Approvals" lead="The branches that wait to be merged, as the gate judges them.">
      {waiting.error && <Notice tone="bad">{waiting.error.message}</Notice>}
      <Loaded query={open}>
        {({ proposals: all }) =>
          all.length === 0 ? (
            <div className="card">
              <Empty icon={GitPullRequest} title="Nothing waits">
                A change shows here when a policy wants it approved, or the branch is protected.
              </Empty>
            </div>
          ) : (
            all.map((each) => (
              <Branch
                key={each.branch}
                proposal={each}
                approvals={
                  waiting.data?.approvals.filter(({ branch }) => branch === each.branch) ?? []
                }
              />
            ))
          )
        }
      </Loaded>
    </Page>
  );
}
