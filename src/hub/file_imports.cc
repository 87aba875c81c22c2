#include "hub/file_imports.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "io/file.h"

namespace weir::hub {
namespace {

namespace fs = std::filesystem;

// Never a pipe or a device, which could block for ever.
bool IsFile(const fs::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored);
}

bool IsSameFile(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return equivalent(a, b, ignored);
}

// The file's folder and those above it, as far as the root of its repository.
void AddAncestors(const fs::path& file, std::vector<fs::path>& folders) {
  std::error_code ignored;
  for (fs::path folder = absolute(file, ignored).lexically_normal(); folder.has_relative_path();) {
    folder = folder.parent_path();
    folders.push_back(folder);
    if (exists(folder / ".git", ignored)) break;
  }
}

// Relative if it is beneath the current folder, and leads to the same file without its dots.
std::string ShortPath(const fs::path& file) {
  std::error_code ignored;
  const fs::path plain = file.lexically_normal();
  const fs::path near = plain.lexically_relative(fs::current_path(ignored));
  const fs::path& shortest = near.empty() || *near.begin() == ".." ? plain : near;
  return (IsSameFile(shortest, file) ? shortest : file).string();
}

// Versions of a schema are often files such as "1-0-0" or "1.2".
bool MayHaveId(const fs::path& file) {
  constexpr std::array<std::string_view, 5> kEndings = {".json", ".avsc", ".yaml", ".yml",
                                                        ".schema"};
  const std::string ending = ToLower(file.extension().string());
  return std::ranges::contains(kEndings, ending) || ending == ".jsonschema" ||
         ending.find_first_not_of(".0123456789") == std::string::npos;
}

// Sorted, so that the result does not depend on the file system. Hidden entries are passed over.
std::vector<fs::path> FilesIn(const fs::path& folder, bool beneath) {
  std::vector<fs::path> files;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                         error);
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden || !beneath) entry.disable_recursion_pending();
    if (!hidden && MayHaveId(entry->path()) && IsFile(entry->path()))
      files.push_back(entry->path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

Result<FileImports> FileImports::For(const fs::path& file, ImportPlaces places) {
  for (const fs::path& folder : places.folders) {
    if (std::error_code ignored; !is_directory(folder, ignored)) {
      return Fail(ErrorKind::kNotFound, "-I {}: no such folder", folder.string());
    }
  }
  return FileImports(file, std::move(places));
}

FileImports::FileImports(fs::path file, ImportPlaces places)
    : file_(std::move(file)), places_(std::move(places)) {
  std::error_code ignored;
  names_.emplace(canonical(file_, ignored), file_.string());
}

Result<ImportedFile> FileImports::ByPath(std::string_view path, std::string_view from) {
  if (Stored(from) != nullptr) return (*stored_)->ByPath(path, from);
  if (path.contains('\0')) return ImportNotFound(path);
  for (const fs::path& root : Roots(path, from)) {
    const fs::path file = root / fs::path(path).relative_path();
    // a/common.proto that imports "common.proto" means another.
    if (IsFile(file) && !(path.ends_with(".proto") && IsSameFile(file, from))) return Read(file);
  }
  return FromStore(path);
}

std::vector<fs::path> FileImports::Roots(std::string_view path, std::string_view from) const {
  std::vector<fs::path> roots = places_.folders;
  if (path.starts_with('/')) return roots;
  if (!path.ends_with(".proto")) {
    roots.insert(roots.begin(), fs::path(from).parent_path());
    return roots;
  }
  // Protobuf's paths start at a root that the file does not name; protoc's own come first.
  AddAncestors(from, roots);
  AddAncestors(file_, roots);
  return roots;
}

Result<ImportedFile> FileImports::ById(std::string_view id) {
  if (stored_ && *stored_) {
    if (Result<ImportedFile> pinned = (*stored_)->ById(id)) return pinned;
  }
  for (size_t place = 0; place <= places_.folders.size(); ++place) {
    WEIR_ASSIGN_OR_RETURN(const std::string* file, Index(place).Find(id));
    if (file != nullptr) return Read(*file);
  }
  return FromStore(id);
}

const IdIndex& FileImports::Index(size_t place) {
  if (place < indexes_.size()) return indexes_[place];
  IdIndex& index = indexes_.emplace_back();
  // Nobody said that the file's own folder holds schemas, so only .avsc files count there.
  const bool is_named = place < places_.folders.size();
  const fs::path folder = is_named ? places_.folders[place] : file_.parent_path();
  for (const fs::path& file : FilesIn(folder.empty() ? "." : folder, /*beneath=*/is_named)) {
    if (!is_named && ToLower(file.extension().string()) != ".avsc") continue;
    const Result<std::string> bytes = ReadFile(file);
    if (!bytes) continue;
    Input input(*bytes, file.string());
    if (!input.Tree()) continue;
    index.Add(file.string(), *input.Tree(),
              is_named ? IdIndex::Ids::kAll : IdIndex::Ids::kAvroNames);
  }
  return index;
}

Result<ImportedFile> FileImports::Read(const fs::path& file) {
  WEIR_ASSIGN_OR_RETURN(std::string bytes, ReadFile(file));
  std::error_code ignored;
  const auto named = names_.emplace(canonical(file, ignored), ShortPath(file)).first;
  return ImportedFile{named->second, std::move(bytes)};
}

Result<ImportedFile> FileImports::FromStore(std::string_view name) {
  if (!stored_) {
    stored_.emplace(places_.open_store().transform(
        [](store::Store opened) { return StoredImports(std::move(opened)); }));
  }
  if (*stored_) return (*stored_)->Search(name, places_.context);
  if (stored_->error().kind == ErrorKind::kNotFound) return ImportNotFound(name);
  return std::unexpected(stored_->error());
}

const store::Version* FileImports::Stored(std::string_view file) const {
  return stored_ && *stored_ ? (*stored_)->Admitted(file) : nullptr;
}

}  // namespace weir::hub
