#include "net/http.h"

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "support/results.h"

namespace weir::net {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using weir::testing::ErrorOf;
using weir::testing::Must;

std::string Answer(int status, std::string_view headers = "", std::string_view body = "") {
  return Format("HTTP/1.1 {} X\r\n{}Content-Length: {}\r\n\r\n{}", status, headers, body.size(),
                body);
}

std::string Redirect(int status, std::string_view to) {
  return Answer(status, Format("Location: {}\r\n", to));
}

// Gives its answers in turn, on loopback. It hangs up for an empty one, and is silent after the
// last.
class Server {
 public:
  explicit Server(std::vector<std::string> answers) : answers_(std::move(answers)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(address);
    EXPECT_EQ(bind(listener_, reinterpret_cast<sockaddr*>(&address), size), 0);
    getsockname(listener_, reinterpret_cast<sockaddr*>(&address), &size);
    listen(listener_, 4);
    url = Format("http://127.0.0.1:{}", ntohs(address.sin_port));
    thread_ = std::thread([this] {
      for (int peer = 0; (peer = accept(listener_, nullptr, nullptr)) >= 0; close(peer))
        Serve(peer);
    });
  }
  ~Server() {
    shutdown(listener_, SHUT_RDWR);
    thread_.join();
    close(listener_);
  }

  std::vector<std::string> Requests() {
    const std::lock_guard lock(mutex_);
    return requests_;
  }

  std::string url;
  std::atomic<int> connections = 0;

 private:
  void Serve(int peer) {
    ++connections;
    std::string request;
    for (char c = 0; read(peer, &c, 1) == 1;) {
      request += c;
      const size_t end = request.find("\r\n\r\n");
      const size_t length = request.find("Content-Length: ");
      if (end == request.npos) continue;
      if (length < end && request.size() < end + 4 + std::stoul(request.substr(length + 16)))
        continue;
      const std::lock_guard lock(mutex_);
      requests_.push_back(std::exchange(request, ""));
      if (requests_.size() > answers_.size()) continue;
      const std::string& answer = answers_[requests_.size() - 1];
      if (answer.empty()) return;
      send(peer, answer.data(), answer.size(), MSG_NOSIGNAL);
    }
  }

