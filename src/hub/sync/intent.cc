#include "hub/sync/intent.h"

#include <algorithm>

#include "base/text.h"
#include "hub/stored_imports.h"
#include "hub/sync/columns.h"
#include "hub/sync/merge.h"
#include "hub/sync/statements.h"

namespace weir::hub::sync {
namespace {

using Aim = Intent::Kind;
using enum MergeOptions::Winner;

// Iceberg has no tinyint, no varchar(8) and no tags. Where `proposal` only lacks what its format
// cannot say of `table`, that is no wish to change it.
Result<Schema> WithWhatIcebergCannotSay(const Schema& proposal, const Schema& table) {
  WEIR_ASSIGN_OR_RETURN(const Conversion written, WriteSchema(table, SchemaFormat::kIceberg));
  WEIR_ASSIGN_OR_RETURN(const Document read, ReadSchema(written.text, {SchemaFormat::kIceberg}));
  WEIR_ASSIGN_OR_RETURN(const Rewritten plain, AsColumns(read.schema));
  return MergeColumns(&plain.schema, proposal, table, {.winner = kGit}).schema;
}

class Decider {
 public:
  Decider(const store::Store& store, const Claim& claim, std::optional<Side> prefer)
      : store_(store), claim_(claim), prefer_(prefer) {}

  Result<Intent> ForAbsent() && {
    if (claim_.is_deleted()) return intent_;
    const auto was_synced = [](const Link& link) { return link.is_pending() && link.synced > 0; };
    if ((claim_.has_proposal() && claim_.base > 0) ||
        std::ranges::any_of(claim_.links, was_synced)) {
      if (!GitWins("it has changed in Git, and was dropped in the source")) return intent_;
    }
    intent_.kind = Aim::kCreate;
    intent_.wanted = intent_.live = NoColumns();
    if (claim_.has_proposal()) WEIR_RETURN_IF_ERROR(StartFrom(*claim_.own));
    for (const Link& link : claim_.links) {
      const bool is_first = intent_.wanted.fields().empty();
      WEIR_RETURN_IF_ERROR(is_first ? StartFrom(link.latest) : Follow({link.latest}));
    }
    return intent_;
  }

  Result<Intent> ForPresent(const connectors::SourceObject& live) && {
    WEIR_ASSIGN_OR_RETURN(const Document document, ParseObject(live));
    WEIR_ASSIGN_OR_RETURN(const Rewritten columns, AsColumns(document.schema));
    intent_.wanted = intent_.live = columns.schema;
    intent_.is_iceberg = live.table_format == "ICEBERG";
    if (claim_.is_deleted()) return ForDeleted();
    if (claim_.has_proposal()) WEIR_RETURN_IF_ERROR(Propose(live));
    for (const Link& link : claim_.links) {
      if (link.is_pending() && intent_.kind != Aim::kConflict) WEIR_RETURN_IF_ERROR(Follow(link));
    }
    if (intent_.kind == Aim::kKeep && !HaveSameColumns(intent_.live, intent_.wanted)) {
      intent_.kind = Aim::kAlter;
    }
    return intent_;
  }

 private:
  // It is a conflict unless a side is preferred.
  bool GitWins(std::string conflict) {
    if (!prefer_) intent_.kind = Aim::kConflict;
    intent_.detail = std::move(conflict);
    if (prefer_) intent_.detail += prefer_ == Side::kGit ? "; Git wins" : "; the source wins";
    return prefer_ == Side::kGit;
  }

  Result<Schema> ColumnsOf(const store::Version& version, bool warns) {
    WEIR_ASSIGN_OR_RETURN(const Document document, ReadStored(store_, version));
    WEIR_ASSIGN_OR_RETURN(Rewritten columns, In(version.Label(), AsColumns(document.schema)));
    if (!warns) return columns.schema;
    for (const Finding& loss : columns.losses) {
      intent_.warnings.push_back(Format("{}: {}", loss.path, loss.detail));
    }
    return columns.schema;
  }

  void Take(Merged merged) {
    intent_.wanted = std::move(merged.schema);
    std::ranges::move(merged.not_applied, std::back_inserter(intent_.warnings));
  }

  Status StartFrom(const store::Version& version) {
    WEIR_ASSIGN_OR_RETURN(const Schema git, ColumnsOf(version, /*warns=*/true));
    Take(MergeColumns(nullptr, git, NoColumns(), {}));
    intent_.wanted.root.doc = version.metadata["description"].text();
    const Json& format = version.metadata["sourceInfo"]["tableFormat"];
    intent_.is_iceberg =
        format.is_string() ? format.text() == "ICEBERG" : version.format == "iceberg";
    return {};
  }

