// Where things lie in a store; docs/store.md draws it. Paths start at the repository's root.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "config/config.h"

namespace weir::store {

inline constexpr std::string_view kSchemaRoot = "SCHEMASTORE";
inline constexpr std::string_view kContractFolder = "contracts";
// All else in the repository is no concern of Weir's.
inline constexpr std::array kStoreRoots = {kConfigFile, kContractFolder, kSchemaRoot};

inline constexpr std::string_view kIdFolder = "SCHEMASTORE/ids";
inline constexpr std::string_view kContextIdFolder = "SCHEMASTORE/ids/contexts";
inline constexpr std::string_view kReservedIdFolder = "SCHEMASTORE/reserved-ids";
inline constexpr std::string_view kRegistryFile = "SCHEMASTORE/registry.json";  // see scopes.h
inline constexpr std::string_view kGraphFolder = "SCHEMASTORE/schema-graph";
inline constexpr std::string_view kSubjectFile = "subject.json";
inline constexpr std::string_view kMetadataFile = "metadata.json";
inline constexpr std::string_view kKafka = "kafka";
inline constexpr std::string_view kFiles = "files";  // its subjects are paths
inline constexpr std::string_view kGlueSchemas = "glue-schemas";
inline constexpr std::string_view kUnityCatalog = "unity-catalog";

bool HoldsTables(std::string_view platform);

// The context of a platform's subjects, unless they are given another.
std::string_view HomeContext(std::string_view platform);

// The names, not yet encoded, of the folders from SCHEMASTORE down to a subject.
std::vector<std::string> SubjectFolders(std::string_view platform, std::string_view context,
                                        std::string_view subject);

// The parts of `catalog.schema.table`, `schema.table` or `table`. Any other name is one part.
std::vector<std::string> TableNameParts(std::string_view subject);

// The folder name for `name` among `siblings`, which may already hold it.
std::string EncodeSegment(std::string_view name, std::span<const std::string> siblings = {});

// The same with a hash of `identity` at its end, for when the plain name will not do.
std::string HashedSegment(std::string_view name, std::string_view identity);

std::string VersionFolder(std::string_view subject_folder, int version);
// 3 for "v3".
std::optional<int> VersionOfFolder(std::string_view name);

// The name of the file that holds a version's source text.
Result<std::string_view> SchemaFile(std::string_view format);

// The format of a version that has these files; empty if none holds a schema.
std::string_view FormatOfFiles(std::span<const std::string> files);

// With a context, the path of an id that was imported into it and resolves only there.
std::string IdPath(int id, std::string_view context = {});

// Of the note that sets a global id aside. It stays when a version takes the id.
std::string ReservedIdPath(int id);

// The name that a folder stands for, unless it ends in a hash.
std::optional<std::string> DecodeSegment(std::string_view segment);

}  // namespace weir::store
