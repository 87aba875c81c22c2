#include "formats/jsonschema/references.h"

#include <algorithm>
#include <ranges>

#include "base/limits.h"
#include "formats/common/reading.h"
#include "formats/jsonschema/keywords.h"
#include "formats/jsonschema/uri.h"

namespace weir::jsonschema {
namespace {

// Nested `$id`s lengthen one another.
constexpr size_t kMaxUriBytes = 8192;

const Json::Member* ReferenceOf(const Json& object) {
  for (const Json::Member& member : object.members()) {
    if (member.value.is_string() && KeywordOf(member.key).role == Role::kLink) return &member;
  }
  return nullptr;
}

bool IsMetaschema(std::string_view uri) {
  return uri.starts_with("http://json-schema.org/draft") ||
         uri.starts_with("https://json-schema.org/draft");
}

bool HoldsNode(const Json& tree, const Json& node) {
  return &tree == &node || std::ranges::any_of(tree.items(), [&](const Json& item) {
    return HoldsNode(item, node);
  }) || std::ranges::any_of(tree.members(), [&](const auto& member) {
    return HoldsNode(member.value, node);
  });
}

bool IsMissing(const Result<ImportedFile>& file) {
  return !file && file.error().kind == ErrorKind::kNotFound;
}

}  // namespace

References::References(const Json& document) { Open(document, "", ""); }

References::References(const Json& document, const Input& input, Importer& importer)
    : input_(&input), importer_(&importer) {
  Open(document, "", input.name());
}

const References::Resource& References::Open(const Json& root, std::string uri, std::string file) {
  Document& document = documents_.emplace_back(&root, std::move(uri), std::move(file));
  if (const std::string& draft = root["$schema"].text(); !draft.empty()) {
    document.hides_siblings = draft.contains("/draft-0");
    document.has_bare_ids =
        draft.contains("/draft-03") || draft.contains("/draft-04") || !IsMetaschema(draft);
  } else if (HasAny(root, {"swagger", "openapi"})) {
    document.hides_siblings =
        HasAny(root, {"swagger"}) || root["openapi"].text().starts_with("3.0");
  } else {
    document.hides_siblings = documents_.front().hides_siblings;
    document.has_bare_ids = documents_.size() == 1 || documents_.front().has_bare_ids;
  }
  const Resource& resource = resources_.emplace_back(&root, document.uri, &document);
  by_uri_.emplace(document.uri, &resource);
  Declare(root, &resource, Position::kSchema);
  return resource;
}

// A pointer may lead anywhere, so an unknown keyword is taken to hold a schema.
void References::Declare(const Json& json, const Resource* resource, Position position) {
  ++size_;
  for (const Json& item : json.items()) Declare(item, resource, position);
  if (!json.is_object()) return;
  if (position == Position::kSchema) resource = Identify(json, resource);
  if (ReferenceOf(json) != nullptr) sites_.emplace(&json, Site{resource});
  for (const auto& [key, value] : json.members()) {
    Position inner = position == Position::kData ? Position::kData : Position::kSchema;
    if (position == Position::kSchema) {
      if (key == kDocumentsKey) continue;
      if (KeywordOf(key).holds >= Holds::kSchemaMap || key == "schemas" || key == "responses") {
        inner = Position::kSchemaMap;
      } else if (key == "enum" || key == "const" || key == "default" ||
                 key.starts_with("example")) {
        inner = Position::kData;
      }
    }
    Declare(value, resource, inner);
  }
}

// Notes the names that `schema` gives itself, and returns the resource that it is in.
const References::Resource* References::Identify(const Json& schema, const Resource* outer) {
  const bool is_bare = outer->document->has_bare_ids && schema.Find("$id") == nullptr;
  const Json& id = schema[is_bare ? "id" : "$id"];
  const auto [address, fragment] = SplitFragment(id.text());
  const Resource* resource = outer;
  if (id.is_string() && !address.empty() && outer->uri.size() + address.size() < kMaxUriBytes) {
    resource = &resources_.emplace_back(&schema, ResolveUri(outer->uri, address), outer->document);
    by_uri_.emplace(resource->uri, resource);
  }
  const std::string& dynamic = schema["$dynamicAnchor"].text();
  for (const std::string& anchor : {std::string(fragment), schema["$anchor"].text(), dynamic}) {
    if (!anchor.empty()) anchors_.emplace(std::pair(resource->root, anchor), &schema);
  }
  // Documents are opened from the outside in, so the first to declare a name extends the others.
  if (resource->root == resource->document->root) {
    if (!dynamic.empty()) dynamic_anchors_.emplace(dynamic, &schema);
    if (schema["$recursiveAnchor"].AsBool() == true) dynamic_anchors_.emplace("", &schema);
  }
  return resource;
}

Status References::Add(const Json& schema) {
  std::deque<const Json*> queue;
  const auto enqueue = [&](const Json& next) {
    if (added_.insert(&next).second) queue.push_back(&next);
  };
  for (enqueue(schema); !queue.empty(); queue.pop_front()) {
    const Json& next = *queue.front();
    if (const Status checked = CheckKeywords(next); !checked) return Locate(next, checked.error());
    if (sites_.contains(&next)) {
      WEIR_ASSIGN_OR_RETURN(const Json* target, Follow(next));
      enqueue(*target);
    }
    for (const auto& [key, value] : next.members()) ForEachSubschema(key, value, enqueue);
  }
  return {};
}

Result<const Json*> References::Follow(const Json& object) {
  const auto found = sites_.find(&object);
  if (found == sites_.end()) return &object;
  Site& site = found->second;
  if (site.target != nullptr) return site.target;
  const Result<const Json*> target = Resolve(object, *site.resource);
  if (target) return site.target = *target;
  const Json& reference = ReferenceOf(object)->value;
  return Locate(object, target.error().In(
                            Format("{}the reference {}", Place(reference, ""), ToJson(reference))));
}

Result<const Json*> References::Resolve(const Json& object, const Resource& from) {
  const auto& [keyword, reference] = *ReferenceOf(object);
  const auto [address, encoded] = SplitFragment(reference.text());
  const std::string fragment = PercentDecode(encoded);
  const Result<const Resource*> resource = address.empty() ? &from : Load(address, from);
  if (!resource && resource.error().kind == ErrorKind::kNotFound && IsMetaschema(address)) {
    // Validators have these built in, so nobody keeps a copy beside their own files.
    static const Json kAnySchema = true;
    if (names_.emplace(&kAnySchema, "JsonSchema").second) {
      warnings_.push_back({"metaschema", "", Format("{} is read as allowing any value", address)});
    }
    return &kAnySchema;
  }
  WEIR_RETURN_IF_ERROR(resource);
  const Json* target = Within(*(*resource)->root, fragment);
  // Generators give every subschema an id, and still point from the top of the file.
  if (target == nullptr && address.empty()) target = Within(*from.document->root, fragment);
  if (target == nullptr) {
    return Fail(ErrorKind::kNotFound, "{} has no {}", address.empty() ? "the file" : address,
                fragment);
  }
  const bool is_dynamic = keyword == "$dynamicRef"
                              ? !fragment.empty() && (*target)["$dynamicAnchor"].text() == fragment
                              : keyword == "$recursiveRef" && HasAny(*target, {"$recursiveAnchor"});
  if (is_dynamic && dynamic_anchors_.contains(fragment)) target = dynamic_anchors_.at(fragment);
  names_.emplace(target, fragment.starts_with('/') ? PointerTokens(fragment).back()
                         : fragment.empty()        ? PercentDecode(FileStem((*resource)->uri))
                                                   : fragment);
  return target;
}

Result<const References::Resource*> References::Load(std::string_view address,
                                                     const Resource& from) {
  const std::string uri = ResolveUri(from.uri, address);
  if (const auto known = by_uri_.find(uri); known != by_uri_.end()) return known->second;
  const Json& bundle = (*documents_.front().root)[kDocumentsKey];
  if (const Json* bundled = Child(bundle, uri)) {
    if (!bundled->is_string()) return &Open(*bundled, uri, uri);
    const std::string& first = bundled->text();
    if (by_uri_.contains(first)) return by_uri_.at(first);
    if (const Json* document = Child(bundle, first)) return &Open(*document, first, first);
  }
  WEIR_ASSIGN_OR_RETURN(const ImportedFile file, Import(address, uri, from));
  const Resource*& resource = by_file_[file.name];
  if (resource == nullptr && file.bytes == input_->bytes()) resource = &resources_.front();
  if (resource == nullptr) {
    imported_bytes_ += file.bytes.size();
    if (imported_bytes_ > kMaxSchemaBytes) {
      return Fail(ErrorKind::kLimit, "the files together are larger than the limit of {} MiB",
                  kMaxSchemaBytes >> 20);
    }
    WEIR_ASSIGN_OR_RETURN(Json tree, In(file.name, Input(file.bytes, file.name).Tree()));
    resource = &Open(imported_.emplace_back(std::move(tree)), uri, file.name);
  }
  by_uri_.emplace(uri, resource);
  loaded_.emplace(uri, resource->document);
  return resource;
}

Result<ImportedFile> References::Import(std::string_view address, const std::string& uri,
                                        const Resource& from) {
  Result<ImportedFile> file = Fail(ErrorKind::kNotFound, "it is not among the bundled documents");
  if (importer_ == nullptr) return file;
  const auto by_path = [&](std::string_view path) {
    const std::string decoded = PercentDecode(path);
    Result<ImportedFile> found = importer_->ByPath(decoded, from.document->file);
    // Web servers commonly serve a.json as a.
    return IsMissing(found) ? importer_->ByPath(decoded + ".json", from.document->file) : found;
  };
  if (!HasScheme(address) && !address.starts_with('/')) file = by_path(address);
  if (IsMissing(file)) file = importer_->ById(uri);
  // Files that are published side by side are usually kept side by side.
  const std::string folder = from.uri.substr(0, from.uri.rfind('/') + 1);
  if (IsMissing(file) && !folder.empty() && uri.size() > folder.size() && uri.starts_with(folder)) {
    file = by_path(uri.substr(folder.size()));
  }
  if (!IsMissing(file)) return file;
  if (!HasScheme(address)) return Fail(ErrorKind::kNotFound, "{} was not found", address);
  return Fail(ErrorKind::kNotFound,
              "no file has that $id, and Weir fetches nothing; name the folder of a copy with -I");
}

const Json* References::Within(const Json& root, const std::string& fragment) {
  if (!fragment.empty() && !fragment.starts_with('/')) {
    const auto anchor = anchors_.find({&root, fragment});
    return anchor == anchors_.end() ? nullptr : anchor->second;
  }
  const Json* json = &root;
  for (const std::string& token : PointerTokens(fragment)) {
    if (json == nullptr || token == kDocumentsKey) return nullptr;
    json = Child(*json, token);
  }
  return json;
}

const Json* References::Child(const Json& parent, const std::string& token) {
  if (parent.is_array()) {
    const auto index = static_cast<size_t>(Json::Number(token).AsInt().value_or(-1));
    return index < parent.items().size() ? &parent.items()[index] : nullptr;
  }
  auto& index = indexes_[&parent];
  if (index.empty()) {
    for (const Json::Member& member : parent.members()) index.emplace(member.key, &member.value);
  }
  const auto found = index.find(token);
  return found == index.end() ? nullptr : found->second;
}

const Json* References::Target(const Json& schema) const {
  const auto site = sites_.find(&schema);
  return site == sites_.end() ? nullptr : site->second.target;
}

bool References::HidesSiblings(const Json& schema) const {
  const auto site = sites_.find(&schema);
  return site != sites_.end() && site->second.resource->document->hides_siblings;
}

const std::string* References::NameOf(const Json& schema) const {
  const auto name = names_.find(&schema);
  return name == names_.end() ? nullptr : &name->second;
}

Json References::Bundle() const {
  Json bundle = *documents_.front().root;
  if (loaded_.empty()) return bundle;
  Json documents = bundle[kDocumentsKey].is_object() ? bundle[kDocumentsKey] : Json::Object();
  // A file's second URI stands for its first.
  for (const auto& [uri, document] : loaded_) {
    documents.Add(uri, uri == document->uri ? *document->root : Json(document->uri));
  }
  bundle.Set(kDocumentsKey, std::move(documents));
  return bundle;
}

std::unexpected<Error> References::Locate(const Json& where, const Error& error) const {
  for (const Document& document : documents_ | std::views::drop(1)) {
    if (HoldsNode(*document.root, where)) return std::unexpected(error.In(document.file));
  }
  return std::unexpected(error);
}

}  // namespace weir::jsonschema