  const int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::vector<std::string> answers_;
  std::vector<std::string> requests_;
  std::mutex mutex_;
  std::thread thread_;
};

HttpClient Client(HttpOptions options = {}) {
  setenv("no_proxy", "*", 1);
  options.connection.first_wait = 1ms;
  return Must(HttpClient::Make(std::move(options)));
}

TEST(Http, SendsAnyMethodOverOneConnection) {
  Server server({Answer(201, "ETag: 7\r\n", "made"), Answer(404), Answer(200), Answer(200)});
  HttpClient client = Client();
  const std::string body("a\0b", 3);
  const Response made =
      Must(client.Send({"PATCH", server.url + "/a%2Fb?c=d", {{"X-A", "1"}}, body}));
  EXPECT_EQ(made.body, "made");
  EXPECT_EQ(made.header("etag"), "7");
  EXPECT_EQ(Must(client.Send({.url = server.url})).status, 404);
  Must(client.Send({"HEAD", server.url}));
  Must(client.Send({"POST", server.url}));
  EXPECT_THAT(server.Requests(),
              ::testing::ElementsAre(
                  AllOf(StartsWith("PATCH /a%2Fb?c=d "), HasSubstr("X-A: 1\r\n"), EndsWith(body)),
                  AllOf(StartsWith("GET / "), Not(HasSubstr("X-A"))), StartsWith("HEAD / "),
                  HasSubstr("Content-Length: 0")));
  EXPECT_EQ(server.connections, 1);
}

TEST(Http, RepeatsOnlyWhatIsSafeToRepeat) {
  const auto tries = [](const char* method, const std::string& first, bool repeatable = false) {
    Server server({first, Answer(200)});
    std::ignore = Client().Send({.method = method, .url = server.url, .repeatable = repeatable});
    return server.Requests().size();
  };
  EXPECT_EQ(tries("GET", Answer(502)), 2);
  EXPECT_EQ(tries("GET", ""), 2);
  EXPECT_EQ(tries("GET", Answer(401)), 1);
  EXPECT_EQ(tries("POST", Answer(502)), 1);
  EXPECT_EQ(tries("POST", ""), 1);
  EXPECT_EQ(tries("POST", Answer(502), true), 2);
  EXPECT_EQ(tries("POST", Answer(429)), 2);
  EXPECT_EQ(tries("GET", Answer(429, "Retry-After: 3600\r\n")), 1);
}

TEST(Http, WaitsAsAskedAndThenGivesTheLastAnswer) {
  Server server({Answer(503, "Retry-After: 1\r\n"), Answer(503), Answer(500)});
  const auto start = std::chrono::steady_clock::now();
  EXPECT_EQ(Must(Client({.connection = {.attempts = 3}}).Send({.url = server.url})).status, 500);
  EXPECT_GE(std::chrono::steady_clock::now() - start, 1s);
}

TEST(Http, KeepsCredentialsToTheirOrigin) {
  Server other({Answer(200), Answer(200)});
  Server home({Redirect(302, "b"), Redirect(307, other.url + "/c")});
  {
    HttpClient client = Client({.credentials = {{"X-Key", "s3cret"}},
                                .credentials_url = home.url + "/api",
                                .redirects = Redirects::kAnyOrigin});
    const std::string url = "http://u:p@" + home.url.substr(7) + "/x/a";
    EXPECT_TRUE(Must(client.Send({"GET", url, {{"X-Own", "s3cret"}, {"Accept", "a/b"}}})).ok());
    Must(client.Send({.url = other.url}));
  }
  EXPECT_THAT(home.Requests().at(1), AllOf(StartsWith("GET /x/b "), HasSubstr("X-Key: s3cret"),
                                           HasSubstr("Authorization: Basic dTpw")));
  EXPECT_THAT(other.Requests().at(0), HasSubstr("Accept: a/b"));
  EXPECT_THAT(other.Requests(),
              ::testing::Each(AllOf(Not(HasSubstr("s3cret")), Not(HasSubstr("Authorization")))));
}

TEST(Http, ReturnsARedirectThatItMayNotFollow) {
  Server other({});
  const auto status = [](const std::string& answer, const char* body, Redirects redirects) {
    Server home({answer, Answer(200)});
    return Must(Client({.redirects = redirects}).Send({*body ? "POST" : "GET", home.url, {}, body}))
        .status;
  };
  EXPECT_EQ(status(Redirect(302, other.url), "", Redirects::kSameOrigin), 302);
  EXPECT_EQ(status(Redirect(307, other.url), "body", Redirects::kAnyOrigin), 307);
  EXPECT_EQ(status(Redirect(302, "/b"), "body", Redirects::kAnyOrigin), 302);
  EXPECT_EQ(status(Redirect(302, "ftp" + other.url.substr(4)), "", Redirects::kAnyOrigin), 302);
  EXPECT_EQ(status(Redirect(302, "/b"), "", Redirects::kNone), 302);
  EXPECT_EQ(status(Redirect(308, "/b"), "body", Redirects::kSameOrigin), 200);
  EXPECT_EQ(other.connections, 0);

  Server loop(std::vector(20, Redirect(302, "/")));
  EXPECT_THAT(ErrorOf(Client().Send({.url = loop.url})), HasSubstr("more than 8 redirects"));
}

TEST(Http, BoundsSizeAndTimeAndNamesOnlyTheOrigin) {
  Server server({Answer(200, "", "12345"), Answer(200, "", "123456")});
  HttpClient client =
      Client({.connection = {.timeout = 1s, .attempts = 1}, .max_response_bytes = 5});
  const Request request{.url = server.url + "/s3cret?s3cret"};
  EXPECT_EQ(Must(client.Send(request)).body, "12345");
  EXPECT_EQ(ErrorOf(client.Send(request)),
            server.url + ": the answer is larger than the limit of 5 bytes");
  EXPECT_THAT(ErrorOf(client.Send(request)),
              AllOf(HasSubstr("timed out"), Not(HasSubstr("s3cret"))));
}

TEST(Http, RefusesMalformedRequests) {
  Server server({});
  HttpClient client = Client();
  EXPECT_THAT(ErrorOf(client.Send({"GET", server.url, {{"A", "s3cret\r\nB: c"}}})),
              AllOf(HasSubstr("line break"), Not(HasSubstr("s3cret"))));
  EXPECT_FALSE(client.Send({"GET / HTTP/1.1\r\n", server.url}));
  EXPECT_EQ(ErrorOf(client.Send({.url = "ftp" + server.url.substr(4)})),
            "the URL must start with https:// or http://");
  EXPECT_EQ(server.connections, 0);
}

TEST(Url, ParsesAndBuilds) {
  const Url url = Must(ParseUrl("HTTPS://me:p%40ss@Example.COM/a%20b?x=1#top"));
  EXPECT_EQ(url.ToText(), "https://example.com:443/a%20b?x=1");
  EXPECT_EQ(url.password, "p@ss");
  EXPECT_EQ(Must(ResolveUrl(url, "?x=2")).ToText(), "https://example.com:443/a%20b?x=2");
  EXPECT_EQ(Must(ResolveUrl(url, "//[::1]:8/c")).Origin(), "https://[::1]:8");
  EXPECT_FALSE(ParseUrl("example.com"));
  EXPECT_THAT(ErrorOf(ParseUrl("https://example.com:s3cret")), Not(HasSubstr("s3cret")));
  EXPECT_EQ(WithPath("https://h/api/?k=v", {"subjects", "a/b c?é"}),
            "https://h/api/subjects/a%2Fb%20c%3F%C3%A9?k=v");
  EXPECT_THAT(Must(ParseUrl(WithPath("https://h/api", {"..", "x"}))).path, StartsWith("/api/"));
  EXPECT_EQ(WithQuery("https://h/?a=1", {{"b", "x&y"}}), "https://h/?a=1&b=x%26y");
}

}  // namespace
}  // namespace weir::net
