#include <deque>
#include <map>
#include <utility>

#include "base/limits.h"
#include "formats/common/definition_losses.h"
#include "formats/protobuf/layout.h"
#include "formats/protobuf/properties.h"
#include "formats/protobuf/protobuf.h"
#include "formats/protobuf/stand_ins.h"
#include "formats/protobuf/syntax.h"
#include "formats/protobuf/well_known.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir::protobuf {
namespace {

// What a message stands for, which decides the paths of its fields.
enum class Role { kItself, kWrapper, kChoice, kEntry };

struct Job {
  Placed* placed;
  std::string path;
  Role role;
};

// Where a type is used.
struct Use {
  std::string path;
  std::string hint;  // what to call a type that has no name
  Declaration& user;
};

bool HasDeclaration(const Type& type) { return type.Is<StructType>() || type.Is<EnumType>(); }

std::string MemberPath(const Job& job, const Field& field) {
  const std::string& name = field.name;
  if (job.role == Role::kChoice && !IsContainer(*field.type)) return job.path;
  if (job.role == Role::kWrapper) return job.path;
  if (job.role == Role::kEntry) return name == "key" ? KeyPath(job.path) : ValuePath(job.path);
  return FieldPath(job.path, name);
}

// Messages are filled in from a queue, so that no cycle, however long, deepens the stack.
class Writer {
 public:
  explicit Writer(const Schema& schema)
      : schema_(schema), is_own_(schema.format == "protobuf"), layout_(schema, RootName()) {}

  Conversion Write() && {
    if (schema_.parts.empty()) AddSoleRoot();
    for (const std::string& part : schema_.parts) AddRoot(schema_.named_types.at(part), part, part);
    Drain();
    layout_.PlaceUnusedEnums();
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
    for (size_t i = 0; i < layout_.all().size(); ++i) {
      Placed& placed = layout_.all()[i];
      if (!placed.id) Reach(placed, placed.type->name, Role::kItself);
      Drain();
    }
    for (auto& [member, name, path] : extensions_) DeclareExtension(std::move(member), name, path);
    return {Print(layout_.file(), imports_), std::move(losses_).Take()};
  }

 private:
  struct Extension {
    Member member;
    std::string full_name;
    std::string path;
  };

  const std::string& RootName() const {
    const std::string& own = schema_.Resolve(*schema_.root.type).name;
    return is_own_ && !own.empty() ? own : schema_.name;
  }

  Site At(const std::string& path) { return {path, is_own_, *losses_}; }

  void AddSoleRoot() {
    Field root = schema_.root;
    root.doc.clear();
    LoseElementProperties(root, At(""));
    Placed& placed = AddRoot(root.type, RootName(), "");
    Drain();
    std::string& doc = placed.declaration.doc;
    if (doc.empty()) doc = CleanDoc(schema_.root.doc);
    if (!schema_.root.doc.empty() && doc != schema_.root.doc) {
      losses_->NoPlace("doc", "", "the schema's doc as it is");
    }
  }

  Placed& AddRoot(const TypePtr& written, const std::string& name, const std::string& path) {
    const Type& type = schema_.Resolve(*written);
    const bool is_wrapped = !HasDeclaration(type);
    if (is_wrapped)
      losses_->Add("root", path, "it is no struct; written as a message of one field");
    Placed& placed =
        layout_.PlaceRoot(is_wrapped ? stand_ins_.emplace_back(Wrapper(written)) : type, name);
    if (!path.empty() && !is_own_) ReportMove(name, placed.declaration, path);
    Reach(placed, path, is_wrapped ? Role::kWrapper : Role::kItself);
    return placed;
  }

  void ReportMove(const std::string& name, const Declaration& declaration,
                  const std::string& path) {
    if (const std::string written = FullName(declaration); written != name) {
      losses_->Add("name", path, Format("in this file, {} is named {}", name, written));
    }
  }

