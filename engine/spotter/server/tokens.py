"""Who is calling. A token is a JWT, so that a back end in any language can make its own."""

import os
import time
from base64 import urlsafe_b64encode
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal, Self

import jwt
from pydantic import BaseModel, ValidationError

from spotter.coaching.fields import Id
from spotter.documents import require_storable
from spotter.errors import InvalidInput, SpotterError
from spotter.validation import problems_in

SHORTEST_SECRET = 32
_ALGORITHM = "HS256"
_LATEST_EXPIRY = datetime(9000, 1, 1, tzinfo=UTC).timestamp()


class BadToken(SpotterError):
    pass


class ExpiredToken(BadToken):
    pass


@dataclass(frozen=True)
class Caller:
    studio_id: str | None
    """None for the platform."""
    actor: str | None
    expires_at: datetime

    @property
    def is_platform(self) -> bool:
        return self.studio_id is None

    def reaches(self, studio_id: str) -> bool:
        return self.is_platform or self.studio_id == studio_id


class _Claims(BaseModel, strict=True):
    scope: Literal["platform", "studio"]
    exp: float
    studio: Id | None = None
    sub: Id | None = None


class Tokens:
    def __init__(self, secret: str) -> None:
        if len(secret) < SHORTEST_SECRET:
            raise SpotterError(
                f"set SPOTTER_API_SECRET to at least {SHORTEST_SECRET} characters, "
                "such as the output of `openssl rand -hex 32`"
            )
        encoded = urlsafe_b64encode(os.fsencode(secret)).decode()
        self._key = jwt.PyJWK({"kty": "oct", "k": encoded}, _ALGORITHM)

    @classmethod
    def from_environment(cls) -> Self:
        return cls(os.environ.get("SPOTTER_API_SECRET", ""))

    def issue(
        self,
        studio_id: str | None = None,
        *,
        ttl: timedelta = timedelta(hours=1),
        actor: str | None = None,
    ) -> str:
        """For one studio or, with None, for the platform."""
        claims: dict[str, object] = {"exp": round(time.time() + ttl.total_seconds())}
        claims |= (
            {"scope": "platform"} if studio_id is None else {"scope": "studio", "studio": studio_id}
        )
        claims |= {} if actor is None else {"sub": actor}
        _caller(claims)
        return jwt.encode(claims, self._key, _ALGORITHM)

    def read(self, token: str) -> Caller:
        try:
            claims = jwt.decode(
                token,
                self._key,
                [_ALGORITHM],
                # An issuer's clock may be a little ahead, and its users' ids may be numbers.
                {"require": ["exp"], "verify_iat": False, "verify_sub": False},
            )
        except jwt.ExpiredSignatureError:
            raise ExpiredToken("the token has expired") from None
        except jwt.InvalidSignatureError:
            raise BadToken("the token was not signed with this server's secret") from None
        except jwt.InvalidTokenError as error:
            raise BadToken(f"the token is not a valid {_ALGORITHM} JWT: {error}") from None
        return _caller(claims)


def _caller(written: dict[str, object]) -> Caller:
    try:
        require_storable(written, "the token")
        claims = _Claims.model_validate(written)
    except ValidationError as error:
        raise BadToken(f"the token's claim {problems_in(error, written)[0]}") from None
    except InvalidInput as error:
        raise BadToken(f"the token's claim {error.problems[0]}") from None
    # A platform token that names a studio was most likely meant to be limited to it.
    if "studio" in written if claims.scope == "platform" else claims.studio is None:
        raise BadToken("a token has the claim `studio` if, and only if, its scope is `studio`")
    if claims.exp > _LATEST_EXPIRY:
        raise BadToken("the token's claim `exp` must be in seconds, not milliseconds")
    return Caller(claims.studio, claims.sub, datetime.fromtimestamp(claims.exp, UTC))
