import { Check } from "lucide-react";
import { useSearchParams } from "react-router";
import { useUrlState } from "../../kit/hooks";
import { Page } from "../../kit/Layout";
import { ChooseTables } from "./ChooseTables";
import { Connections } from "./Connections";
import { NewConnection } from "./NewConnection";
import { Preview } from "./Preview";
import { Progress } from "./Progress";

const STEPS = ["Connection", "Tables", "Preview", "Import"];

/** The URL holds the whole state, so the browser's Back button and a reload both work. */
export function ImportWizard() {
  const [{ source, step, job }] = useUrlState();
  const [parameters, go] = useSearchParams();
  const include = parameters.getAll("include");
  const at = !source ? 0 : job ? 3 : step === "preview" ? 2 : 1;

  const panel = () => {
    if (!source)
      return step === "new" ? (
        <NewConnection onSaved={(name) => go({ source: name })} />
      ) : (
        <Connections />
      );
    if (job) return <Progress id={Number(job)} />;
    if (step === "preview") {
      return (
        <Preview
          source={source}
          include={include}
          onBack={() => go({ source, include })}
          onStarted={(id) => go({ source, job: `${id}` })}
        />
      );
    }
    return (
      <ChooseTables
        key={source}
        source={source}
        initial={include}
        onChosen={(paths) => go({ source, include: paths, step: "preview" })}
      />
    );
  };

  return (
    <Page title="Import" lead="Bring the schemas of a catalog, a database or a registry into Git.">
      <ol className="steps" aria-label="Steps">
        {STEPS.map((title, index) => (
          <li
            key={title}
            aria-current={index === at ? "step" : undefined}
            className={index < at ? "done" : undefined}
          >
            <span>{index < at ? <Check /> : index + 1}</span> {title}
          </li>
        ))}
      </ol>
      {panel()}
    </Page>
  );
}
