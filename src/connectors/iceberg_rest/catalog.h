// The Iceberg REST protocol. A reply can hold storage credentials, so none leaves here whole.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "connectors/common/connector.h"
#include "connectors/common/rest.h"

namespace weir::connectors::iceberg_rest {

enum class Relation { kTable, kView };

struct Loaded {
  Json metadata;
  std::string metadata_location;
  std::string etag;  // empty if the server sends none
};

// A Name here is a namespace's parts and perhaps a table's name, without the catalog's.
class Catalog {
 public:
  // Connects nowhere yet.
  static Result<Catalog> Open(const Access& access);

  // The first part of its subjects' names.
  const std::string& name() const { return name_; }
  std::string Origin() const;

  // Asks for the server's configuration, once. Every call below does so itself.
  Status Connect();

  // Those below `parent`, which is empty for the top.
  Result<std::vector<Name>> Namespaces(const Name& parent);
  // A server that has no views lists none.
  Result<std::vector<std::string>> List(const Name& space, Relation relation);

  // kNotFound if there is none.
  Result<Loaded> Load(const Name& name, Relation relation);
  // Nothing if it still has that `etag`, which may be empty.
  Result<std::optional<Loaded>> LoadIfChanged(const Name& name, Relation relation,
                                              const std::string& etag);

  // For these, kConflict means that another writer was first, and kIo leaves the outcome unknown.
  // `request` is the body but for its name. Namespaces are created as needed.
  Status CreateTable(const Name& table, Json request);
  Status Commit(const Name& table, Json requirements, Json updates);

 private:
  struct Routes {
    std::string root;               // up to the prefix
    std::string separator;          // of a namespace's parts, encoded
    std::optional<bool> has_views;  // absent if the server does not say
  };

  Catalog(Rest rest, std::string url, std::string warehouse, std::string name);

  Result<std::string> Encode(const Name& space);
  Result<std::string> ListUrl(const Name& space, Relation relation);
  Result<std::string> ObjectUrl(const Name& name, Relation relation);
  // The items under `key` of every page.
  Result<std::vector<Json>> Pages(const std::string& url, std::string_view key);
  Status CreateNamespaces(const Name& space);
  // Whether a failed call about views only says that the server has none.
  bool LacksViews(const Error& error) const;

  Rest rest_;
  std::string url_;
  std::string warehouse_;
  std::string name_;
  std::optional<Routes> routes_;
};

}  // namespace weir::connectors::iceberg_rest
