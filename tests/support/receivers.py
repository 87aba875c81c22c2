"""HTTP and SMTP servers on loopback, which keep what they are sent."""

import datetime
import email
import email.policy
import ipaddress
import socket
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

LOOPBACK = "127.0.0.1"


def self_signed(folder):
    """A server's TLS context, and the file that a client must trust."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=test")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(LOOPBACK))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    (folder / "ca.pem").write_bytes(certificate.public_bytes(pem))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "ca.pem", folder / "key.pem")
    return SimpleNamespace(context=context, file=str(folder / "ca.pem"))


@contextmanager
def web_server(statuses=(), tls=None):
    """Answers POSTs with `statuses` in turn, and then with 200. Each answer repeats the path."""
    pending, requests = list(statuses), []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
            self.send_response(pending.pop(0) if pending else 200)
            self.send_header("Location", "/moved")
            self.send_header("Content-Length", str(len(self.path)))
            self.end_headers()
            self.wfile.write(self.path.encode())

        def log_message(self, *_):
            pass

    with HTTPServer((LOOPBACK, 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"{'https' if tls else 'http'}://{LOOPBACK}:{server.server_port}"
        try:
            yield SimpleNamespace(url=url, requests=requests)
        finally:
            server.shutdown()


@contextmanager
def mail_server(replies=(), login=None, **options):
    """Answers recipients with `replies` in turn, and then takes them."""
    pending, mails = list(replies), []

    class Handler:
        async def handle_RCPT(self, _server, _session, envelope, address, _options):
            envelope.rcpt_tos.append(address)
            return pending.pop(0) if pending else "250 OK"

        async def handle_DATA(self, _server, _session, envelope):
            message = email.message_from_bytes(envelope.content, policy=email.policy.strict)
            mails.append(SimpleNamespace(envelope=envelope, message=message))
            return "250 OK"

    def authenticate(_server, _session, _envelope, _mechanism, given):
        return AuthResult(success=(given.login, given.password) == login, handled=False)

    with socket.create_server((LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    if login:
        options |= {"authenticator": authenticate, "auth_required": True}
    controller = Controller(Handler(), LOOPBACK, port, server_hostname="test", **options)
    controller.start()
    scheme = "smtps" if "ssl_context" in options else "smtp"
    try:
        yield SimpleNamespace(url=f"{scheme}://{LOOPBACK}:{port}", mails=mails)
    finally:
        controller.stop()
