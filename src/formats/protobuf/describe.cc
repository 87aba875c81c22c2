#include "formats/protobuf/describe.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <array>
#include <charconv>
#include <cmath>

#include "base/text.h"
#include "formats/protobuf/syntax.h"

namespace weir::protobuf {
namespace {

namespace pb = google::protobuf;
using PbField = pb::FieldDescriptor;

// Leaves out what is empty or false.
void Put(Json& object, std::string_view key, Json value) {
  const bool is_empty = value.text().empty() && value.items().empty() && value.members().empty();
  if (!is_empty && value.AsBool() != false) object.Add(std::string(key), std::move(value));
}

// Escapes let a string literal hold any bytes.
std::string Text(std::string_view bytes) {
  return IsUtf8(bytes) ? std::string(bytes) : Quote(bytes);
}

Json Real(auto value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  std::array<char, 32> digits{};
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
  return Json::Number({digits.data(), end});
}

std::string OptionValue(const pb::UninterpretedOption& option) {
  if (option.has_identifier_value()) return option.identifier_value();
  if (option.has_positive_int_value()) return std::to_string(option.positive_int_value());
  if (option.has_negative_int_value()) return std::to_string(option.negative_int_value());
  if (option.has_double_value()) return Real(option.double_value()).text();
  if (option.has_string_value()) return Quote(option.string_value());
  return "{ " + Text(option.aggregate_value()) + " }";  // its tokens, a space between each two
}

Json Options(const pb::RepeatedPtrField<pb::UninterpretedOption>& options) {
  Json list = Json::Array();
  for (const pb::UninterpretedOption& option : options) {
    std::vector<std::string> name;
    for (const auto& part : option.name()) {
      name.push_back(part.is_extension() ? "(" + part.name_part() + ")" : part.name_part());
    }
    list.Push(Json::Object({{"name", Join(name, ".")}, {"value", OptionValue(option)}}));
  }
  return list;
}

// Adds what every declaration has: options, a doc and a line.
Json Finish(Json json, const auto& descriptor, const auto& parsed) {
  Put(json, "options", Options(parsed.options().uninterpreted_option()));
  if (pb::SourceLocation place; descriptor.GetSourceLocation(&place)) {
    Put(json, "doc",
        CleanDoc(DocOfComment(place.leading_comments) + "\n" +
                 DocOfComment(place.trailing_comments)));
    json.set_line(place.start_line + 1);
  }
  return json;
}

// `beyond` is 1 where libprotobuf's ranges end after their last number.
Json Ranges(const auto& ranges, int64_t beyond) {
  Json list = Json::Array();
  for (const auto& range : ranges) list.Push(Json::Array({range.start(), range.end() - beyond}));
  return list;
}

void AddReserved(const auto& parsed, int64_t beyond, Json& json) {
  Put(json, "reserved", Ranges(parsed.reserved_range(), beyond));
  Json names = Json::Array();
  for (const std::string& name : parsed.reserved_name()) names.Push(Text(name));
  Put(json, "reserved_names", std::move(names));
}

Json DefaultOf(const PbField& field) {
  switch (field.cpp_type()) {
    case PbField::CPPTYPE_INT32:
      return field.default_value_int32();
    case PbField::CPPTYPE_INT64:
      return field.default_value_int64();
    case PbField::CPPTYPE_UINT32:
      return field.default_value_uint32();
    case PbField::CPPTYPE_UINT64:
      return field.default_value_uint64();
    case PbField::CPPTYPE_FLOAT:
      return Real(field.default_value_float());
    case PbField::CPPTYPE_DOUBLE:
      return Real(field.default_value_double());
    case PbField::CPPTYPE_BOOL:
      return field.default_value_bool();
    case PbField::CPPTYPE_ENUM:
      return field.default_value_enum()->name();
    default:
      return field.type() == PbField::TYPE_BYTES ? ToHex(field.default_value_string())
                                                 : Text(field.default_value_string());
  }
}

Json WithType(Json json, const PbField& field) {
  json.Add("type", field.is_map() ? "map" : field.type_name());
  if (field.is_map()) {
    json.Add("key", WithType(Json::Object(), *field.message_type()->map_key()));
    json.Add("value", WithType(Json::Object(), *field.message_type()->map_value()));
  } else if (field.message_type() != nullptr) {
    json.Add("type_name", field.message_type()->full_name());
  } else if (field.enum_type() != nullptr) {
    json.Add("type_name", field.enum_type()->full_name());
  }
  return json;
}

std::string_view PresenceOf(const PbField& field) {
  if (field.is_repeated()) return "repeated";
  if (field.is_required()) return "required";
  return field.has_presence() ? "explicit" : "implicit";
}

Json DescribeEnum(const pb::EnumDescriptor& type, const pb::EnumDescriptorProto& parsed) {
  Json json = Json::Object({{"kind", "enum"}, {"name", type.full_name()}});
  Put(json, "closed", type.is_closed());
  Json values = Json::Array();
  for (int i = 0; i < type.value_count(); ++i) {
    const pb::EnumValueDescriptor& value = *type.value(i);
    values.Push(Finish(Json::Object({{"name", value.name()}, {"number", value.number()}}), value,
                       parsed.value(i)));
  }
  json.Add("values", std::move(values));
  AddReserved(parsed, 0, json);
  return Finish(std::move(json), type, parsed);
}

Json DescribeService(const pb::ServiceDescriptor& service,
                     const pb::ServiceDescriptorProto& parsed) {
  Json methods = Json::Array();
  for (int i = 0; i < service.method_count(); ++i) {
    const pb::MethodDescriptor& method = *service.method(i);
    Json json = Json::Object({{"name", method.name()},
                              {"input", method.input_type()->full_name()},
                              {"output", method.output_type()->full_name()}});
    Put(json, "input_stream", method.client_streaming());
    Put(json, "output_stream", method.server_streaming());
    methods.Push(Finish(std::move(json), method, parsed.method(i)));
  }
  Json json = Json::Object({{"name", service.full_name()}});
  Put(json, "methods", std::move(methods));
  return Finish(std::move(json), service, parsed);
}

Json Imports(const pb::FileDescriptorProto& parsed) {
  std::vector<Json> imports;
  for (const std::string& path : parsed.dependency()) {
    imports.push_back(Json::Object({{"path", Text(path)}}));
  }
  for (const int index : parsed.public_dependency()) imports[index].Add("kind", "public");
  for (const int index : parsed.weak_dependency()) imports[index].Add("kind", "weak");
  for (const std::string& path : parsed.option_dependency()) {
    imports.push_back(Json::Object({{"path", Text(path)}, {"kind", "option"}}));
  }
  return Json::Array(std::move(imports));
}

std::string SyntaxOf(const pb::FileDescriptorProto& parsed) {
  if (parsed.syntax() != "editions") return parsed.syntax().empty() ? "proto2" : parsed.syntax();
  const std::string edition(pb::Edition_Name(parsed.edition()));
  return edition.substr(edition.find('_') + 1);
}

class Describer {
 public:
  Json OfFile(const pb::FileDescriptor& file, const pb::FileDescriptorProto& parsed) && {
    syntax_ = SyntaxOf(parsed);
    for (int i = 0; i < file.message_type_count(); ++i) {
      AddMessage(*file.message_type(i), parsed.message_type(i));
    }
    AddEnumsAndExtensions(file, parsed);
    Json services = Json::Array();
    for (int i = 0; i < file.service_count(); ++i) {
      services.Push(DescribeService(*file.service(i), parsed.service(i)));
    }
    Json json = Json::Object({{"syntax", syntax_}});
    Put(json, "package", file.package());
    Put(json, "imports", Imports(parsed));
    Put(json, "options", Options(parsed.options().uninterpreted_option()));
    Put(json, "types", std::move(types_));
    Put(json, "extensions", std::move(extensions_));
    Put(json, "services", std::move(services));
    return json;
  }

