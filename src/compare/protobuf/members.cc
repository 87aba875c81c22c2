#include <algorithm>
#include <set>

#include "base/text.h"
#include "compare/protobuf/examiner.h"
#include "compare/protobuf/scalars.h"
#include "schema/parts.h"
#include "schema/spelling.h"

namespace weir::protobuf {
namespace {

enum class Kind { kScalar, kMessage, kMap };

Kind KindOf(const Json& value) {
  const std::string& type = value["type"].text();
  if (type == "map") return Kind::kMap;
  return type == "message" || type == "group" ? Kind::kMessage : Kind::kScalar;
}

std::string TypeText(const Json& value) {
  const std::string& name = value["type_name"].text();
  return value["type"].text() + (name.empty() ? "" : " " + name);
}

bool IsRequired(const Json& field) { return field["presence"].text() == "required"; }
bool IsRepeated(const Json& field) { return field["presence"].text() == "repeated"; }
// A registry goes by the label, which an edition's required field lacks.
bool SaysRequired(const Json& field) { return field["label"].text() == "required"; }

// The members of each oneof.
std::map<std::string_view, std::vector<const Json*>> OneofsOf(const Declared& message) {
  std::map<std::string_view, std::vector<const Json*>> oneofs;
  for (const Json* field : message.members) {
    if (const Json* oneof = field->Find("oneof")) oneofs[oneof->text()].push_back(field);
  }
  return oneofs;
}

}  // namespace

void Examiner::CompareEnums() {
  const Declared& reader = *step_->reader;
  std::vector<std::string> lost;
  for (const Json* written : step_->writer->members) {
    const std::string& name = (*written)["name"].text();
    if (const Json* read = reader.Named(*written); read && NumberOf(*read) != NumberOf(*written)) {
      Flag("enum_const_renumbered", step_->path,
           Format("{} is {} in {}, and {} in {}", name, NumberOf(*written), writer_side_,
                  NumberOf(*read), reader_side_));
    } else if (reader.is_closed && reader.Numbered(*written) == nullptr) {
      lost.push_back(name);
    }
  }
  if (lost.empty()) return;
  Flag("enum_const_removed", step_->path,
       Format("{}'s closed enum {} drops {}'s {}", reader_side_, reader.local_name, writer_side_,
              ListNames(lost)));
}

void Examiner::CompareMessages() {
  const Declared& writer = *step_->writer;
  const Declared& reader = *step_->reader;
  for (const Json* written : writer.members) {
    const int64_t number = NumberOf(*written);
    if (const Json* read = reader.Named(*written); read && NumberOf(*read) != number) {
      Flag("field_number_changed", PathOf(written, read),
           Format("{} writes it as number {}, and {} reads number {}", writer_side_, number,
                  reader_side_, NumberOf(*read)));
    }
    if (const Json* read = reader.Numbered(*written)) {
      in_extension_ = IsExtension(*written) || IsExtension(*read);
      CompareFields(*written, *read, PathOf(written, read));
      in_extension_ = false;
    } else if (SaysRequired(*written)) {
      Refuse("required_field_removed", PathOf(written, nullptr),
             Format("{} lacks {}'s required field {}", reader_side_, writer_side_, number));
    }
  }
  for (const Json* read : reader.members) {
    if (!IsRequired(*read) || writer.Numbered(*read) != nullptr) continue;
    (this->*(SaysRequired(*read) ? &Examiner::Refuse : &Examiner::Flag))(
        "required_field_added", PathOf(nullptr, read),
        Format("{} requires field {}, which {} lacks", reader_side_, NumberOf(*read),
               writer_side_));
  }
  CompareOneofs();
}

void Examiner::CompareOneofs() {
  const auto read_oneofs = OneofsOf(*step_->reader);
  for (const auto& [oneof, members] : read_oneofs) {
    size_t plain_fields = 0;
    std::set<std::string_view> origins;
    std::vector<std::string> names;
    std::string path;
    for (const Json* read : members) {
      const Json* written = step_->writer->Numbered(*read);
      if (written == nullptr) continue;
      const std::string& origin = (*written)["oneof"].text();
      if (!origin.empty() && !origins.insert(origin).second) continue;
      if (origin.empty() || plain_fields == 0) path = PathOf(written, read);
      plain_fields += origin.empty() ? 1 : 0;
      names.push_back((*read)["name"].text());
    }
    if (names.size() < 2) continue;
    Refuse(plain_fields > 1 ? "multiple_fields_moved_to_oneof" : "field_moved_to_existing_oneof",
           path,
           Format("{}'s oneof {} keeps only one of {}, which {} may set together", reader_side_,
                  oneof, ListNames(names), writer_side_));
  }
  const auto is_gone = [this](const Json* field) { return !step_->reader->Numbered(*field); };
  for (const auto& [oneof, members] : OneofsOf(*step_->writer)) {
    if (!read_oneofs.contains(oneof) && std::ranges::all_of(members, is_gone)) continue;
    for (const Json* written : members) {
      if (!is_gone(written)) continue;
      Refuse("oneof_field_removed", PathOf(written, nullptr),
             Format("{} lacks field {} of {}'s oneof {}", reader_side_, NumberOf(*written),
                    writer_side_, oneof));
    }
  }
}

void Examiner::CompareFields(const Json& written, const Json& read, const std::string& path) {
  const bool are_lists = IsRepeated(written) && IsRepeated(read) && KindOf(written) != Kind::kMap &&
                         KindOf(read) != Kind::kMap;
  if (!CompareValues(written, read, are_lists ? ElementPath(path) : path)) return;
  const bool is_scalar = KindOf(read) == Kind::kScalar;
  const Scalar from = {written, writer_.TypeOf(written)};
  const Scalar to = {read, reader_.TypeOf(read)};
  const std::string& written_label = written["label"].text();
  const std::string& read_label = read["label"].text();
  if (is_scalar && !to.is_text() && !written_label.empty() && !read_label.empty() &&
      written_label != read_label && !in_extension_) {
    Refuse("field_numeric_label_changed", path,
           Format("it is {} in {}, and {} in {}", written_label, writer_side_, read_label,
                  reader_side_));
  } else if (IsRepeated(written) && !IsRepeated(read)) {
    Flag("field_repeated_read_as_single", path,
         Format("{} writes a list, and {} reads one value", writer_side_, reader_side_));
  } else if (IsRequired(read) && !IsRequired(written)) {
    Flag("field_made_required", path,
         Format("{} requires it, and {} may leave it out", reader_side_, writer_side_));
  } else if (is_scalar && !IsRequired(written) && !IsRepeated(read) &&
             DefaultValue(from) != DefaultValue(to)) {
    Flag("field_default_changed", path,
         Format("when not set, it is {} to {} and {} to {}", DefaultText(from), writer_side_,
                DefaultText(to), reader_side_));
  }
}

bool Examiner::CompareValues(const Json& written, const Json& read, const std::string& path) {
  const auto cannot_read = [&] {
    return Format("{}'s {} cannot read {}'s {}", reader_side_, TypeText(read), writer_side_,
                  TypeText(written));
  };
  if (KindOf(written) != KindOf(read)) {
    Refuse("field_kind_changed", path, cannot_read());
    return false;
  }
  if (KindOf(read) == Kind::kScalar) {
    if (CompareScalars(written, read, path)) return true;
    Refuse("field_scalar_kind_changed", path, cannot_read());
    return false;
  }
  if (KindOf(read) == Kind::kMap) {
    CompareValues(written["key"], read["key"], KeyPath(path));
    CompareValues(written["value"], read["value"], ValuePath(path));
    return true;
  }
  const Declared& from = *writer_.TypeOf(written);
  const Declared& to = *reader_.TypeOf(read);
  if (from.name != to.name && from.local_name != to.local_name) {
    Refuse(
        "field_named_type_changed", path,
        Format("it holds {} in {}, and {} in {}", from.name, writer_side_, to.name, reader_side_));
    return true;
  }
  if (written["type"] != read["type"]) Flag("field_encoding_changed", path, cannot_read());
  if (in_extension_ && registry_looks_) {
    extension_uses_.push_back({{&from, &to}, path, step_});
  } else {
    uses_[{&from, &to}].push_back({{&from, &to}, path, step_});
    walk_.Add(from, to, path, step_);
  }
  return true;
}

bool Examiner::CompareScalars(const Json& written, const Json& read, const std::string& path) {
  const Scalar from = {written, writer_.TypeOf(written)};
  const Scalar to = {read, reader_.TypeOf(read)};
  if (!AreEncodedAlike(from, to)) return false;
  if (from.constants != nullptr && to.constants != nullptr) {
    walk_.Add(*from.constants, *to.constants, path, step_);
  } else if (!HoldsAllOf(to, from)) {
    Flag("field_range_narrowed", path,
         Format("{}'s {} holds only some values of {}'s {}", reader_side_, TypeText(read),
                writer_side_, TypeText(written)));
  } else if (from.keyword() == "bytes" && to.keyword() == "string") {
    Flag("field_bytes_read_as_string", path,
         Format("{}'s string reads only those of {}'s bytes that are UTF-8", reader_side_,
                writer_side_));
  }
  return true;
}

std::string Examiner::PathOf(const Json* written, const Json* read) const {
  const bool by_reader =
      written == nullptr || (read != nullptr && trial_.direction == Direction::kBackward);
  return FieldPath(step_->path, ShortName((*(by_reader ? read : written))["name"].text()));
}

}  // namespace weir::protobuf
