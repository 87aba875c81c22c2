// Work on several threads. Each has a number below `threads`, by which it finds its own state.
#pragma once

#include <functional>

#include "base/result.h"
#include "data/source.h"

namespace weir::data {

using Continuation = std::move_only_function<Status()>;
using Task = std::move_only_function<Status(int thread)>;

// Runs the tasks that `next` gives, which is called by one thread at a time, until it gives an
// empty one. Of several errors, returns that of the earliest task.
Status RunTasks(int threads, const std::function<Result<Task>()>& next);

Status Scan(const Source& source, const Pass& pass, const Pace& pace,
            const std::function<Status(int thread, const Batch&)>& visit);

// `prepare` runs in parallel. The continuations that it returns run one at a time, in the file's
// order.
Status ScanInOrder(const Source& source, std::string_view stage, const Pace& pace,
                   const std::function<Result<Continuation>(int thread, const Batch&)>& prepare);

}  // namespace weir::data
