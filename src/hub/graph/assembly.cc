#include "hub/graph/assembly.h"

#include <algorithm>

#include "base/text.h"
#include "graph/fields.h"
#include "hub/discovery/survey.h"
#include "hub/graph/node_ids.h"
#include "store/layout.h"

namespace weir::hub {
namespace {

using graph::EdgeType;
using graph::Label;
using graph::NodeId;

// userId, user_id and USER-ID are one name, and engines write items.sku for items[].sku.
std::string FoldPath(std::string_view path) {
  std::string folded = ToLower(path);
  std::erase_if(folded, [](char c) { return c == '_' || c == '-' || c == '[' || c == ']'; });
  return folded;
}

std::string TopicContext(const Dataset& topic) {
  return topic.context.empty() ? std::string(store::kDefaultContext) : topic.context;
}

// Those who name a table that is not stored seldom agree on its platform or its letter case, and a
// chain that is broken in two would hide what lies downstream.
std::string DatasetId(const Dataset& dataset, bool is_stored) {
  if (dataset.kind == Dataset::Kind::kTopic) {
    return NodeIdOf("topic", TopicContext(dataset), dataset.name);
  }
  const char* kind = dataset.kind == Dataset::Kind::kApi ? "api" : "table";
  if (is_stored) return NodeIdOf(kind, dataset.context, dataset.name);
  const bool is_path = dataset.name.contains('/');
  return NodeIdOf(kind, "", is_path ? dataset.location + dataset.name : ToLower(dataset.name));
}

std::string TableProperties(const Dataset& table, const Json& source) {
  std::vector<std::string> parts = store::TableNameParts(table.name);
  parts.insert(parts.begin(), 3 - parts.size(), "");
  return PropertiesText({{"fullName", table.name},
                         {"catalog", parts[0]},
                         {"schema", parts[1]},
                         {"table", parts[2]},
                         {"platform", table.platform},
                         {"tableFormat", source["tableFormat"].text()},
                         {"droppedAt", source["droppedAt"].text()}});
}

}  // namespace

std::string PropertiesText(std::initializer_list<Json::Member> properties) {
  Json kept = Json::Object();
  for (const auto& [key, value] : properties) {
    if (!value.text().empty() || value.is_array()) kept.Add(key, value);
  }
  return ToJson(kept);
}

NodeId Assembly::AddDataset(const Dataset& dataset, const std::string& id, const Json& source,
                            const graph::Node& schema) {
  graph::Node node{
      .is_dropped = schema.is_dropped, .id = id, .name = dataset.name, .owner = schema.owner};
  std::string properties;
  if (dataset.kind == Dataset::Kind::kTable) {
    node.label = Label::kTable;
    properties = TableProperties(dataset, source);
  } else if (dataset.kind == Dataset::Kind::kTopic) {
    node.label = Label::kKafkaTopic;
    properties = PropertiesText({{"cluster", TopicContext(dataset)}});
  } else {
    node.label = Label::kApi;
  }
  node.properties = properties;
  return builder.Add(node);
}

void Assembly::AddOwnDataset(size_t subject, const Json& source) {
  std::optional<Dataset> dataset = DatasetOfSubject(subjects[subject]);
  Entry& entry = entries[subject];
  if (!dataset || entry.current == graph::kNoNode) return;
  dataset->context = subjects[subject].context;
  const Json facts = Json::Object({
      {"tableFormat", source["tableFormat"]},
      {"droppedAt", subjects[subject].settings[kDiscoveryKey]["droppedAt"]},
  });
  entry.dataset = AddDataset(*dataset, DatasetId(*dataset, true), facts, builder[entry.current]);
  Place(subject, entry.dataset);
  Describe(entry.dataset, entry.current);
}

NodeId Assembly::NodeOf(Dataset dataset) {
  matcher.Respell(dataset);
  const std::optional<size_t> subject = matcher.Find(dataset.context, dataset.name);
  const std::string id = DatasetId(dataset, subject.has_value());
  // A file is taken for an API only once something uses it as one.
  if (subject && dataset.kind == Dataset::Kind::kApi && !builder.Find(id)) {
    AddOwnDataset(*subject, {});
  }
  const std::optional<NodeId> known = builder.Find(id);
  return known ? *known : AddDataset(dataset, id, {}, {});
}

NodeId Assembly::NodeOf(const Flow& flow) {
  const bool is_job = flow.kind == Flow::Kind::kJob;
  return builder.Add({.label = is_job ? Label::kTransformation : Label::kApplication,
                      .id = NodeIdOf(is_job ? "transformation" : "application", flow.name),
                      .name = flow.name,
                      .owner = flow.owner,
                      .properties = PropertiesText({{"type", flow.type}, {"code", flow.code}})});
}

void Assembly::Place(size_t subject, NodeId dataset) {
  const bool defines =
      builder[dataset].label == Label::kTable || builder[dataset].label == Label::kApi;
  for (const NodeId version : entries[subject].versions) {
    builder.Connect({version, dataset, defines ? EdgeType::kDefines : EdgeType::kDeployedTo});
  }
}

void Assembly::AddField(const graph::Node& field, bool is_plain) {
  const NodeId added = builder.Add(field);
  builder.Connect({field.holder, added, EdgeType::kHasField});
  fields_[field.holder].emplace_back(added, is_plain);
}

Assembly::Columns& Assembly::IndexOf(NodeId owner) {
  const auto [entry, is_new] = columns_.try_emplace(owner);
  Columns& columns = entry->second;
  if (!is_new) return columns;
  const bool is_schema = builder[owner].label == Label::kSchema;
  for (const NodeId schema : is_schema ? std::vector{owner} : SchemasOf(owner)) {
    for (const auto& [field, is_plain] : fields_[schema]) {
      const graph::Node& node = builder[field];
      columns.emplace(FoldPath(node.name), field);
      if (is_plain && node.part_length > 0) {
        columns.emplace(FoldPath(node.name.substr(node.part_length)), field);
      }
    }
  }
  return columns;
}

std::vector<Assembly::Column> Assembly::ColumnsAt(NodeId owner, std::string_view path) {
  Columns& columns = IndexOf(owner);
  const std::string folded = FoldPath(path);
  std::vector<Column> found;
  for (auto at = columns.lower_bound(folded); at != columns.end() && at->first.starts_with(folded);
       ++at) {
    if (!graph::IsWithin(at->first, folded)) continue;
    found.push_back({at->second, at->first.substr(folded.size())});
  }
  const auto is_as_spelt = [&](const Column& column) {
    return graph::IsWithin(builder[column.field].name, path);
  };
  if (std::ranges::any_of(found, is_as_spelt)) std::erase_if(found, std::not_fn(is_as_spelt));
  // Such as a key of a map, or a path into JSON text.
  for (size_t end = folded.rfind('.'); found.empty() && end != 0 && end != folded.npos;
       end = folded.rfind('.', end - 1)) {
    for (auto [at, last] = columns.equal_range(folded.substr(0, end)); at != last; ++at) {
      if (builder[at->second].holder != owner || builder[owner].label == Label::kSchema) {
        found.push_back({at->second, ""});
      }
    }
  }
  if (!found.empty()) return found;
  const NodeId field = builder.Add({.label = Label::kField,
                                    .holder = owner,
                                    .id = FieldNodeId(builder[owner].id, path),
                                    .name = path,
                                    .owner = builder[owner].owner});
  columns.emplace(folded, field);
  return {{field, ""}};
}

}  // namespace weir::hub
