#include "connectors/registry/scan.h"

#include <set>

namespace weir::connectors::registry {
namespace {

using net::WithPath;
using net::WithQuery;

constexpr size_t kPageSize = 500;
constexpr size_t kMostRows = 10'000'000;

std::string WithDeleted(const std::string& url) { return WithQuery(url, {{"deleted", "true"}}); }

class Scanner {
 public:
  Scanner(Client& client, const std::function<Status()>& go_on) : client_(client), go_on_(go_on) {}

  // /schemas gives many versions in one answer. What it leaves out is read subject by subject, and
  // so is whatever seems deleted: a listing also skips a row when another is deleted between pages.
  Result<Contents> Run() && {
    WEIR_ASSIGN_OR_RETURN(std::set<SubjectName> unread, In("listing subjects", Subjects()));
    WEIR_RETURN_IF_ERROR(In("listing schemas", ReadInBulk()));
    for (const auto& [key, entry] : contents_.entries) unread.erase(key.subject);
    for (const auto& [key, entry] : contents_.entries) {
      if (entry.deleted) unread.insert(key.subject);
    }
    for (const SubjectName& subject : unread) {
      if (subject.name.starts_with(kOwnSubjects)) continue;
      WEIR_RETURN_IF_ERROR(In("reading " + subject.ToText(), ReadSubject(subject)));
    }
    std::erase_if(contents_.entries, [](const auto& pair) {
      return pair.first.subject.name.starts_with(kOwnSubjects);
    });
    return std::move(contents_);
  }

 private:
  // Says whether the row is new.
  using Taker = std::function<Result<bool>(const Json& row)>;

  // A short page is no sign of the end, since a server may cap it; and one that cannot page gives
  // the same rows at every offset. So the end is a page with nothing new.
  Status ForEachRow(const std::string& url, const Taker& take) {
    size_t limit = kPageSize;
    for (size_t offset = 0; offset < kMostRows;) {
      if (go_on_) WEIR_RETURN_IF_ERROR(go_on_());
      const Result<Json> page = client_.connection().Call(
          "GET",
          WithQuery(url, {{"offset", std::to_string(offset)}, {"limit", std::to_string(limit)}}));
      if (!page && page.error().kind == ErrorKind::kLimit && limit > 1) {
        limit = (limit + 7) / 8;
        continue;
      }
      WEIR_RETURN_IF_ERROR(page.transform([](const Json&) {}));
      if (!page->is_array()) {
        return Fail(ErrorKind::kIo, "the answer is no list; is this the URL of a schema registry?");
      }
      bool has_news = false;
      for (const Json& row : page->items()) {
        WEIR_ASSIGN_OR_RETURN(const bool is_new, take(row));
        has_news |= is_new;
      }
      if (!has_news) return {};
      offset += page->items().size();
    }
    return Fail(ErrorKind::kLimit, "the list goes on beyond the limit of {} rows", kMostRows);
  }

  Result<std::set<SubjectName>> Subjects() {
    std::set<SubjectName> subjects;
    const Status listed =
        ForEachRow(WithDeleted(WithPath(client_.connection().url(), {"subjects"})),
                   [&](const Json& row) -> Result<bool> {
                     if (!row.is_string()) return Invalid("a subject's name is {}", row.KindName());
                     return subjects.insert(SubjectName::Parse(row.text())).second;
                   });
    if (IsNotFound(listed)) {
      return Fail(ErrorKind::kIo, "{}; is this the URL of a schema registry?",
                  listed.error().message);
    }
    WEIR_RETURN_IF_ERROR(listed);
    return subjects;
  }

  // Older servers do not mark a row as deleted, so it is told by its absence from a second list.
  Status ReadInBulk() {
    const std::string url =
        WithQuery(WithPath(client_.connection().url(), {"schemas"}), {{"subjectPrefix", ":*:"}});
    for (const bool deleted : {true, false}) {
      std::set<Key> seen;
      const Status listed =
          ForEachRow(deleted ? WithDeleted(url) : url, [&](const Json& row) -> Result<bool> {
            WEIR_ASSIGN_OR_RETURN(Entry entry, ParseEntry(row));
            entry.deleted = deleted;
            const Key key = entry.key;
            contents_.entries.insert_or_assign(key, std::move(entry));
            return seen.insert(key).second;
          });
      if (listed) continue;
      if (listed.error().kind == ErrorKind::kIo) return listed;
      contents_.entries.clear();  // this server has no such route, or its rows say too little
      break;
    }
    return {};
  }

  Result<std::set<int>> Versions(const std::string& url) {
    std::set<int> versions;
    const Status listed = ForEachRow(url, [&](const Json& row) -> Result<bool> {
      if (const std::optional<int> number = PositiveInt(row))
        return versions.insert(*number).second;
      return Invalid("a version is not a number from 1");
    });
    if (!IsNotFound(listed)) WEIR_RETURN_IF_ERROR(listed);
    return versions;
  }

  Status ReadSubject(const SubjectName& subject) {
    const std::string url =
        WithPath(client_.connection().url(), {"subjects", subject.ToText(), "versions"});
    WEIR_ASSIGN_OR_RETURN(std::set<int> all, Versions(WithDeleted(url)));
    WEIR_ASSIGN_OR_RETURN(const std::set<int> live, Versions(url));
    all.insert(live.begin(), live.end());
    if (all.empty()) contents_.withheld.push_back({subject, 0});
    for (const int version : all) {
      const Key key{subject, version};
      if (!contents_.entries.contains(key)) {
        Result<Entry> entry = client_.Read(key);
        if (IsNotFound(entry) && !live.contains(version)) {
          contents_.withheld.push_back(key);
          continue;
        }
        WEIR_ASSIGN_OR_RETURN(contents_.entries[key], std::move(entry));
      }
      contents_.entries.at(key).deleted = !live.contains(version);
    }
    return {};
  }

  Client& client_;
  const std::function<Status()>& go_on_;
  Contents contents_;
};

}  // namespace

Result<Contents> Scan(Client& client, const std::function<Status()>& go_on) {
  return Scanner(client, go_on).Run();
}

}  // namespace weir::connectors::registry
