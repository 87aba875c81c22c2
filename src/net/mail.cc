#include "net/mail.h"

#include <algorithm>
#include <ctime>
#include <random>

#include "base/code_points.h"
#include "base/encodings.h"
#include "base/text.h"
#include "net/libcurl.h"
#include "net/url.h"

namespace weir::net {
namespace {

Status CheckAddress(std::string_view address) {
  const size_t at = address.find('@');
  if (at != 0 && at != address.npos && at == address.rfind('@') && at + 1 < address.size() &&
      EncodePercents(address, "@!#$%&'*+/=?^`{|}") == address) {
    return {};
  }
  return Invalid("an e-mail address is written name@example.com, with nothing around it");
}

// RFC 2047's encoded words, unless the text can stand in a header as it is.
std::string HeaderText(std::string_view text) {
  constexpr size_t kLongestPlain = 200;
  constexpr size_t kWordBytes = 39;
  const bool plain = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
  if (plain && text.size() <= kLongestPlain && !text.contains("=?")) return std::string(text);
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
  std::vector<std::string> words;
  for (std::string_view rest = line; !rest.empty();) {
    size_t size = std::min(rest.size(), kWordBytes);
    while (size > 1 && size < rest.size() && !StartsCodePoint(rest[size])) --size;
    words.push_back(Format("=?utf-8?b?{}?=", EncodeBase64(rest.substr(0, size))));
    rest.remove_prefix(size);
  }
  return Join(words, "\r\n ");
}

std::string Now() {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 40> text{};
  std::strftime(text.data(), text.size(), "%a, %d %b %Y %H:%M:%S +0000", gmtime_r(&now, &utc));
  return text.data();
}

std::string Compose(const Mail& mail) {
  constexpr size_t kLineWidth = 76;
  std::random_device random;
  std::string message = Format(
      "Date: {}\r\nFrom: {}\r\nTo: {}\r\nSubject: {}\r\nMessage-ID: <{:x}.{:x}.{:x}{}>\r\n"
      "Auto-Submitted: auto-generated\r\nMIME-Version: 1.0\r\n"
      "Content-Type: text/plain; charset=utf-8\r\nContent-Transfer-Encoding: base64\r\n\r\n",
      Now(), mail.from, Join(mail.to, ",\r\n "), HeaderText(mail.subject), random(), random(),
      random(), mail.from.substr(mail.from.find('@')));
  std::string body;
  for (const char c : mail.body) {
    if (c == '\n' && !body.ends_with('\r')) body += '\r';
    body += c;
  }
  body = EncodeBase64(body);
  for (size_t at = 0; at < body.size(); at += kLineWidth) {
    message.append(body, at, kLineWidth).append("\r\n");
  }
  return message;
}

size_t GiveBytes(char* buffer, size_t one, size_t size, void* unsent) {
  auto& rest = *static_cast<std::string_view*>(unsent);
  const size_t copied = rest.copy(buffer, one * size);
  rest.remove_prefix(copied);
  return copied;
}

}  // namespace

Status SendMail(const MailServer& server, const Mail& mail) {
  WEIR_ASSIGN_OR_RETURN(const Url url, ParseUrl(server.url, {"smtp", "smtps"}));
  const bool encrypted = server.starttls || url.scheme == "smtps";
  if (!url.user.empty()) return Invalid("give the user and the password apart from the URL");
  if (!server.user.empty() && !encrypted) return Invalid("a password is never sent without TLS");
  if (mail.to.empty()) return Invalid("the e-mail has no recipient");
  WEIR_RETURN_IF_ERROR(CheckAddress(mail.from));
  for (const std::string& address : mail.to) WEIR_RETURN_IF_ERROR(CheckAddress(address));

  WEIR_ASSIGN_OR_RETURN(const auto transfer, Transfer::Make(server.connection));
  const std::string message = Compose(mail);
  for (int tries = 1;; ++tries) {
    std::string_view unsent = message;
    transfer->Start(url.ToText(), "smtp,smtps");
    transfer->Set(CURLOPT_USE_SSL, static_cast<long>(encrypted ? CURLUSESSL_ALL : CURLUSESSL_NONE));
    if (!server.user.empty()) {
      transfer->Set(CURLOPT_USERNAME, server.user.c_str());
      transfer->Set(CURLOPT_PASSWORD, server.password.c_str());
    }
    transfer->Set(CURLOPT_MAIL_FROM, mail.from.c_str());
    transfer->SetList(CURLOPT_MAIL_RCPT, mail.to);
    transfer->Set(CURLOPT_UPLOAD, 1L);
    transfer->Set(CURLOPT_READFUNCTION, &GiveBytes);
    transfer->Set(CURLOPT_READDATA, &unsent);
    const CURLcode code = transfer->Run();
    if (code == CURLE_OK) return {};

    const long reply = transfer->Get<long>(CURLINFO_RESPONSE_CODE);
    const bool is_passing = NeverArrived(code) || reply / 100 == 4;
    if (is_passing && AwaitRetry(server.connection, tries)) continue;
    std::string why = transfer->Explain(code);
    if (reply >= 400) {
      why = Format("the server refused the {} with status {}",
                   code == CURLE_LOGIN_DENIED ? "login" : "e-mail", reply);
    }
    if (code == CURLE_USE_SSL_FAILED) why = "the server does not offer STARTTLS";
    const Error error{ErrorKind::kIo, why};
    return std::unexpected(server.connection.host_is_secret ? error : error.In(url.Origin()));
  }
}

}  // namespace weir::net
