// What every platform implements. A connector only reads, and knows nothing of the store.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "formats/formats.h"

namespace weir::connectors {

// From the top down, as the source spells it: {"main", "sales", "orders"}. A shorter one is a
// catalog's or a schema's.
using Name = std::vector<std::string>;

// The subject's name: the parts between dots, with any that holds a dot in back quotes.
std::string SubjectOf(const Name& name);
// The inverse.
Name NameOfSubject(std::string_view subject);
Name Below(Name parent, std::string child);

// That `column` is made from `from_column` of the table `from`, of the same source.
struct ColumnOrigin {
  std::string column;
  Name from;
  std::string from_column;
};

struct Import {
  std::string path;  // as the schema wrote it
  Name target;       // which the scan has reported before
};

// A table or a schema as it is now. Strings are empty where the source does not say.
struct SourceObject {
  Name name;
  // The source's own form. It must be the same for as long as the schema is, so it holds no time,
  // count or order that the source does not keep. Columns' comments, keys and tags go in here.
  SchemaFormat format = SchemaFormat::kSpark;
  std::string text;
  std::string dialect;               // of SQL
  std::vector<Import> imports;       // of Protobuf
  std::vector<std::string> history;  // a registry's earlier texts, the oldest first
  std::string mode;                  // a registry's compatibility mode, as Weir spells it
  bool inferred = false;             // from data, and not declared

  std::string table_type;    // "TABLE", "VIEW", "EXTERNAL"
  std::string table_format;  // "DELTA", "ICEBERG"
  std::string location;
  std::string id;                      // the source's own
  std::optional<int64_t> modified_ms;  // since 1970
  Json details = Json::Object();       // further keys of `sourceInfo`: "primaryKey"

  // These may change without a new version.
  std::string description;
  std::string owner;
  std::vector<std::string> tags;  // "pii", or "key=value"
  std::vector<Name> upstream;
  std::vector<Name> downstream;
  std::vector<ColumnOrigin> column_origins;
  // Of "tags" and "lineage", those that could not be read this time. They stay as recorded.
  std::vector<std::string> unread;

  // Differs whenever the schema does; see Scan::IsUnchanged. Empty if the source has no such thing.
  std::string mark;
};

// Where a connector reports. An error from it ends the scan, and is passed on as it is.
class Scan {
 public:
  virtual ~Scan() = default;

  // By the include and exclude patterns. Ask before each request that these could spare.
  virtual bool Wants(const Name& object) const = 0;
  virtual bool WantsAnyBelow(const Name& parent) const = 0;
  // If not empty, nothing else is wanted, and a connector may fetch these without listing. One that
  // does not exist is then simply not reported.
  virtual const std::vector<Name>& Named() const = 0;

  // In an incremental scan, whether the object had this mark when it was last recorded. It then
  // counts as found, and need not be read.
  virtual bool IsUnchanged(const Name& object, const std::string& mark) = 0;
  // That mark, or nothing: for a source that can be asked whether it still holds.
  virtual std::string LastMark(const Name& /*object*/) const { return {}; }

  // That so many more wanted objects are on their way, for the progress shown.
  virtual void Expect(size_t count) = 0;
  virtual Status Found(SourceObject object) = 0;
  // An object that cannot be read, or a parent that cannot be listed to its end. Nothing at or
  // below `name` is taken for dropped. After several kIo in a row the source is given up.
  virtual Status Failed(const Name& name, const Error& error) = 0;
  virtual void Warn(std::string message) = 0;
};

// Used by one thread at a time. Opening one connects nowhere. No error holds a secret.
class Connector {
 public:
  virtual ~Connector() = default;

  // What tells this source from another of its type. It is committed, so it holds no credential.
  virtual std::string Origin() const = 0;

  // The names directly below `parent`, which is empty for the top. It also tests the connection.
  virtual Result<std::vector<std::string>> List(const Name& parent) = 0;

  // Reports every wanted object. An error means that the scan is not whole.
  virtual Status Discover(Scan& scan) = 0;

  // For an object that a whole scan did not meet. Some sources hide what the caller may not see.
  virtual Result<bool> IsGone(const Name& /*object*/) { return true; }
};

}  // namespace weir::connectors
