#include "formats/protobuf/serialized.h"

#include <absl/log/globals.h>
#include <absl/strings/escaping.h>
#include <google/protobuf/compiler/parser.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "formats/common/line_breaks.h"
#include "formats/protobuf/implied_files.h"
#include "formats/protobuf/well_known.h"

namespace weir::protobuf {
namespace {

namespace pb = google::protobuf;

class Errors : public pb::io::ErrorCollector, public pb::DescriptorPool::ErrorCollector {
 public:
  void RecordError(int /*line*/, int /*column*/, absl::string_view message) override {
    if (first_.empty()) first_ = IsUtf8(message) ? message : "not valid Protobuf";
  }
  void RecordError(absl::string_view /*file*/, absl::string_view element, const pb::Message*,
                   ErrorLocation /*location*/, absl::string_view message) override {
    RecordError(0, 0, Format("{}: {}", element, message));
  }

  std::unexpected<Error> Failure() const { return Invalid("{}", first_); }

 private:
  std::string first_;
};

Result<pb::FileDescriptorProto> Parse(std::string_view saved) {
  const std::string text(WithLineFeeds(saved));
  pb::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
  Errors errors;
  pb::io::Tokenizer tokens(&stream, &errors);
  pb::compiler::Parser parser;
  parser.RecordErrorsTo(&errors);
  pb::FileDescriptorProto file;
  if (!parser.Parse(&tokens, &file)) return errors.Failure();
  return file;
}

std::string DefaultJsonName(std::string_view name) {
  std::string camel;
  for (size_t i = 0; i < name.size(); ++i) {
    if (name[i] == '_') continue;
    camel += i > 0 && name[i - 1] == '_' ? ToUpper(name.substr(i, 1)).front() : name[i];
  }
  return camel;
}

// Some compilers fill them all in, and others only those that the text has.
void DropDefaultJsonNames(pb::RepeatedPtrField<pb::FieldDescriptorProto>& fields) {
  for (pb::FieldDescriptorProto& field : fields) {
    if (field.json_name() == DefaultJsonName(field.name())) field.clear_json_name();
  }
}

void DropDefaultJsonNames(pb::RepeatedPtrField<pb::DescriptorProto>& messages) {
  for (pb::DescriptorProto& message : messages) {
    DropDefaultJsonNames(*message.mutable_field());
    DropDefaultJsonNames(*message.mutable_extension());
    DropDefaultJsonNames(*message.mutable_nested_type());
  }
}

// Unlike the compiler's, it keeps each import's path and interprets custom options. Whether the
// file is valid is the reader's to say, so what is missing is let through.
class Pool {
 public:
  explicit Pool(Importer& importer) : importer_(importer) {
    absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
    pool_.AllowUnknownDependencies();
  }

  Result<const pb::FileDescriptor*> Build(pb::FileDescriptorProto file, const std::string& path,
                                          const std::string& name, size_t depth = 0) {
    if (depth > kMaxNesting) {
      return Fail(ErrorKind::kLimit, "imports nested beyond the limit of {} levels", kMaxNesting);
    }
    for (const std::string& import : file.dependency()) {
      if (asked_.insert(import).second) WEIR_RETURN_IF_ERROR(Import(import, name, depth + 1));
    }
    file.set_name(path);
    file.clear_source_code_info();
    Errors errors;
    const pb::FileDescriptor* built = pool_.BuildFileCollectingErrors(file, &errors);
    if (built == nullptr) return errors.Failure();
    return built;
  }

 private:
  Status Import(const std::string& path, const std::string& from, size_t depth) {
    std::string name = path;
    Result<pb::FileDescriptorProto> file;
    if (const auto* known = pb::DescriptorPool::generated_pool()->FindFileByName(path)) {
      known->CopyTo(&*file);
    } else if (const auto bundled = BundledFile(path)) {
      file = Parse(ImpliedFile(path).value_or(Format("syntax = 'proto3'; {}", *bundled)));
    } else {
      const Result<ImportedFile> found = importer_.ByPath(path, from);
      if (!found && found.error().kind == ErrorKind::kNotFound) return {};
      WEIR_RETURN_IF_ERROR(found);
      name = found->name;
      file = Parse(found->bytes);
    }
    if (!file) return std::unexpected(file.error().In(name));
    WEIR_RETURN_IF_ERROR(In(name, Build(*std::move(file), path, name, depth)));
    return {};
  }

  Importer& importer_;
  pb::DescriptorPool pool_;
  std::set<std::string> asked_;
};

// What Confluent's clients call a file that nothing imports.
constexpr const char* kRootPath = "default";

}  // namespace

bool IsSerialized(std::string_view schema) {
  return !schema.empty() && !schema.starts_with('/') &&
         std::ranges::all_of(schema, [](unsigned char c) {
           return std::isalnum(c) != 0 || c == '+' || c == '/' || c == '=';
         });
}

Result<std::string> FromSerialized(std::string_view base64, const std::string& name,
                                   Importer& importer) {
  Pool pool(importer);
  std::string bytes;
  pb::FileDescriptorProto file;
  if (!absl::Base64Unescape(base64, &bytes) || !file.ParseFromString(bytes)) {
    return Invalid("it is neither a .proto file nor a FileDescriptorProto in base64");
  }
  DropDefaultJsonNames(*file.mutable_message_type());
  DropDefaultJsonNames(*file.mutable_extension());
  WEIR_ASSIGN_OR_RETURN(const auto* built, pool.Build(std::move(file), kRootPath, name));
  return built->DebugString();
}

Result<std::string> ToSerialized(std::string_view text, const std::string& name,
                                 Importer& importer) {
  Pool pool(importer);
  WEIR_ASSIGN_OR_RETURN(pb::FileDescriptorProto parsed, Parse(text));
  WEIR_ASSIGN_OR_RETURN(const auto* built, pool.Build(std::move(parsed), kRootPath, name));
  pb::FileDescriptorProto file;
  built->CopyTo(&file);
  return absl::Base64Escape(file.SerializeAsString());
}

}  // namespace weir::protobuf
