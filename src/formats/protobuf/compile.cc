#include <absl/log/globals.h>
#include <google/protobuf/compiler/parser.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <algorithm>
#include <mutex>
#include <span>

#include "base/limits.h"
#include "base/text.h"
#include "formats/common/line_breaks.h"
#include "formats/protobuf/describe.h"
#include "formats/protobuf/tree.h"
#include "formats/protobuf/well_known.h"

namespace weir::protobuf {
namespace {

namespace pb = google::protobuf;

// Keeps the first of a file's errors, with its line.
class FirstError : public pb::io::ErrorCollector, public pb::DescriptorPool::ErrorCollector {
 public:
  void RecordError(int line, int /*column*/, absl::string_view message) override {
    if (!message_.empty()) return;
    if (message.ends_with('.')) message.remove_suffix(1);
    if (message.starts_with("Interpreting non ascii")) {
      message = "only strings and comments may hold characters outside ASCII";
    }
    message_ = Place(line) + (IsUtf8(message) ? std::string(message) : "not valid Protobuf");
    std::ranges::replace(message_, '\n', ' ');
  }

  void RecordError(absl::string_view /*file*/, absl::string_view element, const pb::Message* where,
                   ErrorLocation location, absl::string_view message) override {
    int line = -1;
    int column = 0;
    if (!(location == IMPORT ? lines_.FindImport(where, element, &line, &column)
                             : lines_.Find(where, location, &line, &column))) {
      lines_.Find(where, NAME, &line, &column);
    }
    RecordError(line, column, message);
  }

  std::string PlaceOfImport(const pb::Message& file, std::string_view path) const {
    int line = -1;
    int column = 0;
    lines_.FindImport(&file, path, &line, &column);
    return Place(line);
  }

  pb::compiler::SourceLocationTable& lines() { return lines_; }
  bool failed() const { return !message_.empty(); }
  std::unexpected<Error> Failure() const { return Invalid("{}", message_); }

 private:
  // libprotobuf counts lines from 0.
  static std::string Place(int line) { return line < 0 ? "" : Format("line {}: ", line + 1); }

  pb::compiler::SourceLocationTable lines_;
  std::string message_;
};

std::unexpected<Error> TooManyFields() {
  return Fail(ErrorKind::kLimit, "more fields than the limit of {}", kMaxFields);
}

// The parser itself recurses without bound on groups, and takes most of a kilobyte for each field.
Status CheckSize(std::string_view text) {
  // Options have numbers too, so the exact count is left to CountFields.
  constexpr size_t kMaxNumbers = 5 * kMaxFields;
  pb::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
  FirstError left_to_the_parser;
  pb::io::Tokenizer tokens(&stream, &left_to_the_parser);
  size_t depth = 0;
  size_t numbers = 0;
  bool is_in_enum = false;
  while (tokens.Next()) {
    const std::string& word = tokens.current().text;
    is_in_enum = word == "enum" || (is_in_enum && word != "}");
    const bool is_number =
        tokens.previous().text == "=" && tokens.current().type == pb::io::Tokenizer::TYPE_INTEGER;
    if (is_number && !is_in_enum && ++numbers > kMaxNumbers) return TooManyFields();
    if (word == "}" && depth > 0) --depth;
    if (word == "{" && ++depth > kMaxNesting) {
      return Fail(ErrorKind::kLimit, "line {}: nested beyond the limit of {} levels",
                  tokens.current().line + 1, kMaxNesting);
    }
  }
  return {};
}

Status Parse(std::string_view text, FirstError& errors, pb::FileDescriptorProto& file) {
  WEIR_RETURN_IF_ERROR(CheckSize(text));
  pb::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
  pb::io::Tokenizer tokens(&stream, &errors);
  pb::compiler::Parser parser;
  parser.RecordErrorsTo(&errors);
  parser.RecordSourceLocationsTo(&errors.lines());
  if (!parser.Parse(&tokens, &file) || errors.failed()) return errors.Failure();
  return {};
}

size_t CountFields(const pb::RepeatedPtrField<pb::DescriptorProto>& messages) {
  size_t count = 0;
  for (const pb::DescriptorProto& message : messages) {
    if (!message.options().map_entry()) count += message.field_size();
    count += CountFields(message.nested_type());
  }
  return count;
}

bool IsCustom(const pb::Message& option) {
  const auto& parts = static_cast<const pb::UninterpretedOption&>(option).name();
  return std::ranges::any_of(parts, [](const auto& part) { return part.is_extension(); });
}

// They do not change what the data is, and unchecked they need no file that declares them.
void DropCustomOptions(pb::Message& message) {
  const pb::Reflection& reflection = *message.GetReflection();
  std::vector<const pb::FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const pb::FieldDescriptor* field : fields) {
    if (field->message_type() == nullptr || field->name() == "source_code_info") continue;
    if (!field->is_repeated()) {
      DropCustomOptions(*reflection.MutableMessage(&message, field));
      continue;
    }
    const bool holds_options = field->name() == "uninterpreted_option";
    int kept = 0;
    for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
      pb::Message& item = *reflection.MutableRepeatedMessage(&message, field, i);
      if (!holds_options) DropCustomOptions(item);
      if (!holds_options || !IsCustom(item)) reflection.SwapElements(&message, field, kept++, i);
    }
    while (reflection.FieldSize(message, field) > kept) reflection.RemoveLast(&message, field);
  }
}

// In the pool a file goes by the importer's name for it, since two paths may lead to one file.
class Compiler {
 public:
  Compiler(Importer& importer, std::vector<Finding>& warnings)
      : importer_(importer), warnings_(warnings) {}

