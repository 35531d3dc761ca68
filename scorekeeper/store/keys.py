"""The pairing codes, and the tokens that paired devices hold."""

import hmac
import json
import logging
import secrets
from dataclasses import asdict, dataclass

from pydantic import TypeAdapter, ValidationError

from scorekeeper.store.database import Database

log = logging.getLogger(__name__)

CODE_DIGITS = 8


@dataclass(frozen=True)
class Secrets:
    code: str
    watch_code: str
    token: str
    watch_token: str

    @property
    def camera_token(self) -> str:
        """A filming phone's. It tells nothing of the players' token, and is void when that is."""
        return hmac.digest(self.token.encode(), b"camera", "sha256")[:16].hex()


_SECRETS = TypeAdapter(Secrets)


class Keys:
    def __init__(self, database: Database) -> None:
        self._database = database
        if self._stored() is None:
            self.renew()

    def current(self) -> Secrets:
        # Never cached: `scorekeeper pair --reset` changes them from another process.
        return self._stored() or self.renew()

    def renew(self) -> Secrets:
        """Unpairs every device."""
        numbers = secrets.SystemRandom().sample(range(10**CODE_DIGITS), 2)
        code, watch_code = (f"{number:0{CODE_DIGITS}}" for number in numbers)
        fresh = Secrets(code, watch_code, secrets.token_urlsafe(), secrets.token_urlsafe())
        with self._database.transaction() as db:
            db.execute(
                "INSERT OR REPLACE INTO settings VALUES ('pairing', ?)",
                (json.dumps(asdict(fresh)),),
            )
        return fresh

    def _stored(self) -> Secrets | None:
        with self._database.transaction() as db:
            row = db.execute("SELECT value FROM settings WHERE key = 'pairing'").fetchone()
        try:
            return _SECRETS.validate_json(row["value"]) if row else None
        except ValidationError:
            log.warning("The pairing codes were damaged. Pair each device again.")
            return None