  void Reach(Placed& placed, const std::string& path, Role role) {
    if (placed.id) return losses_.Reuse(*placed.id, path);
    placed.id = losses_.Define(path);
    // Along a long cycle, paths would take quadratic space.
    const bool is_far = losses_.DepthOf(*placed.id) > kMaxNesting;
    jobs_.push_back({&placed, is_far ? placed.declaration.name : path, role});
  }

  void Drain() {
    for (; !jobs_.empty(); jobs_.pop_front()) {
      const Job& job = jobs_.front();
      const Type& type = *job.placed->type;
      losses_.Enter(*job.placed->id);
      if (is_own_ && !type.name.empty()) ReportMove(type.name, job.placed->declaration, job.path);
      KeepTypeProperties(type, job.placed->declaration, At(job.path));
      if (const auto* shape = type.As<StructType>()) FillMessage(shape->fields, job);
    }
    losses_.Enter(0);
  }

  void FillMessage(const std::vector<Field>& fields, const Job& job) {
    Declaration& message = job.placed->declaration;
    const std::string oneof = job.role == Role::kChoice ? message.names.Claim("value") : "";
    std::vector<Member> members = std::exchange(message.members, {});
    for (size_t i = 0; i < fields.size(); ++i) {
      const std::string path = MemberPath(job, fields[i]);
      const std::string hint =
          (job.role == Role::kItself ? "" : message.name + "_") + members[i].name;
      members[i].oneof = oneof;
      SetType(fields[i], members[i], {path, hint, message});
      KeepFieldProperties(fields[i], members[i], At(path));
      if (const Json* name = is_own_ ? fields[i].attributes.Find("extension") : nullptr) {
        members[i].extendee = &message;
        extensions_.push_back({std::move(members[i]), name->text(), path});
      } else {
        message.members.push_back(std::move(members[i]));
      }
    }
  }

  void DeclareExtension(Member member, const std::string& full_name, const std::string& path) {
    Declaration* scope = layout_.FindScope(ScopeOf(full_name));
    if (scope == nullptr) scope = &layout_.file();
    member.name = scope->names.Claim(std::string(ShortName(full_name)));
    ReportMove(full_name, {.name = member.name, .parent = scope}, path);
    scope->extensions.push_back(std::move(member));
  }

  void SetType(const Field& field, Member& member, const Use& use) {
    const Type& type = schema_.Resolve(*field.type);
    const std::string& held_doc = field.doc.empty() ? type.doc : field.doc;
    const bool is_many = member.oneof.empty() && (type.Is<ListType>() || type.Is<MapType>());
    if (is_many) {
      LoseTypeProperties(type, held_doc, At(use.path));
      SetRepeated(type, member, use);
      if (field.nullable) {
        losses_->Add("nullable", use.path,
                     "Protobuf cannot tell a null list or map from an empty one");
      }
    } else {
      member.type = Single(field, held_doc, use);
      member.presence = PresenceOf(field, member.type, use.path);
    }
    member.is_group = is_own_ && field.source_type.contains("group ") &&
                      member.type.declared != nullptr && member.type.is_message;
  }

  Presence PresenceOf(const Field& field, const TypeReference& type, const std::string& path) {
    if (field.nullable) return Presence::kExplicit;
    if (is_own_ && field.source_type.starts_with("required ")) return Presence::kRequired;
    if (!type.is_message) return Presence::kImplicit;
    losses_->Add("nullable", path, "proto3 cannot require a message; written as optional");
    return Presence::kExplicit;
  }