  Result<std::vector<Json>> Run(std::string_view text, const std::string& name) && {
    WEIR_RETURN_IF_ERROR(AddFile(text, name, ""));
    return std::move(trees_);
  }

 private:
  struct Missing {
    std::string asker;
    std::string message;

    std::string SeenFrom(const std::string& file) const {
      return file == asker ? message : Format("{}: {}", asker, message);
    }
  };

  Status AddFile(std::string_view text, const std::string& name, const std::string& path) {
    FirstError errors;
    pb::FileDescriptorProto file;
    WEIR_RETURN_IF_ERROR(Parse(WithLineFeeds(text), errors, file));
    fields_ += CountFields(file.message_type());
    if (fields_ > kMaxFields) return TooManyFields();
    const pb::FileDescriptorProto parsed = file;
    file.set_name(name.empty() ? "(schema)" : name);
    file.clear_weak_dependency();
    file.clear_option_dependency();
    DropCustomOptions(file);

    const size_t missing_before = missing_.size();
    open_.push_back(name);
    for (std::string& import : *file.mutable_dependency()) {
      WEIR_ASSIGN_OR_RETURN(import, Import(import, errors.PlaceOfImport(file, import)));
    }
    open_.pop_back();
    const pb::FileDescriptor* built = pool_.BuildFileCollectingErrors(file, &errors);
    if (built == nullptr) return Explain(errors.Failure().error(), name, missing_before);
    AddTree(*built, parsed, path);
    return {};
  }

  // A file that is missing is the likely cause of a name that is not defined.
  Status Explain(const Error& error, const std::string& file, size_t missing_before) const {
    if (missing_.size() == missing_before || !error.message.contains("not defined")) {
      return std::unexpected(error);
    }
    std::string causes;
    for (const Missing& import : std::span(missing_).subspan(missing_before)) {
      causes += import.SeenFrom(file) + "; ";
    }
    return Fail(ErrorKind::kNotFound, "{}{}", causes, error.message);
  }

  // Returns the file's name in the pool. `place` is where the open file asks for it.
  Result<std::string> Import(const std::string& path, const std::string& place) {
    if (path.empty() || !IsUtf8(path) || path.contains('\0')) {
      return Invalid("{}the import is not a path", place);
    }
    if (IsBuiltIn(path) && AddBuiltIn(path)) return path;
    const Result<ImportedFile> file = importer_.ByPath(path, open_.back());
    if (!file) {
      if (file.error().kind == ErrorKind::kNotFound) return StandIn(path, place);
      return std::unexpected(file.error().In(place + "the import " + path));
    }
    if (std::ranges::contains(open_, file->name)) {
      return Invalid("{}the imports go in a circle: {} -> {}", place, Join(open_, " -> "),
                     file->name);
    }
    if (pool_.FindFileByName(file->name) != nullptr) return file->name;
    if (open_.size() > kMaxNesting) {
      return Fail(ErrorKind::kLimit, "{}imports nested beyond the limit of {} levels", place,
                  kMaxNesting);
    }
    Input input(file->bytes, file->name);
    if (!input.Text()) return std::unexpected(input.Text().error().In(file->name));
    WEIR_RETURN_IF_ERROR(In(file->name, AddFile(*input.Text(), file->name, path)));
    return file->name;
  }

  bool AddBuiltIn(const std::string& path) {
    if (pool_.FindFileByName(path) != nullptr) return true;
    if (const auto text = BundledFile(path)) {
      return AddFile(Format("syntax = 'proto3'; {}", *text), path, path).has_value();
    }
    const pb::FileDescriptor* known = pb::DescriptorPool::generated_pool()->FindFileByName(path);
    if (known == nullptr) return false;
    pb::FileDescriptorProto file;
    known->CopyTo(&file);
    for (const std::string& import : file.dependency()) AddBuiltIn(import);
    FirstError errors;
    const pb::FileDescriptor* built = pool_.BuildFileCollectingErrors(file, &errors);
    if (built != nullptr) AddTree(*built, file, path);
    return built != nullptr;
  }

  // An empty file. Many imports only declare options, and the schema is whole without them.
  std::string StandIn(const std::string& path, const std::string& place) {
    missing_.push_back(
        {open_.back(),
         Format("{}{} is imported, but was not found (-I adds a folder)", place, path)});
    warnings_.push_back(
        {"import_not_found", "", missing_.back().SeenFrom(open_.front()) + "; no type needs it"});
    pb::FileDescriptorProto file;
    file.set_name("(missing) " + path);
    FirstError errors;
    pool_.BuildFileCollectingErrors(file, &errors);
    return file.name();
  }

  void AddTree(const pb::FileDescriptor& built, const pb::FileDescriptorProto& parsed,
               const std::string& path) {
    trees_.push_back(Describe(built, parsed));
    if (!path.empty()) trees_.back().Add("path", path);
  }

  Importer& importer_;
  std::vector<Finding>& warnings_;
  pb::DescriptorPool pool_;
  std::vector<std::string> open_;  // each file imports the next
  std::vector<Missing> missing_;
  std::vector<Json> trees_;
  size_t fields_ = 0;
};

}  // namespace

Result<std::vector<Json>> Compile(std::string_view text, const std::string& name,
                                  Importer& importer, std::vector<Finding>& warnings) {
  // Some remarks, such as that a file names no syntax, bypass the error collectors.
  static std::once_flag silenced;
  std::call_once(silenced, [] { absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal); });
  return Compiler(importer, warnings).Run(text, name);
}

}  // namespace weir::protobuf