  Result<Intent> ForDeleted() {
    if (claim_.base == 0) return intent_;
    WEIR_ASSIGN_OR_RETURN(const store::Version last, store_.Read(claim_.own->subject, claim_.base));
    WEIR_ASSIGN_OR_RETURN(const Schema base, ColumnsOf(last, /*warns=*/false));
    const bool is_back = !last.subject.settings[kDiscoveryKey]["droppedAt"].is_null();
    if ((!is_back && HaveSameColumns(base, intent_.live)) ||
        GitWins("it is deleted in Git, and has changed in the source")) {
      intent_.kind = Aim::kDrop;
    }
    return intent_;
  }

  Status Propose(const connectors::SourceObject& live) {
    const store::Version& proposal = *claim_.own;
    WEIR_ASSIGN_OR_RETURN(Schema git, ColumnsOf(proposal, /*warns=*/true));
    std::optional<Schema> base;
    MergeOptions options;
    if (claim_.base > 0) {
      WEIR_ASSIGN_OR_RETURN(const store::Version last, store_.Read(proposal.subject, claim_.base));
      WEIR_ASSIGN_OR_RETURN(base, ColumnsOf(last, /*warns=*/false));
      options.git_shares_ids = last.format == proposal.format;
      options.live_shares_ids = last.format == FormatName(live.format) &&
                                last.metadata["sourceInfo"]["tableId"].text() == live.id;
    }
    if (proposal.format == "iceberg" && live.format == SchemaFormat::kSpark) {
      WEIR_ASSIGN_OR_RETURN(git, WithWhatIcebergCannotSay(git, base.value_or(intent_.live)));
    }
    const auto merge = [&](MergeOptions::Winner winner) {
      options.winner = winner;
      return MergeColumns(base ? &*base : nullptr, git, intent_.live, options);
    };
    Merged merged = merge(base ? kSource : kGitWholly);
    WEIR_ASSIGN_OR_RETURN(const Script script,
                          AlterScript({"t"}, intent_.live, merged.schema, false));
    // A table that is part of the way to the proposal, or all of it and further, is no conflict.
    const bool has_diverged = !base || !merged.source_changes.empty();
    if (merged.conflicts.empty() && (!has_diverged || script.statements.empty())) {
      Take(std::move(merged));
      return {};
    }
    const std::string cause =
        base ? Format("v{} was added in Git, and the source has changed too: {}", proposal.number,
                      FirstOf(merged.conflicts.empty() ? merged.source_changes : merged.conflicts))
             : Format("v{} was added in Git, and the source has another table of that name",
                      proposal.number);
    if (GitWins(cause)) Take(merge(kGitWholly));
    return {};
  }

  Status Follow(const Link& link) {
    WEIR_ASSIGN_OR_RETURN(const Schema git, ColumnsOf(link.latest, /*warns=*/true));
    std::optional<Schema> base;
    if (link.synced > 0) {
      WEIR_ASSIGN_OR_RETURN(const store::Version last,
                            store_.Read(link.latest.subject, link.synced));
      WEIR_ASSIGN_OR_RETURN(base, ColumnsOf(last, /*warns=*/false));
    }
    Merged merged = MergeColumns(base ? &*base : nullptr, git, intent_.wanted,
                                 {.winner = prefer_ == Side::kGit ? kGit : kSource,
                                  .git_shares_ids = true,
                                  .is_link = true});
    if (!merged.conflicts.empty()) {
      GitWins(Format("it follows {}, but {}", link.latest.Label(), FirstOf(merged.conflicts)));
    }
    Take(std::move(merged));
    return {};
  }

  static std::string FirstOf(const std::vector<std::string>& lines) {
    if (lines.size() == 1) return lines.front();
    return Format("{}, and {} more", lines.front(), lines.size() - 1);
  }

  const store::Store& store_;
  const Claim& claim_;
  std::optional<Side> prefer_;
  Intent intent_;
};

}  // namespace

Result<Intent> Decide(const store::Store& store, const Claim& claim,
                      const connectors::SourceObject* live, std::optional<Side> prefer) {
  Decider decider(store, claim, prefer);
  return live != nullptr ? std::move(decider).ForPresent(*live) : std::move(decider).ForAbsent();
}

}  // namespace weir::hub::sync
