#include "hub/deploy/parse_entry.h"

#include <algorithm>
#include <map>
#include <set>

#include "formats/id_index.h"
#include "formats/protobuf/implied_files.h"
#include "hub/stored_imports.h"
#include "store/metadata.h"

namespace weir::hub {
namespace {

using registry::Entries;
using registry::Entry;
using registry::Reference;

// Gives an entry all that it refers to, directly or not.
class EntryImports : public Importer {
 public:
  explicit EntryImports(const Entry& root) : root_(root), own_(root.references) {}

  Status Gather(const Entries& entries) {
    files_.emplace(root_.key.ToText(), &root_);
    std::vector<const Entry*> queue = {&root_};
    for (size_t i = 0; i < queue.size(); ++i) {
      for (const auto& [name, target] : queue[i]->references) {
        const auto found = entries.find(target);
        if (found == entries.end()) {
          return Fail(ErrorKind::kNotFound, "it refers to {}, which is not there", target.ToText());
        }
        named_.emplace(name, &found->second);
        if (files_.emplace(target.ToText(), &found->second).second) queue.push_back(&found->second);
      }
    }
    return {};
  }

  Result<ImportedFile> ByPath(std::string_view path, std::string_view from) override {
    if (const auto asker = files_.find(from); asker != files_.end()) {
      const std::vector<Reference>& references = asker->second->references;
      const auto own = std::ranges::find(references, path, &Reference::name);
      if (own != references.end()) return Give(*files_.at(own->target.ToText()));
    }
    if (auto implied = protobuf::ImpliedFile(path); implied && !named_.contains(path)) {
      return ImportedFile{std::string(path), *std::move(implied)};
    }
    return ById(path);
  }

  Result<ImportedFile> ById(std::string_view id) override {
    const auto named = named_.find(id);
    WEIR_ASSIGN_OR_RETURN(const Entry* entry,
                          named == named_.end() ? Search(id) : Result<const Entry*>(named->second));
    Note(id, entry->key);
    return Give(*entry);
  }

  std::vector<Reference> TakeReferences() && {
    std::ranges::sort(own_, {}, &Reference::name);
    return std::move(own_);
  }

 private:
  Result<const Entry*> Search(std::string_view id) {
    if (!index_) {
      index_.emplace();
      for (const auto& [file, entry] : files_) {
        if (entry == &root_) continue;
        if (const Result<Json> tree = ParseJson(entry->text)) index_->Add(file, *tree);
      }
    }
    WEIR_ASSIGN_OR_RETURN(const std::string* file, index_->Find(id));
    if (file == nullptr) return ImportNotFound(id);
    return files_.at(*file);
  }

  // Sees to it that a store would find `id` too, by now.
  void Note(std::string_view id, const registry::Key& target) {
    if (std::ranges::contains(own_, id, &Reference::name)) return;
    const auto misnamed = std::ranges::find(own_, target, &Reference::target);
    if (misnamed != own_.end() && !given_.contains(target) && root_.type == "AVRO") {
      misnamed->name = id;
    } else if (misnamed != own_.end() || !reached_.contains(target)) {
      own_.push_back({std::string(id), target});
    }
  }

  ImportedFile Give(const Entry& entry) {
    if (given_.insert(entry.key).second) {
      for (const Reference& reference : entry.references) reached_.insert(reference.target);
    }
    return {entry.key.ToText(), entry.text};
  }

  const Entry& root_;
  std::vector<Reference> own_;
  std::map<std::string, const Entry*, std::less<>> files_;
  std::map<std::string, const Entry*, std::less<>> named_;  // by a reference's name
  std::optional<IdIndex> index_;
  std::set<registry::Key> given_;
  std::set<registry::Key> reached_;  // what those refer to
};

}  // namespace

Result<ParsedEntry> ParseSchemaOf(const Entry& entry, const Entries& entries) {
  if (entry.type != "AVRO" && entry.type != "PROTOBUF" && entry.type != "JSON") {
    return Fail(ErrorKind::kUnsupported, "its type is not AVRO, PROTOBUF or JSON");
  }
  EntryImports imports(entry);
  WEIR_RETURN_IF_ERROR(imports.Gather(entries));
  WEIR_ASSIGN_OR_RETURN(
      Document document,
      ReadSchema(entry.text, {.format = ParseFormatName(store::FormatOfSchemaType(entry.type)),
                              .file_name = entry.key.ToText(),
                              .importer = &imports}));
  return ParsedEntry{std::move(document), std::move(imports).TakeReferences()};
}

}  // namespace weir::hub
