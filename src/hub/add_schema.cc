#include "hub/add_schema.h"

#include <algorithm>
#include <map>

#include "base/limits.h"
#include "hub/file_imports.h"
#include "io/file_bytes.h"
#include "store/layout.h"

namespace weir::hub {
namespace {

using Action = Registration::Action;

bool IsProtocolOrIdl(const Document& avro) {
  if (avro.text.empty()) return false;  // a container file
  const Result<Json> tree = ParseJson(avro.text, {.allow_comments = true});
  return !tree || (tree->Find("protocol") != nullptr && tree->Find("type") == nullptr);
}

bool IsUnityContext(const store::Store& store, const std::string& context) {
  if (context == store::kUnityCatalog) return true;
  if (context == store::kDefaultContext) return false;
  const Result<Config> config = store.ReadConfig();
  return config && std::ranges::any_of(config->deployment.sources, [&](const Source& source) {
           return source.type().platform == store::kUnityCatalog && source.context() == context;
         });
}

// A table that `weir sync` is to create.
Result<store::Subject> NewUnityTable(const store::Writer& writer, const std::string& platform,
                                     const std::string& context, const std::string& name) {
  if (!store::HoldsTables(platform)) {
    return Invalid(
        "a table of Unity Catalog takes a Spark or Iceberg schema; make one with 'weir "
        "convert', or name the table in a subject's deploymentTargets.unityTables");
  }
  if (store::TableNameParts(name).size() != 3) {
    return Invalid("'{}': a table of Unity Catalog is named catalog.schema.table", name);
  }
  return writer.NewSubject(std::string(store::kUnityCatalog), context, name);
}

// Notes what each file takes from others.
class RecordedImports : public Importer {
 public:
  using Taken = std::map<std::string, std::string>;  // the file, by the name that it was asked for

  explicit RecordedImports(FileImports files) : files_(std::move(files)) {}

  Result<Document> Read(const std::string& file, std::optional<SchemaFormat> format) {
    reading_ = file;
    if (!bytes_.contains(file)) {
      WEIR_ASSIGN_OR_RETURN(const FileBytes saved, FileBytes::Open(file));
      return In(file, ReadSchema(saved.view(), {format, file, "", this}));
    }
    return In(file, ReadSchema(bytes_.at(file), {format, file, "", this}));
  }

  Result<ImportedFile> ByPath(std::string_view path, std::string_view from) override {
    return Note(std::string(from), path, files_.ByPath(path, from));
  }
  // Who asks is not known, so the file being read also lists what its imports ask for.
  Result<ImportedFile> ById(std::string_view id) override {
    return Note(reading_, id, files_.ById(id));
  }

  Taken TakenBy(const std::string& file) { return taken_[file]; }
  const store::Version* Stored(const std::string& file) const { return files_.Stored(file); }

 private:
  Result<ImportedFile> Note(const std::string& asker, std::string_view name,
                            Result<ImportedFile> file) {
    if (file) {
      taken_[asker].emplace(name, file->name);
      bytes_.emplace(file->name, file->bytes);
    }
    return file;
  }

  FileImports files_;
  std::string reading_;
  std::map<std::string, Taken> taken_;
  std::map<std::string, std::string> bytes_;
};

// Finds in the store, or else adds to it, each file that a schema refers to.
class Dependencies {
 public:
  Dependencies(store::Writer& writer, RecordedImports& imports, SchemaFormat format,
               std::string context)
      : writer_(writer), imports_(imports), format_(format), context_(std::move(context)) {}

  // `file` has been read.
  Result<std::vector<store::Dependency>> Of(const std::string& file) {
    if (open_.size() > kMaxNesting) {
      return Fail(ErrorKind::kLimit, "{}: references nested beyond the limit of {} levels", file,
                  kMaxNesting);
    }
    std::vector<store::Dependency> dependencies;
    open_.push_back(file);
    for (const auto& [name, target] : imports_.TakenBy(file)) {
      if (std::ranges::contains(open_, target)) {
        return Fail(
            ErrorKind::kUnsupported,
            "{}: its reference to {} closes a circle of files, and a stored schema refers only to "
            "earlier ones; join them with 'weir convert', and add that",
            file, name);
      }
      if (!held_.contains(target)) {
        WEIR_ASSIGN_OR_RETURN(store::Reference holder, Hold(name, target));
        held_.emplace(target, std::move(holder));
      }
      dependencies.push_back({name, held_.at(target)});
    }
    open_.pop_back();
    return dependencies;
  }

  const std::vector<store::Version>& added() const { return added_; }
  // If Of failed because a subject's mode forbids one of the files.
  const std::optional<Registration>& refusal() const { return refusal_; }

 private:
  static store::Reference Pin(const store::Version& version) {
    return {version.subject.context, version.subject.name, version.number};
  }