 private:
  void AddMessage(const pb::Descriptor& type, const pb::DescriptorProto& parsed) {
    if (type.options().map_entry()) return;
    Json json = Json::Object({{"kind", "message"}, {"name", type.full_name()}});
    Json fields = Json::Array();
    for (int i = 0; i < type.field_count(); ++i)
      fields.Push(OfField(*type.field(i), parsed.field(i)));
    Put(json, "fields", std::move(fields));
    Json oneofs = Json::Array();
    for (int i = 0; i < type.real_oneof_decl_count(); ++i) {
      const pb::OneofDescriptor& oneof = *type.oneof_decl(i);
      oneofs.Push(Finish(Json::Object({{"name", oneof.name()}}), oneof, parsed.oneof_decl(i)));
    }
    Put(json, "oneofs", std::move(oneofs));
    Put(json, "extension_ranges", Ranges(parsed.extension_range(), 1));
    AddReserved(parsed, 1, json);
    types_.Push(Finish(std::move(json), type, parsed));
    for (int i = 0; i < type.nested_type_count(); ++i) {
      AddMessage(*type.nested_type(i), parsed.nested_type(i));
    }
    AddEnumsAndExtensions(type, parsed);
  }

  void AddEnumsAndExtensions(const auto& scope, const auto& parsed) {
    for (int i = 0; i < scope.enum_type_count(); ++i) {
      types_.Push(DescribeEnum(*scope.enum_type(i), parsed.enum_type(i)));
    }
    for (int i = 0; i < scope.extension_count(); ++i) {
      extensions_.Push(OfField(*scope.extension(i), parsed.extension(i)));
    }
  }

  Json OfField(const PbField& field, const pb::FieldDescriptorProto& parsed) const {
    Json json = Json::Object({{"name", field.is_extension() ? field.full_name() : field.name()},
                              {"number", field.number()}});
    if (field.is_extension()) json.Add("extendee", field.containing_type()->full_name());
    Put(json, "label", LabelOf(field, parsed));
    json.Add("presence", PresenceOf(field));
    json = WithType(std::move(json), field);
    if (const auto* oneof = field.real_containing_oneof()) json.Add("oneof", oneof->name());
    if (field.has_default_value()) json.Add("default", DefaultOf(field));
    if (parsed.has_json_name()) json.Add("json_name", Text(parsed.json_name()));
    return Finish(std::move(json), field, parsed);
  }

  std::string_view LabelOf(const PbField& field, const pb::FieldDescriptorProto& parsed) const {
    if (field.is_map() || field.real_containing_oneof() != nullptr) return "";
    if (field.is_repeated()) return "repeated";
    if (syntax_ == "proto2") return field.is_required() ? "required" : "optional";
    return parsed.proto3_optional() ? "optional" : "";
  }

  std::string syntax_;
  Json types_ = Json::Array();
  Json extensions_ = Json::Array();
};

}  // namespace

Json Describe(const pb::FileDescriptor& file, const pb::FileDescriptorProto& parsed) {
  return Describer().OfFile(file, parsed);
}

}  // namespace weir::protobuf
