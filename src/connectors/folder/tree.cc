#include "connectors/folder/tree.h"

#include <algorithm>

#include "base/text.h"
#include "formats/common/reading.h"
#include "io/file.h"

namespace weir::connectors::folder {
namespace {

namespace fs = std::filesystem;

constexpr std::array kTreeEndings = {".json", ".yaml", ".yml"};
constexpr std::array kSqlEndings = {".sql", ".ddl", ".hql"};
constexpr std::array kSchemaEndings = {".avsc",    ".avpr",     ".avdl", ".proto",
                                       ".graphql", ".graphqls", ".gql",  ".jsonschema"};

bool EndsInOneOf(const fs::path& file, std::span<const char* const> endings) {
  return std::ranges::contains(endings, ToLower(file.extension().string()));
}

bool IsSchemaTree(const Json& tree) {
  if (tree.is_array()) {
    return !tree.items().empty() && HasAny(tree.items()[0], {"mode", "fields"}) &&
           HasAny(tree.items()[0], {"type"});
  }
  if (HasAny(tree, {"$schema"})) return tree["$schema"].text().contains("json-schema.org/");
  return HasAny(tree, {"openapi", "swagger", "$defs", "tableReference"}) ||
         tree["kind"].text() == "DataContract" ||
         (HasAny(tree, {"type"}) && HasAny(tree, {"properties", "fields", "symbols"}));
}

}  // namespace

bool MayBeSchema(const std::string& file, std::string_view bytes) {
  Input input(bytes, file);
  if (!input.Text()) return true;
  const std::string text = ToLower(*input.Text());
  if (EndsInOneOf(file, kSqlEndings)) return text.contains("create") && text.contains("table");
  if (!EndsInOneOf(file, kTreeEndings)) return true;
  if (input.Tree()) return IsSchemaTree(*input.Tree());
  // Templates and streams of documents are YAML that does not parse, and no fault.
  return std::ranges::any_of(
      std::array{"openapi", "swagger", "$schema", "\"fields\"", "properties"},
      [&](const char* word) { return text.contains(word); });
}

Result<Tree> Tree::Of(const fs::path& root) {
  Tree tree;
  tree.root_ = root;
  std::error_code error;
  fs::path place = root;
  for (fs::recursive_directory_iterator entry(root, error);
       !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    place = entry->path();
    const std::string name = place.filename().string();
    if (name.starts_with('.') || name == "node_modules" || name == "SCHEMASTORE") {
      entry.disable_recursion_pending();
    } else if (std::error_code ignored;
               is_regular_file(entry->symlink_status(ignored)) &&
               (EndsInOneOf(name, kSchemaEndings) || EndsInOneOf(name, kTreeEndings) ||
                EndsInOneOf(name, kSqlEndings))) {
      tree.files_.insert(place.lexically_relative(root).string());
    }
  }
  if (error) return Fail(ErrorKind::kIo, "{}: {}", place.string(), error.message());
  return tree;
}

Result<std::string> Tree::Read(const std::string& file) const { return ReadFile(root_ / file); }

Result<ImportedFile> Tree::Give(const std::string& file) {
  ++requests_;
  WEIR_ASSIGN_OR_RETURN(std::string bytes, Read(file));
  return ImportedFile{file, std::move(bytes)};
}

Result<ImportedFile> Tree::ByPath(std::string_view path, std::string_view from) {
  // Protobuf's paths start at a root that the file does not name, which is one of its folders.
  for (fs::path folder = fs::path(from).parent_path();; folder = folder.parent_path()) {
    const std::string file = (folder / fs::path(path).relative_path()).lexically_normal().string();
    if (files_.contains(file) && (file != from || !path.ends_with(".proto"))) {
      imports_[std::string(from)].emplace(path, file);
      return Give(file);
    }
    if (!folder.has_relative_path() || !path.ends_with(".proto")) break;
  }
  return Fail(ErrorKind::kNotFound, "{} is not in the folder", path);
}

Result<ImportedFile> Tree::ById(std::string_view id) {
  if (!ids_) {
    ids_.emplace();
    for (const std::string& file : files_) {
      const std::string bytes = Read(file).value_or("");
      if (Input input(bytes, file); input.Tree()) ids_->Add(file, *input.Tree());
    }
  }
  WEIR_ASSIGN_OR_RETURN(const std::string* file, ids_->Find(id));
  if (file == nullptr) return Fail(ErrorKind::kNotFound, "{} is not in the folder", id);
  return Give(*file);
}

}  // namespace weir::connectors::folder
