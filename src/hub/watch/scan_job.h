// One job: read the source, tell people what has changed, and commit it.
#pragma once

#include <functional>

#include "hub/service/record_scan.h"
#include "jobs/queue.h"

namespace weir::hub {

// The error of `progress` ends it, with nothing committed.
Result<RecordedScan> RunScanJob(
    Registry& registry, state::Database& state, const jobs::JobOrder& order,
    const std::function<Status(size_t done, size_t expected)>& progress);

// For JobQueue::Finish.
Json ScanReport(const RecordedScan& scan);

// What a job would commit.
Result<Discovery> PreviewScan(const store::Store& store, const SurveyRequest& request);

}  // namespace weir::hub