  void SetRepeated(const Type& type, Member& member, const Use& use) {
    member.presence = Presence::kRepeated;
    const auto* map = type.As<MapType>();
    if (map == nullptr) {
      member.type = Element(type.As<ListType>()->element, ElementPath(use.path), use);
    } else if (IsMapKey(*map->key.type)) {
      member.map_key = Element(map->key, KeyPath(use.path), use).name;
      member.type = Element(map->value, ValuePath(use.path), use);
    } else {
      losses_->Add("type", use.path,
                   Format("a Protobuf map cannot have {} keys; written as a list of entries",
                          TypeName(*map->key.type)));
      member.type = StandIn(type, Role::kEntry, {use.path, use.hint + "_pair", use.user},
                            [map] { return Entry(*map); });
    }
  }

  TypeReference Element(const Field& field, const std::string& path, const Use& holder) {
    LoseElementProperties(field, At(path));
    return Single(field, "", {path, holder.hint, holder.user});
  }

  // The type of one value, in a place that takes no list or map.
  TypeReference Single(const Field& field, const std::string& held_doc, const Use& use) {
    const Type& type = schema_.Resolve(*field.type);
    if (HasDeclaration(type)) return Declared(type, Role::kItself, use);
    if (type.Is<ListType>() || type.Is<MapType>()) {
      losses_->Add("type", use.path,
                   Format("Protobuf cannot nest a {} here; written as a message that holds it",
                          TypeName(type)));
      return StandIn(type, Role::kWrapper, use, [&] { return Wrapper(field.type); });
    }
    LoseTypeProperties(type, held_doc, At(use.path));
    if (const auto* choice = type.As<UnionType>()) {
      losses_->Add("type", use.path, "Protobuf has no union; written as a message with a oneof");
      return StandIn(type, Role::kChoice, use, [choice] { return Choice(*choice); });
    }
    if (is_own_ && type.carrier && HasDeclaration(*type.carrier)) {
      losses_->Add("type", use.path,
                   Format("protoc does not come with {}; written as a copy", type.carrier->name));
      return Declared(*type.carrier, Role::kItself, use);
    }
    const std::string name = ScalarName(type, is_own_ ? std::string_view(field.source_type) : "");
    if (const TypePtr written = MeaningOf(name);
        DetailedTypeName(*written) != DetailedTypeName(type)) {
      losses_->Replaced(use.path, type, *written);
    }
    return Scalars().contains(name) ? TypeReference{name} : Imported(name, /*is_message=*/true);
  }

  TypeReference StandIn(const Type& original, Role role, const Use& use, const auto& make) {
    const Type*& message = stand_in_for_[{&original, role}];
    if (message == nullptr) message = &stand_ins_.emplace_back(make());
    return Declared(*message, role, use);
  }

  TypeReference Declared(const Type& type, Role role, const Use& use) {
    // One of Protobuf's own files may be the source, and define the type.
    const WellKnown* known = is_own_ ? FindWellKnown(type.name) : nullptr;
    if (known != nullptr && !known->file.empty() && layout_.file().name != "google.protobuf") {
      return Imported(type.name, type.Is<StructType>());
    }
    constexpr size_t kLongestHint = 60;  // stand-ins inside stand-ins lengthen it
    Placed& placed =
        layout_.Place(type, std::string_view(use.hint).substr(0, kLongestHint), use.user);
    Reach(placed, use.path, role);
    return {.declared = &placed.declaration, .is_message = type.Is<StructType>()};
  }

  TypeReference Imported(const std::string& name, bool is_message) {
    imports_.insert(FindWellKnown(name)->file);
    return {.name = name, .is_message = is_message};
  }

  const Schema& schema_;
  bool is_own_;  // whether the schema was read from Protobuf, and so keeps its encoding
  Layout layout_;
  DefinitionLosses losses_{"Protobuf"};
  std::deque<Job> jobs_;
  std::deque<Type> stand_ins_;
  std::map<std::pair<const Type*, Role>, const Type*> stand_in_for_;
  std::vector<Extension> extensions_;
  std::set<std::string_view> imports_;
};

}  // namespace

Result<Conversion> Write(const Schema& schema, const WriteOptions& /*options*/) {
  return Writer(schema).Write();
}

}  // namespace weir::protobuf
