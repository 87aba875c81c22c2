#include "hub/graph/node_ids.h"

#include "base/encodings.h"
#include "store/sha256.h"

namespace weir::hub {

std::string NodeIdOf(std::string_view kind, std::string_view name) {
  constexpr size_t kLongest = 2'000;
  std::string id(kind);
  id.append(1, ':').append(name);
  return id.size() <= kLongest ? id : Abridge(id, kLongest) + store::Sha256(id);
}

std::string NodeIdOf(std::string_view kind, std::string_view context, std::string_view name) {
  return NodeIdOf(kind, std::string(context).append(1, ':').append(name));
}

std::string SchemaStem(const store::Subject& subject) {
  return NodeIdOf("schema", subject.context, subject.name);
}

std::string SchemaNodeId(const store::Subject& subject, int version) {
  return SchemaStem(subject) + '@' + std::to_string(version);
}

std::string FieldNodeId(std::string_view holder, std::string_view path) {
  // Doubled, a # of the holder's cannot be taken for the one before the path.
  std::string name;
  for (const char c : holder) name.append(c == '#' ? 2 : 1, c);
  name += path.starts_with('#') || path.starts_with(' ') ? "# " : "#";
  return NodeIdOf("field", name.append(path));
}

}  // namespace weir::hub