  Result<store::Reference> Hold(const std::string& name, const std::string& file) {
    if (const store::Version* stored = imports_.Stored(file)) return Pin(*stored);
    Candidate candidate;
    WEIR_ASSIGN_OR_RETURN(candidate.document, imports_.Read(file, format_));
    WEIR_ASSIGN_OR_RETURN(candidate.dependencies, Of(file));
    WEIR_ASSIGN_OR_RETURN(const auto holder,
                          writer_.store().FirstHolder(ContentOf(candidate), context_));
    if (holder && holder->context == context_) {
      WEIR_ASSIGN_OR_RETURN(const store::Version held, writer_.store().Resolve(*holder));
      if (!held.subject.Has(store::kDeletedVersions, held.number)) return *holder;
    }

    WEIR_ASSIGN_OR_RETURN(store::Reference wanted,
                          In(file, store::ParseSubjectName(SubjectOfImport(name))));
    wanted.context = context_;
    WEIR_ASSIGN_OR_RETURN(store::Subject subject,
                          ChooseSubject(writer_, wanted, std::string(store::kKafka)));
    WEIR_ASSIGN_OR_RETURN(Registration staged, In(file, StageVersion(writer_, std::move(subject),
                                                                     std::move(candidate))));
    if (staged.action == Action::kRefused) {
      refusal_ = std::move(staged);
      return Fail(ErrorKind::kConflict, "{}: refused", file);
    }
    if (staged.action == Action::kAdded) added_.push_back(*staged.version);
    return Pin(*staged.version);
  }

  store::Writer& writer_;
  RecordedImports& imports_;
  SchemaFormat format_;
  std::string context_;
  std::vector<std::string> open_;
  std::map<std::string, store::Reference> held_;
  std::vector<store::Version> added_;
  std::optional<Registration> refusal_;
};

}  // namespace

Result<std::string> PlatformOf(const Document& document) {
  switch (document.format) {
    case SchemaFormat::kAvro:
      if (IsProtocolOrIdl(document)) break;
      [[fallthrough]];
    case SchemaFormat::kProtobuf:
    case SchemaFormat::kJsonSchema:
      return std::string(store::kKafka);
    case SchemaFormat::kIceberg:
      return "iceberg";
    case SchemaFormat::kSpark:
      return "delta";
    case SchemaFormat::kOdcs:
      return Invalid("this is a contract, not a schema; commit it under contracts/");
    default:
      break;
  }
  return Fail(ErrorKind::kUnsupported,
              "a subject holds one Avro, Protobuf, JSON, Iceberg or Spark schema; make one of this "
              "with 'weir convert', and add that");
}

Result<store::Subject> ChooseSubject(const store::Writer& writer, const store::Reference& name,
                                     const std::string& platform) {
  WEIR_ASSIGN_OR_RETURN(const auto existing, writer.store().Candidates(name));
  const std::string context = name.context.value_or(std::string(store::HomeContext(platform)));
  if (existing.empty() && IsUnityContext(writer.store(), context)) {
    return NewUnityTable(writer, platform, context, name.subject);
  }
  if (existing.empty()) return writer.NewSubject(platform, context, name.subject);
  if (existing.size() == 1) return existing.front();
  const auto home = std::ranges::find(existing, context, &store::Subject::context);
  if (home == existing.end()) return store::Ambiguous(existing);
  return *home;
}

Result<Registration> AddSchema(const AddRequest& request) {
  WEIR_ASSIGN_OR_RETURN(const store::Reference name, store::ParseSubjectName(request.subject));
  WEIR_ASSIGN_OR_RETURN(store::Writer writer, store::Writer::Begin(request.store, request.branch));
  WEIR_ASSIGN_OR_RETURN(const auto namesakes, writer.store().Candidates(name));
  ImportPlaces places{request.import_folders,
                      [&]() -> Result<store::Store> { return writer.store(); }};
  places.context =
      name.context.value_or(namesakes.size() == 1 ? namesakes[0].context : places.context);
  WEIR_ASSIGN_OR_RETURN(FileImports files, FileImports::For(request.file, std::move(places)));
  RecordedImports imports(std::move(files));

  const std::string file = request.file.string();
  Candidate candidate{.mode = request.mode};
  WEIR_ASSIGN_OR_RETURN(candidate.document, imports.Read(file, request.format));
  WEIR_ASSIGN_OR_RETURN(const std::string platform, In(file, PlatformOf(candidate.document)));
  WEIR_ASSIGN_OR_RETURN(const store::Subject first_choice, ChooseSubject(writer, name, platform));

  Dependencies dependencies(writer, imports, candidate.document.format, first_choice.context);
  const Result<std::vector<store::Dependency>> needed = dependencies.Of(file);
  if (dependencies.refusal()) return *dependencies.refusal();
  if (!needed) return std::unexpected(needed.error());
  candidate.dependencies = *needed;
  // Again, since a dependency may have taken its folder.
  WEIR_ASSIGN_OR_RETURN(store::Subject subject, dependencies.added().empty()
                                                    ? first_choice
                                                    : ChooseSubject(writer, name, platform));
  WEIR_ASSIGN_OR_RETURN(Registration result, RegisterVersion(std::move(writer), std::move(subject),
                                                             std::move(candidate)));
  if (result.action != Action::kRefused) result.added_dependencies = dependencies.added();
  return result;
}

}  // namespace weir::hub
