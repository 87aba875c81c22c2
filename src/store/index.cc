#include "store/index.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "io/file.h"
#include "store/git.h"
#include "store/layout.h"

namespace weir::store {
namespace {

constexpr size_t kHashKeyDigits = 32;
// Reading this many files again takes a few milliseconds, so fewer are not worth saving.
constexpr size_t kLinesWorthSaving = 256;
constexpr size_t kRememberedTrees = 16;

bool IsIn(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

std::string_view NameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool IsAmongSubjects(std::string_view path) {
  return IsIn(path, kSchemaRoot) && !IsIn(path, kIdFolder) && !IsIn(path, kGraphFolder);
}

struct TableRow {
  std::string_view file;  // in Git's folder
  bool (*enters)(std::string_view folder);
  bool (*reads)(std::string_view path);
  std::vector<std::string> (*keys)(const Json& content);
};

constexpr std::array<TableRow, kTableCount> kTables = {{
    {"weir-subjects",
     [](std::string_view folder) {
       return IsAmongSubjects(folder) && !VersionOfFolder(NameOf(folder));
     },
     [](std::string_view path) { return IsAmongSubjects(path) && NameOf(path) == kSubjectFile; },
     [](const Json& settings) -> std::vector<std::string> {
       const Json& name = settings["subject"];
       return {name.is_string() ? NameKey(name.text()) : std::string(kUnreadableKey)};
     }},
    {"weir-contents",
     [](std::string_view folder) { return folder == kSchemaRoot || IsIn(folder, kIdFolder); },
     [](std::string_view path) { return IsIn(path, kIdFolder); },
     [](const Json& record) -> std::vector<std::string> {
       if (!record["hash"].is_string()) return {};
       return {HashKey(record["hash"].text())};
     }},
    {"weir-versions", IsAmongSubjects,
     [](std::string_view path) { return IsAmongSubjects(path) && NameOf(path) == kMetadataFile; },
     [](const Json& metadata) {
       std::vector<std::string> keys = {
           IdKey(ParsePositive(metadata["schemaId"].text()).value_or(0))};
       for (const Json& reference : metadata["references"].items()) {
         Result<Reference> target = ParseSubjectName(reference["subject"].text());
         if (!target) continue;
         target->version = ParsePositive(reference["version"].text());
         keys.push_back(ReferenceKey(*target));
       }
       return keys;
     }},
}};

const TableRow& RowOf(Table table) { return kTables[static_cast<size_t>(table)]; }

std::string Header(const git_oid& tree, size_t size) {
  return Format("weir index 1 {} {}\n", git_oid_tostr_s(&tree), size);
}

// With its line end.
std::string_view FirstLine(std::string_view text) {
  return text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
}

// The sorted `lines` from the first that is not less than `wanted`.
std::string_view From(std::string_view lines, std::string_view wanted) {
  size_t low = 0;
  size_t high = lines.size();
  while (low < high) {
    const size_t middle = low + ((high - low) / 2);
    const size_t start = middle == 0 ? 0 : lines.rfind('\n', middle - 1) + 1;
    const std::string_view line = FirstLine(lines.substr(start));
    if (line < wanted) {
      low = start + line.size();
    } else {
      high = start;
    }
  }
  return lines.substr(low);
}

std::string_view PathIn(std::string_view line, std::string_view key_and_tab) {
  return line.substr(key_and_tab.size(), line.size() - key_and_tab.size() - 1);
}

// Null if it is not there. Then there is nothing to compare with, and more to read.
git::Tree TreeIfAny(const git::Repository& repository, const git_oid* id) {
  if (id == nullptr) return nullptr;
  return git::Make<git::Tree>(git_tree_lookup, repository.get(), id).value_or(nullptr);
}

}  // namespace

// As JSON, which has no bare tab or line end.
std::string NameKey(std::string_view subject) { return ToJson(subject); }
std::string HashKey(std::string_view hash) { return ToJson(hash.substr(0, kHashKeyDigits)); }
std::string IdKey(int id) { return std::to_string(id); }
std::string ReferenceKey(const Reference& target) {
  return Format("{}@{}", NameKey(target.subject), target.version.value_or(0));
}

void IndexLines::Add(Table table, const std::string& path, std::string_view content) {
  if (!RowOf(table).reads(path) || path.contains('\n')) return;
  const Result<Json> tree =
      DecodeText(content).and_then([](const std::string& text) { return ParseJson(text); });
  for (const std::string& key : RowOf(table).keys(tree.value_or(Json()))) {
    lines_.insert(Format("{}\t{}\n", key, path));
  }
}

void IndexLines::Find(std::string_view key, std::set<std::string>& paths) const {
  const std::string start = std::string(key) + '\t';
  for (auto line = lines_.lower_bound(start); line != lines_.end() && line->starts_with(start);
       ++line) {
    paths.emplace(PathIn(*line, start));
  }
}

Result<std::set<std::string>> Index::Find(const git::Repository& repository, const git_tree* tree,
                                          std::string_view key) {
  std::set<std::string> paths;
  if (tree == nullptr) return paths;
  const std::scoped_lock lock(mutex_);
  WEIR_RETURN_IF_ERROR(Cover(repository, tree));
  recent_.Find(key, paths);
  const std::string start = std::string(key) + '\t';
  for (std::string_view rest = From(sorted_, start); rest.starts_with(start);) {
    paths.emplace(PathIn(FirstLine(rest), start));
    rest.remove_prefix(FirstLine(rest).size());
  }
  return paths;
}

Status Index::Cover(const git::Repository& repository, const git_tree* tree) {
  if (covered_.empty()) Load(repository);
  const git_oid* id = git_tree_id(tree);
  const auto is_it = [&](const git_oid& other) { return git_oid_equal(id, &other) != 0; };
  if (std::ranges::any_of(covered_, is_it)) return {};
  const git::Tree last = TreeIfAny(repository, covered_.empty() ? nullptr : &covered_.back());
  WEIR_RETURN_IF_ERROR(AddNewFiles(repository, last.get(), tree, ""));
  if (covered_.size() == kRememberedTrees) covered_.erase(covered_.begin());
  covered_.push_back(*id);
  if (recent_.lines().size() >= kLinesWorthSaving) Save(repository);
  return {};
}

// Unlike DiffTrees it opens only the table's folders, and does not hold every path at once.
Status Index::AddNewFiles(const git::Repository& repository, const git_tree* before,
                          const git_tree* after, const std::string& prefix) {
  if (std::ranges::count(prefix, '/') > static_cast<int>(kMaxNesting)) return {};
  for (size_t i = 0; i < git_tree_entrycount(after); ++i) {
    const git_tree_entry* entry = git_tree_entry_byindex(after, i);
    const git_oid* id = git_tree_entry_id(entry);
    const git_tree_entry* old =
        before != nullptr ? git_tree_entry_byname(before, git_tree_entry_name(entry)) : nullptr;
    const git_oid* old_id = old != nullptr ? git_tree_entry_id(old) : nullptr;
    if (old_id != nullptr && git_oid_equal(old_id, id) != 0) continue;
    const std::string path = prefix + git_tree_entry_name(entry);
    if (git_tree_entry_type(entry) == GIT_OBJECT_TREE && RowOf(table_).enters(path)) {
      WEIR_ASSIGN_OR_RETURN(const git::Tree folder,
                            In(path, git::Make<git::Tree>(git_tree_lookup, repository.get(), id)));
      WEIR_RETURN_IF_ERROR(
          AddNewFiles(repository, TreeIfAny(repository, old_id).get(), folder.get(), path + '/'));
    } else if (git_tree_entry_type(entry) == GIT_OBJECT_BLOB && RowOf(table_).reads(path)) {
      WEIR_ASSIGN_OR_RETURN(const std::string content, In(path, repository.ReadBlob(*id)));
      recent_.Add(table_, path, content);
    }
  }
  return {};
}

void Index::Load(const git::Repository& repository) {
  Result<FileBytes> file = FileBytes::Open(repository.git_dir() / RowOf(table_).file);
  if (!file) return;
  loaded_ = *std::move(file);
  const std::string header(FirstLine(loaded_.view()));
  const std::string_view lines = loaded_.view().substr(header.size());
  constexpr size_t kTreeAt = std::string_view("weir index 1 ").size();
  git_oid tree;
  if (header.size() < kTreeAt || git_oid_fromstr(&tree, header.c_str() + kTreeAt) != 0) return;
  if (header != Header(tree, lines.size())) return;
  sorted_ = lines;
  covered_.push_back(tree);
}

void Index::Save(const git::Repository& repository) {
  std::string merged;
  std::string_view rest = sorted_;
  for (const std::string& line : recent_.lines()) {
    const std::string_view later = From(rest, line);
    merged += rest.substr(0, rest.size() - later.size());
    if (!later.starts_with(line)) merged += line;
    rest = later;
  }
  merged += rest;
  const std::string header = Header(covered_.back(), merged.size());
  saved_ = header + merged;
  sorted_ = std::string_view(saved_).substr(header.size());
  loaded_ = {};
  recent_ = {};
  // A reader need not be able to write: then the next one reads the files again.
  std::ignore = WriteFileAtomically(repository.git_dir() / RowOf(table_).file, saved_);
}

}  // namespace weir::store
