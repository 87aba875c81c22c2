import { useParams } from "react-router";
import { keyOf } from "../../api/choices";
import { link } from "../../api/references";
import { useUrlState } from "../../kit/hooks";
import { Page, Tabs } from "../../kit/Layout";
import { Loaded } from "../../kit/States";
import { Period, useAnalytics } from "./analytics";
import { Flows } from "./Flows";
import { Lifecycle } from "./Lifecycle";
import { PlatformHealth } from "./PlatformHealth";
import { Summary } from "./Summary";

const BOARDS = {
  summary: { title: "Executive summary", Board: Summary },
  platforms: { title: "Platform health", Board: PlatformHealth },
  lifecycle: { title: "Schema lifecycle", Board: Lifecycle },
  lineage: { title: "Lineage", Board: Flows },
};

export default function Dashboards() {
  const chosen = keyOf(BOARDS, useParams().board);
  const [{ period }] = useUrlState();
  const { Board } = BOARDS[chosen];
  return (
    <Page title="Dashboards" actions={<Period />}>
      <Tabs
        label="Dashboards"
        tabs={Object.entries(BOARDS).map(([name, { title }]) => ({
          label: title,
          to: link(`/dashboards/${name}`, { period }),
          current: name === chosen,
        }))}
      />
      <Loaded query={useAnalytics()}>{(analytics) => <Board analytics={analytics} />}</Loaded>
    </Page>
  );
}
