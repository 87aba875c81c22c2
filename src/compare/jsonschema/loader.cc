#include "compare/jsonschema/loader.h"

#include <algorithm>

namespace weir::jsonschema {
namespace {

using Kind = Node::Kind;

struct Lifetime {
  std::string_view keyword;
  int first_draft;
  int last_draft = 2020;
};

constexpr auto kLifetimes = std::to_array<Lifetime>({
    {"const", 6},
    {"contains", 6},
    {"propertyNames", 6},
    {"if", 7},
    {"dependencies", 4, 7},
    {"additionalItems", 4, 2019},
    {"dependentRequired", 2019},
    {"dependentSchemas", 2019},
    {"minContains", 2019},
    {"maxContains", 2019},
    {"unevaluatedItems", 2019},
    {"unevaluatedProperties", 2019},
    {"prefixItems", 2020},
});

int DeclaredDraft(const Json& document, int otherwise) {
  const std::string& uri = document["$schema"].text();
  if (uri.contains("/draft-03") || uri.contains("/draft-04")) return 4;
  if (uri.contains("/draft-06")) return 6;
  if (uri.contains("/draft-07")) return 7;
  if (uri.contains("/2019-09")) return 2019;
  return uri.contains("/2020-12") ? 2020 : otherwise;
}

Kinds KindsMeasured(const LimitKind& limit) { return KeywordOf(limit.keyword).about; }

std::set<std::string_view> Names(const Json& list) {
  std::set<std::string_view> names;
  for (const Json& name : list.items()) names.insert(name.text());
  return names;
}

}  // namespace

Loader::Loader(const Json& document, Graph& graph)
    : graph_(graph), references_(document), draft_(DeclaredDraft(document, 7)) {
  for (const auto& [uri, bundled] : document[kDocumentsKey].members()) {
    if (const int draft = DeclaredDraft(bundled, draft_); draft != draft_)
      NoteDraft(bundled, draft);
  }
}

Result<const Node*> Loader::Load(const Json& schema) {
  WEIR_RETURN_IF_ERROR(references_.Add(schema));
  const Node* root = NodeOf(schema);
  for (; !unfilled_.empty(); unfilled_.pop_front()) {
    Fill(*unfilled_.front().first, *unfilled_.front().second);
  }
  return root;
}

void Loader::NoteDraft(const Json& json, int draft) {
  if (json.is_object()) other_drafts_.emplace(&json, draft);
  for (const Json& item : json.items()) NoteDraft(item, draft);
  for (const Json::Member& member : json.members()) NoteDraft(member.value, draft);
}

int Loader::DraftOf(const Json& schema) const {
  const auto found = other_drafts_.find(&schema);
  return found == other_drafts_.end() ? draft_ : found->second;
}

const Json* Loader::Get(const Json& schema, std::string_view keyword) const {
  const Json* value = schema.Find(keyword);
  if (value == nullptr || IsBlank(keyword, *value)) return nullptr;
  const auto* const lifetime = std::ranges::find(kLifetimes, keyword, &Lifetime::keyword);
  if (lifetime == kLifetimes.end()) return value;
  const int draft = DraftOf(schema);
  return lifetime->first_draft <= draft && draft <= lifetime->last_draft ? value : nullptr;
}

bool Loader::IsAlias(const Json& schema) const {
  const auto adds_to_it = [](const Json::Member& member) {
    return Validates(member.key) && !member.key.starts_with('$');
  };
  return references_.Target(schema) != nullptr &&
         (DraftOf(schema) < 2019 || std::ranges::none_of(schema.members(), adds_to_it));
}

const Node* Loader::NodeOf(const Json& schema) {
  std::vector<const Json*> chain;
  const Json* target = &schema;
  // Aliases that go in a circle say nothing.
  for (; nodes_.emplace(target, graph_.anything()).second; target = references_.Target(*target)) {
    chain.push_back(target);
    if (IsAlias(*target)) continue;
    nodes_[target] = unfilled_.emplace_back(target, &graph_.Add(Kind::kEmpty)).second;
    break;
  }
  const Node* node = nodes_.at(target);
  for (const Json* link : chain) nodes_[link] = node;
  return node;
}

const Node* Loader::Child(const Json& schema, std::string_view keyword) {
  const Json* child = Get(schema, keyword);
  return child == nullptr ? nullptr : NodeOf(*child);
}

Nodes Loader::Children(const Json& list) {
  Nodes nodes;
  for (const Json& item : list.items()) nodes.push_back(NodeOf(item));
  return nodes;
}

// A schema that says several kinds of thing is the allOf of them.
void Loader::Fill(const Json& schema, Node& whole) {
  if (schema.is_bool()) {
    whole = *(schema.AsBool() == true ? graph_.anything() : graph_.nothing());
    whole.is_literal = true;
    return;
  }
  std::deque<Node> parts;
  if (const Json* list = Get(schema, "enum")) {
    Node& part = parts.emplace_back(Kind::kEnum);
    for (const Json& value : list->items()) part.values.emplace(ValueKey(value), &value);
  }
  if (const Json* value = Get(schema, "const")) {
    parts.emplace_back(Kind::kConst).values.emplace(ValueKey(*value), value);
  }
  for (const auto& [keyword, kind] :
       {std::pair("allOf", Kind::kAllOf), {"anyOf", Kind::kAnyOf}, {"oneOf", Kind::kOneOf}}) {
    if (const Json* list = Get(schema, keyword))
      parts.emplace_back(kind).branches = Children(*list);
  }
  if (const Node* opposite = Child(schema, "not")) {
    parts.emplace_back(Kind::kNot).branches = {opposite};
  }
  AddTypes(schema, whole, parts);

  const Json* target = references_.Target(schema);
  if (parts.size() == 1 && target == nullptr) {
    whole = std::move(parts.front());
  } else if (!parts.empty() || target != nullptr) {
    whole.kind = Kind::kAllOf;
    if (target != nullptr) whole.branches.push_back(NodeOf(*target));
    for (Node& part : parts) whole.branches.push_back(&(graph_.Add(part.kind) = std::move(part)));
  }
  whole.is_bytes = schema["connect.type"].text() == "bytes";
  AddCondition(schema, whole);
}

void Loader::AddTypes(const Json& schema, const Node& whole, std::deque<Node>& parts) {
  const Json& type = schema["type"];
  const Kinds named = KindsNamed(type);
  if (type.is_array()) {
    Node& choice = parts.emplace_back(Kind::kAnyOf);
    for (const Json& name : type.items()) {
      Node branch = Shape(schema, KindsNamed(Json::Array({name})), whole);
      choice.branches.push_back(&(graph_.Add(branch.kind) = std::move(branch)));
    }
  } else if (named != 0 && named != kAnything) {
    parts.push_back(Shape(schema, named, whole));
  }
  // Keywords of a kind that `type` does not name are a part that lets the other kinds pass.
  for (const Kinds kinds : {kArrays, kObjects, kNumbers, kStrings}) {
    const auto is_about_them = [&](const Json::Member& member) {
      const bool is_extension = member.key.starts_with("x-") || member.key.starts_with("content");
      return KeywordOf(member.key).about == kinds && !is_extension && Get(schema, member.key);
    };
    if ((named & kinds) != 0 && named != kAnything) continue;
    if (std::ranges::none_of(schema.members(), is_about_them)) continue;
    parts.emplace_back(Shape(schema, kinds, whole)).kinds = kAnything;
  }
}

Node Loader::Shape(const Json& schema, Kinds kinds, const Node& whole) {
  Node node = {.kinds = kinds};
  AddLimits(schema, kinds, node);
  if (kinds == kNulls || kinds == kBooleans) {
    node.kind = kinds == kNulls ? Kind::kNull : Kind::kBoolean;
  } else if (kinds == kIntegers || kinds == kNumbers) {
    node.kind = Kind::kNumber;
    node.multiple_of = Get(schema, "multipleOf");
  } else if (kinds == kStrings) {
    node.kind = Kind::kString;
    if (const Json* pattern = Get(schema, "pattern")) node.pattern = pattern->text();
    node.format = schema["format"].text();
    node.encoding = schema["contentEncoding"].text();
  } else if (kinds == kArrays) {
    AddItems(schema, node);
  } else if (kinds == kObjects) {
    AddMembers(schema, node);
  }
  if (node.unevaluated != nullptr) node.scope = &whole;
  return node;
}

void Loader::AddLimits(const Json& schema, Kinds kinds, Node& node) const {
  for (const LimitKind& kind : kLimitKinds) {
    const Json* value = (KindsMeasured(kind) & kinds) != 0 ? Get(schema, kind.keyword) : nullptr;
    // Draft 4 makes a bound exclusive with `true`.
    if (value != nullptr && value->AsBool() == true) {
      value = Get(schema, kind.is_upper ? "maximum" : "minimum");
    }
    if (value != nullptr && value->is_number()) {
      node.limits.push_back({&kind, Magnitude(*value), value->text()});
    }
  }
}

void Loader::AddItems(const Json& schema, Node& node) {
  node.kind = Kind::kArray;
  const Json* prefix = Get(schema, "prefixItems");
  const bool lists_items = schema["items"].is_array();
  node.is_tuple = prefix != nullptr || lists_items;
  if (node.is_tuple) node.prefix = Children(lists_items ? schema["items"] : *prefix);
  node.additional = Child(schema, node.is_tuple && !lists_items ? "items" : "additionalItems");
  if (!node.is_tuple) node.items = Child(schema, "items");
  node.is_unique = schema["uniqueItems"].AsBool() == true;
  node.contains = Child(schema, "contains");
  node.unevaluated = Child(schema, "unevaluatedItems");
}

void Loader::AddMembers(const Json& schema, Node& node) {
  node.kind = Kind::kObject;
  for (const auto& [name, property] : schema["properties"].members()) {
    node.properties.emplace(name, Property{NodeOf(property), property.Find("default") != nullptr});
  }
  for (const auto& [pattern, value] : schema["patternProperties"].members()) {
    node.patterns.push_back({graph_.Matching(pattern), NodeOf(value)});
  }
  node.required = Names(schema["required"]);
  node.additional = Child(schema, "additionalProperties");
  node.unevaluated = Child(schema, "unevaluatedProperties");
  node.names = Child(schema, "propertyNames");
  for (const std::string_view keyword : {"dependencies", "dependentRequired", "dependentSchemas"}) {
    if (Get(schema, keyword) == nullptr) continue;
    for (const auto& [name, needs] : schema[keyword].members()) {
      const Node* then = needs.is_array() ? graph_.Having(node.dependent_names[name] = Names(needs))
                                          : (node.dependent_schemas[name] = NodeOf(needs));
      const Node* present = graph_.Having({name});
      node.implied.push_back(graph_.Combine(
          Kind::kAnyOf, {graph_.Not(present), graph_.Combine(Kind::kAllOf, {present, then})}));
    }
  }
}

void Loader::AddCondition(const Json& schema, Node& node) {
  const Node* test = Child(schema, "if");
  if (test == nullptr) return;
  const auto branch = [&](const Node* premise, std::string_view keyword) {
    const Node* outcome = Child(schema, keyword);
    return graph_.Combine(Kind::kAllOf, {premise, outcome ? outcome : graph_.anything()});
  };
  node.condition =
      graph_.Combine(Kind::kAnyOf, {branch(graph_.Not(test), "else"), branch(test, "then")});
  node.implied.push_back(node.condition);
}

}  // namespace weir::jsonschema
