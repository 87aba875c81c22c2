#include "hub/gate/contracts.h"

#include "base/text.h"
#include "hub/stored_imports.h"
#include "store/layout.h"

namespace weir::hub::gate {
namespace {

using enum policy::GateRule;
using Kind = store::FileChange::Kind;
using policy::ContractFile;

std::string IdOfFile(std::string_view path) {
  const std::string_view name = FileName(path);
  return std::string(name.substr(0, name.size() - kContractSuffix.size()));
}

// By the file's name, which is how a table finds it.
Place PlaceOf(const std::string& path) {
  const std::string scope(policy::kContracts);
  return {{scope, scope, IdOfFile(path)}, IdOfFile(path), 0, path};
}

// Empty if there is no such file.
Result<std::string> TextOf(const store::Store& store, const std::string& path) {
  const Result<std::string> bytes = store.File(path);
  if (!bytes && bytes.error().kind != ErrorKind::kNotFound) return bytes;
  return DecodeText(bytes.value_or("")).value_or("");
}

}  // namespace

bool Describes(const ContractFile& contract, const policy::ContractObject& object,
               const store::Subject& subject) {
  return EqualsIgnoringCase(object.table, subject.name) ||
         (contract.objects.size() == 1 && EqualsIgnoringCase(contract.id, subject.name));
}

Status Contracts::JudgeFiles(const std::vector<store::FileChange>& changed,
                             const std::vector<store::FileChange>& others) {
  for (const store::FileChange& file : changed) WEIR_RETURN_IF_ERROR(JudgeChanged(file));
  for (const store::FileChange& file : others) WEIR_RETURN_IF_ERROR(JudgeAlone(file.path));
  return {};
}

Status Contracts::JudgeChanged(const store::FileChange& file) {
  const Place place = PlaceOf(file.path);
  if (hearing_.Clashes(place, file)) return {};
  WEIR_ASSIGN_OR_RETURN(const std::string old_text, TextOf(hearing_.change.base, file.path));
  WEIR_ASSIGN_OR_RETURN(const std::string new_text, TextOf(hearing_.change.proposed, file.path));
  WEIR_RETURN_IF_ERROR(hearing_.Propose(place, 0, old_text, new_text));
  std::optional<ContractFile> after;
  if (file.kind != Kind::kRemoved) {
    WEIR_ASSIGN_OR_RETURN(after, JudgeAlone(file.path));
    if (!after) return {};
    WEIR_RETURN_IF_ERROR(JudgeTables(file.path, *after));
  }
  if (const Result<ContractFile> before = policy::ReadContractFile(old_text)) {
    hearing_.Object(place, policy::JudgeContractChange(*before, after ? &*after : nullptr));
  }
  if (!hearing_.NeedsApproval(place)) return {};

  // With what came before, so that an approval cannot be used again after a revert.
  const std::string folder = Format("{}/{}/{}", store::kContractFolder, kApprovalFolder,
                                    store::EncodeSegment(place.label));
  Json content = Json::Array({old_text, new_text});
  WEIR_ASSIGN_OR_RETURN(const auto earlier, FilesUnder(hearing_.change.base, folder));
  for (const std::string& path : earlier) {
    WEIR_ASSIGN_OR_RETURN(std::string approval, TextOf(hearing_.change.base, path));
    content.Push(std::move(approval));
  }
  return hearing_.Review(place,
                         {.content = ToJson(content), .files = {file.path}, .folder = folder});
}

Result<std::optional<ContractFile>> Contracts::JudgeAlone(const std::string& path) {
  const Place place = PlaceOf(path);
  Result<ContractFile> contract =
      hearing_.change.proposed.File(path).and_then(policy::ReadContractFile);
  if (!contract) {
    WEIR_RETURN_IF_ERROR(hearing_.Object(place, kSyntax, contract.error()));
    return std::nullopt;
  }
  if (contract->id != place.label) {
    hearing_.Object(place, kContractMisnamed,
                    Format("Tables find it by its id, so it must be called {}{}.", contract->id,
                           kContractSuffix));
  }
  hearing_.Object(place, policy::JudgeContract(*contract));
  return *std::move(contract);
}

// Subjects and versions that cannot be read have objections of their own.
Status Contracts::JudgeTables(const std::string& path, const ContractFile& contract) {
  const store::Store& store = hearing_.change.proposed;
  if (!subjects_) subjects_ = store.Subjects().value_or(std::vector<store::Subject>());
  for (const store::Subject& subject : *subjects_) {
    for (const policy::ContractObject& object : contract.objects) {
      if (!Describes(contract, object, subject) || subject.LiveVersions().empty()) continue;
      const Result<Document> table =
          store.Read(subject, subject.LiveVersions().back())
              .and_then([&](const store::Version& latest) { return ReadStored(store, latest); });
      if (!table && table.error().kind == ErrorKind::kIo) return std::unexpected(table.error());
      if (!table) continue;
      hearing_.Object(PlaceOf(path),
                      policy::JudgeContractFit(contract, object.name, table->schema));
    }
  }
  return {};
}

Status Contracts::JudgeFit(const store::Subject& subject, const Schema& schema) {
  WEIR_ASSIGN_OR_RETURN(const auto bindings, BindingsOf(subject));
  for (const auto& [path, contract, object] : bindings) {
    hearing_.Object(PlaceOf(path), policy::JudgeContractFit(*contract, object, schema));
  }
  return {};
}

Result<std::set<std::string>> Contracts::ProtectedPaths(const store::Subject& subject) {
  std::set<std::string> paths;
  WEIR_ASSIGN_OR_RETURN(const auto bindings, BindingsOf(subject));
  for (const Binding& binding : bindings) {
    for (const std::string& path : policy::ProtectedPaths(*binding.contract, binding.object)) {
      paths.insert(ToLower(path));
    }
  }
  return paths;
}

Result<std::vector<Contracts::Binding>> Contracts::BindingsOf(const store::Subject& subject) {
  const store::Store& store = hearing_.change.proposed;
  if (!files_) {
    WEIR_ASSIGN_OR_RETURN(const auto listing, store.List(std::string(store::kContractFolder)));
    files_.emplace();
    for (const std::string& name : listing.files) {
      if (!name.ends_with(kContractSuffix)) continue;
      const std::string path = Format("{}/{}", store::kContractFolder, name);
      WEIR_ASSIGN_OR_RETURN(const std::string text, TextOf(store, path));
      (*files_)[path].folded = ToLower(text);
    }
  }
  // Parsing takes far longer than looking for the table's name.
  const std::string table = ToLower(store::TableNameParts(subject.name).back());
  std::vector<Binding> bindings;
  for (auto& [path, file] : *files_) {
    if (!file.folded.contains(table)) continue;
    if (!file.read) file.read = store.File(path).and_then(policy::ReadContractFile);
    const Result<ContractFile>& contract = *file.read;
    if (!contract) continue;
    for (const policy::ContractObject& object : contract->objects) {
      if (Describes(*contract, object, subject))
        bindings.push_back({path, &*contract, object.name});
    }
  }
  return bindings;
}

}  // namespace weir::hub::gate
