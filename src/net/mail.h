// Plain-text e-mail over SMTP.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "net/connection.h"

namespace weir::net {

struct MailServer {
  std::string url;       // smtp://host:587, or smtps://host:465 for TLS from the first byte
  bool starttls = true;  // for smtp://: if the server does not offer it, nothing is sent
  std::string user;      // empty for no login, which is refused without TLS
  std::string password;
  ConnectionOptions connection;
};

// The subject and the body are any UTF-8.
struct Mail {
  std::string from;  // a bare address, as are the recipients
  std::vector<std::string> to;
  std::string subject;
  std::string body;
};

// Sends nothing unless the server takes every recipient.
Status SendMail(const MailServer& server, const Mail& mail);

}  // namespace weir::net
