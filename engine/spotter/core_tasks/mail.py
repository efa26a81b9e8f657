"""Sending plain-text mail through the server that `SPOTTER_SMTP_URL` names."""

import ipaddress
import os
import re
import smtplib
import ssl
from contextlib import suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid, parseaddr
from urllib.parse import unquote, urlsplit

from spotter.core_tasks.common import OutsideError, require_address
from spotter.errors import InvalidInput, SpotterError

_TIMEOUT = 30
_POLICY = SMTP.clone(cte_type="7bit", max_line_length=998)  # Long lines keep a link whole.
_PORTS = {"smtp": 587, "smtps": 465}
_URL_FORM = "smtp://USER:PASSWORD@HOST:587 or smtps://..., with the password percent-encoded"

_ENHANCED_STATUS = re.compile(r"(?<![\d.])[45]\.(\d{1,3})\.(\d{1,3})(?![\d.]\d)")  # RFC 3463.
_QUOTED_ADDRESS = re.compile(r"\S*@\S*")
_ABOUT_US = re.compile(
    r"sender|relay(?! recipient table)|rcpthosts|auth|tls|client host|helo|ehlo|spamhaus"
    r"|b(?:lock|lack) ?list",
    re.IGNORECASE,
)


class MailRefused(OutsideError):
    """The failure is this one mail's: the server may well take the next."""


class SenderRefused(OutsideError):
    """The server would not take this mail from us, which someone must put right."""


def setting(name: str, example: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise SpotterError(f"cannot send mail: set {name} where the worker runs, as in {example}")
    return value


class Mailer:
    """Connects when first used, and again after a failure. Close it when done."""

    def __init__(self) -> None:
        text = setting("SPOTTER_SMTP_URL", _URL_FORM)
        try:
            url = self._url = urlsplit(text)
            self._host, self._port = url.hostname or "", url.port or _PORTS[url.scheme]
            if not self._host or url.scheme not in _PORTS or url.path.strip("/") or url.fragment:
                raise ValueError
            self._tls_off = {"": False, "tls=off": True}[url.query]
        except (KeyError, ValueError):
            raise InvalidInput(f"SPOTTER_SMTP_URL must be {_URL_FORM}") from None
        self._from = setting("SPOTTER_MAIL_FROM", "Studio <hello@example.com>")
        self._sender = parseaddr(self._from)[1] if self._from.isprintable() else ""
        require_address(self._sender, "SPOTTER_MAIL_FROM")
        self._client: smtplib.SMTP | None = None

    def send(self, to: str, subject: str, body: str) -> None:
        message = EmailMessage(_POLICY)
        message["From"] = self._from
        message["To"] = to
        message["Subject"] = subject
        message["Date"] = formatdate(usegmt=True)
        message["Message-ID"] = make_msgid(domain=self._sender.rpartition("@")[2])
        message["Auto-Submitted"] = "auto-generated"
        message.set_content(body)
        try:
            client = self._client or self._connect()
        except (OSError, UnicodeError) as error:
            self.close()
            raise OutsideError(f"cannot use the mail server: {error}", temporary=True) from None
        try:
            client.send_message(message, self._sender, [to])
        except OSError as error:
            self.close()
            raise _explained(error) from None

    def close(self) -> None:
        if client := self._client:
            self._client = None
            with suppress(OSError):
                client.quit()
            client.close()

    def _connect(self) -> smtplib.SMTP:
        client: smtplib.SMTP
        if self._url.scheme == "smtps":
            client = self._client = smtplib.SMTP_SSL(
                self._host, self._port, timeout=_TIMEOUT, context=ssl.create_default_context()
            )
        else:
            client = self._client = smtplib.SMTP(self._host, self._port, timeout=_TIMEOUT)
            client.ehlo_or_helo_if_needed()
            # A relay on this machine may do without TLS, unless it is to be given a password.
            needs_tls = self._url.username or not _is_loopback(self._host)
            if not self._tls_off and (needs_tls or client.has_extn("starttls")):
                client.starttls(context=ssl.create_default_context())
        if self._url.username:
            login = unquote(self._url.username), unquote(self._url.password or "")
            if not "".join(login).isascii():  # smtplib's own error would quote a character.
                raise InvalidInput("the user and password in SPOTTER_SMTP_URL must be ASCII")
            client.login(*login)
        return client


def _explained(error: OSError) -> OutsideError:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        [(code, reply)] = error.recipients.values()
    elif isinstance(error, smtplib.SMTPResponseException):
        code, reply = error.smtp_code, error.smtp_error  # type: ignore[assignment]
    elif isinstance(error, smtplib.SMTPNotSupportedError):
        return MailRefused("the mail server does not take addresses outside ASCII")
    else:
        return MailRefused(f"the connection to the mail server was lost: {error}", temporary=True)
    text = repr(reply)[2:-1][:500]
    if isinstance(error, smtplib.SMTPSenderRefused):
        return OutsideError(f"the mail server refused the sender: {code} {text}", temporary=True)
    if _is_about_the_mail(code, text, isinstance(error, smtplib.SMTPRecipientsRefused)):
        return MailRefused(f"the mail server refused the mail: {code} {text}", temporary=code < 500)
    return SenderRefused(f"the mail server will not send for us: {code} {text}", temporary=True)


def _is_about_the_mail(code: int, text: str, at_recipient: bool) -> bool:
    """Many servers keep back a refusal of the sender until a recipient is named, or the text sent.

    So a refusal is the mail's own only if it says so. In doubt, waiting loses nothing.
    """
    status = _ENHANCED_STATUS.search(text)
    subject, detail = map(int, status.groups()) if status else (0, 0)
    if subject == 1 and detail not in (0, 7, 8):  # The last two are about the sender's address.
        return True
    if (subject == 1 and detail) or _ABOUT_US.search(_QUOTED_ADDRESS.sub("", text)):
        return False
    if code < 500:
        return code != 421  # Which closes the whole service.
    if not at_recipient:  # Too large, or content that it cannot take.
        return subject == 6 or (subject, detail) in ((2, 3), (3, 4)) or (code, subject) == (552, 0)
    # Subject 7 is policy, and 3 the mail system. 530 and 554 do not speak of a mailbox.
    return subject not in (3, 7) and code in (501, 550, 551, 552, 553, 556)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
