#include "hub/sync/push.h"

#include <algorithm>

#include "base/text.h"
#include "hub/sync/columns.h"
#include "hub/sync/merge.h"

namespace weir::hub::sync {
namespace {

using connectors::SourceObject;

Status CheckTableName(const connectors::Name& table) {
  const auto is_illegal = [](const std::string& part) {
    const auto is_odd = [](unsigned char c) {
      return c <= ' ' || std::string_view("./{\x7f").contains(static_cast<char>(c));
    };
    return part.empty() || std::ranges::any_of(part, is_odd);
  };
  if (table.size() == 3 && std::ranges::none_of(table, is_illegal)) return {};
  return Invalid("a table's name is catalog.schema.table, without a space, '/' or '{{'");
}

}  // namespace

Result<Script> Push::WriteScript() const {
  if (intent_.kind == Intent::Kind::kDrop) return DropScript(table_);
  if (intent_.kind == Intent::Kind::kAlter) {
    return AlterScript(table_, intent_.live, intent_.wanted, intent_.is_iceberg);
  }
  const std::string name = connectors::unity::FullName(table_);
  if (home_.is_databricks && ToLower(name) != name) {
    return Invalid("Databricks keeps names in lower case; add the subject as {}", ToLower(name));
  }
  WEIR_ASSIGN_OR_RETURN(Script script, CreateScript(table_, intent_.wanted,
                                                    intent_.is_iceberg && home_.is_databricks));
  if (!home_.has_schema)
    script.statements.insert(script.statements.begin(), CreateSchemaStatement(table_));
  return script;
}

Result<std::string> Push::ObstacleToUpdate() {
  WEIR_ASSIGN_OR_RETURN(const std::optional<Json> loaded, editor_.LoadDelta(table_));
  if (!loaded) return "this server does not let Weir update the table";
  loaded_ = *loaded;
  // The route changes the catalog's record, and not the Delta log, where these are decided.
  const std::string& mapping = loaded_["properties"]["delta.columnMapping.mode"].text();
  if (script_.renames || (!mapping.empty() && mapping != "none")) {
    return "column mapping is kept in the Delta log, which only an engine writes";
  }
  return "";
}

Result<std::string> Push::Obstacle() {
  if (live_ != nullptr && live_->table_type != "MANAGED" && live_->table_type != "EXTERNAL") {
    return Format("a {} follows its definition, which is where to change it", live_->table_type);
  }
  const bool alters = intent_.kind == Intent::Kind::kAlter;
  if (alters && live_->table_format != "DELTA" && !intent_.is_iceberg) {
    return Format("only Delta and Iceberg tables are altered, and this is {}", live_->table_format);
  }
  if (home_.is_databricks) {
    return editor_.has_warehouse() ? "" : "the source has no 'warehouseId' to run SQL on";
  }
  if (alters) return ObstacleToUpdate();
  const bool needs_root = intent_.kind == Intent::Kind::kCreate && !editor_.has_storage_root();
  return needs_root ? "the source has no 'storageRoot' for new tables" : "";
}

Result<Synced> Push::Plan(bool allows_drop) {
  using enum Synced::Outcome;
  WEIR_RETURN_IF_ERROR(CheckTableName(table_));
  WEIR_ASSIGN_OR_RETURN(home_, editor_.HomeOf(table_));
  WEIR_ASSIGN_OR_RETURN(script_, WriteScript());
  Synced plan{.table = connectors::SubjectOf(table_),
              .outcome = kManual,
              .detail = script_.obstacle,
              .statements = script_.statements};
  if (!plan.detail.empty()) return plan;
  if (!script_.drops.empty() && !allows_drop) {
    plan.outcome = kHeld;
    plan.detail =
        Format("it would drop {}; allow that with --allow-drop", Join(script_.drops, ", "));
    return plan;
  }
  if (!script_.statements.empty()) {
    WEIR_ASSIGN_OR_RETURN(plan.detail, Obstacle());
    if (!plan.detail.empty()) return plan;
  }
  plan.detail = intent_.detail;
  plan.outcome = intent_.kind == Intent::Kind::kDrop     ? kDropped
                 : intent_.kind == Intent::Kind::kCreate ? kCreated
                 : script_.statements.empty()            ? kMatched
                                                         : kAltered;
  if (!home_.is_databricks && (plan.outcome == kCreated || plan.outcome == kAltered)) {
    script_.warnings.emplace_back("the server changes only its own record, and not the Delta log");
  }
  return plan;
}

Status Push::Write() {
  if (home_.is_databricks) {
    for (size_t i = 0; i < script_.statements.size(); ++i) {
      WEIR_RETURN_IF_ERROR(In(Format("statement {} of {}", i + 1, script_.statements.size()),
                              editor_.Run(script_.statements[i])));
    }
    return {};
  }
  if (intent_.kind == Intent::Kind::kDrop) return editor_.DropTable(table_);
  if (intent_.kind == Intent::Kind::kAlter)
    return editor_.SetColumns(table_, loaded_, intent_.wanted);
  if (!home_.has_schema) WEIR_RETURN_IF_ERROR(editor_.CreateSchemaOf(table_));
  return editor_.CreateTable(table_, intent_.wanted);
}

// Git is about to take the table for the proposal's outcome. Tags are left out, as a source may be
// set not to read them.
Status Push::Verify(const std::optional<SourceObject>& after) const {
  const auto unlike = [] {
    return Fail(ErrorKind::kConflict,
                "the service took the change, but the table is not as planned");
  };
  if (after.has_value() == (intent_.kind == Intent::Kind::kDrop)) return unlike();
  if (!after) return {};
  WEIR_ASSIGN_OR_RETURN(const Document document, ParseObject(*after));
  WEIR_ASSIGN_OR_RETURN(const Rewritten now, AsColumns(document.schema));
  const Merged rest =
      MergeColumns(nullptr, intent_.wanted, now.schema, {MergeOptions::Winner::kGitWholly});
  WEIR_ASSIGN_OR_RETURN(const Script left,
                        AlterScript(table_, now.schema, rest.schema, intent_.is_iceberg));
  if (left.statements.size() > left.tag_statements) return unlike();
  return {};
}

Result<std::optional<SourceObject>> Push::Apply(const Reader& read) {
  // The scan may be minutes old, and SQL has no way to say what it expects to find.
  WEIR_ASSIGN_OR_RETURN(const std::optional<SourceObject> before, read());
  const bool is_as_planned =
      before ? live_ != nullptr && before->text == live_->text && before->id == live_->id
             : live_ == nullptr;
  if (!is_as_planned) return Fail(ErrorKind::kConflict, "it changed during the sync; sync again");
  WEIR_RETURN_IF_ERROR(Write());
  WEIR_ASSIGN_OR_RETURN(std::optional<SourceObject> after,
                        In("reading it after the change", read()));
  WEIR_RETURN_IF_ERROR(Verify(after));
  return after;
}

}  // namespace weir::hub::sync
