#include "hub/observations/declared.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "config/section.h"
#include "hub/observations/flow_json.h"
#include "hub/observations/uses.h"
#include "hub/stored_imports.h"
#include "schema/walk.h"

namespace weir::hub {
namespace {

constexpr int kLineageFormat = 1;

// The file's entries, by name and then by the import that wrote them.
using LineageEntries = std::map<std::pair<std::string, std::string>, Json>;

Result<LineageEntries> ParseLineageEntries(std::string_view bytes) {
  if (bytes.size() > kMaxSchemaBytes) {
    return Fail(ErrorKind::kLimit, "larger than the limit of {} MiB", kMaxSchemaBytes >> 20);
  }
  WEIR_ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  WEIR_ASSIGN_OR_RETURN(const Json tree, ParseJson(text));
  if (tree["version"].AsInt() > kLineageFormat) {
    return Invalid("it has version {}, and this Weir reads up to {}; upgrade Weir",
                   tree["version"].text(), kLineageFormat);
  }
  WEIR_ASSIGN_OR_RETURN(const Section section, Section::Of(tree, {"version", "flows"}));
  WEIR_RETURN_IF_ERROR(section.Count("version", 1));
  WEIR_ASSIGN_OR_RETURN(const auto flows, section.List("flows"));
  LineageEntries entries;
  for (const Json& entry : flows) {
    WEIR_ASSIGN_OR_RETURN(const Flow flow, ParseFlow(entry));
    if (!entries.try_emplace({flow.name, entry[kImportedFrom].text()}, entry).second) {
      return InvalidAt(entry, "the flow '{}' is declared twice", flow.name);
    }
  }
  return entries;
}

Result<LineageEntries> ReadLineageEntries(const store::Store& store) {
  const Result<std::string> bytes = store.File(std::string(kLineageFile));
  if (!bytes && bytes.error().kind == ErrorKind::kNotFound) return LineageEntries();
  return In(kLineageFile, bytes.and_then(ParseLineageEntries));
}

Status PutLineageEntries(store::Writer& writer, const LineageEntries& entries) {
  Json flows = Json::Array();
  for (const auto& [key, entry] : entries) {
    WEIR_RETURN_IF_ERROR(In(key.first, ParseFlow(entry)));
    flows.Push(entry);
  }
  std::string text =
      ToPrettyJson(Json::Object({{"version", kLineageFormat}, {"flows", std::move(flows)}}));
  if (text.size() > kMaxSchemaBytes) {
    return Fail(ErrorKind::kLimit, "{} would be over the limit of {} MiB", kLineageFile,
                kMaxSchemaBytes >> 20);
  }
  writer.Put(std::string(kLineageFile), std::move(text));
  return {};
}

// In lower case for a table.
Result<std::set<std::string>> LivePaths(const store::Store& store, const SubjectMatcher& matcher,
                                        const Dataset& dataset) {
  std::set<std::string> paths;
  for (const size_t place : matcher.Find(dataset)) {
    const store::Subject& subject = matcher.subjects()[place];
    for (const int number : subject.LiveVersions()) {
      WEIR_ASSIGN_OR_RETURN(const store::Version version, store.Read(subject, number));
      WEIR_ASSIGN_OR_RETURN(const Document document, ReadStored(store, version));
      for (const FlatField& field : Flatten(document.schema).fields) {
        paths.insert(dataset.kind == Dataset::Kind::kTable ? ToLower(field.path) : field.path);
      }
    }
  }
  return paths;
}

Status RequireKnownFields(const store::Store& store, const Flow& flow) {
  const auto names_fields = [](const Dataset& input) { return !input.fields.empty(); };
  if (std::ranges::none_of(flow.inputs, names_fields)) return {};
  WEIR_ASSIGN_OR_RETURN(const std::vector<store::Subject> subjects, store.Subjects());
  const SubjectMatcher matcher(subjects);
  for (const Dataset& input : flow.inputs | std::views::filter(names_fields)) {
    WEIR_ASSIGN_OR_RETURN(const auto paths, LivePaths(store, matcher, input));
    for (const std::string& field : input.fields) {
      const std::string path = input.kind == Dataset::Kind::kTable ? ToLower(field) : field;
      if (paths.empty() || paths.contains(path)) continue;
      return Invalid("the {} {} has no field '{}'{}", DatasetKindName(input.kind), input.name,
                     field,
                     DidYouMean(path, std::vector<std::string_view>(paths.begin(), paths.end())));
    }
  }
  return {};
}

Result<Dataset> DatasetCalled(const store::Store& store, std::string_view name) {
  const size_t colon = name.find(':');
  const std::optional<Dataset::Kind> kind = DatasetKindNamed(name.substr(0, colon));
  if (kind && colon != name.npos) return Dataset{*kind, std::string(name.substr(colon + 1))};
  const Result<store::Subject> subject = SubjectCalled(store, name);
  if (!subject && subject.error().kind != ErrorKind::kNotFound) {
    return std::unexpected(subject.error());
  }
  if (auto dataset = subject ? DatasetOfSubject(*subject) : std::nullopt) return *dataset;
  return Invalid("{}; say table:NAME, topic:NAME or api:NAME",
                 subject ? Format("'{}' is not named for a topic", name) : subject.error().message);
}

}  // namespace

Result<std::vector<Flow>> DeclaredFlows(const store::Store& store) {
  WEIR_ASSIGN_OR_RETURN(const LineageEntries entries, ReadLineageEntries(store));
  std::vector<Flow> flows;
  for (const auto& [key, entry] : entries) {
    WEIR_ASSIGN_OR_RETURN(flows.emplace_back(), ParseFlow(entry));
  }
  return flows;
}

Operation DeclareFlow(Flow flow) {
  return [flow = std::move(flow)](store::Writer& writer) -> Result<std::string> {
    if (flow.inputs.empty() && flow.outputs.empty()) {
      return Invalid("a flow must read or write something");
    }
    Json declared = FlowAsJson(flow);
    WEIR_RETURN_IF_ERROR(ParseFlow(declared));
    WEIR_ASSIGN_OR_RETURN(LineageEntries entries, ReadLineageEntries(writer.store()));
    Json& entry = entries[{flow.name, ""}];
    if (entry == declared) return "";
    WEIR_RETURN_IF_ERROR(RequireKnownFields(writer.store(), flow));
    entry = std::move(declared);
    WEIR_RETURN_IF_ERROR(PutLineageEntries(writer, entries));
    return Format("Declare what {} reads and writes", flow.name);
  };
}

Operation WithdrawFlow(std::string name) {
  return [name = std::move(name)](store::Writer& writer) -> Result<std::string> {
    WEIR_ASSIGN_OR_RETURN(LineageEntries entries, ReadLineageEntries(writer.store()));
    if (std::erase_if(entries, [&](const auto& entry) { return entry.first.first == name; }) == 0) {
      return Fail(ErrorKind::kNotFound, "no flow '{}' is declared", name);
    }
    WEIR_RETURN_IF_ERROR(PutLineageEntries(writer, entries));
    return Format("Withdraw the declaration of {}", name);
  };
}

Result<FlowCounts> StageImportedFlows(store::Writer& writer, const std::string& origin,
                                      std::span<const Flow> flows) {
  WEIR_ASSIGN_OR_RETURN(const LineageEntries before, ReadLineageEntries(writer.store()));
  LineageEntries after = before;
  FlowCounts counts;
  counts.removed =
      std::erase_if(after, [&](const auto& entry) { return entry.first.second == origin; });
  for (const Flow& flow : flows) {
    Json& entry = after[{flow.name, origin}] = FlowAsJson(flow);
    entry.Add(std::string(kImportedFrom), origin);
    const auto earlier = before.find({flow.name, origin});
    if (earlier == before.end()) {
      ++counts.added;
      continue;
    }
    --counts.removed;
    ++(earlier->second == entry ? counts.unchanged : counts.changed);
  }
  if (after != before) WEIR_RETURN_IF_ERROR(PutLineageEntries(writer, after));
  return counts;
}

Result<Dataset> ParseDatasetArgument(const store::Store& store, std::string_view text) {
  const size_t equals = text.find('=');
  WEIR_ASSIGN_OR_RETURN(Dataset dataset, DatasetCalled(store, text.substr(0, equals)));
  if (equals == text.npos) return dataset;
  for (const auto field : std::views::split(text.substr(equals + 1), ',')) {
    dataset.fields.emplace_back(Trim(std::string_view(field)));
  }
  if (dataset.fields.empty() || std::ranges::contains(dataset.fields, "")) {
    return Invalid("'{}' lacks a field's name", text);
  }
  return dataset;
}

Result<std::optional<std::string>> CommitDeclaration(const std::filesystem::path& store,
                                                     const std::string& branch,
                                                     const Operation& operation) {
  WEIR_ASSIGN_OR_RETURN(store::Writer writer, store::Writer::Begin(store, branch));
  WEIR_ASSIGN_OR_RETURN(const std::string message, operation(writer));
  if (message.empty()) return std::nullopt;
  return std::move(writer).Commit(message);
}

}  // namespace weir::hub
