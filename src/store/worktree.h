// What a writer does to the working tree and the index. Private to this folder.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "store/snapshot.h"

namespace weir::store {

// Fails if anything at or under `paths` is staged, edited or untracked.
Status RequireNoEdits(const Snapshot& files, const std::vector<std::string>& paths);

// Fails if writing the pending files would destroy something, even something that git ignores, or
// would follow a link out of the working tree.
Status RequireRoomForPending(const Snapshot& files);

// Fails if `path` lies beneath a file or a link.
Status RequireRealFolders(const std::filesystem::path& root, const std::filesystem::path& path);

// Replaces the file in one step, and makes its folders. Without content, it removes the file and
// the folders that this leaves empty.
Status PlaceFile(const std::filesystem::path& root, const std::string& path,
                 const std::optional<std::string>& content);

// Undoes PlaceFile. A file that is not as `placed` is someone else's work, and stays.
Status UnplaceFile(const std::filesystem::path& root, const std::string& path,
                   const std::optional<std::string>& placed,
                   const std::optional<std::string>& before);

// Writes to `target` the repository's index with the pending edits, which must be in place.
Status WriteIndexWithPending(const Snapshot& files, const std::filesystem::path& target);

// The outermost of `path`'s folders that is not under `root`; empty if all are.
std::string FirstMissingFolder(const std::filesystem::path& root, std::string_view path);

// RequireNoEdits in two steps, for many questions: the files with uncommitted edits at or below
// `paths`, and whether any of `edited` is.
Result<std::set<std::string>> EditedPaths(const Snapshot& files,
                                          const std::vector<std::string>& paths);
Status RequireNoneOf(const std::set<std::string>& edited, const std::vector<std::string>& paths);

}  // namespace weir::store
