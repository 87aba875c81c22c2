#include "hub/observations/flow_union.h"

#include <algorithm>
#include <tuple>

namespace weir::hub {
namespace {

auto IdentityOfDataset(const Dataset& dataset) {
  return std::tie(dataset.name, dataset.kind, dataset.platform, dataset.context, dataset.location);
}

auto OrderOfLink(const ColumnLink& link) {
  return std::tie(link.output, link.to, link.input, link.from, link.protection, link.is_indirect);
}

std::vector<Dataset> UniteDatasets(std::vector<Dataset> all) {
  std::ranges::sort(all, {}, IdentityOfDataset);
  std::vector<Dataset> united;
  for (Dataset& each : all) {
    if (united.empty() || IdentityOfDataset(united.back()) != IdentityOfDataset(each)) {
      united.push_back(std::move(each));
    } else if (std::vector<std::string>& fields = united.back().fields;
               fields.empty() || each.fields.empty()) {
      fields.clear();  // one of them may read any
    } else {
      std::ranges::move(each.fields, std::back_inserter(fields));
    }
  }
  for (Dataset& each : united) {
    std::ranges::sort(each.fields);
    each.fields.erase(std::ranges::unique(each.fields).begin(), each.fields.end());
  }
  return united;
}

size_t PlaceAmong(const std::vector<Dataset>& sorted, const Dataset& dataset) {
  return std::ranges::lower_bound(sorted, IdentityOfDataset(dataset), {}, IdentityOfDataset) -
         sorted.begin();
}

}  // namespace

Flow UniteFlows(std::span<const Flow> parts) {
  Flow flow;
  for (const Flow& part : parts) {
    flow.kind = part.kind;
    for (const auto text : {&Flow::name, &Flow::type, &Flow::owner, &Flow::code}) {
      if (!(part.*text).empty()) flow.*text = part.*text;
    }
    std::ranges::copy(part.inputs, std::back_inserter(flow.inputs));
    std::ranges::copy(part.outputs, std::back_inserter(flow.outputs));
  }
  flow.inputs = UniteDatasets(std::move(flow.inputs));
  flow.outputs = UniteDatasets(std::move(flow.outputs));
  for (const Flow& part : parts) {
    for (ColumnLink link : part.columns) {
      link.input = PlaceAmong(flow.inputs, part.inputs[link.input]);
      link.output = PlaceAmong(flow.outputs, part.outputs[link.output]);
      flow.columns.push_back(std::move(link));
    }
  }
  std::ranges::sort(flow.columns, {}, OrderOfLink);
  flow.columns.erase(std::ranges::unique(flow.columns).begin(), flow.columns.end());
  return flow;
}

}  // namespace weir::hub
