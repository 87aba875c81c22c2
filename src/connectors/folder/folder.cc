#include "connectors/folder/folder.h"

#include <algorithm>

#include "connectors/common/table_files.h"
#include "connectors/folder/tree.h"

namespace weir::connectors::folder {
namespace {

class FolderScan {
 public:
  FolderScan(Tree tree, std::string label, Scan& scan)
      : tree_(std::move(tree)), label_(std::move(label)), scan_(scan) {}

  Status Run() {
    std::vector<std::string> wanted;
    std::ranges::copy_if(tree_.files(), std::back_inserter(wanted),
                         [&](const std::string& file) { return scan_.Wants(NameOf(file)); });
    scan_.Expect(wanted.size());
    for (const std::string& file : wanted) WEIR_RETURN_IF_ERROR(Report(file));
    return {};
  }

 private:
  Name NameOf(const std::string& file) const { return {Format("{}/{}", label_, file)}; }

  // What a .proto imports is reported before it, wanted or not.
  // NOLINTNEXTLINE(misc-no-recursion): each file is entered once.
  Status Report(const std::string& file) {
    if (!entered_.insert(file).second) return {};
    const Result<std::string> bytes = tree_.Read(file);
    if (bytes && !MayBeSchema(file, *bytes)) return {};
    const size_t requests = tree_.requests();
    const Result<Document> read = bytes.and_then([&](const std::string& saved) {
      return ReadSchema(saved, {.file_name = file, .importer = &tree_});
    });
    if (!read) return scan_.Failed(NameOf(file), {ErrorKind::kInvalid, read.error().message});

    SourceObject object{
        .name = NameOf(file), .format = read->format, .text = read->text, .location = file};
    if (read->format == SchemaFormat::kSql) {
      object.dialect = read->source["dialect"].text();
    } else if (read->format == SchemaFormat::kProtobuf) {
      const auto imports = tree_.ImportsOf(file);
      for (const auto& [path, imported] : imports) {
        WEIR_RETURN_IF_ERROR(Report(imported));
        object.imports.push_back({path, NameOf(imported)});
      }
    } else if (tree_.requests() > requests || read->format == SchemaFormat::kAvro) {
      object.text = ToPrettyJson(read->source);  // with what it took from other files
    }
    return scan_.Found(std::move(object));
  }

  Tree tree_;
  std::string label_;
  Scan& scan_;
  std::set<std::string> entered_;
};

class FolderConnector : public Connector {
 public:
  FolderConnector(std::filesystem::path root, std::string label)
      : root_(std::move(root)), label_(std::move(label)) {}

  // Not its path, which differs from one checkout to the next.
  std::string Origin() const override { return label_ + '/'; }

  Result<std::vector<std::string>> List(const Name& parent) override {
    WEIR_ASSIGN_OR_RETURN(const Tree tree, Tree::Of(root_));
    std::vector<std::string> names;
    if (!parent.empty()) return names;
    for (const std::string& file : tree.files()) names.push_back(Format("{}/{}", label_, file));
    return names;
  }

  Status Discover(Scan& scan) override {
    WEIR_ASSIGN_OR_RETURN(Tree tree, Tree::Of(root_));
    // A volume that is not mounted looks like this, and its schemas are not dropped.
    const auto is_schema = [&](const std::string& file) {
      return MayBeSchema(file, tree.Read(file).value_or(""));
    };
    if (std::ranges::none_of(tree.files(), is_schema)) {
      return Invalid("{}: not a table: it has no _delta_log folder; and it holds no schema files",
                     root_.string());
    }
    return FolderScan(std::move(tree), label_, scan).Run();
  }

 private:
  std::filesystem::path root_;
  std::string label_;
};

}  // namespace

Result<std::unique_ptr<Connector>> Open(const Access& access) {
  if (access.options.is_untrusted) return Invalid("a folder can be named only in Git");
  const std::filesystem::path root =
      (access.options.root / access.Value("path")).lexically_normal();
  std::string label = access.source.empty() ? LastSegment(root.string()) : access.source;
  std::ranges::replace_if(label, [](char c) { return c == '.' || c == '`'; }, '_');
  return std::make_unique<FolderConnector>(root, label.empty() ? "root" : std::move(label));
}

}  // namespace weir::connectors::folder
