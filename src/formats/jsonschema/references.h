// Resolves `$ref` on the parsed tree, for the reader and for whatever else works on that tree:
//
//   References references(document.source);
//   WEIR_RETURN_IF_ERROR(references.Add(document.source));
//   const Json* target = references.Target(some_subschema);
//
// Schemas are identified by their address in memory.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/finding.h"
#include "base/json.h"
#include "formats/common/input.h"

namespace weir::jsonschema {

class References {
 public:
  // For a document that refers to no other, or one that Bundle made. It must outlive this.
  explicit References(const Json& document);
  // `document` is the tree of `input`. All three must outlive this.
  References(const Json& document, const Input& input, Importer& importer);
  References(const References&) = delete;
  References& operator=(const References&) = delete;

  // Checks the keywords of `schema` and of all that it holds or leads to, and resolves their
  // references.
  Status Add(const Json& schema);
  // Takes a schema that was put together from pieces of the first document for a part of it.
  void Adopt(const Json& schema) { Declare(schema, &resources_.front(), Position::kSchema); }
  // Resolves the `$ref` of one object, which need be no schema, as OpenAPI's responses are not.
  Result<const Json*> Follow(const Json& object);

  // Where an added schema's `$ref`, `$dynamicRef` or `$recursiveRef` leads; null if it has none.
  const Json* Target(const Json& schema) const;
  // Whether `schema` has a `$ref` in a draft that ignores the keywords beside one.
  bool HidesSiblings(const Json& schema) const;
  // What the first reference to `schema` calls it, which may be empty; null if there is none.
  const std::string* NameOf(const Json& schema) const;

  // The document, with those that it refers to under kDocumentsKey, by the URIs that it knows them
  // by. No name of a local folder enters it.
  Json Bundle() const;

  // `error`, with the name of the file that holds `where` in front, unless that is the first.
  std::unexpected<Error> Locate(const Json& where, const Error& error) const;
  // How many JSON values the documents hold.
  size_t size() const { return size_; }
  const std::vector<Finding>& warnings() const { return warnings_; }

 private:
  struct Document {
    const Json* root = nullptr;
    std::string uri;   // that it was first asked for by
    std::string file;  // the importer's name for it
    bool hides_siblings = false;
    bool has_bare_ids = false;  // draft 4's `id`
  };
  // A document's root, or a schema with an `$id`.
  struct Resource {
    const Json* root;
    std::string uri;
    const Document* document;
  };
  struct Site {
    const Resource* resource;
    const Json* target = nullptr;
  };
  enum class Position { kSchema, kSchemaMap, kData };

  const Resource& Open(const Json& root, std::string uri, std::string file);
  void Declare(const Json& json, const Resource* resource, Position position);
  const Resource* Identify(const Json& schema, const Resource* outer);

  Result<const Json*> Resolve(const Json& object, const Resource& from);
  Result<const Resource*> Load(std::string_view address, const Resource& from);
  Result<ImportedFile> Import(std::string_view address, const std::string& uri,
                              const Resource& from);
  const Json* Within(const Json& root, const std::string& fragment);
  const Json* Child(const Json& parent, const std::string& token);

  const Input* input_ = nullptr;
  Importer* importer_ = nullptr;
  std::deque<Json> imported_;
  size_t imported_bytes_ = 0;
  size_t size_ = 0;
  std::deque<Document> documents_;
  std::deque<Resource> resources_;
  std::map<std::string, const Resource*> by_uri_;
  std::map<std::string, const Resource*> by_file_;
  std::map<std::string, const Document*> loaded_;  // by each URI that was asked for
  std::map<std::pair<const Json*, std::string>, const Json*> anchors_;  // by resource and name
  std::map<std::string, const Json*> dynamic_anchors_;  // the outermost; "" is $recursiveAnchor
  std::unordered_map<const Json*, Site> sites_;
  std::unordered_map<const Json*, std::string> names_;
  std::unordered_map<const Json*, std::unordered_map<std::string_view, const Json*>> indexes_;
  std::unordered_set<const Json*> added_;
  std::vector<Finding> warnings_;
};

}  // namespace weir::jsonschema
