#include "connectors/mongodb/session.h"

#include <algorithm>

namespace weir::connectors::mongodb {
namespace {

// The server's codes.
constexpr uint32_t kUnauthorized = 13;
constexpr uint32_t kTimeExpired = 50;
// A member shuts down, steps down or cannot reach another.
constexpr auto kPassingCodes =
    std::to_array<uint32_t>({6, 7, 89, 91, 189, 9001, 10107, 11600, 11602, 13435, 13436});

bool IsRefusal(const bson_error_t& error) {
  return error.domain == MONGOC_ERROR_SERVER && !std::ranges::contains(kPassingCodes, error.code);
}

bool MayPass(const bson_error_t& error) {
  const std::string_view message = error.message;
  return !IsRefusal(error) && !message.contains("Authentication failed") &&
         !message.contains("certificate");
}

}  // namespace

Error Session::Explain(const bson_error_t& error) const {
  const std::string message = QuoteServer(error.message, address_.secrets);
  if (!IsRefusal(error)) {
    const bool may_lack_tls = message.contains("TLS") && !message.contains("certificate");
    return {ErrorKind::kIo,
            message + (may_lack_tls ? "; to go without TLS, add ?tls=false to the URL" : "")};
  }
  if (error.code == kUnauthorized) {
    return {ErrorKind::kUnsupported, message.substr(0, message.find(" to execute command"))};
  }
  if (error.code == kTimeExpired) {
    return {ErrorKind::kLimit, "reading it takes longer than 'timeoutSeconds'"};
  }
  // The words of a view that fails quote the value at fault.
  return {ErrorKind::kInvalid, Format("MongoDB refuses with the error code {}", error.code)};
}

Status Session::Try(const std::function<bool(bson_error_t&)>& attempt) {
  for (int failures = 1;; ++failures) {
    bson_error_t error{};
    if (!client_) {
      client_ = Owned(mongoc_.client_new_from_uri_with_error(address_.uri.get(), &error),
                      mongoc_.client_destroy);
      if (client_) mongoc_.client_set_error_api(client_.get(), MONGOC_ERROR_API_VERSION_2);
    }
    if (client_ && attempt(error)) return {};
    // The old client would keep away from a server that has failed for five seconds.
    if (!IsRefusal(error)) client_.reset();
    if (!MayPass(error) || !net::AwaitRetry(connection_, failures)) {
      return std::unexpected(Explain(error));
    }
  }
}

bool Session::Drain(mongoc_cursor_t* cursor, const std::function<void(const bson_t*)>& visit,
                    bson_error_t& error) const {
  const auto owner = Owned(cursor, mongoc_.cursor_destroy);
  for (const bson_t* document = nullptr; mongoc_.cursor_next(cursor, &document);) visit(document);
  return !mongoc_.cursor_error(cursor, &error);
}

std::shared_ptr<bson_t> Session::ToBson(const Json& document) const {
  const std::string text = ToJson(document);
  return Owned(
      mongoc_.bson.new_from_json(reinterpret_cast<const uint8_t*>(text.c_str()), -1, nullptr),
      mongoc_.bson.destroy);
}

Result<std::vector<std::string>> Session::Databases() {
  std::vector<std::string> names;
  WEIR_RETURN_IF_ERROR(Try([&](bson_error_t& error) {
    const auto listed =
        Owned(mongoc_.client_get_database_names_with_opts(client_.get(), nullptr, &error),
              mongoc_.bson.strfreev);
    if (!listed) return false;
    for (char** name = listed.get(); *name != nullptr; ++name) names.emplace_back(*name);
    return true;
  }));
  return names;
}

Result<std::vector<Json>> Session::Collections(const std::string& database) {
  std::vector<std::string> texts;
  const auto keep = [&](const bson_t* document) {
    char* text = mongoc_.bson.as_relaxed_extended_json(document, nullptr);
    texts.emplace_back(text == nullptr ? "" : text);
    mongoc_.bson.free(text);
  };
  WEIR_RETURN_IF_ERROR(Try([&](bson_error_t& error) {
    texts.clear();
    const auto handle = Owned(mongoc_.client_get_database(client_.get(), database.c_str()),
                              mongoc_.database_destroy);
    return Drain(mongoc_.database_find_collections_with_opts(handle.get(), nullptr), keep, error);
  }));
  std::vector<Json> collections;
  for (const std::string& text : texts) {
    WEIR_ASSIGN_OR_RETURN(collections.emplace_back(),
                          In("a collection's options", ParseJson(text)));
  }
  return collections;
}

Result<Sample> Session::SampleOf(const std::string& database, const std::string& collection,
                                 const std::vector<std::string>& order, int64_t size) {
  const auto everything = ToBson(Json::Object());
  // The server gives up before the socket does, so that no query is left running.
  const auto limited = [&](int64_t limit) {
    return Json::Object({{"limit", limit}, {"maxTimeMS", connection_.timeout.count() * 9 / 10}});
  };
  Sample sample;
  WEIR_RETURN_IF_ERROR(Try([&](bson_error_t& error) {
    sample = Sample();
    const auto handle =
        Owned(mongoc_.client_get_collection(client_.get(), database.c_str(), collection.c_str()),
              mongoc_.collection_destroy);
    const auto read = [&](int direction, int64_t limit) {
      Json sort = Json::Object();
      for (const std::string& field : order) sort.Set(field, direction);
      Json options = limited(limit);
      options.Add("sort", std::move(sort));
      return limit == 0 ||  // which would mean no limit
             Drain(
                 mongoc_.collection_find_with_opts(handle.get(), everything.get(),
                                                   ToBson(options).get(), nullptr),
                 [&](const bson_t* document) { sample.Add(document); }, error);
    };
    const int64_t count = mongoc_.collection_count_documents(
        handle.get(), everything.get(), ToBson(limited(size)).get(), nullptr, nullptr, &error);
    if (count < size) return count >= 0 && read(1, count);
    return read(1, size / 2) && read(-1, size - (size / 2));
  }));
  return sample;
}

}  // namespace weir::connectors::mongodb
