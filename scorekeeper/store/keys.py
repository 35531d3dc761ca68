"""The pairing codes, and the tokens that paired devices hold."""

import json
import secrets
from dataclasses import asdict, dataclass

from scorekeeper.store.database import Database

CODE_DIGITS = 8


@dataclass(frozen=True)
class Secrets:
    code: str
    watch_code: str
    token: str
    watch_token: str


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
        return Secrets(**json.loads(row["value"])) if row else None
