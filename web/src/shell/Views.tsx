import { type ComponentType, lazy } from "react";
import { Link, Navigate, Route, Routes } from "react-router";
import { Page } from "../kit/Layout";
import { Empty } from "../kit/States";
import { SchemaList } from "../pages/browse/SchemaList";
import { SchemaPage } from "../pages/browse/SchemaPage";
import { Compare } from "../pages/compare/Compare";
import { AddSchema } from "../pages/govern/AddSchema";
import { Approvals } from "../pages/govern/Approvals";
import { Drift } from "../pages/govern/Drift";
import { Findings } from "../pages/govern/Findings";
import { Regions } from "../pages/govern/Regions";
import { ImportWizard } from "../pages/import/ImportWizard";
import { Shell } from "./Shell";

// These bring the libraries for graphs and charts, which the other pages need not wait for.
const Lineage = lazy(() => import("../pages/lineage/Lineage"));
const Dashboards = lazy(() => import("../pages/dashboards/Dashboards"));
const Writes = lazy(() => import("../pages/govern/Writes"));

const VIEWS: Record<string, ComponentType> = {
  schemas: SchemaList,
  "schemas/:context/:subject": SchemaPage,
  compare: Compare,
  lineage: Lineage,
  import: ImportWizard,
  add: AddSchema,
  approvals: Approvals,
  findings: Findings,
  drift: Drift,
  regions: Regions,
  writes: Writes,
  "dashboards/:board?": Dashboards,
  "*": NoSuchPage,
};

function NoSuchPage() {
  return (
    <Page title="No such page">
      <Empty title="Nothing is at this address">
        <Link to="/schemas">Browse the schemas</Link>
      </Empty>
    </Page>
  );
}

export function Views() {
  return (
    <Routes>
      <Route index element={<Navigate to="/schemas" replace />} />
      <Route element={<Shell />}>
        {Object.entries(VIEWS).map(([path, View]) => (
          <Route key={path} path={path} element={<View />} />
        ))}
      </Route>
    </Routes>
  );
}
