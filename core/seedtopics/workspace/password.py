"""The analyst's password, which is stored as a salted scrypt hash."""

import hashlib
import json
import secrets
import unicodedata
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from seedtopics.errors import SeedtopicsError
from seedtopics.folders import writing

SHORTEST = 10
HOW_TO_SET = "run “seedtopics password”, with the same --home as the app if you gave one"
_FILE = "password.json"
_COST = {"n": 2**15, "r": 8, "p": 3}


@dataclass(frozen=True)
class Password:
    """`signing_key` signs the sign-in cookies, so a new password ends every sign-in."""

    salt: str
    cost: dict[str, int]
    scrypt: str
    signing_key: str

    def matches(self, typed: str) -> bool:
        return secrets.compare_digest(_hash(typed, self.salt, self.cost), self.scrypt)


def stored_password(home: Path) -> Password | None:
    try:
        return Password(**json.loads((home / _FILE).read_bytes()))
    except FileNotFoundError:
        return None
    except (ValueError, TypeError) as error:
        raise SeedtopicsError(f"The stored password is damaged; to set it anew, {HOW_TO_SET}.") from error


def set_password(home: Path, typed: str, again: str) -> None:
    if len(typed) < SHORTEST:
        raise SeedtopicsError(f"That password is too short; choose one of {SHORTEST} characters or more.")
    if typed != again:
        raise SeedtopicsError("The two passwords differ; type them again.")
    salt = secrets.token_hex(16)
    _store(home, Password(salt, _COST, _hash(typed, salt, _COST), secrets.token_hex(32)))


def end_sign_ins(home: Path, password: Password) -> None:
    _store(home, replace(password, signing_key=secrets.token_hex(32)))


def _store(home: Path, password: Password) -> None:
    with writing(home / _FILE) as scratch:
        scratch.touch(mode=0o600)
        scratch.write_text(json.dumps(asdict(password)), encoding="utf-8")


def remove_password(home: Path) -> None:
    (home / _FILE).unlink(missing_ok=True)


def _hash(typed: str, salt: str, cost: dict[str, int]) -> str:
    spelled = unicodedata.normalize("NFKC", typed).encode()
    return hashlib.scrypt(spelled, salt=bytes.fromhex(salt), maxmem=2**27, **cost).hex()
